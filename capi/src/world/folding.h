/* Folding: letting go of the values that a cell had between two differences.
 *
 * A small difference may make a whole new copy of a large value, and entries keep every copy. Only
 * undoing needs them, and it stops at few places. So of two IMPLIED writes to a cell with no such
 * place between them, the first can become a write of nothing.
 */
#ifndef SYN_WORLD_FOLDING_H
#define SYN_WORLD_FOLDING_H

#include "world/world.h"

/** Whether `count` entries that may keep this many `bytes` of copies are worth the walk. */
static inline bool syn_is_worth_folding(uint64_t bytes, uint32_t count) {
    return bytes > (1U << 20) + (uint64_t)count * 512;
}

/** Folds entries that are only ever undone together. Without memory it does less. */
void syn_fold_entries(const syn_world *world, syn_entry *entries, uint32_t count);

/** Folds the open edit, if that is worth it. */
void syn_fold_journal(syn_world *world);

/** Keeps the entries so far apart from those that follow. */
static inline void syn_end_folding(syn_journal *journal) {
    journal->folding.start = journal->entries.count;
    journal->folding.work = journal->work;
}

#endif
