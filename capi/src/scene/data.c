/* Capturing a world's entities as a scene. */
#include "scene/data.h"

void syn_scene_free(syn_scene *scene) {
    syn_free(scene->entities.items);
    syn_free(scene->components.items);
    syn_free(scene->values.items);
    syn_free(scene->order);
    syn_table_free(&scene->indexes);
    syn_arena_free(&scene->texts);
}

const char *syn_lifetime_word(syn_lifetime lifetime) {
    static const char *const words[] = {"persistent", "session", "local"};
    return words[lifetime];
}

static int compare_values(const void *left_value, const void *right_value) {
    const syn_scene_value *left = left_value;
    const syn_scene_value *right = right_value;
    if (left->key != right->key) {
        return left->key < right->key ? -1 : 1;
    }
    return (int)left->value.type - (int)right->value.type;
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
    bool has_extras = false;
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        const syn_column *column = pool->columns.items[index];
        if (!column->shadowed && syn_column_has(column, source.row)) {
            has_extras |= !column->property;
            component.value_count++;
            scene->values.items[scene->values.count++] = (syn_scene_value){
                .value = syn_column_value(column, source.row),
                .key = column->key,
                .disputed = !column->property && syn_pool_known_column(pool, column->key)};
        }
    }
    if (has_extras) {
        qsort(scene->values.items + component.first_value, component.value_count,
              sizeof(syn_scene_value), compare_values);
    }
    return SYN_PUSH(scene->components, component);
}

static bool capture_entity(const syn_world *world, syn_scene *scene, uint32_t slot,
                           uint32_t parent_index) {
    const syn_entities *entities = &world->entities;
    uint32_t parent = syn_slot_links(entities, slot).parent;
    syn_scene_entity entity = {.id = syn_slot_id(entities, slot),
                               .parent_id = parent ? syn_slot_id(entities, parent) : (syn_id){0},
                               .name = syn_name_text(syn_slot_name(entities, slot)),
                               .parent = parent_index,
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

static bool is_wanted(const syn_entities *entities, uint32_t slot, bool with_local) {
    return syn_slot_visible(entities, slot) &&
           (with_local || syn_slot_lifetime(entities, slot) != SYN_LIFETIME_LOCAL);
}

static bool capture_world(const syn_world *world, bool with_local, syn_scene *scene) {
    bool captured = SYN_RESERVE(scene->entities, world->entities.visible_count);
    for (uint32_t slot = 1; captured && slot < world->entities.slot_count; slot++) {
        captured = !is_wanted(&world->entities, slot, with_local) ||
                   capture_entity(world, scene, slot, SYN_NOT_IN_SCENE);
    }
    return captured;
}

static bool capture_subtree(const syn_world *world, uint32_t root, bool with_local,
                            syn_scene *scene) {
    const syn_entities *entities = &world->entities;
    if (!capture_entity(world, scene, root, SYN_NOT_IN_SCENE)) {
        return false;
    }
    /* What the root hangs from is no part of the subtree. */
    scene->entities.items[0].has_parent = syn_id_is_none(scene->entities.items[0].parent_id);
    for (uint32_t slot = root; (slot = syn_subtree_next(entities, root, slot)) != 0;) {
        if (!is_wanted(entities, slot, with_local)) {
            continue;
        }
        /* The walk is depth first, so the parent is the last entity or one of its ancestors. */
        uint32_t parent = scene->entities.count - 1;
        while (scene->entities.items[parent].slot != syn_slot_links(entities, slot).parent) {
            parent = scene->entities.items[parent].parent;
        }
        if (!capture_entity(world, scene, slot, parent)) {
            return false;
        }
    }
    return true;
}

syn_status syn_scene_capture(syn_world *world, uint32_t root, bool with_local, syn_scene *scene) {
    bool captured = root ? capture_subtree(world, root, with_local, scene)
                         : capture_world(world, with_local, scene);
    return captured ? SYN_OK : syn_fail_memory(world);
}
