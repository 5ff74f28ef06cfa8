/* Saving, loading, prefabs and clones. */
#include "scene/scene.h"

#include "scene/data.h"
#include "world/edit.h"

static syn_status apply_as_group(syn_world *world, syn_scene *scene, syn_scene_plan plan) {
    syn_edit_begin(world, SYN_EDIT_GROUP);
    return syn_edit_end(world, syn_scene_apply(world, &syn_host, scene, plan));
}

/* Frees the scene of a public call that edits, and gives the call's result. */
static syn_status finish(syn_world *world, syn_scene *scene, syn_status status) {
    syn_scene_free(scene);
    return syn_edit_result(world, status);
}

syn_status syn_scene_save(syn_world *world, syn_entity root, syn_text *out_json) {
    SYN_REQUIRE(world, out_json);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity_or_none(world, root, &slot));
    bool with_local = slot && syn_slot_lifetime(&world->entities, slot) == SYN_LIFETIME_LOCAL;
    syn_scene scene = {0};
    syn_status status = syn_scene_capture(world, slot, with_local, &scene);
    if (status == SYN_OK) {
        status = syn_scene_write(world, &scene, &world->lent_text);
    }
    syn_scene_free(&scene);
    if (status == SYN_OK) {
        *out_json = syn_buffer_text(&world->lent_text);
    }
    return status;
}

syn_status syn_scene_load(syn_world *world, const uint8_t *bytes, uint32_t byte_count) {
    SYN_REQUIRE(world, bytes || !byte_count);
    syn_scene scene = {0};
    syn_status status = syn_scene_read(world, bytes, byte_count, false, &scene);
    if (status == SYN_OK) {
        status = apply_as_group(world, &scene, (syn_scene_plan){0});
    }
    return finish(world, &scene, status);
}

/* Makes an entity to hold several roots, which lives as long as the longest-lived of them. */
static syn_status hold_roots(syn_world *world, const syn_author *author, const syn_scene *scene,
                             uint32_t parent, uint32_t *out_holder) {
    syn_lifetime lifetime = SYN_LIFETIME_LOCAL;
    uint32_t root_count = 0;
    for (uint32_t index = 0; index < scene->entities.count; index++) {
        const syn_scene_entity *entity = &scene->entities.items[index];
        if (entity->parent == SYN_NOT_IN_SCENE) {
            lifetime = entity->lifetime < lifetime ? entity->lifetime : lifetime;
            root_count++;
        }
    }
    if (root_count == 1) {
        return SYN_OK;
    }
    SYN_TRY(syn_edit_create(world, author, NULL, lifetime, world->peer, out_holder));
    return parent ? syn_edit_parent(world, author, *out_holder, parent) : SYN_OK;
}

static syn_status instantiate(syn_world *world, const syn_author *author, syn_scene *scene,
                              syn_scene_plan plan, const syn_overrides *overrides,
                              syn_entity *out_entity) {
    uint32_t parent = plan.parent;
    if (scene->entities.count == 0) {
        return syn_fail(world, SYN_ERR_SCENE, "the scene has no entities to instantiate");
    }
    if (parent && syn_slot_lifetime(&world->entities, parent) == SYN_LIFETIME_LOCAL) {
        for (uint32_t index = 0; index < scene->entities.count; index++) {
            scene->entities.items[index].lifetime = SYN_LIFETIME_LOCAL;
        }
    }
    uint32_t holder = 0;
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = hold_roots(world, author, scene, parent, &holder);
    if (status == SYN_OK) {
        plan.parent = holder ? holder : parent;
        plan.new_ids = true;
        status = syn_scene_apply(world, author, scene, plan);
    }
    syn_entity root = 0;
    if (status == SYN_OK) {
        uint32_t first = scene->entities.items[scene->order ? scene->order[0] : 0].slot;
        root = syn_slot_handle(&world->entities, holder ? holder : first);
        status = syn_overrides_write(world, author, root, overrides);
    }
    SYN_TRY(syn_edit_end(world, status));
    *out_entity = root;
    return SYN_OK;
}

syn_status syn_scene_instantiate_as(syn_world *world, const syn_author *author,
                                    const uint8_t *bytes, uint32_t byte_count, syn_entity parent,
                                    const syn_overrides *overrides, syn_entity *out_entity) {
    syn_scene scene = {0};
    /* A script can write a prefab's text itself, so its values may never have been valid. */
    syn_scene_plan plan = {.validates = author->origin == SYN_ORIGIN_SCRIPT};
    syn_status status = syn_resolve_entity_or_none(world, parent, &plan.parent);
    if (status == SYN_OK) {
        status = syn_scene_read(world, bytes, byte_count, true, &scene);
    }
    if (status == SYN_OK) {
        status = instantiate(world, author, &scene, plan, overrides, out_entity);
    }
    return finish(world, &scene, status);
}

syn_status syn_scene_instantiate(syn_world *world, const uint8_t *bytes, uint32_t byte_count,
                                 syn_entity parent, syn_entity *out_entity) {
    return syn_scene_instantiate_with(world, bytes, byte_count, parent, NULL, NULL, 0, out_entity);
}

syn_status syn_scene_instantiate_with(syn_world *world, const uint8_t *bytes, uint32_t byte_count,
                                      syn_entity parent, const syn_text *root_name,
                                      const syn_override *overrides, uint32_t override_count,
                                      syn_entity *out_entity) {
    SYN_REQUIRE(world, (bytes || !byte_count) && (overrides || !override_count) && out_entity);
    return syn_scene_instantiate_as(world, &syn_host, bytes, byte_count, parent,
                                    &(syn_overrides){root_name, overrides, override_count},
                                    out_entity);
}

static syn_status clone_subtree(syn_world *world, const syn_author *author, syn_entity entity,
                                syn_scene *scene, syn_entity *out_entity) {
    uint32_t root = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &root));
    SYN_TRY(syn_scene_capture(world, root, true, scene));
    syn_scene_plan plan = {.parent = syn_slot_links(&world->entities, root).parent};
    return instantiate(world, author, scene, plan, &(syn_overrides){0}, out_entity);
}

syn_status syn_entity_clone_as(syn_world *world, const syn_author *author, syn_entity entity,
                               syn_entity *out_entity) {
    syn_scene scene = {0};
    return finish(world, &scene, clone_subtree(world, author, entity, &scene, out_entity));
}

syn_status syn_entity_clone(syn_world *world, syn_entity entity, syn_entity *out_entity) {
    SYN_REQUIRE(world, out_entity);
    return syn_entity_clone_as(world, &syn_host, entity, out_entity);
}
