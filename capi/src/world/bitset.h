/* A set of rows that is marked, walked and cleared in time proportional to what it holds. */
#ifndef SYN_WORLD_BITSET_H
#define SYN_WORLD_BITSET_H

#include "base/common.h"

/** A zeroed set is empty and has room for no row. */
typedef struct syn_bitset {
    uint64_t *words;
    uint32_t *used; /**< The indices of the words that are not zero, in the order first marked. */
    uint32_t used_count;
    uint32_t word_capacity;
} syn_bitset;

void syn_bitset_free(syn_bitset *set);

/** Makes room for rows below `row_capacity`, so that marking them cannot fail. */
bool syn_bitset_reserve(syn_bitset *set, uint32_t row_capacity);

/** Marks the rows of `bits`, which is not zero, in word `index`. */
static inline void syn_bitset_mark_word(syn_bitset *set, uint32_t index, uint64_t bits) {
    if (set->words[index] == 0) {
        set->used[set->used_count++] = index;
    }
    set->words[index] |= bits;
}

static inline void syn_bitset_mark(syn_bitset *set, uint32_t row) {
    syn_bitset_mark_word(set, row >> 6, UINT64_C(1) << (row & 63));
}

static inline bool syn_bitset_has(const syn_bitset *set, uint32_t row) {
    return (set->words[row >> 6] >> (row & 63)) & 1;
}

void syn_bitset_merge(syn_bitset *into, const syn_bitset *from);

void syn_bitset_clear(syn_bitset *set);

/** Puts `used` in ascending order. */
void syn_bitset_sort(syn_bitset *set);

#endif
