/* A change set: what edits did, oldest first, with the values before and after.
 *
 * A change names its slot and its row, and the set keeps those allocated even if they are hidden.
 * So the entity's id, the typeId, the component's id and the key can be read from a change for as
 * long as the set has it, applying one takes no lookup, and what it brings back has its old handle.
 * The set marks slots and rows with flags, so a world has one such set at a time.
 */
#ifndef SYN_WORLD_CHANGE_SET_H
#define SYN_WORLD_CHANGE_SET_H

#include "world/world.h"

/** A zeroed set is empty. */
typedef struct syn_change_set {
    SYN_QUEUE(syn_entry) changes;
    uint32_t open_count; /**< The last this many are open writes, which later ones amend. */
    uint32_t dropped; /**< How many changes have left it. This plus an index outlasts forgetting. */
    uint32_t flagged; /**< How many at its start have set SYN_FLAG_TOUCHED. */
    /* Whether any change may show or hide something, hide something, or hold a reference.
     * Forgetting looks at no more than these call for. */
    bool has_existence;
    bool has_hidden;
    bool holds_references;
} syn_change_set;

/** What a change is about, by the names that it has in every world. */
typedef struct syn_change_subject {
    syn_id entity;
    syn_type_id type_id; /**< Like `component`, 0 for a change of the entity itself. */
    uint64_t component;
    uint32_t key; /**< Of a VALUE. */
} syn_change_subject;

static inline syn_change_subject syn_subject_of(const syn_world *world, const syn_entry *change) {
    syn_change_subject subject = {.entity = syn_slot_id(&world->entities, change->entity)};
    if (syn_entry_has_component(change)) {
        syn_ref component = syn_entry_component(world, change);
        subject.type_id = component.pool->type_id;
        subject.component = syn_ref_id(component);
        subject.key = change->kind == SYN_ENTRY_VALUE ? syn_entry_column(world, change)->key : 0;
    }
    return subject;
}

/** Makes room for `extra` more changes. */
static inline syn_status syn_change_set_reserve(syn_world *world, syn_change_set *set,
                                                uint32_t extra) {
    return SYN_QUEUE_RESERVE(set->changes, extra) ? SYN_OK : syn_fail_memory(world);
}

/** Appends a copy of an entry that changes state, of an edit that can no longer be undone. */
void syn_change_set_add(syn_world *world, syn_change_set *set, const syn_entry *entry);

/** The open write to this cell, or NULL. A cell's mark says where it is. Marks only save work: one
 * may be lost when its pool grows, or for want of memory. The cell then gets a second write, so
 * marks count from 1, lest a lost one name the first. `row` must be below `mark_count`. */
static inline syn_entry *syn_find_open_write(const syn_change_set *set, const syn_column *column,
                                             uint32_t row) {
    uint32_t index = column->marks[row] - 1 - set->dropped;
    if (set->changes.count - 1 - index >= set->open_count) {
        return NULL;
    }
    syn_entry *change = &set->changes.items[index];
    return change->row == row && change->column == column->index &&
                   change->pool == column->changes.pool->index
               ? change
               : NULL;
}

/** Appends an open write for the caller to fill in, and marks its cell. */
static inline syn_entry *syn_add_open_write(syn_change_set *set, syn_column *column, uint32_t row) {
    if (row < column->mark_count) {
        column->marks[row] = set->dropped + set->changes.count + 1;
    }
    set->open_count++;
    return &set->changes.items[set->changes.count++];
}

/** Makes a VALUE entry an open write, or amends the one that its cell has. Gives by how much that
 * changes the bytes of text in the open writes' new values. */
int64_t syn_change_set_write(syn_world *world, syn_change_set *set, const syn_entry *entry);

/* A change to something visible that the set does not touch may come before or after it. */

/** Whether the set has added or written to the component. */
bool syn_change_set_touches(syn_world *world, syn_change_set *set, syn_ref component);

/** Whether it has changed the entity, any of its components, or which children it has. */
bool syn_change_set_touches_entity(syn_world *world, syn_change_set *set, uint32_t entity);

/** Undoes every change, newest first, within the open edit. The set stays as it is, so that this
 * edit may itself be undone. */
syn_status syn_change_set_revert(syn_world *world, const syn_author *author,
                                 const syn_change_set *set);

/** Empties a set that was reverted. */
void syn_change_set_clear(syn_world *world, syn_change_set *set);

/** Makes the oldest `count` changes final, and frees what they hid. An open edit may hold only
 * changes to what the set does not touch. */
void syn_change_set_forget(syn_world *world, syn_change_set *set, uint32_t count);

/** For a world that is about to be destroyed, which frees what is still hidden. */
void syn_change_set_free(syn_world *world, syn_change_set *set);

#endif
