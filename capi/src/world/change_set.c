#include "world/change_set.h"

#include "world/store.h"

/* A larger set gives its memory back once it is empty. */
enum { KEPT_CHANGES = 1 << 17 };

static void flag_row(syn_world *world, const syn_entry *change, unsigned flag, bool set) {
    syn_row *row = syn_row_of(syn_entry_component(world, change));
    row->flags = (set ? row->flags | flag : row->flags & ~flag) & 0xFFU;
}

static void flag_slot(syn_world *world, uint32_t entity, unsigned flag, bool set) {
    syn_slot *slot = &world->entities.slots[entity];
    slot->flags = (set ? slot->flags | flag : slot->flags & ~flag) & 0xFFU;
}

/* Sets or clears the flags by which slots and rows know that the set has hidden or made them. */
static void set_held(syn_world *world, const syn_entry *change, bool held) {
    if (change->kind == SYN_ENTRY_DESTROY) {
        flag_slot(world, change->entity, SYN_FLAG_PINNED, held);
    } else if (change->kind == SYN_ENTRY_CREATE) {
        flag_slot(world, change->entity, SYN_FLAG_MADE_BY_SET, held);
    } else if (change->kind == SYN_ENTRY_REMOVE) {
        flag_row(world, change, SYN_FLAG_PINNED, held);
    } else if (change->kind == SYN_ENTRY_ADD) {
        flag_row(world, change, SYN_FLAG_MADE_BY_SET, held);
    }
}

void syn_change_set_add(syn_world *world, syn_change_set *set, const syn_entry *entry) {
    SYN_ASSERT(set->open_count == 0 && syn_entry_changes_state(entry) &&
               set->changes.count < set->changes.capacity);
    if (syn_entry_holds_references(world, entry)) {
        set->holds_references = true;
        syn_entry_retain(world, entry);
    }
    set->has_existence |= syn_entry_is_existence(entry);
    set->has_hidden |= syn_entry_hides(entry);
    set_held(world, entry, true);
    set->changes.items[set->changes.count++] = *entry;
}

/* Zeroed memory costs nothing until it is touched, which copying the old marks would do. */
static void grow_marks(syn_column *column) {
    uint32_t count = column->changes.pool->capacity;
    syn_free(column->marks);
    column->marks = syn_calloc(count, sizeof *column->marks);
    column->mark_count = column->marks ? count : 0;
}

int64_t syn_change_set_write(syn_world *world, syn_change_set *set, const syn_entry *entry) {
    syn_column *column = syn_entry_column(world, entry);
    if (entry->row >= column->mark_count) {
        grow_marks(column);
    }
    bool has_mark = entry->row < column->mark_count;
    syn_entry *open = has_mark ? syn_find_open_write(set, column, entry->row) : NULL;
    int64_t growth = 0;
    if (column->is_blob) {
        set->holds_references = true;
        growth = (int64_t)syn_blob_text(entry->after.cell.blob).length -
                 (open ? syn_blob_text(open->after.cell.blob).length : 0);
        syn_blob_retain(entry->after.cell.blob);
        syn_blob_retain(open ? NULL : entry->before.cell.blob);
        syn_blob_release(open ? open->after.cell.blob : NULL);
    }
    if (open) {
        open->after = entry->after;
    } else {
        SYN_ASSERT(set->changes.count < set->changes.capacity);
        *syn_add_open_write(set, column, entry->row) = *entry;
    }
    return growth;
}

static void flag_touched(syn_world *world, syn_change_set *set, uint32_t start, uint32_t end,
                         bool touched) {
    for (uint32_t index = start; index < end; index++) {
        const syn_entry *change = &set->changes.items[index];
        flag_slot(world, change->entity, SYN_FLAG_TOUCHED, touched);
        if (change->kind == SYN_ENTRY_VALUE || change->kind == SYN_ENTRY_ADD) {
            flag_row(world, change, SYN_FLAG_TOUCHED, touched);
        } else if (change->kind == SYN_ENTRY_PARENT) {
            flag_slot(world, change->before.parent, SYN_FLAG_TOUCHED, touched);
            flag_slot(world, change->after.parent, SYN_FLAG_TOUCHED, touched);
        }
    }
    set->flagged = touched ? end : start;
}

