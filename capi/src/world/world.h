/* The inside of a world, and the hooks by which the layers above attach to it. */
#ifndef SYN_WORLD_WORLD_H
#define SYN_WORLD_WORLD_H

#include "base/buffer.h"
#include "base/fork.h"
#include "base/text.h"
#include "syntity/world.h"
#include "world/changes.h"
#include "world/journal.h"

/** A change that is about to be made, for a guard to judge. */
typedef struct syn_write {
    syn_entry_kind kind;
    uint32_t entity;          /**< 0 for CREATE. */
    syn_lifetime lifetime;    /**< The entity's. */
    syn_pool *pool;           /**< For ADD, REMOVE and VALUE. DESTROY is not asked per component. */
    uint32_t row;             /**< For REMOVE and VALUE. */
    const syn_column *column; /**< For VALUE. */
    uint32_t parent;          /**< For PARENT. */
} syn_write;

/** Refuses through syn_fail. Must not edit. */
typedef syn_status (*syn_guard)(void *self, const syn_write *write);

typedef enum syn_layer_index {
    SYN_LAYER_SYSTEMS,
    SYN_LAYER_SCRIPT,
    SYN_LAYER_SYNC,
    SYN_LAYER_NET,
    SYN_LAYER_COUNT
} syn_layer_index;

/** Every hook may be NULL. Call syn_world_refresh after changing `guard` or `record`. */
typedef struct syn_layer {
    void *self;
    syn_guard guard;
    void (*destroy)(void *self); /**< Called for the last layer first. */
    syn_status (*begin_tick)(void *self);
    syn_status (*end_tick)(void *self);
    bool (*needs_tick)(void *self);

    /* Of the systems layer. */
    /** A cell is about to get `value`, by a write or by the undoing of one. Must not edit. */
    void (*storing)(void *self, syn_ref component, const syn_column *column, syn_cell value);

    /* Of the script layer. */
    syn_status (*update)(void *self, double dt);
    /** A message has arrived here. Called while an edit ends, so it may only queue it. */
    void (*message)(void *self, const syn_event *event);

    /* Of the sync layer. With `record` set, messages other than those on local entities are its to
     * deliver, through syn_edit_notice. */
    /** Sees the entries of each outermost edit but remote ones. A failure undoes the edit; after
     * SYN_OK nothing can. */
    syn_status (*record)(void *self, const syn_entry *entries, uint32_t count, syn_edit_kind kind);
    /** Called when an outermost remote edit is certain to stand, before hidden things are freed. */
    void (*settle)(void *self, const syn_entry *entries, uint32_t count);
    /** 0 unless this world runs the entity's scripts of this scope now; else a term, which changes
     * when they must start afresh. Without the hook it runs them. */
    uint32_t (*runs_scripts)(void *self, uint32_t entity, bool local_scope);
    /** Asks to become the runner of the entity's scripts. */
    syn_status (*claim_runner)(void *self, uint32_t entity);
    /** An Owner script that runs here has thrown or was stopped. Must not edit. */
    void (*script_failed)(void *self, syn_ref script, syn_status status, syn_text text);
} syn_layer;

typedef struct syn_event_queue {
    SYN_ARRAY(syn_held_event) held;
    uint64_t mask;
    uint32_t read;
    uint32_t limit;
    bool overflowed;
    bool include_unknown; /**< Report types and keys that the engine does not know, too. */
    bool mute_own;        /**< Leave out what has a local or a script origin, notices aside. */
    syn_blob *last_name;  /**< The texts of the one that the host is reading. */
    syn_blob *last_text;
} syn_event_queue;

typedef struct syn_log_line {
    syn_log_level level;
    syn_blob *text;
} syn_log_line;

typedef struct syn_logger {
    syn_log_callback callback;
    void *user;
    syn_log_level kept_level;
    SYN_ARRAY(syn_log_line) lines;
    uint32_t read;
    uint32_t dropped;
    syn_blob *last;
} syn_logger;

typedef struct syn_transient {
    syn_component component;
    uint32_t set;
} syn_transient;

/** The subtrees that have moved to other worlds, and stay until those have saved them. */
typedef struct syn_departures {
    SYN_ARRAY(syn_move *) moves;
    syn_table entities; /**< The handles of all that is in them. */
    bool is_finishing; /**< The open edit ends a move, which even a world that is leaving may do. */
} syn_departures;

struct syn_world {
    SYN_ARRAY(syn_pool *) pools; /**< The engine's types in its order, then unknown ones. */
    bool observed;               /**< Whether even the simplest edit needs the journal. */
    bool guarded;
    syn_changes *changed;
    syn_entities entities;
    syn_engine *engine;
    syn_table pools_by_type;
    syn_pool *pool_cache[64]; /**< By the low bits of the typeId, in front of the table. */
    uint32_t first_stamp;     /**< Random, so that another world's handles match nothing here. */
    uint32_t own_prefix;
    uint32_t next_counter;
    uint64_t random[2];
    uint64_t process_mark;   /**< Of the process that seeded `random`. */
    syn_peer peer;           /**< This world's number in its space, or 0. */
    uint32_t runner_version; /**< Changes whenever an answer of `runs_scripts` may have. */

    syn_author author;
    syn_journal journal;
    syn_departures departures;
    syn_layer layers[SYN_LAYER_COUNT];

    bool ticking;
    bool tick_requested;
    uint32_t callbacks; /**< How many callbacks into the host or a script are running. */
    syn_watcher host_watcher;
    syn_watcher *running_watcher; /**< The running system's, or NULL. */
    SYN_ARRAY(syn_transient) transients;

