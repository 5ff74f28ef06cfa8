#include "rig/model.h"

#include "base/hash.h"
#include "client/state.h"
#include "schema/validate.h"

enum { ASPECT_NAME, ASPECT_PARENT, ASPECT_FIRST_KEY };

void model_free(event_model *model) {
    syn_table_free(&model->facts);
    syn_table_free(&model->keys);
    syn_table_free(&model->held);
    syn_table_free(&model->peers);
}

static uint64_t hash_cell(const syn_column *column, uint32_t row) {
    syn_cell cell = syn_column_cell(column, row);
    return column->is_blob ? syn_hash_text(syn_blob_text(cell.blob), 1)
                           : syn_mix(syn_mix(cell.words[0]) + cell.words[1]);
}

static uint64_t hash_id(syn_id id) {
    return syn_mix(syn_mix(id.high) + id.low);
}

/* One aspect of what a handle names now, or 0 if it is stale. */
static uint64_t look(syn_world *world, uint64_t handle, uint32_t aspect) {
    const syn_entities *entities = &world->entities;
    uint32_t slot = syn_peek_entity(world, handle);
    syn_ref component = syn_peek_component(world, handle);
    if (slot) {
        return aspect == ASPECT_NAME
                   ? syn_hash_text(syn_name_text(syn_slot_name(entities, slot)), 1)
                   : syn_slot_handle(entities, syn_slot_links(entities, slot).parent);
    }
    if (!component.pool || aspect == ASPECT_PARENT) {
        return 0;
    }
    if (aspect == ASPECT_NAME) {
        return syn_hash_text(syn_blob_text(syn_ref_name(component)), syn_row_of(component)->number);
    }
    const syn_column *column = syn_pool_known_column(component.pool, aspect - ASPECT_FIRST_KEY);
    return column ? hash_cell(column, component.row) : 0;
}

static bool knows(const event_model *model, uint64_t handle) {
    return syn_table_find(&model->facts, handle, ASPECT_NAME) != NULL;
}

static const char *learn(event_model *model, syn_world *world, uint64_t handle, uint32_t aspect) {
    return syn_table_put(&model->facts, handle, aspect, look(world, handle, aspect))
               ? NULL
               : "out of memory";
}

static const char *update(event_model *model, syn_world *world, uint64_t handle, uint32_t aspect) {
    return knows(model, handle) ? learn(model, world, handle, aspect)
                                : "a change of something that no event has introduced";
}

static const char *appear(event_model *model, syn_world *world, const syn_event *event) {
    uint64_t handle = event->component ? event->component : event->entity;
    if (knows(model, handle) != (event->cause == SYN_CAUSE_AUTHORITY)) {
        return "something appeared twice, or was restated before it appeared";
    }
    if (event->component && !knows(model, event->entity)) {
        return "a component appeared before its entity";
    }
    model->handle_count += !knows(model, handle);
    syn_table_put(&model->facts, handle, ASPECT_PARENT, 0);
    const syn_pool *pool = event->component ? syn_find_pool(world, event->type_id) : NULL;
    for (uint32_t index = 0; pool && index < pool->known_count; index++) {
        learn(model, world, handle, ASPECT_FIRST_KEY + pool->columns.items[index]->key);
    }
    return learn(model, world, handle, ASPECT_NAME);
}

static const char *vanish(event_model *model, const syn_event *event) {
    uint64_t handle = event->component ? event->component : event->entity;
    if (event->cause == SYN_CAUSE_AUTHORITY) {
        return event->component ? "a restated removal names a component" : NULL;
    }
    if (!knows(model, handle) || !knows(model, event->entity)) {
        return "something vanished that was not there";
    }
    syn_table_remove(&model->facts, handle, ASPECT_NAME);
    model->handle_count--;
    return NULL;
}

static const char *toggle(syn_table *set, uint64_t high, uint64_t low, bool enters) {
    if ((syn_table_find(set, high, low) != NULL) == enters) {
        return "a peer or authority came twice, or went without having come";
    }
    syn_table_remove(set, high, low);
    return !enters || syn_table_put(set, high, low, 1) ? NULL : "out of memory";
}

