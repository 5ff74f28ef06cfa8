#include <inttypes.h>

#include "world/world.h"

static bool add_pool(syn_world *world, syn_type_id type_id) {
    syn_pools *pools = &world->pools;
    uint32_t index = pools->count;
    if (!SYN_RESERVE(*pools, 1) || !syn_table_reserve(&pools->by_type, 1)) {
        return false;
    }
    syn_pool *pool = syn_pool_create(index, type_id);
    if (!pool) {
        return false;
    }
    pool->access = syn_schema_access(world->engine, type_id);
    pools->items[pools->count++] = pool;
    pools->recent[type_id % SYN_COUNT_OF(pools->recent)] = pool;
    return syn_table_put(&pools->by_type, 0, type_id, index);
}

void syn_pools_free(syn_pools *pools) {
    for (uint32_t index = 0; index < pools->count; index++) {
        syn_pool_destroy(pools->items[index]);
    }
    syn_table_free(&pools->by_type);
    syn_free(pools->items);
}

syn_status syn_ensure_pool(syn_world *world, syn_type_id type_id, syn_pool **out_pool) {
    *out_pool = syn_find_pool(world, type_id);
    if (*out_pool) {
        return SYN_OK;
    }
    if (type_id > SYN_MAX_TYPE_ID) {
        return syn_fail(world, SYN_ERR_VALUE, "typeId %" PRIu64 " has more than 53 bits", type_id);
    }
    if (world->pools.count >= SYN_MAX_TYPES) {
        return syn_fail(world, SYN_ERR_LIMIT,
                        "no room for type %" PRIu64 ": a world holds %d types", type_id,
                        SYN_MAX_TYPES);
    }
    if (!add_pool(world, type_id)) {
        return syn_fail_memory(world);
    }
    *out_pool = world->pools.items[world->pools.count - 1];
    return SYN_OK;
}

syn_status syn_ensure_column(syn_world *world, syn_pool *pool, uint32_t key, syn_value_type type,
                             syn_column **out_column) {
    *out_column = syn_pool_find_column(pool, key, type);
    if (*out_column) {
        return SYN_OK;
    }
    if (key > UINT16_MAX || type == SYN_VALUE_NONE || (uint32_t)type > SYN_MAX_VALUE_TYPE) {
        return syn_fail(world, SYN_ERR_VALUE,
                        "%s cannot have a property of key %" PRIu32 " and type %" PRIu32,
                        syn_describe_pool(pool).text, key, (uint32_t)type);
    }
    if (pool->columns.count - pool->known_count >= SYN_MAX_PROPERTIES) {
        return syn_fail(world, SYN_ERR_LIMIT,
                        "%s has %d keys beyond its schema, which is the limit",
                        syn_describe_pool(pool).text, SYN_MAX_PROPERTIES);
    }
    *out_column = syn_pool_add_extra_column(pool, key, type);
    return *out_column ? SYN_OK : syn_fail_memory(world);
}