    syn_event_queue events;
    syn_logger logger;
    syn_error error;
    syn_buffer scene_text;
    syn_id_digits id_text;
};

/** Makes a world with no layers, as the server and the simulator need. Ids and stamps come from the
 * two words of `seed`, or from the system for NULL. Gives SYN_ERR_STATE if that has no randomness.
 */
syn_status syn_world_create_bare(syn_engine *engine, const uint64_t seed[2], syn_world **out_world);

void syn_world_reseed(syn_world *world);

/** Call before making an id, so that the child of a fork does not make those of its parent. */
static inline void syn_world_notice_fork(syn_world *world) {
    if (!SYN_LIKELY(world->process_mark == syn_process_mark)) {
        syn_world_reseed(world);
    }
}

/** Takes note of changed hooks. */
void syn_world_refresh(syn_world *world);

/** Refuses inside a transaction or another edit. `what` completes "cannot". */
syn_status syn_require_settled(syn_world *world, const char *what);

/** Keeps and logs the message of a failed call, and returns `status`. The arguments may point into
 * the world's current message. */
SYN_PRINTF(3) syn_status syn_fail(syn_world *world, syn_status status, const char *format, ...);

/** SYN_ERR_MEMORY, with its message. */
syn_status syn_fail_memory(syn_world *world);

/** Returns SYN_ERR_ARGUMENT from a public function if `world` is NULL or `condition` is false. */
#define SYN_REQUIRE(world, condition)                                                              \
    do {                                                                                           \
        if (!(world) || !(condition)) {                                                            \
            syn_fail_argument(world, __func__, #condition);                                        \
            return SYN_ERR_ARGUMENT;                                                               \
        }                                                                                          \
    } while (0)

void syn_fail_argument(syn_world *world, const char *function, const char *condition);

/** Logs text that is valid UTF-8. */
void syn_log(syn_world *world, syn_log_level level, syn_text text);

/** Checks a caller's text: present, within `limit`, UTF-8 and without NUL. `what` names it. */
syn_status syn_check_text(syn_world *world, const char *what, syn_text text, uint32_t limit);

/** Explains why a handle is not a live one of the kind wanted, which is 0 for any component. */
syn_status syn_fail_handle(syn_world *world, uint64_t handle, uint32_t wanted_kind);

static inline syn_ref syn_entry_component(const syn_world *world, const syn_entry *entry) {
    return (syn_ref){world->pools.items[entry->pool], entry->row};
}

/** Whether the server sees an entity. Slot 0, the world itself, counts. */
static inline bool syn_entity_is_shared(const syn_world *world, uint32_t entity) {
    return !entity || syn_slot_lifetime(&world->entities, entity) != SYN_LIFETIME_LOCAL;
}

/** Whether an entry concerns state or a message that the server sees. */
static inline bool syn_entry_is_shared(const syn_world *world, const syn_entry *entry) {
    return entry->kind != SYN_ENTRY_NOTICE && syn_entity_is_shared(world, entry->entity) &&
           (!syn_entry_has_component(entry) || world->pools.items[entry->pool]->replicate);
}

/** The slot of a live entity, or 0. */
static inline uint32_t syn_peek_entity(const syn_world *world, syn_entity entity) {
    uint32_t slot = syn_handle_row(entity);
    bool live = syn_handle_kind(entity) == SYN_KIND_ENTITY && slot < world->entities.slot_count &&
                world->entities.slots[slot].stamp == syn_handle_stamp(entity);
    return live ? slot : 0;
}

/** A live component, or none. */
static inline syn_ref syn_peek_component(const syn_world *world, syn_component component) {
    uint32_t kind = syn_handle_kind(component);
    uint32_t row = syn_handle_row(component);
    if (SYN_LIKELY(kind < world->pools.count)) {
        syn_pool *pool = world->pools.items[kind];
        if (SYN_LIKELY(row < pool->row_count &&
                       pool->rows[row].stamp == syn_handle_stamp(component))) {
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
    syn_pool *recent = world->pool_cache[type_id % SYN_COUNT_OF(world->pool_cache)];
    if (SYN_LIKELY(recent && recent->type_id == type_id)) {
        return recent;
    }
    const uint64_t *index = syn_table_find(&world->pools_by_type, 0, type_id);
    return index ? world->pools.items[*index] : NULL;
}

/** Explains why a typeId has no pool that the engine knows. */
syn_status syn_fail_pool(syn_world *world, syn_type_id type_id);

/** Finds the pool of a component type that the engine knows. */
static inline syn_status syn_resolve_pool(syn_world *world, syn_type_id type_id,
                                          syn_pool **out_pool) {
    *out_pool = syn_find_pool(world, type_id);
    if (SYN_LIKELY(*out_pool && (*out_pool)->type)) {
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
syn_status syn_fail_property(syn_world *world, const syn_type *type, syn_text name);

/** Splits "Type.property" at its last dot, and looks up the type. NULL without a dot too. */
const syn_type *syn_lookup_dotted(const syn_world *world, syn_text text, syn_text *out_type_name,
                                  syn_text *out_property_name);

/** Gives the pool of any typeId, and makes one for a type that the engine does not know. */
syn_status syn_ensure_pool(syn_world *world, syn_type_id type_id, syn_pool **out_pool);

/** Gives the column of any key and type, and makes an extra one if the schema has none such. */
syn_status syn_ensure_column(syn_world *world, syn_pool *pool, uint32_t key, syn_value_type type,
                             syn_column **out_column);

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
