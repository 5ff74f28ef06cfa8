#include "world/schemas.h"

#include "schema/merge.h"
#include "world/binding.h"
#include "world/edit.h"
#include "world/store.h"

static bool say_the_same(const syn_engine *first, const syn_engine *second) {
    if (!first || !second) {
        return first == second;
    }
    syn_text texts[2];
    syn_engine_to_json(first, &texts[0]);
    syn_engine_to_json(second, &texts[1]);
    return syn_text_equal(texts[0], texts[1]);
}

static void replace(syn_engine **place, syn_engine *engine) {
    if (engine) {
        syn_engine_retain(engine);
    }
    syn_engine_destroy(*place);
    *place = engine;
}

void syn_schemas_release_retired(syn_schemas *schemas) {
    while (schemas->retired.count > 0) {
        syn_engine_destroy(schemas->retired.items[--schemas->retired.count]);
    }
}

/* Binds the world to the merger of its own engine, `space` and the first of its scenes. */
static syn_status derive(syn_world *world, syn_engine *space, uint32_t scene_count,
                         syn_binding_cause cause) {
    syn_schemas *schemas = &world->schemas;
    syn_engine *merged =
        SYN_RESERVE(schemas->retired, 1)
            ? syn_merge_engines(&(syn_merge_sources){schemas->own, space, schemas->scenes.items,
                                                     scene_count, &world->pools.by_type})
            : NULL;
    syn_status status = merged ? syn_bind_pools(world, merged, cause) : syn_fail_memory(world);
    if (status != SYN_OK) {
        syn_engine_destroy(merged);
        return status;
    }
    schemas->version += !say_the_same(merged, world->engine);
    schemas->is_unsettled = true;
    schemas->retired.items[schemas->retired.count++] = world->engine;
    world->engine = merged;
    if (world->callbacks == 0) {
        syn_schemas_release_retired(schemas);
    }
    return SYN_OK;
}

static syn_event event_about(const syn_world *world, syn_event_kind kind, syn_ref component) {
    syn_author author = {.origin =
                             world->schemas.space_has_changed ? SYN_ORIGIN_PEER : SYN_ORIGIN_LOCAL,
                         .cause = SYN_CAUSE_SCHEMA};
    return syn_event_about(world, &author, kind, component.pool ? syn_row_of(component)->entity : 0,
                           component);
}

static void announce(syn_world *world) {
    if (!say_the_same(world->schemas.told, world->engine)) {
        syn_event event = event_about(world, SYN_EVENT_SCHEMA_CHANGED, (syn_ref){0});
        syn_emit(world, &event);
    }
    replace(&world->schemas.told, world->engine);
}

static void restate(syn_world *world, syn_pool *pool, syn_event_kind kind, uint32_t key) {
    for (uint32_t row = 0; row < pool->row_count; row++) {
        if (syn_ref_visible((syn_ref){pool, row})) {
            syn_event event = event_about(world, kind, (syn_ref){pool, row});
            event.key = key;
            syn_emit(world, &event);
        }
    }
}

/* A host that reads its events late finds such a property both before and after, so it would not
 * take it for new, and has not heard what happened to it in between. */
static void restate_returned(syn_world *world, syn_pool *pool) {
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        syn_column *column = pool->columns.items[index];
        if (column->has_returned && column->property && pool->is_reported) {
            restate(world, pool, SYN_EVENT_PROPERTY_CHANGED, column->key);
        }
        column->has_returned = false;
    }
}

void syn_schemas_settle(syn_world *world) {
    for (uint32_t index = 0; index < world->pools.count; index++) {
        syn_pool *pool = world->pools.items[index];
        restate_returned(world, pool);
        if (pool->is_reported != (pool->type != NULL) && !world->events.include_unknown) {
            restate(world, pool,
                    pool->type ? SYN_EVENT_COMPONENT_ADDED : SYN_EVENT_COMPONENT_REMOVED, 0);
        }
        pool->is_reported = pool->type != NULL;
    }
    world->schemas.is_unsettled = world->schemas.space_has_changed = false;
}

static void settle_unless_in_edit(syn_world *world) {
    if (world->journal.depth == 0) {
        announce(world);
        syn_schemas_settle(world);
    }
}

