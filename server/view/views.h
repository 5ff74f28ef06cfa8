/* Views: which entities of a world each peer with an interest has, and the records that keep it so.
 *
 * A view has the entities that its interest selects, its peer's own, and their ancestors. Each has
 * a stream, which gets the effects on what the peer has been sent, entities as they enter, and word
 * of those that leave. An edit costs what it changed, times the views that have that.
 *
 * It does no I/O and reads no clock. Out of memory it marks itself failed, and may only be freed.
 */
#ifndef SYN_SERVER_VIEW_VIEWS_H
#define SYN_SERVER_VIEW_VIEWS_H

#include "interest/interest.h"
#include "rules/rules.h"
#include "view/stream.h"
#include "wire/script_errors.h"

typedef struct syn_views syn_views;
typedef struct syn_view syn_view;

/** The most entities in all the views of one world together. */
#define SYN_MAX_VIEW_MEMBERS (1U << 25)

typedef struct syn_views_config {
    syn_world *world;
    syn_rules *rules;
    const syn_script_errors *script_errors;
    const uint64_t *now; /**< In milliseconds. */
    uint32_t max_selected;
    uint32_t chunk_bytes; /**< About how much of what enters a view is sent in one frame. */
    /** A view's stream may have gained records. */
    void (*wrote)(void *owner);
    /** Whether a view's peer may hear of an error of an entity that it has. */
    bool (*hears)(void *owner, const syn_script_error *error);
    /** A view has outgrown a limit, and selects nothing until it is given an interest again. The
     * reason is the world's message. */
    void (*overgrew)(void *owner);
} syn_views_config;

/** NULL when out of memory. */
syn_views *syn_views_create(const syn_views_config *config);

/** Accepts NULL. Close the views first. */
void syn_views_destroy(syn_views *views);

bool syn_views_have_failed(const syn_views *views);

/* One view. It borrows its interest, whose types are resolved, and keeps its `center` up to date.
 */

/** Who a view is for. It borrows the writer's texts. */
typedef struct syn_viewer {
    void *owner;
    syn_writer reader;
    bool is_restricted; /**< Read rules apply to it. */
} syn_viewer;

/** Selects, and sends nothing yet. With no interest, it selects all that the peer may read. Gives
 * SYN_ERR_LIMIT for an interest that selects too much, and then a view that selects nothing. Out of
 * memory, it gives no view. */
syn_status syn_view_open(syn_views *views, const syn_viewer *viewer, syn_interest *interest,
                         syn_view **out_view);

/** Accepts NULL. */
void syn_view_close(syn_view *view);

syn_stream *syn_view_stream(syn_view *view);

/** Restarts its stream. */
void syn_view_restart(syn_view *view);

/** Names the peer of one that was opened before that had a number. Its session entities and holds
 * then stay in it once they are added. */
void syn_view_set_reader(syn_view *view, const syn_writer *reader);

/** Adds an entity for a second or two, or for as long as it is the peer's own, unless it is hidden.
 */
void syn_view_add(syn_view *view, uint32_t slot);

/** Writes a new view whole: the holds on its entities to `head`, and those to its stream. */
void syn_view_send_all(syn_view *view, syn_buffer *head);

/** Writes what has been added since, and what has left. Outside an edit. */
void syn_view_settle(syn_view *view);

/** Has it look again at an entity that may no longer be its peer's own. */
void syn_view_review(syn_view *view, uint32_t slot);

/** After SYN_ERR_LIMIT it has its former interest. Else a LOADED follows the last that enters. */
syn_status syn_view_set_interest(syn_view *view, syn_interest *interest);

/** A SYNCED with this number, or a later one, follows the last that is due to enter by now. */
void syn_view_sync(syn_view *view, uint64_t number);

/** Has records follow the SYNCED that has just been asked for. */
void syn_view_tell_after_sync(syn_view *view, const syn_buffer *records);

/** The bytes that wait so. */
size_t syn_view_tail_bytes(const syn_view *view);

/** The peer has read a chunk that said that more wait. */
void syn_view_next(syn_view *view);

/** Whether its peer has been sent the entity, or had it until the open edit destroyed it. */
bool syn_view_has(const syn_view *view, uint32_t slot);

/** How many entities it has. */
uint32_t syn_view_size(const syn_view *view);

/* All views. */

/** Follows an edit that is about to end. `author` is the view of the peer that made it, or NULL.
 * With `may_spare`, that peer can work the effects out, unless they reach beyond its view. Gives
 * whether they were left out of its stream. Call syn_views_end_edit before the edit ends. */
bool syn_views_note_edit(syn_views *views, const syn_entry *entries, uint32_t count,
                         syn_view *author, bool may_spare);
void syn_views_end_edit(syn_views *views);

/** Follows a change of the world's types, or a purge. Outside an edit. */
void syn_views_note_types(syn_views *views);

/** Appends records to the stream of each view that has the entity, but for `except`. They may be
 * about a type on it, or else `pool` is NULL. */
void syn_views_tell(syn_views *views, uint32_t slot, const syn_pool *pool,
                    const syn_buffer *records, const syn_view *except);

/** When syn_views_update next has work, or UINT64_MAX. */
uint64_t syn_views_deadline(const syn_views *views);

/** Follows moved centres, and writes the next chunks. Call it once before each frame. */
void syn_views_update(syn_views *views);

#endif
