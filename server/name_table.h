/* A table from names to pointers. It keeps two hashes of each name and not its text. Their seeds
 * are secret, so no one can choose names that collide. */
#ifndef SYN_SERVER_NAME_TABLE_H
#define SYN_SERVER_NAME_TABLE_H

#include "base/table.h"

typedef struct syn_name_table {
    syn_table by_hashes;
    uint64_t seeds[2];
} syn_name_table;

/** False if the system gives no random numbers. */
bool syn_name_table_init(syn_name_table *table);

/** Accepts a zeroed table. */
void syn_name_table_free(syn_name_table *table);

static inline uint32_t syn_name_table_count(const syn_name_table *table) {
    return table->by_hashes.count;
}

/** NULL if it is not there. */
void *syn_name_table_find(const syn_name_table *table, const char *name);

/** Adds or replaces. False when out of memory. */
bool syn_name_table_put(syn_name_table *table, const char *name, void *value);

void syn_name_table_remove(syn_name_table *table, const char *name);

#endif
