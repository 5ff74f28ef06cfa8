/* Raw steps on a world's storage and its journal, private to this folder. None checks anything, and
 * only the reserving of room can fail. What other files add to them is declared at the end. */
#ifndef SYN_WORLD_STORE_H
#define SYN_WORLD_STORE_H

#include "schema/validate.h"
#include "world/component_index.h"
#include "world/world.h"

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
    if (component.pool->is_pose) {
        syn_mark_moved(world, entity);
    }
}

static inline void syn_set_component_visible(syn_world *world, syn_ref component, bool visible) {
    syn_row *row = syn_row_of(component);
    row->stamp = visible ? row->stamp | SYN_VISIBLE : row->stamp & ~SYN_VISIBLE;
    bool lasts =
        visible && syn_slot_lifetime(&world->entities, row->entity) == SYN_LIFETIME_PERSISTENT;
    if (visible && lasts != (row->flags & SYN_FLAG_PERSISTENT)) {
        row->flags ^= SYN_FLAG_PERSISTENT;
    }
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

/** Makes a row the one after `previous` in an entity's list, or for NULL the first. */
static inline void syn_point_at(syn_slot *slot, syn_row *previous, uint32_t pool, uint32_t row) {
    if (previous) {
        previous->next_pool = (uint16_t)pool;
        previous->next_row = row & SYN_MAX_ROWS;
    } else {
        slot->first_pool = (uint16_t)pool;
        slot->first_row = row & SYN_MAX_ROWS;
    }
}

/** The row before a component in its entity's list, or NULL. */
static inline syn_row *syn_walk_to_previous(const syn_world *world, syn_ref component) {
    const syn_slot *slot = &world->entities.slots[syn_row_of(component)->entity];
    syn_row *previous = NULL;
    for (uint32_t pool = slot->first_pool, row = slot->first_row;
         pool != component.pool->index || row != component.row;
         pool = previous->next_pool, row = previous->next_row) {
        previous = &world->pools.items[pool]->rows[row];
    }
    return previous;
}

/** Puts a component into its entity's list, after the last whose number is no higher than its own,
 * which is `previous` or none. */
static inline void syn_link_after(syn_world *world, syn_ref previous, syn_ref component) {
    syn_row *row = syn_row_of(component);
    syn_slot *slot = &world->entities.slots[row->entity];
    syn_row *before = previous.pool ? syn_row_of(previous) : NULL;
    row->next_pool = before ? before->next_pool : slot->first_pool;
    row->next_row = (before ? before->next_row : slot->first_row) & SYN_MAX_ROWS;
    syn_point_at(slot, before, component.pool->index, component.row);
    if (syn_index_of(&world->entities, row->entity)) {
        syn_index_insert(&world->entities, component);
    }
}

/** Puts a component into its entity's list by its number. */
void syn_link_component(syn_world *world, syn_ref component);

void syn_free_component(syn_world *world, syn_ref component);

/** Frees a hidden entity with its components, which are hidden too. */
void syn_free_entity(syn_world *world, uint32_t entity);

/** Stores a borrowed cell in a reserved column. */
static inline void syn_store_value(syn_world *world, syn_ref component, syn_column *column,
                                   syn_cell cell, bool present) {
    syn_announce_store(world, component, column, cell);
    if (column->is_blob) {
        syn_blob_retain(cell.blob);
        syn_blob_release(syn_column_cell(column, component.row).blob);
    }
    syn_column_store(column, component.row, cell, present);
}

/** Brings the world from an entry's `before` to its `after`. */
void syn_perform(syn_world *world, const syn_entry *entry);

/** The entry that undoes `entry`. It borrows the same references. */
syn_entry syn_entry_inverse(const syn_entry *entry);

/** Whether the next two have anything to do. */
static inline bool syn_entry_holds_references(const syn_world *world, const syn_entry *entry) {
    switch (entry->kind) {
    case SYN_ENTRY_VALUE:
    case SYN_ENTRY_DIFFERENCE:
        return syn_entry_column(world, entry)->is_blob;
    case SYN_ENTRY_VALUE_CONDITION:
        return entry->before.cell.blob;
    case SYN_ENTRY_ADD:
    case SYN_ENTRY_REMOVE:
        return entry->before.label.name || entry->after.label.name;
    default:
        return entry->kind == SYN_ENTRY_NAME || entry->kind == SYN_ENTRY_MESSAGE;
    }
}

void syn_entry_retain(const syn_world *world, const syn_entry *entry);
void syn_entry_release(syn_world *world, const syn_entry *entry);

/** Frees what a DESTROY or a REMOVE hid, unless it is shown again, pinned or free. */
void syn_entry_reclaim(syn_world *world, const syn_entry *entry);

/* The journal. */

/** Makes room for the next syn_commit_entry. */
static inline syn_status syn_reserve_entry(syn_world *world) {
    bool reserved = world->journal.depth == 0 || SYN_RESERVE(world->journal.entries, 1);
    return reserved ? SYN_OK : syn_fail_memory(world);
}

/** Fills a VALUE entry but for its author and its `after`. Field by field and in place, since a
 * copy would have to wait for each of these stores. */
static inline void syn_fill_write(syn_entry *entry, syn_ref component, const syn_column *column,
                                  syn_cell before, uint8_t flags) {
    entry->kind = SYN_ENTRY_VALUE;
    entry->flags = flags | (syn_column_has(column, component.row) ? 0 : SYN_ENTRY_WAS_ABSENT);
    entry->pool = (uint16_t)component.pool->index;
    entry->column = (uint16_t)column->index;
    entry->entity = syn_row_of(component)->entity;
    entry->row = component.row;
    entry->before.cell = before;
}

/** Makes the entry that has been written past the end of the journal a part of it. Its references
 * are borrowed. */
static inline void syn_append_entry(syn_world *world, const syn_author *author) {
    syn_journal *journal = &world->journal;
    SYN_ASSERT(journal->entries.count < journal->entries.capacity);
    syn_entry *entry = &journal->entries.items[journal->entries.count];
    entry->first = journal->entries.count++;
    syn_sign_entry(author, entry);
    journal->kinds |= 1U << entry->kind;
    if (entry->kind == SYN_ENTRY_VALUE) {
        /* While each column's rows ascend, no cell has been written twice. */
        syn_column *column = syn_entry_column(world, entry);
        uint64_t place = journal->serial << 24 | entry->row;
        journal->may_repeat_values |= place <= column->last_written;
        column->last_written = place;
    }
    if (syn_entry_holds_references(world, entry)) {
        journal->holds_references = true;
        syn_entry_retain(world, entry);
    }
}

/** Where to write the next entry, which spares syn_commit_entry a copy: past the end of the
 * journal, or outside an edit in `spare`. */
static inline syn_entry *syn_next_entry(syn_world *world, syn_entry *spare) {
    syn_journal *journal = &world->journal;
    return journal->depth > 0 ? &journal->entries.items[journal->entries.count] : spare;
}

/** Performs an entry as the author's, and journals it if an edit is open. */
static inline void syn_commit_entry(syn_world *world, const syn_author *author, syn_entry *entry) {
    syn_entry *next = syn_next_entry(world, entry);
    if (entry->kind == SYN_ENTRY_PARENT && world->journal.depth > 0) {
        entry->before.place = syn_entities_place_of(&world->entities, entry->entity);
    }
    if (next != entry) {
        *next = *entry;
    }
    if (world->journal.depth > 0) {
        syn_append_entry(world, author);
    }
    syn_perform(world, entry);
}

/** Fills an event about `entity`, or 0, and no component. Field by field, which is far faster than
 * clearing it first. */
static inline void syn_describe_event(const syn_world *world, const syn_author *author,
                                      syn_event_kind kind, uint32_t entity, syn_event *event) {
    event->size = sizeof *event;
    event->kind = kind;
    event->origin = author->origin;
    event->cause = author->cause;
    event->entity = syn_slot_handle(&world->entities, entity);
    event->component = 0;
    event->entity_id = entity ? syn_slot_id(&world->entities, entity) : (syn_id){0};
    event->type_id = 0;
    event->server_time = author->server_time;
    event->key = 0;
    event->number = 0;
    event->peer = syn_origin_is_own(author->origin) ? world->peer : author->actor;
    event->status = SYN_OK;
    /* The rest with its padding, since the host is given a copy of every byte. */
    memset((char *)event + offsetof(syn_event, state), 0,
           sizeof *event - offsetof(syn_event, state));
}

/* In journal.c. */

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

/* In the files of edit.h. */

/** Whether a NAME, PARENT or VALUE that changes nothing is to be an entry all the same. */
static inline bool syn_is_repeat_wanted(const syn_world *world, const syn_author *author,
                                        const syn_entry *entry) {
    const syn_recorder *recorder = &world->extensions.recorder;
    return author->replays || (recorder->wants_repeat && !author->trusted && !author->copied &&
                               recorder->wants_repeat(recorder->self, entry));
}

/** The same for a write of the value that a cell has. */
bool syn_is_rewrite_wanted(const syn_world *world, const syn_author *author, syn_ref component,
                           const syn_column *column);

syn_status syn_remove_unguarded(syn_world *world, const syn_author *author, syn_ref component,
                                uint8_t flags);

/** The first of the type that has this name, or none. */
syn_ref syn_find_named_component(const syn_world *world, uint32_t entity, syn_pool *pool,
                                 syn_text name);

/** Adds or finds a component as syn_component_add or syn_component_ensure would. */
syn_status syn_add_or_find(syn_world *world, const syn_author *author, uint32_t entity,
                           syn_pool *pool, syn_text name, bool ensure, syn_ref *out_component);

/** Gives a hidden row its defaults again. */
syn_status syn_reset_values(syn_world *world, const syn_author *author, syn_ref component);

/** Checks a value as syn_edit_value does. */
syn_status syn_validate(syn_world *world, const syn_author *author, const syn_pool *pool,
                        const syn_column *column, const syn_value *value);

/** Fails with `error`, after the column's name. */
syn_status syn_refuse_write(syn_world *world, const syn_pool *pool, const syn_column *column,
                            const syn_error *error);

/** The open ensure of this component, which makes a write to it an initial value; or NULL. */
const syn_ensuring *syn_ensuring_of(const syn_world *world, syn_ref component);

/* The steps of syn_edit_cell, for values that merge. */

syn_status syn_guard_value(syn_world *world, const syn_author *author, syn_ref component,
                           const syn_column *column);
syn_status syn_write_whole(syn_world *world, const syn_author *author, syn_ref component,
                           syn_column *column, syn_cell cell);

/** Within an edit, makes an IMPLIED entry even for an equal value. */
syn_status syn_write_implied(syn_world *world, const syn_author *author, syn_ref component,
                             syn_column *column, syn_cell cell);

/** Writes a valid blob that the guards have accepted, as a difference where it is to merge. */
syn_status syn_assign_blob(syn_world *world, const syn_author *author, syn_ref component,
                           syn_column *column, syn_cell cell);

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
