#include "scene/move.h"

#include <stdatomic.h>

#include "scene/data.h"
#include "world/edit.h"
#include "world/orphans.h"

struct syn_move {
    atomic_uint references;
    atomic_bool is_awaited;
    syn_error outcome; /* The destination's to write while it is awaited. */
    uint32_t count;
    syn_entity entities[]; /* In the source, parents first. */
};

static void release(syn_move *move) {
    if (atomic_fetch_sub(&move->references, 1) == 1) {
        free(move);
    }
}

/* The destination's side. */

syn_move *syn_move_await(syn_move *move) {
    atomic_fetch_add(&move->references, 1);
    atomic_store(&move->is_awaited, true);
    return move;
}

void syn_move_answer(syn_move **move, const syn_error *refusal) {
    if (*move) {
        (*move)->outcome = refusal ? *refusal : (syn_error){0};
        atomic_store(&(*move)->is_awaited, false);
        release(*move);
        *move = NULL;
    }
}

static syn_status arrive(syn_world *destination, syn_scene *scene, syn_entity parent,
                         syn_move *move) {
    syn_scene_plan plan = {0};
    SYN_TRY(syn_require_settled(destination, "move an entity between worlds"));
    syn_finish_moves(destination);
    SYN_TRY(syn_resolve_entity_or_none(destination, parent, &plan.parent));
    for (uint32_t index = 0; index < scene->entities.count; index++) {
        syn_id id = scene->entities.items[index].id;
        uint32_t twin = syn_entities_find(&destination->entities, id);
        if (twin) {
            bool is_leaving = syn_table_find(&destination->departures.entities,
                                             syn_slot_handle(&destination->entities, twin), 0);
            return syn_fail(destination, SYN_ERR_STATE, "%s has the id %s already; %s",
                            syn_describe_entity(destination, twin).text, syn_id_format(id).text,
                            is_leaving ? "flush the world that it was moved to first"
                                       : "destroy it first, or move a clone");
        }
    }
    destination->journal.move = move;
    syn_edit_begin(destination, SYN_EDIT_GROUP);
    syn_status status = syn_edit_end(destination, syn_scene_apply(destination, scene, plan));
    destination->journal.move = NULL;
    return status;
}

/* The source's side. */

/* Destroys what was moved, and no child that has been added since. */
static syn_status destroy_originals(syn_world *world, const syn_move *move) {
    for (uint32_t index = move->count; index-- > 0;) {
        uint32_t slot = syn_peek_entity(world, move->entities[index]);
        SYN_TRY(slot ? syn_edit_destroy(world, slot) : SYN_OK);
    }
    bool has_server = world->layers[SYN_LAYER_SYNC].record;
    return syn_place_orphans(world, 0, SYN_LOCAL_ORPHANS | (has_server ? 0 : SYN_SHARED_ORPHANS));
}

static void report(syn_world *world, const syn_move *move, const syn_error *cause,
                   const char *outcome) {
    uint32_t root = syn_peek_entity(world, move->entities[0]);
    if (!root) {
        return;
    }
    syn_error reason;
    syn_error_set(&reason, cause->status, "%s %s: %s", syn_describe_entity(world, root).text,
                  outcome, cause->text);
    syn_event event = syn_event_about(world, SYN_EVENT_REFUSED, root, (syn_ref){0});
    event.origin = SYN_ORIGIN_ROLLBACK;
    event.status = reason.status;
    event.text = syn_text_of(reason.text);
    syn_log(world, SYN_LOG_ERROR, event.text);
    syn_emit(world, &event);
}

static void finish(syn_world *world, const syn_move *move) {
    if (move->outcome.status != SYN_OK) {
        report(world, move, &move->outcome, "stays here, since the destination has not saved it");
        return;
    }
    world->departures.is_finishing = true;
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = syn_edit_end(world, destroy_originals(world, move));
    world->departures.is_finishing = false;
    if (status != SYN_OK) {
        report(world, move, &world->error, "was copied to the destination, but stays here too");
    }
}

static void forget(syn_departures *departures, syn_move *move) {
    for (uint32_t index = 0; index < move->count; index++) {
        syn_table_remove(&departures->entities, move->entities[index], 0);
    }
    release(move);
}

void syn_finish_moves(syn_world *world) {
    SYN_ASSERT(world->journal.depth == 0);
    syn_departures *departures = &world->departures;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < departures->moves.count; index++) {
        syn_move *move = departures->moves.items[index];
        if (atomic_load(&move->is_awaited)) {
            departures->moves.items[kept++] = move;
        } else {
            finish(world, move);
            forget(departures, move);
        }
    }
    departures->moves.count = kept;
}

void syn_departures_free(syn_departures *departures) {
    for (uint32_t index = 0; index < departures->moves.count; index++) {
        release(departures->moves.items[index]);
    }
    free(departures->moves.items);
    syn_table_free(&departures->entities);
}

static syn_status list_originals(syn_world *world, const syn_scene *scene, syn_move *move) {
    for (uint32_t index = 0; index < move->count; index++) {
        uint32_t slot = scene->entities.items[index].slot;
        move->entities[index] = syn_slot_handle(&world->entities, slot);
        if (syn_table_find(&world->departures.entities, move->entities[index], 0)) {
            return syn_fail(world, SYN_ERR_STATE, "%s is on its way to another world already",
                            syn_describe_entity(world, slot).text);
        }
    }
    return SYN_OK;
}

/* The subtree is hidden here while it arrives there, which shows that it may be destroyed. */
static syn_status hand_over(syn_world *world, syn_world *destination, syn_entity parent,
                            syn_scene *scene, syn_move *move) {
    syn_departures *departures = &world->departures;
    bool has_server = destination->layers[SYN_LAYER_SYNC].record;
    if (has_server && (!SYN_RESERVE(departures->moves, 1) ||
                       !syn_table_reserve(&departures->entities, move->count))) {
        return syn_fail_memory(world);
    }
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = syn_edit_destroy_tree(world, syn_handle_row(move->entities[0]));
    if (status == SYN_OK && (status = arrive(destination, scene, parent, move)) != SYN_OK) {
        syn_fail(world, status, "in the destination, %s", destination->error.text);
    }
    if (atomic_load(&move->is_awaited)) {
        SYN_ASSERT(status == SYN_OK);
        (void)syn_edit_end(world, SYN_ERR_STATE);
        atomic_fetch_add(&move->references, 1);
        departures->moves.items[departures->moves.count++] = move;
        for (uint32_t index = 0; index < move->count; index++) {
            syn_table_put(&departures->entities, move->entities[index], 0, 1);
        }
        return SYN_OK;
    }
    bool arrived = status == SYN_OK;
    status = syn_edit_end(world, status);
    if (arrived && status != SYN_OK) {
        syn_edit_begin(destination, SYN_EDIT_GROUP);
        syn_status undone = syn_edit_destroy_tree(destination, scene->entities.items[0].slot);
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
    SYN_TRY(syn_scene_capture(world, root, true, scene));
    syn_move *move = calloc(1, sizeof *move + scene->entities.count * sizeof(syn_entity));
    if (!move) {
        return syn_fail_memory(world);
    }
    atomic_init(&move->references, 1);
    atomic_init(&move->is_awaited, false);
    move->count = scene->entities.count;
    syn_status status = list_originals(world, scene, move);
    if (status == SYN_OK) {
        status = hand_over(world, destination, parent, scene, move);
    }
    release(move);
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
