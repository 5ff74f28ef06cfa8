/* The changes that a world can undergo. Everything that edits a world comes through here.
 *
 * Each function asks the guards and validates as its `author` requires, and leaves a message when
 * it fails. Targets must be visible. Call them inside an edit, and end that with their status.
 */
#ifndef SYN_WORLD_EDIT_H
#define SYN_WORLD_EDIT_H

#include "world/world.h"

/** Asks for a new component id. */
#define SYN_NEW_ID UINT64_MAX
#define SYN_MAX_COMPONENT_ID ((UINT64_C(1) << 49) - 1)

/** Asks for the number after the entity's highest. */
#define SYN_NEXT_NUMBER UINT32_MAX

/** Makes an unnamed root with this id, which no visible entity may have, or a new one for NULL. */
syn_status syn_edit_create(syn_world *world, const syn_author *author, const syn_id *id,
                           syn_lifetime lifetime, syn_peer creator, uint32_t *out_slot);

/** Destroys one entity with its components. Its children move to the root. */
syn_status syn_edit_destroy(syn_world *world, const syn_author *author, uint32_t entity);

/** Destroys a subtree, children first. */
syn_status syn_edit_destroy_tree(syn_world *world, const syn_author *author, uint32_t root);

/** Hides an entity with its shared components, and leaves its children and its other components on
 * it. Before the edit ends it must be created again, or shown and destroyed. Asks no guard. */
syn_status syn_edit_hide(syn_world *world, const syn_author *author, uint32_t entity);

/** Begins a restore, and destroys every persistent entity. */
syn_status syn_edit_restore(syn_world *world, const syn_author *author);

syn_status syn_edit_name(syn_world *world, const syn_author *author, uint32_t entity,
                         syn_text name);

/** Refuses a cycle, and a shared entity under a local one. */
syn_status syn_edit_parent(syn_world *world, const syn_author *author, uint32_t entity,
                           uint32_t parent);

/** The same inside an edit, also for the parent that it has. It goes before `next` if that is a
 * shared child of `parent`, and else last. */
syn_status syn_edit_place(syn_world *world, const syn_author *author, uint32_t entity,
                          uint32_t parent, uint32_t next);

/** Adds a component with default values, under an id that no visible one of its type has there.
 * It gets `number` if that is free, else the next. */
syn_status syn_edit_add(syn_world *world, const syn_author *author, uint32_t entity, syn_pool *pool,
                        uint64_t id, uint32_t number, syn_text name, syn_ref *out_component);

syn_status syn_edit_remove(syn_world *world, const syn_author *author, syn_ref component);

/** Writes a known or an extra column. An equal value makes no entry, unless the author replays or
 * the recorder wants one. Outside an edit, it is an edit of its own. */
syn_status syn_edit_value(syn_world *world, const syn_author *author, syn_ref component,
                          syn_column *column, const syn_value *value);

/** The same for a cell that is known to be valid. */
syn_status syn_edit_cell(syn_world *world, const syn_author *author, syn_column *column,
                         uint32_t row, syn_cell cell);

/** Checks the name and the parameters of a message, an action or a call. */
syn_status syn_check_note(syn_world *world, const char *name_is, syn_text name, syn_text text);

syn_status syn_edit_message(syn_world *world, const syn_author *author, uint32_t entity,
                            syn_peer recipient, syn_text name, syn_text text);

/** Queues an event in its place among the edit's changes, as given but for `size`, and copies its
 * texts. A SYN_EVENT_MESSAGE also reaches the extensions. */
syn_status syn_edit_notice(syn_world *world, const syn_event *event);

/** Does the opposite of the open edit's entry at `index`, as that entry's author. */
syn_status syn_edit_take_back(syn_world *world, uint32_t index);

/** An event of this kind about `entity` (or 0) and `component` (or none). */
syn_event syn_event_about(const syn_world *world, const syn_author *author, syn_event_kind kind,
                          uint32_t entity, syn_ref component);

/** Makes the innermost transaction, if one is open, fail with the last error. */
void syn_fail_transaction(syn_world *world);

/** Every public function that edits returns through this, so that a refusal fails the open
 * transaction. `world` may be NULL. */
static inline syn_status syn_edit_result(syn_world *world, syn_status status) {
    if (status < 0 && world) {
        syn_fail_transaction(world);
    }
    return status;
}

#endif
