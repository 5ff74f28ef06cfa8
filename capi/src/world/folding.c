#include "world/folding.h"

static bool may_fold(const syn_entry *entry) {
    return (entry->flags & (SYN_ENTRY_IMPLIED | SYN_ENTRY_WAS_ABSENT | SYN_ENTRY_IS_ABSENT)) ==
           SYN_ENTRY_IMPLIED;
}

static void fold(syn_entry *earlier, syn_entry *later) {
    syn_blob *first = earlier->before.cell.blob;
    syn_blob_release(earlier->after.cell.blob);
    syn_blob_release(later->before.cell.blob);
    earlier->after.cell.blob = syn_blob_retain(first);
    later->before.cell.blob = syn_blob_retain(first);
}

void syn_fold_entries(const syn_world *world, syn_entry *entries, uint32_t count) {
    syn_table latest = {.seed = world->entities.seed};
    for (uint32_t index = 0; index < count; index++) {
        syn_entry *entry = &entries[index];
        if (entry->kind != SYN_ENTRY_VALUE || !syn_entry_column(world, entry)->is_blob) {
            continue;
        }
        uint64_t column = (uint64_t)entry->pool << 16 | entry->column;
        const uint64_t *earlier = syn_table_find(&latest, column, entry->row);
        if (earlier && may_fold(&entries[*earlier]) && may_fold(entry)) {
            fold(&entries[*earlier], entry);
        }
        if (!syn_table_put(&latest, column, entry->row, index)) {
            break;
        }
    }
    syn_table_free(&latest);
}

void syn_fold_journal(syn_world *world) {
    syn_journal *journal = &world->journal;
    uint32_t start = journal->folding.start;
    if (start >= journal->entries.count ||
        !syn_is_worth_folding(journal->work - journal->folding.work,
                              journal->entries.count - start)) {
        return;
    }
    journal->folding.work = journal->work;
    for (uint32_t level = 1; level <= journal->depth; level++) {
        uint32_t end = level < journal->depth ? journal->marks[level] : journal->entries.count;
        if (end > start) {
            syn_fold_entries(world, journal->entries.items + start, end - start);
            start = end;
        }
    }
}
