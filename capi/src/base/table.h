/* A hash table from two words to one. A zeroed table is empty. */
#ifndef SYN_BASE_TABLE_H
#define SYN_BASE_TABLE_H

#include "base/common.h"

typedef struct syn_table_slot {
    uint64_t high;
    uint64_t low;
    uint64_t value;
    bool used;
} syn_table_slot;

/** To walk it, visit the `used` ones among `capacity` slots. */
typedef struct syn_table {
    syn_table_slot *slots;
    uint32_t count;
    uint32_t capacity;
    uint64_t seed; /**< Set it while empty if strangers choose the keys. */
} syn_table;

/** Frees the memory and leaves the table empty and usable. */
void syn_table_free(syn_table *table);

/** The value's address, valid until the table changes, or NULL. */
uint64_t *syn_table_find(const syn_table *table, uint64_t high, uint64_t low);

/** Makes room so that `extra` puts cannot fail. */
bool syn_table_reserve(syn_table *table, uint32_t extra);

/** Gives back the memory of a table that is nearly empty, and ends what was reserved. */
void syn_table_shrink(syn_table *table);

/** Adds or replaces. False when out of memory. */
bool syn_table_put(syn_table *table, uint64_t high, uint64_t low, uint64_t value);

void syn_table_remove(syn_table *table, uint64_t high, uint64_t low);

#endif
