/* Undo and redo of the host's own edits.
 *
 * A step is one call or transaction of the host, or a group of them. It covers persistent entities
 * and their replicated components. Undoing is an ordinary edit. It leaves alone whatever someone
 * else has changed since, as the server judges, and lists what it has skipped.
 *
 * Every function but the first and the last gives SYN_ERR_STATE in a world that tracks no history.
 */
#ifndef SYNTITY_HISTORY_H
#define SYNTITY_HISTORY_H

#include "syntity/base.h"
#include "syntity/connection.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The memory that a history may take, unless it is given another limit. */
#define SYN_DEFAULT_HISTORY_BYTES 67108864

/** The most skips that wait to be read. Beyond that the oldest are dropped. */
#define SYN_MAX_SKIPS 4096

/** Starts to keep steps, or changes the limit. 0 stands for SYN_DEFAULT_HISTORY_BYTES. The oldest
 * steps go once the limit is reached, and a step that is over it alone empties the history. Not
 * inside a transaction. */
SYN_API syn_status syn_world_track_history(syn_world *world, uint64_t limit_bytes);

/** Drops all steps and keeps no more, so that edits cost what they did before. */
SYN_API syn_status syn_history_stop(syn_world *world);

/** Drops all steps. A restore of the space does so too. */
SYN_API syn_status syn_history_clear(syn_world *world);

/** Drops the step that would be undone next, or with `redo` redone. SYN_DONE if there is none. */
SYN_API syn_status syn_history_discard(syn_world *world, bool redo);

/** Makes one step of all edits until syn_history_end_group, across ticks. Groups nest. */
SYN_API syn_status syn_history_begin_group(syn_world *world);

/** Ends the innermost group. */
SYN_API syn_status syn_history_end_group(syn_world *world);

/** Edits that end while the history is paused are no steps, and count as someone else's. */
SYN_API syn_status syn_history_set_paused(syn_world *world, bool paused);

/** Whether it is paused. */
SYN_API syn_status syn_history_is_paused(syn_world *world, bool *out_paused);

/** How many steps there are to undo, or with `redo` to redo. A new step leaves none to redo. */
SYN_API syn_status syn_history_get_step_count(syn_world *world, bool redo, uint32_t *out_count);

/** The bytes that the steps take. */
SYN_API syn_status syn_history_get_size(syn_world *world, uint64_t *out_size);

/** Undoes the last step, or gives SYN_DONE if there is none. The world changes at once. The ticket
 * is done when the server has judged every part, and syn_history_next_skip then lists those that
 * were skipped. What returns has its old ids, but may have new handles.
 *
 * Gives SYN_ERR_STATE and keeps the step inside a transaction or a group, and while something that
 * the step needs is outside the world's interest. */
SYN_API syn_status syn_history_undo(syn_world *world, syn_ticket *out_ticket);

/** The same for the last undo: it takes back what that did. */
SYN_API syn_status syn_history_redo(syn_world *world, syn_ticket *out_ticket);

/** A part of a step that an undo or a redo has left as it was. */
typedef struct syn_skip {
    uint32_t size;
    syn_status status; /**< SYN_ERR_CONFLICT if it has changed since, else why it was refused. */
    syn_id entity_id;
    syn_type_id type_id; /**< 0 unless it is about a component. */
    uint32_t key;        /**< SYN_ANY_KEY unless it is about a property. */
    syn_text reason;     /**< Lives until the next skip is read. */
} syn_skip;

/** Takes the next skip of the undo or redo that gave this ticket, even a spent one, or gives
 * SYN_DONE. An offline world has them at once, and only until its next undo or redo. */
SYN_API syn_status syn_history_next_skip(syn_world *world, syn_ticket ticket, syn_skip *out_skip);

#ifdef __cplusplus
}
#endif
#endif
