/* Capturing a world's entities as a scene. */
#include "scene/data.h"

void syn_scene_free(syn_scene *scene) {
    syn_free(scene->entities.items);
    syn_free(scene->components.items);
    syn_free(scene->values.items);
    syn_table_free(&scene->indexes);
    syn_arena_free(&scene->texts);
}

void syn_scene_clear(syn_scene *scene) {
    scene->entities.count = scene->components.count = scene->values.count = 0;
    syn_arena_free(&scene->texts);
}

const char *syn_lifetime_word(syn_lifetime lifetime) {
    static const char *const words[] = {"persistent", "session", "local"};
    return words[lifetime];
}

static bool capture_component(syn_scene *scene, syn_ref source) {
    const syn_pool *pool = source.pool;
    syn_scene_component component = {.type_id = pool->type_id,
                                     .id = syn_ref_id(source),
                                     .name = syn_blob_text(syn_ref_name(source)),
                                     .number = syn_row_of(source)->number,
                                     .first_value = scene->values.count};
    if (!SYN_RESERVE(scene->values, pool->columns.count)) {
        return false;
    }
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        const syn_column *column = pool->columns.items[index];
        if (!column->shadowed && syn_column_has(column, source.row)) {
            component.value_count++;
            scene->values.items[scene->values.count++] = (syn_scene_value){
                .value = syn_column_value(column, source.row),
                .key = column->key,
                .disputed = !column->property && syn_pool_known_column(pool, column->key)};
        }
    }
    return SYN_PUSH(scene->components, component);
}

static bool capture_entity(const syn_world *world, syn_scene *scene, uint32_t slot) {
    const syn_entities *entities = &world->entities;
    uint32_t parent = syn_slot_links(entities, slot).parent;
    syn_scene_entity entity = {.id = syn_slot_id(entities, slot),
                               .parent_id = parent ? syn_slot_id(entities, parent) : (syn_id){0},
                               .name = syn_name_text(syn_slot_name(entities, slot)),
                               .position = scene->entities.count,
                               .first_component = scene->components.count,
                               .slot = slot,
                               .lifetime = syn_slot_lifetime(entities, slot),
                               .has_name = true,
                               .has_parent = true};
    for (syn_ref component = syn_first_component(world, slot); component.pool;
         component = syn_next_component(world, component)) {
        if (!capture_component(scene, component)) {
            return false;
        }
        entity.component_count++;
    }
    return SYN_PUSH(scene->entities, entity);
}

syn_status syn_scene_capture(syn_world *world, uint32_t root, syn_scene *scene) {
    for (uint32_t slot = root; slot; slot = syn_subtree_next(&world->entities, root, slot)) {
        if (!capture_entity(world, scene, slot)) {
            return syn_fail_memory(world);
        }
    }
    /* What the root hangs from is no part of the subtree. */
    scene->entities.items[0].has_parent = false;
    return SYN_OK;
}
