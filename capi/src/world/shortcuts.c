/* The three commonest changes of structure, for a world that nothing watches. Each makes no call,
 * and leaves all that is unusual, errors included, to the general path. */
#include "syntity/component.h"
#include "world/calls.h"
#include "world/store.h"

/* An unnamed root with a new id. */
syn_status syn_entity_create(syn_world *world, const char *name, uint32_t name_length,
                             syn_entity parent, syn_lifetime lifetime, syn_entity *out_entity) {
    SYN_REQUIRE(world, out_entity && (uint32_t)lifetime <= SYN_LIFETIME_LOCAL);
    syn_entities *entities = &world->entities;
    if (name_length || parent || !syn_is_unwatched(world) || world->peer || entities->creators ||
        entities->spares.count == 0 || !syn_ids_are_ready(&world->ids)) {
        return syn_entity_create_as(world, &syn_host, (syn_text){name, name_length}, parent,
                                    lifetime, out_entity);
    }
    entities->visible_count++;
    entities->version++;
    uint32_t slot = syn_take_new_slot(&world->ids, entities);
    syn_slot *record = &entities->slots[slot];
    record->lifetime = (uint8_t)lifetime;
    record->stamp |= SYN_VISIBLE;
    *out_entity = syn_handle(record->stamp, SYN_KIND_ENTITY, slot);
    return SYN_OK;
}

/* Walks to the last component. False if the entity has one of this pool, or needs an index. */
static inline bool find_end(const syn_world *world, uint32_t entity, const syn_pool *pool,
                            syn_row **out_last) {
    uint32_t walked = 0;
    for (syn_ref other = syn_first_linked(world, entity); other.pool;
         other = syn_next_linked(world, other)) {
        if (other.pool == pool || ++walked == SYN_INDEXED_COMPONENTS) {
            return false;
        }
        *out_last = syn_row_of(other);
    }
    return !syn_index_of(&world->entities, entity);
}

/* The first of its type, without a name, after the entity's other components. 0 if it is not. */
static inline syn_component add_last(syn_world *world, uint32_t entity, syn_pool *pool) {
    syn_slot *slot = &world->entities.slots[entity];
    syn_row *last = NULL;
    uint32_t id = pool->is_unique ? 0 : slot->made_ids + 1U;
    if (id >= SYN_WIDE_ID || !syn_ids_are_ready(&world->ids) || !pool->replicate ||
        pool->spares.count == 0 || !find_end(world, entity, pool, &last) ||
        (last && last->number + 1U >= SYN_FIRST_LOCAL_NUMBER)) {
        return 0;
    }
    uint32_t row = syn_pool_take_row(pool);
    uint32_t stamp = pool->rows[row].stamp | SYN_IN_USE | SYN_VISIBLE;
    pool->rows[row] =
        (syn_row){.stamp = stamp,
                  .entity = entity & SYN_MAX_ROWS,
                  .small_id = (uint8_t)id,
                  .flags = slot->lifetime == SYN_LIFETIME_PERSISTENT ? SYN_FLAG_PERSISTENT : 0,
                  .next_pool = SYN_NO_POOL,
                  .number = (uint16_t)(last ? last->number + 1U : 0)};
    syn_point_at(slot, last, pool->index, row);
    slot->made_ids = id ? (uint8_t)id : slot->made_ids;
    pool->visible_count++;
    pool->version++;
    syn_mark_changed(world, &pool->additions, row);
    return syn_handle(stamp, pool->index, row);
}

syn_status syn_component_add(syn_world *world, syn_entity entity, syn_type_id type_id,
                             const char *name, uint32_t name_length, syn_component *out_component) {
    SYN_REQUIRE(world, (name || !name_length) && out_component);
    uint32_t slot = syn_peek_entity(world, entity);
    syn_pool *pool = syn_pools_find_recent(&world->pools, type_id);
    if (SYN_LIKELY(slot && pool && pool->type && name_length == 0 && syn_is_unwatched(world))) {
        *out_component = add_last(world, slot, pool);
        if (SYN_LIKELY(*out_component)) {
            return SYN_OK;
        }
    }
    return syn_component_add_as(world, &syn_host, SYN_ADD, entity, type_id,
                                (syn_text){name, name_length}, out_component);
}

syn_status syn_component_remove(syn_world *world, syn_component component) {
    SYN_REQUIRE(world, true);
    syn_ref target = syn_peek_component(world, component);
    syn_pool *pool = target.pool;
    if (!pool || !syn_is_unwatched(world) || pool->has_blobs || pool->names ||
        pool->spares.count + 1 >= pool->spares.trim_at ||
        syn_index_of(&world->entities, syn_row_of(target)->entity)) {
        return syn_component_remove_as(world, &syn_host, component);
    }
    const syn_row *row = syn_row_of(target);
    syn_point_at(&world->entities.slots[row->entity], syn_walk_to_previous(world, target),
                 row->next_pool, row->next_row);
    pool->visible_count--;
    pool->version++;
    syn_mark_removed(world, target, row->entity);
    (void)syn_spares_put(&pool->spares, syn_pool_records(pool, world->ids.first_stamp), target.row);
    return SYN_OK;
}
