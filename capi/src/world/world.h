/* The inside of a world: its parts, and the finding of things in it. */
#ifndef SYN_WORLD_WORLD_H
#define SYN_WORLD_WORLD_H

#include "base/buffer.h"
#include "base/text.h"
#include "world/changes.h"
#include "world/extensions.h"
#include "world/ids.h"
#include "world/log.h"
#include "world/pools.h"
#include "world/schemas.h"

/** Each part is changed by the files that its header names. */
struct syn_world {
    bool observed; /**< Whether an edit is open, or its entries are of use to anyone. */
    bool guarded;  /**< Whether any extension has a guard. */
    syn_pools pools;
    syn_tracking tracking;
    syn_entities entities;
    syn_id_source ids;
    syn_engine *engine; /**< All its types of the moment: see schemas.h. */
    syn_peer peer; /**< The creator of what this world makes, and the peer of its own events. */
    syn_journal journal;
    syn_extensions extensions;
    syn_event_queue events;
    syn_logger logger;
    syn_error error;
    uint32_t callbacks; /**< How many callbacks into the host or a script are running. */
    syn_schemas schemas;

    /* What public calls lend to the host. */
    syn_buffer lent_text;
    syn_id_digits lent_id;
};

/** Makes a world with no extensions. Ids and stamps come from the two words of `seed`, or from the
 * system for NULL. Gives SYN_ERR_STATE if that has no randomness. */
syn_status syn_world_create_bare(syn_engine *engine, const uint64_t seed[2], syn_world **out_world);

static inline bool syn_is_recorded(const syn_world *world) {
    return world->extensions.recorder.record != NULL;
}

/** Brings `observed` up to date. */
static inline void syn_world_refresh(syn_world *world) {
    world->observed = world->journal.depth > 0 || world->events.mask || syn_is_recorded(world) ||
                      world->extensions.observer.edited;
}

/** Refuses inside a transaction or another edit. `what` completes "cannot". */
syn_status syn_require_settled(syn_world *world, const char *what);

/** Checks a caller's text: present, within `limit`, UTF-8 and without NUL. `what` names it. */
syn_status syn_check_text(syn_world *world, const char *what, syn_text text, uint32_t limit);

/** Explains why a handle is not a live one of the kind wanted, which is 0 for any component. */
syn_status syn_fail_handle(syn_world *world, uint64_t handle, uint32_t wanted_kind);

static inline syn_ref syn_entry_component(const syn_world *world, const syn_entry *entry) {
    return (syn_ref){world->pools.items[entry->pool], entry->row};
}

static inline syn_column *syn_entry_column(const syn_world *world, const syn_entry *entry) {
    return world->pools.items[entry->pool]->by_index.items[entry->column];
}

/** Whether other worlds may see an entity. Slot 0, the world itself, counts. */
static inline bool syn_entity_is_shared(const syn_world *world, uint32_t entity) {
    return !entity || syn_slot_lifetime(&world->entities, entity) != SYN_LIFETIME_LOCAL;
}

/** The lifetime of a visible component's entity. */
static inline syn_lifetime syn_ref_lifetime(const syn_world *world, syn_ref component) {
    const syn_row *row = syn_row_of(component);
    return SYN_LIKELY(row->flags & SYN_FLAG_PERSISTENT)
               ? SYN_LIFETIME_PERSISTENT
               : syn_slot_lifetime(&world->entities, row->entity);
}

/** Whether an entry concerns state or a message that other worlds may see. */
static inline bool syn_entry_is_shared(const syn_world *world, const syn_entry *entry) {
    if (!syn_entry_has_component(entry)) {
        return entry->kind != SYN_ENTRY_NOTICE && syn_entity_is_shared(world, entry->entity);
    }
    syn_ref component = syn_entry_component(world, entry);
    return component.pool->replicate && syn_ref_lifetime(world, component) != SYN_LIFETIME_LOCAL;
}

/** The slot of a live entity, or 0. */
static inline uint32_t syn_peek_entity(const syn_world *world, syn_entity entity) {
    uint32_t slot = syn_handle_row(entity);
    bool live = syn_handle_kind(entity) == SYN_KIND_ENTITY && slot < world->entities.slot_count &&
                syn_stamp_matches(world->entities.slots[slot].stamp, entity);
    return live ? slot : 0;
}

/** A live component, or none. */
static inline syn_ref syn_peek_component(const syn_world *world, syn_component component) {
    uint32_t kind = syn_handle_kind(component);
    uint32_t row = syn_handle_row(component);
    if (SYN_LIKELY(kind < world->pools.count)) {
        syn_pool *pool = world->pools.items[kind];
        if (SYN_LIKELY(row < pool->row_count &&
                       syn_stamp_matches(pool->rows[row].stamp, component))) {
            return (syn_ref){pool, row};
        }
    }
    return (syn_ref){0};
}

/* These fail with a message where the two above give nothing. */

