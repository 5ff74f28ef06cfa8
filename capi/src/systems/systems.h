/* A world's stages, its systems and their queries. */
#ifndef SYN_SYSTEMS_SYSTEMS_H
#define SYN_SYSTEMS_SYSTEMS_H

#include "syntity/query.h"
#include "world/lanes.h"
#include "world/packed.h"
#include "world/world.h"

enum { SYN_MAX_FIELDS = 16, SYN_NO_FIELD = SYN_MAX_FIELDS };

/** Gives out handles of one kind for objects that the caller owns. */
typedef struct syn_registry_slot {
    void *item;
    uint32_t stamp;
} syn_registry_slot;

typedef SYN_ARRAY(syn_registry_slot) syn_registry;

syn_status syn_registry_add(syn_world *world, syn_registry *registry, uint32_t kind, void *item,
                            uint64_t *out_handle);

/** NULL unless the handle is a live one of this kind. */
void *syn_registry_find(const syn_registry *registry, uint32_t kind, uint64_t handle);

void syn_registry_remove(syn_registry *registry, uint64_t handle);

typedef SYN_ARRAY(syn_pool *) syn_pool_list;

typedef struct syn_field {
    const syn_type *type;
    syn_engine *engine;  /**< The last of the world's engines that had `type`. Retained. */
    syn_pool_list pools; /**< The type's, or those of the interface's implementers. */
    bool optional;
    bool written;
} syn_field;

typedef struct syn_changed_term {
    uint32_t field;
    uint32_t key;   /**< Or SYN_ANY_KEY. */
    syn_blob *name; /**< Of an interface's property, which implementers have under any key. */
} syn_changed_term;

/** A value in a chunk's array that was not yet stored when an edit wrote over it. */
typedef struct syn_replaced {
    syn_cell value;
    uint32_t entry; /**< The journal's entry for that write, counted from 1, or 0. */
} syn_replaced;

/** One property of the open chunk, copied out so that no edit can move it. */
typedef struct syn_view {
    uint32_t field;
    const syn_property *property;
    syn_packed packed;
    bool written;
    bool storing;
    bool has_replaced;
    uint8_t *block; /**< The allocation that holds the next two. */
    uint8_t *values;
    syn_replaced *replaced; /**< For each row, if `has_replaced`. */
} syn_view;

typedef struct syn_query_state {
    syn_query handle;
    struct syn_system_state *system; /**< NULL for the host's. */
    syn_blob *name;
    syn_query_order order;
    syn_field fields[SYN_MAX_FIELDS];
    uint32_t field_count;
    SYN_ARRAY(syn_type_id) excluded;
    syn_pool_list without;   /**< The pools of `excluded`. */
    uint32_t schema_version; /**< The world's, when the types and pools above were found. */
    SYN_ARRAY(syn_changed_term) changed;

    /* The rows, kept from tick to tick while nothing that they depend on has changed. */
    SYN_ARRAY(uint64_t) rows; /**< For each, its entity and then its fields. */
    SYN_ARRAY(uint16_t) runs; /**< For each chunk, a bit for each field that lies in one run. */
    SYN_ARRAY(syn_bitset) candidates; /**< Scratch: changed rows of each leading pool. */
    uint32_t row_count;
    bool built;
    uint64_t built_version;
    uint64_t built_run;

    uint32_t chunk_start;
    uint32_t chunk_rows;       /**< 0 while no chunk is open. */
    SYN_ARRAY(syn_view) views; /**< Those past `view_count` keep their memory for the next chunk. */
    uint32_t view_count;
} syn_query_state;

typedef struct syn_stage {
    syn_blob *name;
    uint32_t position;
} syn_stage;

typedef struct syn_system_state {
    syn_system handle;
    syn_blob *name;
    uint32_t stage;
    int32_t priority;
    uint64_t serial;
    syn_system_callback callback;
    void *user;
    const syn_author *author; /**< Of what is written to its chunks. */
    bool enabled;
    bool has_run;
    bool writes_anything; /**< It need not declare what it writes. */
    syn_watcher watcher;
    SYN_ARRAY(syn_query_state *) queries;
} syn_system_state;

/** A turn in a tick. */
typedef struct syn_turn {
    uint32_t position;
    int32_t priority;
    uint64_t serial;
    syn_system system;
} syn_turn;

/** The stages that a world starts with, by index. */
enum { SYN_STAGE_INIT, SYN_STAGE_PRE_UPDATE, SYN_STAGE_UPDATE, SYN_STAGE_POST_UPDATE };

typedef struct syn_systems {
    syn_world *world;
    SYN_ARRAY(syn_stage) stages;
    syn_registry systems;
    syn_registry queries;
    uint64_t last_serial;
    SYN_ARRAY(syn_turn) schedule;
    bool schedule_stale;
    bool ticking;
    bool tick_requested;
    uint32_t next_turn;
    double dt;
    syn_system_state *running;
    uint64_t run;        /**< Counts the runs of all systems. */
    uint32_t run_prefix; /**< With `run_counter`, the first id that the running system can make. */
    uint32_t run_counter;
} syn_systems;

extern const syn_extension_type syn_systems_extension;

syn_status syn_systems_attach(syn_world *world);

/** NULL for a bare world. */
static inline syn_systems *syn_systems_of(const syn_world *world) {
    return world ? syn_find_extension(&world->extensions, &syn_systems_extension) : NULL;
}

static inline bool syn_is_ticking(const syn_world *world) {
    return syn_systems_of(world)->ticking;
}

syn_status syn_resolve_system(syn_world *world, syn_system system, syn_system_state **out_system);
syn_status syn_resolve_query(syn_world *world, syn_query query, syn_query_state **out_query);

/** Frees a system, whose handle has ended, and its queries. */
void syn_system_free(syn_systems *systems, syn_system_state *system);

/** Ends a query's handle and frees it. Its system's list is the caller's to mend. */
void syn_query_free(syn_systems *systems, syn_query_state *query);

/** Finds the query's types and pools again if the world's types have changed. No chunk is open. */
syn_status syn_query_follow_schema(syn_world *world, syn_query_state *query);

/** Brings the rows up to date, unless the running system has them already. */
syn_status syn_query_build(syn_world *world, syn_query_state *query);

/** Whether no row can have shown or hidden since the query was built. */
bool syn_query_is_current(const syn_world *world, const syn_query_state *query);

static inline const uint64_t *syn_query_row(const syn_query_state *query, uint32_t row) {
    return query->rows.items + (size_t)row * (query->field_count + 1);
}

syn_status syn_require_field(syn_world *world, const syn_query_state *query, uint32_t field);

/** Stores what was written to the open chunk, if there is one. */
syn_status syn_chunk_commit(syn_world *world, syn_query_state *query);

/** The `allows_all` hook. */
bool syn_systems_allow_all(void *self, const syn_pool *pool);

/* In chunk_writes.c. */

/** The `storing` hook: shows a write in each array that is open for writing to its property. */
void syn_chunks_follow(void *self, syn_ref component, const syn_column *column, syn_cell value);

/** Whether an array that `query` has open for writing may share cells with another such array. */
bool syn_chunk_overlaps(const syn_query_state *query);

#endif
