/* Making and freeing a world and its pools. */
#include <inttypes.h>

#include "base/hash.h"
#include "schema/validate.h"
#include "world/departures.h"
#include "world/store.h"

enum { DEFAULT_MAX_EVENTS = 1 << 22 };

static bool add_pool(syn_world *world, syn_type_id type_id, const syn_type *type) {
    uint32_t index = world->pools.count;
    if (!SYN_RESERVE(world->pools, 1) || !syn_table_reserve(&world->pools_by_type, 1)) {
        return false;
    }
    syn_pool *pool = syn_pool_create(index, type_id, type);
    if (!pool) {
        return false;
    }
    world->pools.items[world->pools.count++] = pool;
    world->pool_cache[type_id % SYN_COUNT_OF(world->pool_cache)] = pool;
    return syn_table_put(&world->pools_by_type, 0, type_id, index);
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
    if (!add_pool(world, type_id, NULL)) {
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
    if (key > UINT16_MAX || type < SYN_VALUE_BOOL || type > SYN_MAX_VALUE_TYPE) {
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

static bool fill(syn_world *world) {
    uint64_t hash_seed = syn_random_next(&world->random[0]) ^ syn_random_next(&world->random[1]);
    world->pools_by_type.seed = hash_seed;
    world->first_stamp = 1 + (uint32_t)(syn_mix(hash_seed) % ((1U << 28) - SYN_STAMP_USES - 1));
    bool filled = syn_entities_init(&world->entities, hash_seed) && syn_renew_prefix(world);
    for (uint32_t index = 0; filled && index < world->engine->component_type_count; index++) {
        const syn_type *type = &world->engine->types[index];
        filled = add_pool(world, type->type_id, type) &&
                 syn_watcher_add(world, &world->host_watcher, world->pools.items[index]) == SYN_OK;
    }
    return filled;
}

syn_status syn_world_create_bare(syn_engine *engine, const uint64_t seed[2],
                                 syn_world **out_world) {
    *out_world = NULL;
    uint64_t random[2];
    if (seed) {
        random[0] = syn_mix(seed[0]) + seed[1];
        random[1] = syn_mix(seed[1] + 1);
    } else if (!syn_random_bytes(random, sizeof random)) {
        return SYN_ERR_STATE;
    }
    syn_world *world = syn_calloc(1, sizeof *world);
    if (!world) {
        return SYN_ERR_MEMORY;
    }
    syn_engine_retain(engine);
    world->engine = engine;
    memcpy(world->random, random, sizeof random);
    world->process_mark = syn_process_mark;
    world->events.limit = DEFAULT_MAX_EVENTS;
    world->logger.kept_level = SYN_LOG_OFF;
    if (!fill(world)) {
        syn_world_destroy(world);
        return SYN_ERR_MEMORY;
    }
    *out_world = world;
    return SYN_OK;
}

SYN_NOINLINE void syn_world_reseed(syn_world *world) {
    world->process_mark = syn_process_mark;
    syn_random_reseed(&world->random[0]);
    syn_random_reseed(&world->random[1]);
    /* The parent goes on counting, under its prefix and on each entity that it has made. */
    world->next_counter = UINT32_MAX;
    for (uint32_t slot = 1; slot < world->entities.slot_count; slot++) {
        world->entities.slots[slot].made_ids = SYN_WIDE_ID;
    }
}

void syn_world_options_init(syn_world_options *options, uint32_t size) {
    const syn_world_options defaults = {.max_events = DEFAULT_MAX_EVENTS};
    syn_sized_init(options, size, &defaults, sizeof defaults);
}

void syn_world_refresh(syn_world *world) {
    world->observed =
        world->journal.depth > 0 || world->events.mask || world->layers[SYN_LAYER_SYNC].record;
    world->guarded = false;
    for (uint32_t index = 0; index < SYN_LAYER_COUNT; index++) {
        world->guarded |= world->layers[index].guard != NULL;
    }
}

syn_status syn_world_destroy(syn_world *world) {
    if (!world) {
        return SYN_OK;
    }
    if (world->callbacks > 0) {
        return syn_error_set(&world->error, SYN_ERR_STATE,
                             "a world cannot be destroyed inside one of its own callbacks");
    }
    while (world->journal.transactions > 0) {
        syn_transaction_abort(world);
    }
    for (uint32_t index = SYN_LAYER_COUNT; index-- > 0;) {
        if (world->layers[index].destroy) {
            world->layers[index].destroy(world->layers[index].self);
        }
        world->layers[index] = (syn_layer){0};
    }
    syn_journal_free(world);
    syn_departures_free(&world->departures);
    syn_watcher_free(&world->host_watcher);
    for (uint32_t index = 0; index < world->pools.count; index++) {
        syn_pool_destroy(world->pools.items[index]);
    }
    syn_entities_free(&world->entities);
    syn_events_free(&world->events);
    syn_logger_free(&world->logger);
    syn_table_free(&world->pools_by_type);
    syn_buffer_free(&world->scene_text);
    syn_engine_destroy(world->engine);
    syn_free(world->pools.items);
    syn_free(world->transients.items);
    syn_free(world);
    return SYN_OK;
}
