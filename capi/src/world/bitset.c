#include "world/bitset.h"

#include "base/array.h"

void syn_bitset_free(syn_bitset *set) {
    syn_free(set->words);
    syn_free(set->used);
    *set = (syn_bitset){0};
}

bool syn_bitset_reserve(syn_bitset *set, uint32_t row_capacity) {
    uint32_t word_count = (row_capacity + 63) / 64;
    if (word_count <= set->word_capacity) {
        return true;
    }
    if (!syn_resize(&set->used, word_count, sizeof *set->used) ||
        !syn_resize_zeroed(&set->words, set->word_capacity, word_count, sizeof *set->words)) {
        return false;
    }
    set->word_capacity = word_count;
    return true;
}

void syn_bitset_merge(syn_bitset *into, const syn_bitset *from) {
    for (uint32_t index = 0; index < from->used_count; index++) {
        syn_bitset_mark_word(into, from->used[index], from->words[from->used[index]]);
    }
}

void syn_bitset_clear(syn_bitset *set) {
    for (uint32_t index = 0; index < set->used_count; index++) {
        set->words[set->used[index]] = 0;
    }
    set->used_count = 0;
}

static int compare_indices(const void *left, const void *right) {
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

void syn_bitset_sort(syn_bitset *set) {
    if (set->used_count > 1) {
        qsort(set->used, set->used_count, sizeof *set->used, compare_indices);
    }
}