/* The event stands for the values of the keys that are new since the last. */
static const char *learn_new_keys(event_model *model, syn_world *world) {
    syn_table keys = {0};
    for (uint32_t index = 0; index < world->pools.count; index++) {
        syn_pool *pool = world->pools.items[index];
        for (uint32_t column = 0; column < pool->known_count; column++) {
            uint32_t key = pool->columns.items[column]->key;
            uint64_t kind = (uint64_t)pool->columns.items[column]->type << 32 | key;
            syn_table_put(&keys, pool->type_id, kind, 1);
            for (uint32_t row = 0;
                 !syn_table_find(&model->keys, pool->type_id, kind) && row < pool->row_count;
                 row++) {
                if (syn_ref_visible((syn_ref){pool, row})) {
                    learn(model, world, syn_ref_handle((syn_ref){pool, row}),
                          ASPECT_FIRST_KEY + key);
                }
            }
        }
    }
    syn_table_free(&model->keys);
    model->keys = keys;
    return NULL;
}

const char *model_apply(event_model *model, syn_world *world, const syn_event *event) {
    switch (event->kind) {
    case SYN_EVENT_ENTITY_CREATED:
    case SYN_EVENT_COMPONENT_ADDED:
        return appear(model, world, event);
    case SYN_EVENT_ENTITY_DESTROYED:
    case SYN_EVENT_COMPONENT_REMOVED:
        return vanish(model, event);
    case SYN_EVENT_SCHEMA_CHANGED:
        return learn_new_keys(model, world);
    case SYN_EVENT_PARENT_CHANGED:
        return update(model, world, event->entity, ASPECT_PARENT);
    case SYN_EVENT_NAME_CHANGED:
        return update(model, world, event->component ? event->component : event->entity,
                      ASPECT_NAME);
    case SYN_EVENT_PROPERTY_CHANGED:
        return update(model, world, event->component, ASPECT_FIRST_KEY + event->key);
    case SYN_EVENT_AUTHORITY_GAINED:
    case SYN_EVENT_AUTHORITY_LOST:
        return toggle(&model->held, hash_id(event->entity_id), event->type_id,
                      event->kind == SYN_EVENT_AUTHORITY_GAINED);
    case SYN_EVENT_PEER_JOINED:
    case SYN_EVENT_PEER_LEFT:
        return toggle(&model->peers, event->peer, 0, event->kind == SYN_EVENT_PEER_JOINED);
    default:
        return event->kind == SYN_EVENT_OVERFLOW ? "events were dropped" : NULL;
    }
}

static bool agrees(const event_model *model, syn_world *world, uint64_t handle, uint32_t aspect) {
    const uint64_t *fact = syn_table_find(&model->facts, handle, aspect);
    return fact && *fact == look(world, handle, aspect);
}

static bool agrees_on_component(const event_model *model, syn_world *world, syn_ref component) {
    syn_component handle = syn_ref_handle(component);
    bool same = agrees(model, world, handle, ASPECT_NAME);
    for (uint32_t index = 0; index < component.pool->known_count; index++) {
        same &= agrees(model, world, handle,
                       ASPECT_FIRST_KEY + component.pool->columns.items[index]->key);
    }
    return same;
}

static const char *compare_peers(const event_model *model, const syn_world *world) {
    const syn_client *client = syn_client_of(world);
    uint32_t held = 0;
    for (uint32_t index = 0; index < client->rules.holds.all.count; index++) {
        const syn_hold *hold = &client->rules.holds.all.items[index];
        if (hold->peer == world->peer && hold->type_id != SYN_RUNNER_TYPE) {
            held++;
            if (!syn_table_find(&model->held, hash_id(hold->entity), hold->type_id)) {
                return "no event told of authority that the peer holds";
            }
        }
    }
    if (held != model->held.count) {
        return "no event told of authority that the peer has lost";
    }
    return model->peers.count + 1 == client->peers.known.count ? NULL
                                                               : "events tell of other peers";
}

