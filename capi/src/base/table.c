#include "base/table.h"

#include "base/hash.h"

static uint32_t home_of(const syn_table *table, uint64_t high, uint64_t low) {
    return (uint32_t)syn_mix(syn_mix(high ^ table->seed) + low) & (table->capacity - 1);
}

/* The slot that holds the key, or the empty one where it belongs. */
static syn_table_slot *probe(const syn_table *table, uint64_t high, uint64_t low) {
    for (uint32_t index = home_of(table, high, low);; index = (index + 1) & (table->capacity - 1)) {
        syn_table_slot *slot = &table->slots[index];
        if (!slot->used || (slot->high == high && slot->low == low)) {
            return slot;
        }
    }
}

void syn_table_free(syn_table *table) {
    syn_free(table->slots);
    *table = (syn_table){.seed = table->seed};
}

uint64_t *syn_table_find(const syn_table *table, uint64_t high, uint64_t low) {
    if (table->count == 0) {
        return NULL;
    }
    syn_table_slot *slot = probe(table, high, low);
    return slot->used ? &slot->value : NULL;
}

static uint64_t room_for(uint64_t count) {
    return count * 3 / 2 + 1;
}

static bool rebuild(syn_table *table, uint64_t needed) {
    if (needed > (1U << 30)) {
        return false;
    }
    syn_table rebuilt = {.count = table->count, .capacity = 8, .seed = table->seed};
    while (rebuilt.capacity < needed) {
        rebuilt.capacity *= 2;
    }
    rebuilt.slots = syn_calloc(rebuilt.capacity, sizeof *rebuilt.slots);
    if (!rebuilt.slots) {
        return false;
    }
    for (uint32_t index = 0; index < table->capacity; index++) {
        const syn_table_slot *slot = &table->slots[index];
        if (slot->used) {
            *probe(&rebuilt, slot->high, slot->low) = *slot;
        }
    }
    syn_free(table->slots);
    *table = rebuilt;
    return true;
}

bool syn_table_reserve(syn_table *table, uint32_t extra) {
    uint64_t needed = room_for((uint64_t)table->count + extra);
    return needed <= table->capacity || rebuild(table, needed);
}

void syn_table_shrink(syn_table *table) {
    if (room_for(table->count) <= table->capacity / 16) {
        (void)rebuild(table, room_for(table->count) * 2);
    }
}

bool syn_table_put(syn_table *table, uint64_t high, uint64_t low, uint64_t value) {
    uint64_t *existing = syn_table_find(table, high, low);
    if (existing) {
        *existing = value;
        return true;
    }
    if (!syn_table_reserve(table, 1)) {
        return false;
    }
    *probe(table, high, low) = (syn_table_slot){high, low, value, true};
    table->count++;
    return true;
}

void syn_table_remove(syn_table *table, uint64_t high, uint64_t low) {
    if (!syn_table_find(table, high, low)) {
        return;
    }
    uint32_t mask = table->capacity - 1;
    uint32_t gap = (uint32_t)(probe(table, high, low) - table->slots);
    /* Closing the gap keeps every probe unbroken, so no tombstones pile up. */
    for (uint32_t next = (gap + 1) & mask; table->slots[next].used; next = (next + 1) & mask) {
        uint32_t home = home_of(table, table->slots[next].high, table->slots[next].low);
        if (((next - home) & mask) >= ((next - gap) & mask)) {
            table->slots[gap] = table->slots[next];
            gap = next;
        }
    }
    table->slots[gap].used = false;
    table->count--;
}
