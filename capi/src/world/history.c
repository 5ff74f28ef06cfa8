/* Edits that have ended but can still be undone: a connected world's pending ones. */
#include "world/store.h"

static void set_row_flag(syn_row *row, unsigned flag, bool set) {
    row->flags = (set ? row->flags | flag : row->flags & ~flag) & 0xFFU;
}

static void set_slot_flag(syn_slot *slot, unsigned flag, bool set) {
    slot->flags = (set ? slot->flags | flag : slot->flags & ~flag) & 0x3FU;
}

/* Sets or clears the flags by which slots and rows know that the history speaks of them. */
static void set_held(syn_world *world, const syn_entry *entry, bool held) {
    if (entry->kind == SYN_ENTRY_DESTROY) {
        set_slot_flag(&world->entities.slots[entry->entity], SYN_FLAG_PINNED, held);
    } else if (entry->kind == SYN_ENTRY_CREATE) {
        set_slot_flag(&world->entities.slots[entry->entity], SYN_FLAG_UNCONFIRMED, held);
    } else if (entry->kind == SYN_ENTRY_REMOVE) {
        set_row_flag(syn_row_of(syn_entry_component(world, entry)), SYN_FLAG_PINNED, held);
    } else if (entry->kind == SYN_ENTRY_ADD) {
        set_row_flag(syn_row_of(syn_entry_component(world, entry)), SYN_FLAG_UNCONFIRMED, held);
    }
}

syn_status syn_history_reserve(syn_world *world, uint32_t extra) {
    return SYN_RESERVE(world->journal.history, extra) ? SYN_OK : syn_fail_memory(world);
}

bool syn_history_keep(syn_world *world, const syn_entry *entry) {
    bool went_with_entity =
        entry->kind == SYN_ENTRY_REMOVE && (entry->flags & SYN_ENTRY_IMPLIED) &&
        syn_entity_is_shared(world, entry->entity) &&
        !syn_slot_visible(&world->entities, entry->entity) &&
        !(syn_row_of(syn_entry_component(world, entry))->flags & SYN_FLAG_FRESH);
    if (!syn_entry_changes_state(entry) ||
        !(went_with_entity || (entry->flags & SYN_ENTRY_WITH_SHARED) ||
          syn_entry_is_shared(world, entry))) {
        return false;
    }
    SYN_ASSERT(world->journal.history.count < world->journal.history.capacity);
    syn_entry_retain(world, entry);
    set_held(world, entry, true);
    world->journal.history.items[world->journal.history.count++] = *entry;
    return true;
}

void syn_history_coalesce(syn_world *world, uint32_t index, const syn_entry *later) {
    syn_entry *kept = &world->journal.history.items[index];
    SYN_ASSERT(index < world->journal.history.count && kept->kind == SYN_ENTRY_VALUE &&
               kept->pool == later->pool && kept->row == later->row &&
               kept->column == later->column);
    syn_entry old = *kept;
    kept->after = later->after;
    kept->flags =
        (uint8_t)((old.flags & ~SYN_ENTRY_IS_ABSENT) | (later->flags & SYN_ENTRY_IS_ABSENT));
    syn_entry_retain(world, kept);
    syn_entry_release(world, &old);
}

static void flag_written(syn_world *world, uint32_t start, uint32_t end, bool written) {
    for (uint32_t index = start; index < end; index++) {
        const syn_entry *entry = &world->journal.history.items[index];
        if (entry->kind == SYN_ENTRY_VALUE) {
            set_row_flag(syn_row_of(syn_entry_component(world, entry)), SYN_FLAG_WRITTEN, written);
        }
    }
    world->journal.flagged_history = written ? end : start;
}

/* Rows are flagged only once this is asked, so a world that hears of no writes pays nothing. */
bool syn_history_touches(syn_world *world, syn_ref component) {
    const syn_journal *journal = &world->journal;
    flag_written(world, journal->flagged_history, journal->history.count, true);
    return syn_row_of(component)->flags & (SYN_FLAG_WRITTEN | SYN_FLAG_UNCONFIRMED);
}

static bool follows_parent(const syn_world *world, uint32_t entity) {
    return world->entities.slots[entity].flags & SYN_FLAG_FOLLOWS_PARENT;
}

/* Local state may have been made again since it went, and even have gone again. The history does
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

syn_status syn_history_revert(syn_world *world) {
    syn_journal *journal = &world->journal;
    if (!SYN_RESERVE(journal->entries, journal->history.count)) {
        return syn_fail_memory(world);
    }
    for (uint32_t index = journal->history.count; index-- > 0;) {
        const syn_entry *entry = &journal->history.items[index];
        syn_entry inverse = syn_entry_inverse(entry);
        if (!can_revert(world, entry)) {
            continue;
        }
        syn_commit_entry(world, &inverse);
        if (entry->kind == SYN_ENTRY_DESTROY && (entry->flags & SYN_ENTRY_WITH_SHARED)) {
            world->entities.slots[entry->entity].flags |= SYN_FLAG_FOLLOWS_PARENT;
        }
    }
    return SYN_OK;
}

void syn_history_clear(syn_world *world) {
    syn_journal *journal = &world->journal;
    flag_written(world, 0, journal->flagged_history, false);
    for (uint32_t index = 0; index < journal->history.count; index++) {
        set_held(world, &journal->history.items[index], false);
        syn_entry_release(world, &journal->history.items[index]);
    }
    journal->history.count = 0;
}

void syn_history_forget(syn_world *world, uint32_t count) {
    syn_entry *entries = world->journal.history.items;
    uint32_t total = world->journal.history.count;
    SYN_ASSERT(count <= total);
    flag_written(world, 0, world->journal.flagged_history, false);
    bool cleared = false;
    for (uint32_t index = 0; index < count; index++) {
        set_held(world, &entries[index], false);
        cleared |= syn_entry_is_existence(&entries[index]);
    }
    /* What was hidden twice is still pinned by the later entry, and what was made twice is still
     * unconfirmed. */
    for (uint32_t index = count; cleared && index < total; index++) {
        set_held(world, &entries[index], true);
    }
    for (uint32_t index = 0; index < count; index++) {
        syn_entry_reclaim(world, &entries[index]);
        syn_entry_release(world, &entries[index]);
    }
    if (count > 0) {
        memmove(entries, entries + count, (size_t)(total - count) * sizeof *entries);
    }
    world->journal.history.count = total - count;
}
