/* Saving, loading, prefabs and clones. */
#include "scene/scene.h"

#include "scene/loader.h"
#include "scene/reader.h"
#include "scene/writer.h"
#include "world/edit.h"
#include "world/partial.h"

/* Frees the scene of a public call that edits, and gives the call's result. */
static syn_status finish(syn_world *world, syn_scene *scene, syn_status status) {
    syn_scene_free(scene);
    return syn_edit_result(world, status);
}

syn_status syn_scene_save(syn_world *world, syn_entity root, syn_text *out_json) {
    SYN_REQUIRE(world, out_json);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity_or_none(world, root, &slot));
    SYN_TRY(syn_require_whole(world, slot, "saved"));
    syn_scene_writer writer = {.world = world, .root = slot};
    syn_status status = syn_scene_write(&writer, &world->lent_text, SYN_MAX_SCENE_BYTES);
    syn_scene_writer_free(&writer);
    SYN_TRY(status);
    if (world->lent_text.length > SYN_MAX_SCENE_BYTES) {
        return syn_fail(world, SYN_ERR_LIMIT,
                        "the scene would be over the limit of %d bytes for one text; save it as "
                        "subtrees, or export its space to a file",
                        SYN_MAX_SCENE_BYTES);
    }
    *out_json = syn_buffer_text(&world->lent_text);
    return SYN_OK;
}

static syn_status open_scene(syn_scene_reader *reader, const uint8_t *bytes, uint32_t byte_count) {
    syn_json_stream_open_whole(&reader->input, bytes, byte_count, SYN_MAX_SCENE_BYTES);
    return syn_scene_read_heading(reader);
}

static void warn_of_assets(const syn_scene_reader *reader) {
    if (reader->has_assets) {
        syn_log(reader->world, SYN_LOG_WARNING,
                syn_text_of("the scene's assets were not loaded; only an import stores them"));
    }
}

static syn_status load_entities(syn_scene_reader *reader, syn_loader *loader) {
    SYN_TRY(syn_scene_share_types(reader));
    syn_scene_entity *entity = NULL;
    syn_status status = SYN_OK;
    while ((status = syn_scene_pass_entity(reader, loader->scene, &entity)) == SYN_OK) {
        SYN_TRY(syn_loader_place(loader, entity));
        SYN_TRY(syn_loader_fill(loader, entity));
    }
    warn_of_assets(reader);
    return status == SYN_DONE ? syn_loader_link(loader) : status;
}

static syn_status load(syn_scene_reader *reader, syn_scene *scene) {
    syn_world *world = reader->world;
    syn_loader loader = {.world = world,
                         .author = &syn_host,
                         .scene = scene,
                         .plan = {.reorders = reader->version > 1, .text = &reader->input.json}};
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = load_entities(reader, &loader);
    syn_loader_free(&loader);
    return syn_edit_end(world, status);
}

syn_status syn_scene_load(syn_world *world, const uint8_t *bytes, uint32_t byte_count) {
    SYN_REQUIRE(world, bytes || !byte_count);
    syn_scene scene = {0};
    syn_scene_reader reader = {.world = world};
    syn_status status = open_scene(&reader, bytes, byte_count);
    status = status == SYN_OK ? load(&reader, &scene) : status;
    syn_scene_reader_free(&reader);
    return finish(world, &scene, status);
}

/* Makes an entity to hold several roots, which lives as long as the longest-lived of them. Without
 * one, there is a root in `out_first`. */
static syn_status hold_roots(syn_world *world, const syn_author *author, const syn_scene *scene,
                             uint32_t parent, uint32_t *out_holder, uint32_t *out_first) {
    syn_lifetime lifetime = SYN_LIFETIME_LOCAL;
    uint32_t root_count = 0;
    for (uint32_t index = 0; index < scene->entities.count; index++) {
        const syn_scene_entity *entity = &scene->entities.items[index];
        if (syn_scene_is_root(entity)) {
            *out_first = index;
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

/* The world gets the types of `definer`, which may be NULL. */
static syn_status instantiate(syn_world *world, const syn_author *author, syn_scene_reader *definer,
                              syn_scene *scene, syn_scene_plan plan, const syn_overrides *overrides,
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
    uint32_t first = 0;
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = definer ? syn_scene_share_types(definer) : SYN_OK;
    status = status == SYN_OK ? hold_roots(world, author, scene, parent, &holder, &first) : status;
    if (status == SYN_OK) {
        plan.parent = holder ? holder : parent;
        plan.new_ids = true;
        status = syn_scene_apply(world, author, scene, plan);
    }
    syn_entity root = 0;
    if (status == SYN_OK) {
        root =
            syn_slot_handle(&world->entities, holder ? holder : scene->entities.items[first].slot);
        status = syn_overrides_write(world, author, root, overrides);
    }
    SYN_TRY(syn_edit_end(world, status));
    *out_entity = root;
    return SYN_OK;
}

static syn_status read_prefab(syn_scene_reader *reader, syn_scene *scene) {
    syn_status status = SYN_OK;
    while (status == SYN_OK) {
        status = syn_scene_read_entity(reader, scene);
    }
    warn_of_assets(reader);
    return status == SYN_DONE ? SYN_OK : status;
}

syn_status syn_scene_instantiate_as(syn_world *world, const syn_author *author,
                                    const uint8_t *bytes, uint32_t byte_count, syn_entity parent,
                                    const syn_overrides *overrides, syn_entity *out_entity) {
    syn_scene scene = {0};
    syn_scene_reader reader = {.world = world};
    /* A script can write a prefab's text itself, so its values may never have been valid, and its
     * types are not the world's. */
    syn_scene_plan plan = {.validates = author->origin == SYN_ORIGIN_SCRIPT,
                           .text = &reader.input.json};
    syn_status status = syn_resolve_entity_or_none(world, parent, &plan.parent);
    status = status == SYN_OK ? open_scene(&reader, bytes, byte_count) : status;
    status = status == SYN_OK ? read_prefab(&reader, &scene) : status;
    if (status == SYN_OK) {
        syn_scene_reader *definer = plan.validates ? NULL : &reader;
        status = instantiate(world, author, definer, &scene, plan, overrides, out_entity);
    }
    syn_scene_reader_free(&reader);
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
    SYN_TRY(syn_require_whole(world, root, "cloned"));
    SYN_TRY(syn_scene_capture(world, root, scene));
    syn_scene_plan plan = {.parent = syn_slot_links(&world->entities, root).parent};
    return instantiate(world, author, NULL, scene, plan, &(syn_overrides){0}, out_entity);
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