syn_status syn_world_set_space_schema(syn_world *world, syn_engine *space) {
    syn_schemas *schemas = &world->schemas;
    if (!say_the_same(space, schemas->space)) {
        SYN_TRY(derive(world, space, schemas->scenes.count, SYN_BIND_SCHEMA));
        replace(&schemas->space, space);
        schemas->space_has_changed = true;
        settle_unless_in_edit(world);
    }
    return SYN_OK;
}

static bool holds_scene(const syn_schemas *schemas, const syn_engine *definitions) {
    for (uint32_t index = 0; index < schemas->scenes.count; index++) {
        if (say_the_same(schemas->scenes.items[index], definitions)) {
            return true;
        }
    }
    return false;
}

syn_status syn_world_add_scene_types(syn_world *world, syn_engine *definitions) {
    syn_schemas *schemas = &world->schemas;
    bool restricts =
        syn_scene_restricts(definitions, world->engine) && !holds_scene(schemas, definitions);
    if (!restricts && !syn_scene_adds_to(definitions, world->engine)) {
        return SYN_OK;
    }
    if (!SYN_RESERVE(schemas->scenes, 1) || !SYN_RESERVE(schemas->undo_depths, 1)) {
        return syn_fail_memory(world);
    }
    uint32_t version = schemas->version;
    schemas->scenes.items[schemas->scenes.count] = definitions;
    SYN_TRY(derive(world, schemas->space, schemas->scenes.count + 1, SYN_BIND_SCENE));
    /* A rule that the space lacks changes the types, though not their text. */
    schemas->version += restricts && schemas->version == version;
    /* What is over a limit adds nothing, however often it is loaded. */
    if (schemas->version != version) {
        syn_engine_retain(definitions);
        schemas->scenes.count++;
        if (world->journal.depth > 0) {
            schemas->undo_depths.items[schemas->undo_depths.count++] = world->journal.depth;
        }
    }
    settle_unless_in_edit(world);
    return SYN_OK;
}

static void drop_scenes(syn_world *world, uint32_t count) {
    syn_schemas *schemas = &world->schemas;
    syn_error reason = world->error;
    if (derive(world, schemas->space, schemas->scenes.count - count, SYN_BIND_UNDO) == SYN_OK) {
        for (; count > 0; count--) {
            syn_engine_destroy(schemas->scenes.items[--schemas->scenes.count]);
            schemas->undo_depths.count--;
        }
    }
    world->error = reason;
}

void syn_schemas_end_edit(syn_world *world, bool undone) {
    syn_schemas *schemas = &world->schemas;
    uint32_t depth = world->journal.depth;
    uint32_t inside = 0;
    for (uint32_t index = 0; index < schemas->undo_depths.count; index++) {
        if (schemas->undo_depths.items[index] > depth) {
            schemas->undo_depths.items[index] = depth;
            inside++;
        }
    }
    if (undone && inside > 0) {
        drop_scenes(world, inside);
    }
    if (depth == 0) {
        schemas->undo_depths.count = 0;
        announce(world);
    }
}

syn_status syn_schemas_init(syn_world *world, syn_engine *own) {
    replace(&world->schemas.own, own);
    replace(&world->schemas.told, own);
    replace(&world->engine, own);
    return syn_bind_pools(world, own, SYN_BIND_SCHEMA);
}

void syn_schemas_free(syn_world *world) {
    syn_schemas *schemas = &world->schemas;
    syn_schemas_release_retired(schemas);
    for (uint32_t index = 0; index < schemas->scenes.count; index++) {
        syn_engine_destroy(schemas->scenes.items[index]);
    }
    syn_free(schemas->scenes.items);
    syn_free(schemas->undo_depths.items);
    syn_free(schemas->retired.items);
    syn_engine_destroy(schemas->told);
    syn_engine_destroy(schemas->space);
    syn_engine_destroy(schemas->own);
    syn_engine_destroy(world->engine);
}

syn_status syn_world_reflect(syn_world *world, syn_engine **out_engine) {
    SYN_REQUIRE(world, out_engine);
    syn_engine_retain(world->engine);
    *out_engine = world->engine;
    return SYN_OK;
}

uint32_t syn_world_get_schema_version(const syn_world *world) {
    return world ? world->schemas.version : 0;
}