const char *model_compare(const event_model *model, syn_world *world) {
    uint32_t count = 0;
    for (uint32_t slot = 1; slot < world->entities.slot_count; slot++) {
        if (!syn_slot_visible(&world->entities, slot)) {
            continue;
        }
        syn_entity entity = syn_slot_handle(&world->entities, slot);
        count++;
        if (!agrees(model, world, entity, ASPECT_NAME) ||
            !agrees(model, world, entity, ASPECT_PARENT)) {
            return "events give an entity another name or parent, or miss it";
        }
        for (syn_ref component = syn_first_component(world, slot); component.pool;
             component = syn_next_component(world, component)) {
            count += component.pool->type != NULL;
            if (component.pool->type && !agrees_on_component(model, world, component)) {
                return "events give a component other values, or miss it";
            }
        }
    }
    return count == model->handle_count ? compare_peers(model, world)
                                        : "events keep something that is gone";
}

/* Sums, so that the order of slots, rows and columns does not count. */

uint64_t component_digest(syn_ref component) {
    uint64_t sum =
        syn_hash_text(syn_blob_text(syn_ref_name(component)),
                      syn_mix(component.pool->type_id) + syn_mix(syn_ref_id(component)) * 3 +
                          syn_row_of(component)->number);
    for (uint32_t index = 0; index < component.pool->columns.count; index++) {
        const syn_column *column = component.pool->columns.items[index];
        if (syn_column_has(column, component.row) && !column->shadowed) {
            const syn_blob *item_ids =
                column->is_blob ? syn_blob_tag(syn_column_cell(column, component.row).blob) : NULL;
            sum += syn_mix(hash_cell(column, component.row) + column->key * 16 + column->type +
                           syn_hash_text(syn_blob_text(item_ids), 2));
        }
    }
    return syn_mix(sum);
}

static bool counts(const syn_entities *entities, uint32_t slot, bool stored) {
    syn_lifetime lifetime = syn_slot_lifetime(entities, slot);
    return slot && syn_slot_visible(entities, slot) &&
           (stored ? lifetime == SYN_LIFETIME_PERSISTENT : lifetime != SYN_LIFETIME_LOCAL);
}

static uint64_t digest_entity(const syn_world *world, uint32_t slot, bool stored,
                              bool with_private) {
    const syn_entities *entities = &world->entities;
    uint32_t parent = syn_slot_links(entities, slot).parent;
    uint64_t sum =
        syn_hash_text(syn_name_text(syn_slot_name(entities, slot)),
                      hash_id(syn_slot_id(entities, slot)) + syn_slot_creator(entities, slot) * 4 +
                          syn_slot_lifetime(entities, slot));
    sum += counts(entities, parent, stored) ? hash_id(syn_slot_id(entities, parent)) : 0;
    for (syn_ref component = syn_first_component(world, slot); component.pool;
         component = syn_next_component(world, component)) {
        /* Each load draws new ids for these. */
        bool is_inherited =
            stored && component.pool->type_id == SYN_ACCESS &&
            strncmp(syn_blob_text(syn_ref_name(component)).data, "inherited", 9) == 0;
        bool is_left_out =
            is_inherited || (!with_private && component.pool->access.read.is_restricted);
        sum += component.pool->replicate && !is_left_out ? component_digest(component) : 0;
    }
    return sum;
}

uint64_t entity_digest(const syn_world *world, uint32_t slot) {
    return digest_entity(world, slot, false, false);
}

uint64_t world_digest(const syn_world *world, bool stored) {
    const syn_entities *entities = &world->entities;
    uint64_t total = 0;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (!counts(entities, slot, stored)) {
            continue;
        }
        syn_links links = syn_slot_links(entities, slot);
        uint32_t next = counts(entities, links.parent, stored) ? links.next : 0;
        while (next && !counts(entities, next, stored)) {
            next = syn_slot_links(entities, next).next;
        }
        total += syn_mix(digest_entity(world, slot, stored, true) +
                         (next ? syn_mix(hash_id(syn_slot_id(entities, next))) : 0));
    }
    return total;
}