static inline syn_status syn_resolve_entity(syn_world *world, syn_entity entity,
                                            uint32_t *out_slot) {
    *out_slot = syn_peek_entity(world, entity);
    if (SYN_LIKELY(*out_slot)) {
        return SYN_OK;
    }
    syn_fail_handle(world, entity, SYN_KIND_ENTITY);
    return SYN_ERR_HANDLE;
}

static inline syn_status syn_resolve_entity_or_none(syn_world *world, syn_entity entity,
                                                    uint32_t *out_slot) {
    *out_slot = 0;
    return entity ? syn_resolve_entity(world, entity, out_slot) : SYN_OK;
}

static inline syn_status syn_resolve_component(syn_world *world, syn_component component,
                                               syn_ref *out_component) {
    *out_component = syn_peek_component(world, component);
    if (SYN_LIKELY(out_component->pool)) {
        return SYN_OK;
    }
    syn_fail_handle(world, component, 0);
    return SYN_ERR_HANDLE;
}

/** Finds a component type or an interface that the engine knows. */
syn_status syn_resolve_type(syn_world *world, syn_type_id type_id, const syn_type **out_type);

/** The pool of a type, known or not, or NULL. */
static inline syn_pool *syn_find_pool(const syn_world *world, syn_type_id type_id) {
    return syn_pools_find(&world->pools, type_id);
}

/** Explains why a typeId has no pool that the engine knows. */
syn_status syn_fail_pool(syn_world *world, syn_type_id type_id);

/** Finds the pool of a component type that the engine knows. */
static inline syn_status syn_resolve_pool(syn_world *world, syn_type_id type_id,
                                          syn_pool **out_pool) {
    *out_pool = syn_find_pool(world, type_id);
    if (SYN_LIKELY(*out_pool && (*out_pool)->type)) {
        world->pools.recent[type_id % SYN_COUNT_OF(world->pools.recent)] = *out_pool;
        return SYN_OK;
    }
    return syn_fail_pool(world, type_id) == SYN_ERR_ARGUMENT ? SYN_ERR_ARGUMENT : SYN_ERR_NOT_FOUND;
}

syn_status syn_resolve_key(syn_world *world, const syn_pool *pool, uint32_t key,
                           syn_column **out_column);

/** Refuses to read a column as another type than it has. */
syn_status syn_require_column_type(syn_world *world, const syn_pool *pool, const syn_column *column,
                                   syn_value_type type);

/** Finds a known column by its name, or by its key in decimal. */
syn_status syn_resolve_column(syn_world *world, const syn_pool *pool, syn_text name,
                              syn_column **out_column);

/* Lookups by name, or by number in decimal, that give NULL; and the messages for when they do. */

const syn_type *syn_lookup_type(const syn_world *world, syn_text name);
const syn_property *syn_lookup_property(const syn_type *type, syn_text name);
syn_status syn_fail_type(syn_world *world, syn_text name);
syn_status syn_fail_type_of(syn_world *world, const char *owner, syn_text name);
syn_status syn_fail_property(syn_world *world, const syn_type *type, syn_text name);

/** Splits "Type.property" at its last dot, and looks up the type. NULL without a dot too. */
const syn_type *syn_lookup_dotted(const syn_world *world, syn_text text, syn_text *out_type_name,
                                  syn_text *out_property_name);

static inline syn_ref syn_link_target(const syn_world *world, uint32_t pool, uint32_t row) {
    return pool == SYN_NO_POOL ? (syn_ref){0} : (syn_ref){world->pools.items[pool], row};
}

/** Walks an entity's components, hidden ones too. */
static inline syn_ref syn_first_linked(const syn_world *world, uint32_t entity) {
    const syn_slot *slot = &world->entities.slots[entity];
    return syn_link_target(world, slot->first_pool, slot->first_row);
}

static inline syn_ref syn_next_linked(const syn_world *world, syn_ref component) {
    const syn_row *row = syn_row_of(component);
    return syn_link_target(world, row->next_pool, row->next_row);
}

/** An entity's visible components by number, unknown types included; none after the last. */
syn_ref syn_first_component(const syn_world *world, uint32_t entity);
syn_ref syn_next_component(const syn_world *world, syn_ref component);

/** The entity's visible component with this type and id, or none. */
syn_ref syn_find_component(const syn_world *world, uint32_t entity, const syn_pool *pool,
                           uint64_t id);

/** The entity's first visible component that is, or implements, `wanted`; or none. */
syn_ref syn_match_component(const syn_world *world, uint32_t entity, const syn_type *wanted);

/* Names for messages: `Light` or `type 808`; `Light.range` or `type 808, key 3`; `entity "Amp"`. */

syn_quoted syn_describe_pool(const syn_pool *pool);
syn_quoted syn_describe_column(const syn_pool *pool, const syn_column *column);
syn_quoted syn_describe_entity(const syn_world *world, uint32_t entity);

#endif
