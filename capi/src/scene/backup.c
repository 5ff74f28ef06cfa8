/* Exporting a space as a scene, and importing one. */
#include "scene/data.h"
#include "world/edit.h"
#include "world/orphans.h"
#include "world/pose.h"

void syn_world_share_all_types(syn_world *world) {
    SYN_ASSERT(world->entities.visible_count == 0);
    world->schemas.shares_all = true;
    for (uint32_t index = 0; index < world->pools.count; index++) {
        world->pools.items[index]->replicate = true;
    }
}

/* Exporting. */

/* Marks what an import would take for a local component, or for a slip in editing. */
static void mark_differences(syn_scene *scene, const syn_engine *schemas) {
    for (uint32_t index = 0; index < scene->components.count; index++) {
        syn_scene_component *component = &scene->components.items[index];
        const syn_type *type = syn_schema_type(schemas, component->type_id);
        component->stored = type && !type->replicate;
        for (uint32_t place = 0; type && place < component->value_count; place++) {
            syn_scene_value *value = &scene->values.items[component->first_value + place];
            const syn_property *property = syn_schema_property(type, value->key);
            value->disputed |= property && property->type != value->value.type;
        }
    }
}

/* Does here alone what the end of every session would: their children move to the root. */
static syn_status drop_session_entities(syn_world *world) {
    const syn_author *author = &(syn_author){.trusted = true};
    const syn_entities *entities = &world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) &&
            syn_slot_lifetime(entities, slot) == SYN_LIFETIME_SESSION) {
            SYN_TRY(syn_edit_destroy(world, author, slot));
        }
    }
    return syn_place_orphans(world, author, 0, SYN_SHARED_ORPHANS);
}

syn_status syn_scene_export(syn_world *world, const syn_engine *schemas, syn_buffer *text) {
    syn_scene scene = {0};
    syn_edit_begin(world, SYN_EDIT_REMOTE);
    syn_status status = drop_session_entities(world);
    status = status == SYN_OK ? syn_scene_capture(world, 0, false, &scene) : status;
    if (status == SYN_OK) {
        mark_differences(&scene, schemas);
        status = syn_scene_write(world, &scene, text);
    }
    syn_scene_free(&scene);
    /* Ending the edit with a failure undoes it. */
    (void)syn_edit_end(world, SYN_ERR_STATE);
    return status;
}

/* Importing. */

static syn_status destroy_surplus(syn_world *world, const syn_author *author,
                                  const syn_scene *scene, uint32_t *count) {
    const syn_entities *entities = &world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (!syn_slot_visible(entities, slot) ||
            syn_slot_lifetime(entities, slot) != SYN_LIFETIME_PERSISTENT) {
            continue;
        }
        uint32_t index = syn_scene_find(scene, syn_slot_id(entities, slot));
        if (index == SYN_NOT_IN_SCENE || !scene->entities.items[index].slot) {
            SYN_TRY(syn_edit_destroy(world, author, slot));
            ++*count;
        }
    }
    return SYN_OK;
}

static void summarise(const syn_scene *scene, syn_import_summary *summary) {
    for (uint32_t index = 0; index < scene->entities.count; index++) {
        const syn_scene_entity *entity = &scene->entities.items[index];
        summary->skipped += !entity->slot;
        summary->created += entity->created;
        summary->changed += !entity->created && entity->changed;
        summary->unchanged += entity->slot && !entity->created && !entity->changed;
    }
}

static uint32_t count_left_out(const syn_world *world, const syn_scene *scene,
                               syn_scene_plan plan) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < scene->entities.count; index++) {
        const syn_scene_entity *entity = &scene->entities.items[index];
        for (uint32_t place = 0; entity->slot && place < entity->component_count; place++) {
            count += syn_scene_leaves_out(
                world, plan, &scene->components.items[entity->first_component + place]);
        }
    }
    return count;
}

static bool has_disputes(const syn_scene *scene) {
    for (uint32_t index = 0; index < scene->values.count; index++) {
        if (scene->values.items[index].disputed) {
            return true;
        }
    }
    return false;
}

static bool loses_parent(const syn_scene *scene, const syn_scene_entity *entity) {
    return entity->lifetime == SYN_LIFETIME_PERSISTENT && entity->parent != SYN_NOT_IN_SCENE &&
           scene->entities.items[entity->parent].lifetime != SYN_LIFETIME_PERSISTENT;
}

/* The child of an entity that is left out becomes a root, and keeps its global pose. That is read
 * from a world that holds the whole scene, after which `scene` tells of that world. */
static syn_status place_orphans(syn_world *world, const syn_author *author, syn_scene *scene) {
    syn_world *whole = NULL;
    syn_status status = SYN_OK;
    for (uint32_t index = 0; status == SYN_OK && index < scene->entities.count; index++) {
        const syn_scene_entity *entity = &scene->entities.items[index];
        if (!loses_parent(scene, entity)) {
            continue;
        }
        if (!whole) {
            if (syn_world_create_bare(world->engine, world->ids.random, &whole) != SYN_OK) {
                return syn_fail_memory(world);
            }
            syn_edit_begin(whole, SYN_EDIT_GROUP);
            status =
                syn_edit_end(whole, syn_scene_apply(whole, &syn_host, scene, (syn_scene_plan){0}));
        }
        syn_pose pose = syn_global_pose(whole, status == SYN_OK ? entity->slot : 0);
        status = status == SYN_OK
                     ? syn_edit_pose(world, author, syn_entities_find(&world->entities, entity->id),
                                     &pose)
                     : syn_fail(world, status, "%s", whole->error.text);
    }
    (void)syn_world_destroy(whole);
    return status;
}

static syn_status import(syn_world *world, syn_scene *scene, syn_import_options options,
                         syn_import_summary *summary) {
    syn_scene_plan plan = {
        .persistent_only = true, .replace = options.replace, .schemas = options.schemas};
    const syn_author *author = &(syn_author){.trusted = options.ignores_guards};
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = syn_scene_apply(world, author, scene, plan);
    if (status == SYN_OK && options.replace) {
        status = destroy_surplus(world, author, scene, &summary->destroyed);
    }
    summarise(scene, summary);
    summary->skipped_components = count_left_out(world, scene, plan);
    status = status == SYN_OK ? place_orphans(world, author, scene) : status;
    if (status == SYN_OK && options.dry_run) {
        syn_edit_end(world, SYN_ERR_STATE);
        return SYN_OK;
    }
    return syn_edit_end(world, status);
}

syn_status syn_scene_import(syn_world *world, const uint8_t *bytes, uint32_t byte_count,
                            syn_import_options options, syn_import_summary *out_summary) {
    *out_summary = (syn_import_summary){0};
    syn_scene scene = {0};
    syn_status status = syn_scene_read(world, bytes, byte_count, false, &scene);
    if (options.out_has_disputes) {
        *options.out_has_disputes = status == SYN_OK && has_disputes(&scene);
    }
    if (status == SYN_OK) {
        status = import(world, &scene, options, out_summary);
    }
    syn_scene_free(&scene);
    return syn_edit_result(world, status);
}
