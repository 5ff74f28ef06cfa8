/* The rows or slots that are free, and the giving back of their memory.
 *
 * Rows and slots never move, so memory goes back in blocks that are wholly free. Such a block reads
 * as zeros, which every other part takes for free too.
 */
#ifndef SYN_WORLD_SPARES_H
#define SYN_WORLD_SPARES_H

#include "base/array.h"

/** What a handle has room for. */
#define SYN_MAX_ROWS 0xFFFFFFU

/* A row or a slot starts with a word that has its handle's stamp, and these bits above that. */
#define SYN_VISIBLE 0x80000000U
#define SYN_IN_USE 0x40000000U
#define SYN_STAMP_MASK 0x0FFFFFFFU

/** A row or a slot is retired after this many uses, so that a stamp never comes round again. */
#define SYN_STAMP_USES (1U << 20)

/** Where a free one keeps the index of the next. */
#define SYN_SPARE_LINK_OFFSET 12

typedef struct syn_released_block {
    uint32_t start;
    uint32_t stamp; /**< The highest that any of its records had. */
} syn_released_block;

/** A zeroed set is empty. */
typedef struct syn_spares {
    uint32_t first;
    uint32_t count;
    uint32_t trim_at; /**< The count at which syn_spares_trim has something to decide. */
    bool is_shrinking;
    SYN_ARRAY(syn_released_block) released;
} syn_spares;

/** An array of rows or slots. */
typedef struct syn_records {
    void *items;
    size_t size;
    uint32_t count;
    uint32_t first_stamp;
} syn_records;

static inline uint8_t *syn_record_at(syn_records records, uint32_t index) {
    return (uint8_t *)records.items + index * records.size;
}

/** Needs a `count` above 0. */
static inline uint32_t syn_spares_take(syn_spares *spares, syn_records records) {
    uint32_t index = spares->first;
    memcpy(&spares->first, syn_record_at(records, index) + SYN_SPARE_LINK_OFFSET, sizeof index);
    spares->count--;
    return index;
}

/** Lists a record that is not in use, unless its stamp retires it. */
static inline void syn_spares_list(syn_spares *spares, syn_records records, uint32_t index,
                                   uint32_t stamp) {
    uint8_t *record = syn_record_at(records, index);
    memcpy(record, &stamp, sizeof stamp);
    if (SYN_LIKELY(stamp - records.first_stamp < SYN_STAMP_USES)) {
        memcpy(record + SYN_SPARE_LINK_OFFSET, &spares->first, sizeof index);
        spares->first = index;
        spares->count++;
    }
}

/** Ends the handles of a hidden record for good. True if syn_spares_trim should follow. */
static inline bool syn_spares_put(syn_spares *spares, syn_records records, uint32_t index) {
    uint32_t stamp = 0;
    memcpy(&stamp, syn_record_at(records, index), sizeof stamp);
    syn_spares_list(spares, records, index, (stamp & SYN_STAMP_MASK) + 1);
    return spares->count >= spares->trim_at;
}

/** For an empty list: takes a released block into use again. False if there is none. */
bool syn_spares_refill(syn_spares *spares, syn_records records);

/** For an empty list: adds a few new records, below `capacity`, and gives how many. */
uint32_t syn_spares_extend(syn_spares *spares, syn_records records, uint32_t capacity);

/** If most records are free, releases the blocks that are wholly so, and says so. It discards their
 * memory in `records`, and calls `discard` for the arrays beside it. */
bool syn_spares_trim(syn_spares *spares, syn_records records,
                     void (*discard)(void *self, uint32_t start, uint32_t count), void *self);

#endif
