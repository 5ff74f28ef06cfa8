#include "name_table.h"

#include "base/hash.h"
#include "base/text.h"

static uint64_t hash(const syn_name_table *table, const char *name, int which) {
    return syn_hash_text(syn_text_of(name), table->seeds[which]);
}

bool syn_name_table_init(syn_name_table *table) {
    *table = (syn_name_table){0};
    return syn_random_bytes(table->seeds, sizeof table->seeds);
}

void syn_name_table_free(syn_name_table *table) {
    syn_table_free(&table->by_hashes);
}

void *syn_name_table_find(const syn_name_table *table, const char *name) {
    const uint64_t *found =
        syn_table_find(&table->by_hashes, hash(table, name, 0), hash(table, name, 1));
    return found ? (void *)(uintptr_t)*found : NULL;
}

bool syn_name_table_put(syn_name_table *table, const char *name, void *value) {
    return syn_table_put(&table->by_hashes, hash(table, name, 0), hash(table, name, 1),
                         (uintptr_t)value);
}

void syn_name_table_remove(syn_name_table *table, const char *name) {
    syn_table_remove(&table->by_hashes, hash(table, name, 0), hash(table, name, 1));
}
