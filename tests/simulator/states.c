/* Checks on whole worlds while a run goes on, since a later snapshot would hide what went wrong. */
#include <math.h>

#include "client/state.h"
#include "simulator.h"
#include "space/state.h"
#include "world/pose.h"

static void check_components(rig *self, const syn_world *world, uint32_t slot, uint32_t *count) {
    syn_ref previous = {0};
    for (syn_ref component = syn_first_component(world, slot); component.pool;
         component = syn_next_component(world, component)) {
        const syn_row *row = syn_row_of(component);
        rig_require(self, row->entity == slot, "a component is listed on another entity");
        rig_require(self, !previous.pool || syn_row_of(previous)->number < row->number,
                    "the numbers of an entity's components repeat, or are out of order");
        rig_require(self,
                    syn_find_component(world, slot, component.pool, syn_ref_id(component)).row ==
                        component.row,
                    "two components of an entity have one id");
        previous = component;
        ++*count;
    }
}

static void check_structure(rig *self, const syn_world *world) {
    const syn_entities *entities = &world->entities;
    uint32_t entity_count = 0;
    uint32_t component_count = 0;
    for (uint32_t root = 1; root < entities->slot_count; root++) {
        bool is_root = syn_slot_visible(entities, root) && !syn_slot_links(entities, root).parent;
        for (uint32_t slot = is_root ? root : 0; slot;
             slot = syn_subtree_next(entities, root, slot)) {
            rig_require(self, syn_entities_find(entities, syn_slot_id(entities, slot)) == slot,
                        "an entity in the hierarchy is not found by its id");
            check_components(self, world, slot, &component_count);
            entity_count++;
        }
    }
    for (uint32_t index = 0; index < world->pools.count; index++) {
        component_count -= world->pools.items[index]->visible_count;
    }
    rig_require(self, entity_count == entities->visible_count, "an entity is below no root");
    rig_require(self, component_count == 0, "a component is on no entity");
}

/* The simulator's vectors have only an x. */
static void check_positions(simulation *run, bool must_stay) {
    const syn_world *world = syn_space_world(run->rig.space);
    for (uint32_t slot = 1; slot < world->entities.slot_count; slot++) {
        if (!syn_slot_visible(&world->entities, slot)) {
            continue;
        }
        syn_id id = syn_slot_id(&world->entities, slot);
        int64_t x = llroundf(syn_global_pose(world, slot).position[0] * 1024);
        const uint64_t *old = syn_table_find(&run->positions, id.high, id.low);
        rig_require(&run->rig, !must_stay || !old || llabs((int64_t)*old - x) <= 1,
                    "an entity jumped when a session ended");
        syn_table_put(&run->positions, id.high, id.low, (uint64_t)x);
    }
}

void note_server_state(simulation *run, bool ends_session) {
    const syn_world *world = syn_space_world(run->rig.space);
    check_structure(&run->rig, world);
    check_positions(run, ends_session);
    note_secrets(run);
    note_defaults(run);
    note_stored_state(run);
    syn_table_put(&run->server_states, world_digest(world, false), 0, 1);
    for (uint32_t slot = 1; (run->has_views || run->has_rules) && slot < world->entities.slot_count;
         slot++) {
        if (syn_slot_visible(&world->entities, slot)) {
            syn_table_put(&run->server_states, entity_digest(world, slot), 1, 1);
        }
    }
}

void note_schema_change(rig *self) {
    simulation *run = self->user;
    if (run->schema_version != self->space->schema.version) {
        run->schema_version = self->space->schema.version;
        run->totals->schema_changes++;
        note_server_state(run, false);
    }
}

static bool shows_former_state(const simulation *run, const syn_client *client) {
    const syn_world *world = client->world;
    if (!syn_has_view(&client->view)) {
        return syn_table_find(&run->server_states, world_digest(world, false), 0) != NULL;
    }
    bool is_known = true;
    for (uint32_t slot = 1; slot < world->entities.slot_count; slot++) {
        is_known &= !syn_slot_visible(&world->entities, slot) ||
                    !syn_entity_is_shared(world, slot) ||
                    syn_table_find(&run->server_states, entity_digest(world, slot), 1);
    }
    return is_known;
}

void check_peer_state(simulation *run, const rig_peer *peer) {
    const syn_client *client = peer->client;
    check_structure(&run->rig, peer->world);
    /* With types that the space lacks, a world rightly holds other defaults and types. */
    bool is_comparable =
        !client->incoming.leaves_out && (peer->schemas == SCHEMAS_NONE || !run->mixes_schemas);
    if (is_comparable && client->session.state == SYN_CONNECTION_CONNECTED &&
        syn_pending_bytes(client) == 0) {
        rig_require(&run->rig, shows_former_state(run, client),
                    "a peer with no pending edits shows a state that the server never had");
    }
}
