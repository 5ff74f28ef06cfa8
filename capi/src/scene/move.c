/* Moves a subtree to another world, by way of a scene. */
#include "scene/copied_assets.h"
#include "scene/departures.h"
#include "scene/loader.h"
#include "world/edit.h"
#include "world/partial.h"

/* Without its schema, the destination would share a component that is local here. */
static syn_status share_local_types(const syn_world *world, syn_world *destination,
                                    const syn_scene *scene) {
    for (uint32_t index = 0; index < scene->components.count; index++) {
        syn_type_id type_id = scene->components.items[index].type_id;
        if (syn_is_local_by(world->engine, type_id, NULL) &&
            !syn_schema_type(destination->engine, type_id)) {
            return syn_world_add_scene_types(destination, world->engine);
        }
    }
    return SYN_OK;
}

static syn_status arrive(const syn_world *world, syn_world *destination, syn_scene *scene,
                         syn_entity parent, syn_move *move) {
    syn_scene_plan plan = {0};
    SYN_TRY(syn_require_settled(destination, "move an entity between worlds"));
    syn_finish_moves(destination);
    SYN_TRY(syn_resolve_entity_or_none(destination, parent, &plan.parent));
    for (uint32_t index = 0; index < scene->entities.count; index++) {
        syn_id id = scene->entities.items[index].id;
        uint32_t twin = syn_entities_find(&destination->entities, id);
        if (twin) {
            bool is_leaving = syn_table_find(&syn_departures_of(destination)->entities,
                                             syn_slot_handle(&destination->entities, twin), 0);
            return syn_fail(destination, SYN_ERR_STATE, "%s has the id %s already; %s",
                            syn_describe_entity(destination, twin).text, syn_id_format(id).text,
                            is_leaving ? "flush the world that it was moved to first"
                                       : "destroy it first, or move a clone");
        }
    }
    syn_departures_of(destination)->arriving = move;
    syn_edit_begin(destination, SYN_EDIT_GROUP);
    syn_status status = share_local_types(world, destination, scene);
    status = status == SYN_OK ? syn_scene_apply(destination, &syn_host, scene, plan) : status;
    status = syn_edit_end(destination, status);
    syn_departures_of(destination)->arriving = NULL;
    return status;
}

static syn_status list_originals(syn_world *world, const syn_scene *scene, syn_move *move) {
    for (uint32_t index = 0; index < move->count; index++) {
        uint32_t slot = scene->entities.items[index].slot;
        move->entities[index] = syn_slot_handle(&world->entities, slot);
        if (syn_table_find(&syn_departures_of(world)->entities, move->entities[index], 0)) {
            return syn_fail(world, SYN_ERR_STATE, "%s is on its way to another world already",
                            syn_describe_entity(world, slot).text);
        }
    }
    return SYN_OK;
}

/* Only its server knows all that may keep the subtree in a source, such as a hidden component. */
static bool prepare_recall(const syn_world *world, syn_world *destination, syn_move *move) {
    if (!syn_is_recorded(world)) {
        return true;
    }
    syn_departures *theirs = syn_departures_of(destination);
    move->recall = SYN_RESERVE(theirs->recalls, 1) ? syn_move_create(move->count) : NULL;
    return move->recall != NULL;
}

static void add_recall(syn_world *destination, const syn_scene *scene, syn_move *recall) {
    syn_departures *theirs = syn_departures_of(destination);
    for (uint32_t index = 0; index < recall->count; index++) {
        recall->entities[index] =
            syn_slot_handle(&destination->entities, scene->entities.items[index].slot);
    }
    theirs->recalls.items[theirs->recalls.count++] = syn_move_await(recall);
}

/* The subtree is hidden here while it arrives there, which shows that it may be destroyed. */
static syn_status hand_over(syn_world *world, syn_world *destination, syn_entity parent,
                            syn_scene *scene, syn_move *move) {
    bool has_server = syn_is_recorded(destination);
    if ((has_server && !syn_departures_reserve(syn_departures_of(world), move)) ||
        !prepare_recall(world, destination, move)) {
        return syn_fail_memory(world);
    }
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = syn_edit_destroy_tree(world, &syn_host, syn_handle_row(move->entities[0]));
    if (status == SYN_OK && (status = arrive(world, destination, scene, parent, move)) != SYN_OK) {
        syn_fail(world, status, "in the destination, %s", destination->error.text);
    }
    if (status == SYN_OK && move->recall) {
        add_recall(destination, scene, move->recall);
    }
    if (atomic_load(&move->is_awaited)) {
        SYN_ASSERT(status == SYN_OK);
        (void)syn_edit_end(world, SYN_ERR_STATE);
        syn_departures_add(syn_departures_of(world), move);
        return SYN_OK;
    }
    bool arrived = status == SYN_OK;
    status = syn_departures_end_edit(world, move, status);
    if (arrived && status != SYN_OK) {
        syn_edit_begin(destination, SYN_EDIT_GROUP);
        syn_status undone =
            syn_edit_destroy_tree(destination, &syn_host, scene->entities.items[0].slot);
        if (syn_edit_end(destination, undone) != SYN_OK) {
            return syn_fail(world, status, "%s; a copy is left in the destination",
                            world->error.text);
        }
    }
    return status;
}

static syn_status move_subtree(syn_world *world, syn_entity entity, syn_world *destination,
                               syn_entity parent, syn_scene *scene) {
    uint32_t root = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &root));
    SYN_TRY(syn_require_settled(world, "move an entity between worlds"));
    SYN_TRY(syn_require_whole(world, root, "moved to another world"));
    SYN_TRY(syn_scene_capture(world, root, scene));
    SYN_TRY(syn_require_copied_assets(world, destination, scene));
    syn_move *move = syn_move_create(scene->entities.count);
    if (!move) {
        return syn_fail_memory(world);
    }
    syn_status status = list_originals(world, scene, move);
    if (status == SYN_OK) {
        world->journal.is_move = destination->journal.is_move = true;
        status = hand_over(world, destination, parent, scene, move);
        world->journal.is_move = destination->journal.is_move = false;
    }
    if (status == SYN_OK) {
        syn_spend_copied_assets(destination, scene->entities.items[0].id);
    }
    syn_move_release(move);
    return status;
}

syn_status syn_entity_move(syn_world *world, syn_entity entity, syn_world *destination,
                           syn_entity parent, syn_entity *out_entity) {
    SYN_REQUIRE(world, destination && out_entity);
    if (destination == world) {
        SYN_TRY(syn_entity_set_parent(world, entity, parent));
        *out_entity = entity;
        return SYN_OK;
    }
    syn_scene scene = {0};
    syn_status status = move_subtree(world, entity, destination, parent, &scene);
    if (status == SYN_OK) {
        *out_entity = syn_slot_handle(&destination->entities, scene.entities.items[0].slot);
    }
    syn_scene_free(&scene);
    return syn_edit_result(world, status);
}
