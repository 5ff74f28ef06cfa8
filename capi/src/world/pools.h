/* A world's pools, by index and by typeId. */
#ifndef SYN_WORLD_POOLS_H
#define SYN_WORLD_POOLS_H

#include "base/table.h"
#include "world/pool.h"

typedef struct syn_pools {
    syn_pool **items; /**< In the order in which they were made. */
    uint32_t count;
    uint32_t capacity;
    syn_table by_type;
    syn_pool *recent[64]; /**< By the low bits of the typeId, in front of the table. */
} syn_pools;

/** Gives the pool of any typeId, and makes one for a type that the engine does not know. */
syn_status syn_ensure_pool(syn_world *world, syn_type_id type_id, syn_pool **out_pool);

/** Gives the column of any key and type, and makes an extra one if the schema has none such. */
syn_status syn_ensure_column(syn_world *world, syn_pool *pool, uint32_t key, syn_value_type type,
                             syn_column **out_column);

/** The pool of a type if `recent` has it, or NULL. */
static inline syn_pool *syn_pools_find_recent(const syn_pools *pools, syn_type_id type_id) {
    syn_pool *recent = pools->recent[type_id % SYN_COUNT_OF(pools->recent)];
    return recent && recent->type_id == type_id ? recent : NULL;
}

/** The pool of a type, known or not, or NULL. */
static inline syn_pool *syn_pools_find(const syn_pools *pools, syn_type_id type_id) {
    syn_pool *recent = syn_pools_find_recent(pools, type_id);
    if (SYN_LIKELY(recent)) {
        return recent;
    }
    const uint64_t *index = syn_table_find(&pools->by_type, 0, type_id);
    return index ? pools->items[*index] : NULL;
}

/* For the world's own use. */

void syn_pools_free(syn_pools *pools);

#endif
