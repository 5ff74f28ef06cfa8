/* Making and freeing a world. */
#include "world/store.h"

enum { DEFAULT_MAX_EVENTS = 1 << 22 };

static bool fill(syn_world *world, syn_engine *engine, uint64_t hash_seed) {
    world->pools.by_type.seed = hash_seed;
    return syn_entities_init(&world->entities, hash_seed) &&
           syn_ids_renew(&world->ids, &world->entities) &&
           syn_schemas_init(world, engine) == SYN_OK;
}

syn_status syn_world_create_bare(syn_engine *engine, const uint64_t seed[2],
                                 syn_world **out_world) {
    *out_world = NULL;
    syn_id_source ids;
    uint64_t hash_seed = 0;
    if (!syn_ids_init(&ids, seed, &hash_seed)) {
        return SYN_ERR_STATE;
    }
    syn_world *world = syn_calloc(1, sizeof *world);
    if (!world) {
        return SYN_ERR_MEMORY;
    }
    world->ids = ids;
    world->events.limit = DEFAULT_MAX_EVENTS;
    world->logger.kept_level = SYN_LOG_OFF;
    if (!fill(world, engine, hash_seed)) {
        syn_world_destroy(world);
        return SYN_ERR_MEMORY;
    }
    *out_world = world;
    return SYN_OK;
}

void syn_world_options_init(syn_world_options *options, uint32_t size) {
    const syn_world_options defaults = {.max_events = DEFAULT_MAX_EVENTS};
    syn_sized_init(options, size, &defaults, sizeof defaults);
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
    syn_extensions_free(&world->extensions);
    syn_journal_free(world);
    syn_watcher_free(&world->tracking.host);
    syn_free(world->tracking.transients.items);
    syn_pools_free(&world->pools);
    syn_entities_free(&world->entities);
    syn_events_free(&world->events);
    syn_logger_free(&world->logger);
    syn_buffer_free(&world->lent_text);
    syn_schemas_free(world);
    syn_free(world);
    return SYN_OK;
}
