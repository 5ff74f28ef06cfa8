/* Raw steps on a world's storage, private to this layer. None checks anything, and none can fail.
 */
#ifndef SYN_WORLD_STORE_H
#define SYN_WORLD_STORE_H

#include "schema/validate.h"
#include "world/component_index.h"
#include "world/world.h"

static inline syn_ref syn_link_target(const syn_world *world, uint32_t pool, uint32_t row) {
    return pool == SYN_NO_POOL ? (syn_ref){0} : (syn_ref){world->pools.items[pool], row};
}

/** Walks an entity's components, hidden ones too. */
static inline syn_ref syn_first_linked(const syn_world *world, uint32_t entity) {
    const syn_slot *slot = &world->entities.slots[entity];
    return syn_link_target(world, slot->first_pool, slot->first_row);
}

static inline syn_ref syn_next_linked(const syn_world *world, syn_ref component) {
    const syn_row *row = syn_row_of(component);
    return syn_link_target(world, row->next_pool, row->next_row);
}

/** Marks the rows of `bits` in one word of a set. */
static inline void syn_mark_rows(syn_world *world, syn_changes *changes, uint32_t word,
                                 uint64_t bits) {
    if (changes->rows.words[word] == 0 && changes->rows.used_count == 0) {
        changes->next = world->tracking.changed;
        world->tracking.changed = changes;
    }
    syn_bitset_mark_word(&changes->rows, word, bits);
}

/** Tells watchers of a change, and moves the component's generation on. */
static inline void syn_mark_changed(syn_world *world, syn_changes *changes, uint32_t row) {
    syn_mark_rows(world, changes, row >> 6, UINT64_C(1) << (row & 63));
    if (changes->pool->generations) {
        changes->pool->generations[row]++;
    }
}

/** Tells watchers that the global poses of an entity and its descendants have changed, though none
 * was written. The subtree is walked when the marks are collected, so a move takes constant time.
 */
static inline void syn_mark_moved(syn_world *world, uint32_t entity) {
    syn_bitset_mark(&world->entities.moved, entity);
}

/** Tells watchers that a component is gone. */
static inline void syn_mark_removed(syn_world *world, syn_ref component, uint32_t entity) {
    component.pool->removals++;
    if (syn_pool_matches(component.pool, world->engine->pose)) {
        syn_mark_moved(world, entity);
    }
}

static inline void syn_set_component_visible(syn_world *world, syn_ref component, bool visible) {
    syn_row *row = syn_row_of(component);
    row->stamp = visible ? row->stamp & ~SYN_HIDDEN : row->stamp | SYN_HIDDEN;
    component.pool->visible_count += visible ? 1 : UINT32_MAX;
    component.pool->version++;
    if (syn_index_of(&world->entities, row->entity)) {
        syn_index_note_visibility(&world->entities, component);
    }
}

static inline void syn_announce_store(syn_world *world, syn_ref component, const syn_column *column,
                                      syn_cell value) {
    const syn_store_listener *listener = &world->extensions.listener;
    if (listener->storing) {
        listener->storing(listener->self, component, column, value);
    }
}

/** Puts a component into its entity's list, after the last whose number is no higher than its own,
 * which is `previous` or none. */
static inline void syn_link_after(syn_world *world, syn_ref previous, syn_ref component) {
    syn_row *row = syn_row_of(component);
    if (previous.pool) {
        syn_row *before = syn_row_of(previous);
        row->next_pool = before->next_pool;
        row->next_row = before->next_row;
        before->next_pool = (uint16_t)component.pool->index;
        before->next_row = component.row & SYN_MAX_ROWS;
    } else {
        syn_slot *slot = &world->entities.slots[row->entity];
        row->next_pool = slot->first_pool;
        row->next_row = slot->first_row;
        slot->first_pool = (uint16_t)component.pool->index;
        slot->first_row = component.row & SYN_MAX_ROWS;
    }
    if (syn_index_of(&world->entities, row->entity)) {
        syn_index_insert(&world->entities, component);
    }
}

/** Puts a component into its entity's list by its number. */
void syn_link_component(syn_world *world, syn_ref component);

void syn_free_component(syn_world *world, syn_ref component);

/** Removes a component outside any edit. */
void syn_remove_at_once(syn_world *world, syn_ref component);

/** Frees a hidden entity with its components, which are hidden too. */
void syn_free_entity(syn_world *world, uint32_t entity);

static inline void syn_perform_value(syn_world *world, const syn_entry *entry) {
    syn_column *column = syn_entry_column(world, entry);
    syn_announce_store(world, syn_entry_component(world, entry), column, entry->after.cell);
    if (column->is_blob) {
        syn_blob_retain(entry->after.cell.blob);
        syn_blob_release(syn_column_cell(column, entry->row).blob);
    }
    syn_column_store(column, entry->row, entry->after.cell, !(entry->flags & SYN_ENTRY_IS_ABSENT));
}