/* The flags are set only once this is asked, so a set that nobody asks about pays nothing. */
bool syn_change_set_touches(syn_world *world, syn_change_set *set, syn_ref component) {
    flag_touched(world, set, set->flagged, set->changes.count, true);
    return syn_row_of(component)->flags & SYN_FLAG_TOUCHED;
}

bool syn_change_set_touches_entity(syn_world *world, syn_change_set *set, uint32_t entity) {
    flag_touched(world, set, set->flagged, set->changes.count, true);
    return world->entities.slots[entity].flags & SYN_FLAG_TOUCHED;
}

static bool follows_parent(const syn_world *world, uint32_t entity) {
    return world->entities.slots[entity].flags & SYN_FLAG_FOLLOWS_PARENT;
}

/* Local state may have been made again since it went, and even have gone again. The set does
 * not record the making, so such a thing is left as it is, and so is what was below it. */
static bool can_revert(const syn_world *world, const syn_entry *entry) {
    const syn_entities *entities = &world->entities;
    if (entry->kind == SYN_ENTRY_REMOVE && syn_ref_visible(syn_entry_component(world, entry))) {
        return false;
    }
    if (!(entry->flags & SYN_ENTRY_WITH_SHARED)) {
        return true;
    }
    if (entry->kind == SYN_ENTRY_DESTROY) {
        uint32_t parent = entry[-1].before.parent; /* It left its parent just before. */
        return !syn_slot_visible(entities, entry->entity) &&
               (syn_entity_is_shared(world, parent) || follows_parent(world, parent));
    }
    return follows_parent(world, entry->entity) &&
           !(entry->kind == SYN_ENTRY_PARENT && syn_slot_links(entities, entry->entity).parent);
}

syn_status syn_change_set_revert(syn_world *world, const syn_author *author,
                                 const syn_change_set *set) {
    if (!SYN_RESERVE(world->journal.entries, set->changes.count)) {
        return syn_fail_memory(world);
    }
    for (uint32_t index = set->changes.count; index-- > 0;) {
        const syn_entry *change = &set->changes.items[index];
        syn_entry inverse = syn_entry_inverse(change);
        if (!can_revert(world, change)) {
            continue;
        }
        syn_commit_entry(world, author, &inverse);
        if (change->kind == SYN_ENTRY_DESTROY && (change->flags & SYN_ENTRY_WITH_SHARED)) {
            flag_slot(world, change->entity, SYN_FLAG_FOLLOWS_PARENT, true);
        }
    }
    return SYN_OK;
}

void syn_change_set_clear(syn_world *world, syn_change_set *set) {
    flag_touched(world, set, 0, set->flagged, false);
    for (uint32_t index = 0; index < set->changes.count; index++) {
        set_held(world, &set->changes.items[index], false);
        syn_entry_release(world, &set->changes.items[index]);
    }
    set->dropped += set->changes.count;
    set->changes.count = 0;
}

void syn_change_set_forget(syn_world *world, syn_change_set *set, uint32_t count) {
    syn_entry *changes = set->changes.items;
    uint32_t total = set->changes.count;
    SYN_ASSERT(count <= total - set->open_count);
    flag_touched(world, set, 0, set->flagged, false);
    bool has_existence = false;
    bool has_hidden = false;
    for (uint32_t index = 0; (set->has_existence || set->holds_references) && index < count;
         index++) {
        if (syn_entry_is_existence(&changes[index])) {
            set_held(world, &changes[index], false);
            has_existence = true;
            has_hidden |= syn_entry_hides(&changes[index]);
        }
        if (set->holds_references) {
            syn_entry_release(world, &changes[index]);
        }
    }
    /* What was hidden or made twice is still held by the later change. To be made twice, it must
     * have been hidden in between. */
    for (uint32_t index = count; has_existence && set->has_hidden && index < total; index++) {
        set_held(world, &changes[index], true);
    }
    for (uint32_t index = 0; has_hidden && index < count; index++) {
        syn_entry_reclaim(world, &changes[index]);
    }
    set->dropped += count;
    if (count > 0) {
        SYN_QUEUE_DROP(set->changes, count);
    }
    set->has_existence &= count < total;
    set->has_hidden &= count < total;
    set->holds_references &= count < total;
    if (set->changes.count == 0 && set->changes.capacity > KEPT_CHANGES) {
        SYN_QUEUE_FREE(set->changes);
    }
}

void syn_change_set_free(syn_world *world, syn_change_set *set) {
    syn_change_set_clear(world, set);
    SYN_QUEUE_FREE(set->changes);
}
