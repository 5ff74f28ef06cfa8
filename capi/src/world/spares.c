#include "world/spares.h"

enum {
    BLOCK = 1024,
    NEW_AT_ONCE = 32,
    /* Memory that has gone back is slow to touch again, so a world may keep this many for reuse. */
    KEPT_SPARES = 1 << 17,
    LEAST_STEP = 4 * BLOCK
};

static uint32_t stamp_at(syn_records records, uint32_t index) {
    uint32_t stamp = 0;
    memcpy(&stamp, syn_record_at(records, index), sizeof stamp);
    return stamp;
}

bool syn_spares_refill(syn_spares *spares, syn_records records) {
    SYN_ASSERT(spares->count == 0);
    spares->is_shrinking = false;
    spares->trim_at = KEPT_SPARES;
    if (spares->released.count == 0) {
        return false;
    }
    syn_released_block block = spares->released.items[--spares->released.count];
    for (uint32_t index = block.start + BLOCK; index-- > block.start;) {
        syn_spares_list(spares, records, index, block.stamp);
    }
    return true;
}

uint32_t syn_spares_extend(syn_spares *spares, syn_records records, uint32_t capacity) {
    uint32_t room = (capacity < SYN_MAX_ROWS ? capacity : SYN_MAX_ROWS) - records.count;
    uint32_t count = room < NEW_AT_ONCE ? room : NEW_AT_ONCE;
    memset(syn_record_at(records, records.count), 0, count * records.size);
    for (uint32_t index = records.count + count; index-- > records.count;) {
        syn_spares_list(spares, records, index, records.first_stamp);
    }
    return count;
}

/* Either releases the block or lists its free records, and says which. */
static bool sort_block(syn_spares *spares, syn_records records, uint32_t start) {
    uint32_t end = records.count - start < BLOCK ? records.count : start + BLOCK;
    uint32_t highest = 0;
    for (uint32_t index = start; index < end; index++) {
        highest = stamp_at(records, index) > highest ? stamp_at(records, index) : highest;
    }
    /* The bit of one that is in use makes it fail this test, as a retired one does. */
    if (end - start == BLOCK && highest - records.first_stamp < SYN_STAMP_USES &&
        SYN_PUSH(spares->released, (syn_released_block){start, highest})) {
        return true;
    }
    for (uint32_t index = end; index-- > start;) {
        if (!(stamp_at(records, index) & SYN_IN_USE)) {
            syn_spares_list(spares, records, index, stamp_at(records, index));
        }
    }
    return false;
}

static uint32_t larger(uint32_t left, uint32_t right) {
    return left > right ? left : right;
}

bool syn_spares_trim(syn_spares *spares, syn_records records,
                     void (*discard)(void *self, uint32_t start, uint32_t count), void *self) {
    uint32_t used = records.count - spares->released.count * BLOCK - spares->count;
    if (spares->count < used || (!spares->is_shrinking && spares->count < KEPT_SPARES)) {
        spares->trim_at =
            larger(spares->is_shrinking ? 0 : KEPT_SPARES, (spares->count + used) / 2 + 1);
        return false;
    }
    spares->count = 0;
    /* Neighbouring blocks are discarded together, since a page may hold parts of both. */
    uint32_t run = 0;
    for (uint32_t start = (records.count + BLOCK - 1) / BLOCK * BLOCK; start > 0 || run > 0;) {
        bool goes = start > 0 && stamp_at(records, start - BLOCK) != 0 &&
                    sort_block(spares, records, start - BLOCK);
        if (!goes && run > 0) {
            syn_discard(records.items, start, run, records.size);
            discard(self, start, run);
        }
        run = goes ? run + BLOCK : 0;
        start -= start > 0 ? BLOCK : 0;
    }
    /* The next walk waits for enough frees to pay for it. */
    spares->is_shrinking = true;
    spares->trim_at = spares->count + larger(LEAST_STEP, larger(used / 2, spares->count / 16));
    return true;
}