/** Brings the world from an entry's `before` to its `after`. */
void syn_perform(syn_world *world, const syn_entry *entry);

/** The entry that undoes `entry`. It borrows the same references. */
syn_entry syn_entry_inverse(const syn_entry *entry);

void syn_entry_retain(const syn_world *world, const syn_entry *entry);
void syn_entry_release(syn_world *world, const syn_entry *entry);

/** Frees what a DESTROY or a REMOVE hid, unless it is shown again, pinned or free. */
void syn_entry_reclaim(syn_world *world, const syn_entry *entry);

/* In journal.c. */

/** Makes room for the next syn_commit_entry. */
static inline syn_status syn_reserve_entry(syn_world *world) {
    bool reserved = world->journal.depth == 0 || SYN_RESERVE(world->journal.entries, 1);
    return reserved ? SYN_OK : syn_fail_memory(world);
}

/** Performs an entry as the author's, and journals it if an edit is open. The entry's references
 * are borrowed. */
void syn_commit_entry(syn_world *world, const syn_author *author, syn_entry *entry);

/** Ends the initial values of the innermost transaction, if it is writing any. */
void syn_end_ensuring(syn_journal *journal);

/** Follows a destroy or a removal by the host. In a transaction, whatever else that does may depend
 * on it, so it must be refused wherever the target is gone by then. */
void syn_require_target(syn_world *world);

void syn_journal_free(syn_world *world);

/* In publish.c. */

/** Finds each entry's first and last for the same thing. This is all of publishing that can fail.
 */
syn_status syn_net_entries(syn_world *world);

/** Turns the netted entries into change marks, events and deliveries. */
void syn_publish_entries(syn_world *world);

/** The same for a VALUE entry that is a whole edit, and has changed its cell. */
void syn_publish_write(syn_world *world, const syn_entry *entry);

/* In edit_entity.c and edit_component.c. */

/** Asks the guards about a write, if there are any. `entity` is 0 for a creation. */
static inline syn_status syn_guard_write(syn_world *world, const syn_author *author,
                                         syn_entry_kind kind, uint32_t entity, syn_pool *pool,
                                         const syn_column *column) {
    if (author->trusted || (!world->guarded && !author->guard)) {
        return SYN_OK;
    }
    syn_lifetime lifetime = syn_slot_lifetime(&world->entities, entity);
    return syn_ask_guards(world, &(syn_write){author, kind, entity, lifetime, pool, column});
}

/** Whether a NAME, PARENT or VALUE that changes nothing is to be an entry all the same. */
static inline bool syn_is_repeat_wanted(const syn_world *world, const syn_author *author,
                                        const syn_entry *entry) {
    const syn_recorder *recorder = &world->extensions.recorder;
    return author->replays || (recorder->wants_repeat && !author->trusted && !author->copied &&
                               recorder->wants_repeat(recorder->self, entry));
}

syn_status syn_remove_unguarded(syn_world *world, const syn_author *author, syn_ref component,
                                uint8_t flags);

/** Adds or finds a component as syn_component_add or syn_component_ensure would. */
syn_status syn_add_or_find(syn_world *world, const syn_author *author, uint32_t entity,
                           syn_pool *pool, syn_text name, bool ensure, syn_ref *out_component);

/* The commonest edits, for a world that nothing watches. Each does nothing and gives false if there
 * is anything unusual, for the general path to handle or refuse. */

/** Adds the first of its type, without a name, after the entity's other components. */
bool syn_add_plainly(syn_world *world, uint32_t entity, syn_pool *pool, bool derived,
                     syn_component *out_component);

/** Makes an unnamed root with a new id. */
bool syn_create_plainly(syn_world *world, syn_lifetime lifetime, syn_entity *out_entity);

/** Checks a value as syn_edit_value does. */
syn_status syn_validate(syn_world *world, const syn_author *author, const syn_pool *pool,
                        const syn_column *column, const syn_value *value);

/** Whether a write by the host may go straight to storage. */
static inline bool syn_is_unwatched(const syn_world *world) {
    return !(world->observed | world->guarded);
}

/** Brackets a public call of one step, which needs the journal only if something observes. */
static inline bool syn_step_begin(syn_world *world) {
    bool observed = world->observed;
    if (observed) {
        syn_edit_begin(world, SYN_EDIT_LONE);
    }
    return observed;
}

static inline syn_status syn_step_end(syn_world *world, bool opened, syn_status status) {
    return opened ? syn_edit_end(world, status) : status;
}

#endif
