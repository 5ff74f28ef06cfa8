/* Finding the rows of a query.
 *
 * Rows come from the components of the leading field: the first that is not optional. A query
 * without one is led by the entities themselves. */
#include "syntity/change.h"
#include "systems/systems.h"

static uint32_t leading_field(const syn_query_state *query) {
    for (uint32_t field = 0; field < query->field_count; field++) {
        if (!query->fields[field].optional) {
            return field;
        }
    }
    return SYN_NO_FIELD;
}

/* A pool of the leading field, or the entities for NULL. */
static syn_pool *source_at(const syn_query_state *query, uint32_t lead, uint32_t source) {
    return lead == SYN_NO_FIELD ? NULL : query->fields[lead].pools.items[source];
}

static uint32_t source_count(const syn_query_state *query, uint32_t lead) {
    return lead == SYN_NO_FIELD ? 1 : query->fields[lead].pools.count;
}

static uint32_t source_rows(const syn_world *world, const syn_pool *pool) {
    return pool ? pool->row_count : world->entities.slot_count;
}

static uint64_t sum_versions(const syn_pool_list *pools) {
    uint64_t sum = 0;
    for (uint32_t index = 0; index < pools->count; index++) {
        sum += pools->items[index]->version;
    }
    return sum;
}

/* Versions only grow, so their sum changes whenever one does. */
static uint64_t version_of(const syn_world *world, const syn_query_state *query) {
    uint64_t version = sum_versions(&query->without);
    for (uint32_t field = 0; field < query->field_count; field++) {
        version += sum_versions(&query->fields[field].pools);
    }
    if (query->order == SYN_ORDER_PARENTS_FIRST) {
        version += world->entities.hierarchy_version;
    }
    return leading_field(query) == SYN_NO_FIELD ? version + world->entities.version : version;
}

bool syn_query_is_current(const syn_world *world, const syn_query_state *query) {
    return query->built && query->built_version == version_of(world, query);
}

static bool is_excluded(const syn_query_state *query, const syn_pool *pool) {
    for (uint32_t index = 0; index < query->without.count; index++) {
        if (query->without.items[index] == pool) {
            return true;
        }
    }
    return false;
}

/* Fills the fields that are still empty in one walk of the entity's components. */
static bool complete_row(const syn_world *world, const syn_query_state *query, uint32_t entity,
                         uint64_t *components) {
    for (syn_ref component = syn_first_component(world, entity); component.pool;
         component = syn_next_component(world, component)) {
        if (is_excluded(query, component.pool)) {
            return false;
        }
        for (uint32_t field = 0; field < query->field_count; field++) {
            if (!components[field] && syn_pool_matches(component.pool, query->fields[field].type)) {
                components[field] = syn_ref_handle(component);
            }
        }
    }
    for (uint32_t field = 0; field < query->field_count; field++) {
        if (!components[field] && !query->fields[field].optional) {
            return false;
        }
    }
    return true;
}

/* Adds the row led by `leader`, whose pool is NULL for an entity, if it is visible and matches. */
static bool consider(const syn_world *world, syn_query_state *query, uint32_t lead,
                     syn_ref leader) {
    if (!(leader.pool ? syn_ref_visible(leader) : syn_slot_visible(&world->entities, leader.row))) {
        return true;
    }
    uint32_t width = query->field_count + 1;
    if (!SYN_RESERVE(query->rows, width)) {
        return false;
    }
    uint32_t entity = leader.pool ? syn_row_of(leader)->entity : leader.row;
    uint64_t *row = query->rows.items + query->rows.count;
    row[0] = syn_slot_handle(&world->entities, entity);
    for (uint32_t field = 0; field < query->field_count; field++) {
        row[field + 1] = field == lead ? syn_ref_handle(leader) : 0;
    }
    bool lone = leader.pool && query->field_count == 1 && query->without.count == 0;
    if (lone || complete_row(world, query, entity, row + 1)) {
        query->rows.count += width;
        query->row_count++;
    }
    return true;
}

static bool find_all(const syn_world *world, syn_query_state *query, uint32_t lead) {
    bool found = true;
    for (uint32_t source = 0; source < source_count(query, lead); source++) {
        syn_pool *pool = source_at(query, lead, source);
        for (uint32_t row = 0; found && row < source_rows(world, pool); row++) {
            found = consider(world, query, lead, (syn_ref){pool, row});
        }
    }
    return found;
}

static void mark_leader(syn_query_state *query, uint32_t lead, syn_ref leader) {
    for (uint32_t source = 0; source < source_count(query, lead); source++) {
        if (source_at(query, lead, source) == leader.pool) {
            syn_bitset_mark(&query->candidates.items[source], leader.row);
        }
    }
}

/* Marks the rows in which a changed component fills `field`. */
static void mark_rows_of(const syn_world *world, syn_query_state *query, uint32_t lead,
                         uint32_t field, syn_ref changed) {
    if (!syn_ref_visible(changed)) {
        return;
    }
    if (field == lead) {
        mark_leader(query, lead, changed);
        return;
    }
    uint32_t entity = syn_row_of(changed)->entity;
    syn_ref first = syn_match_component(world, entity, query->fields[field].type);
    if (first.pool != changed.pool || first.row != changed.row) {
        return;
    }
    mark_leader(query, lead, (syn_ref){NULL, entity});
    for (syn_ref component = syn_first_component(world, entity); component.pool;
         component = syn_next_component(world, component)) {
        mark_leader(query, lead, component);
    }
}

static bool term_watches(const syn_changed_term *term, const syn_pool *pool, uint32_t set) {
    if (term->key == SYN_ANY_KEY || set == SYN_ADDED_SET) {
        return true;
    }
    const syn_property *property =
        term->name ? syn_schema_property_named(pool->type, syn_blob_text(term->name))
                   : syn_schema_property(pool->type, term->key);
    return property && syn_pool_known_column(pool, property->key)->changes.index == set;
}

static void mark_term(const syn_world *world, syn_query_state *query, uint32_t lead,
                      const syn_changed_term *term, const syn_watch *watch) {
    for (uint32_t set = 0; set < watch->set_count; set++) {
        const syn_bitset *rows = &watch->sets[set];
        if (!rows->used_count || !term_watches(term, watch->pool, set)) {
            continue;
        }
        for (uint32_t index = 0; index < rows->used_count; index++) {
            for (uint64_t bits = rows->words[rows->used[index]]; bits; bits &= bits - 1) {
                syn_ref changed = {watch->pool, rows->used[index] * 64 + syn_lowest_bit(bits)};
                mark_rows_of(world, query, lead, term->field, changed);
            }
        }
    }
}

static bool prepare_candidates(const syn_world *world, syn_query_state *query, uint32_t lead) {
    for (uint32_t source = 0; source < source_count(query, lead); source++) {
        const syn_pool *pool = source_at(query, lead, source);
        if ((source == query->candidates.count && !SYN_PUSH(query->candidates, (syn_bitset){0})) ||
            !syn_bitset_reserve(&query->candidates.items[source],
                                pool ? pool->capacity : world->entities.capacity)) {
            return false;
        }
        syn_bitset_clear(&query->candidates.items[source]);
    }
    return true;
}

/* Costs what changed, and not what exists. */
static bool find_changed(syn_world *world, syn_query_state *query, uint32_t lead) {
    const syn_watcher *watcher = query->system ? &query->system->watcher : &world->tracking.host;
    bool found = prepare_candidates(world, query, lead);
    syn_changes_collect(world, NULL);
    for (uint32_t index = 0; found && index < query->changed.count; index++) {
        const syn_changed_term *term = &query->changed.items[index];
        const syn_pool_list *pools = &query->fields[term->field].pools;
        for (uint32_t pool = 0; pool < pools->count; pool++) {
            mark_term(world, query, lead, term, syn_watcher_find(watcher, pools->items[pool]));
        }
    }
    for (uint32_t source = 0; found && source < source_count(query, lead); source++) {
        syn_bitset *rows = &query->candidates.items[source];
        syn_bitset_sort(rows);
        for (uint32_t index = 0; index < rows->used_count; index++) {
            for (uint64_t bits = rows->words[rows->used[index]]; found && bits; bits &= bits - 1) {
                syn_ref leader = {source_at(query, lead, source),
                                  rows->used[index] * 64 + syn_lowest_bit(bits)};
                found = consider(world, query, lead, leader);
            }
        }
    }
    return found;
}

/* A root has depth 1. `depths` remembers each entity passed, so that all rows take linear time. */
static uint32_t depth_of(const syn_links *links, uint32_t *depths, uint32_t entity) {
    uint32_t steps = 0;
    uint32_t known = entity;
    for (; known && !depths[known]; known = links[known].parent) {
        steps++;
    }
    for (uint32_t slot = entity; slot != known; slot = links[slot].parent) {
        depths[slot] = depths[known] + steps--;
    }
    return depths[entity];
}

/* A counting sort by depth, which keeps the order within a level. */
static void sort_by_depth(const syn_entities *entities, const syn_query_state *query,
                          uint32_t *depths, uint64_t *out_rows) {
    uint32_t *starts = depths + entities->slot_count;
    size_t width = query->field_count + 1;
    uint32_t deepest = 0;
    for (uint32_t row = 0; row < query->row_count; row++) {
        uint32_t depth =
            depth_of(entities->links, depths, syn_handle_row(syn_query_row(query, row)[0]));
        deepest = depth > deepest ? depth : deepest;
        starts[depth]++;
    }
    for (uint32_t depth = 1; depth <= deepest; depth++) {
        starts[depth] += starts[depth - 1];
    }
    for (uint32_t row = 0; row < query->row_count; row++) {
        const uint64_t *handles = syn_query_row(query, row);
        uint32_t place = starts[depths[syn_handle_row(handles[0])] - 1]++;
        memcpy(out_rows + place * width, handles, width * sizeof *handles);
    }
}

static bool put_parents_first(const syn_entities *entities, syn_query_state *query) {
    if (!entities->links || query->row_count < 2) {
        return true;
    }
    uint32_t *depths = syn_calloc((size_t)entities->slot_count * 2, sizeof *depths);
    uint64_t *sorted = depths ? syn_malloc((size_t)query->rows.count * sizeof *sorted) : NULL;
    if (sorted) {
        sort_by_depth(entities, query, depths, sorted);
        syn_free(query->rows.items);
        query->rows.items = sorted;
        query->rows.capacity = query->rows.count;
    }
    syn_free(depths);
    return sorted != NULL;
}

static bool is_one_run(const syn_query_state *query, uint32_t field, uint32_t start, uint32_t end) {
    const uint64_t place_bits = (UINT64_C(1) << 36) - 1;
    uint64_t first = syn_query_row(query, start)[field + 1];
    bool run = first != 0;
    for (uint32_t row = start + 1; run && row < end; row++) {
        run = (syn_query_row(query, row)[field + 1] & place_bits) ==
              (first & place_bits) + (row - start);
    }
    return run;
}

static bool find_runs(syn_query_state *query) {
    query->runs.count = 0;
    for (uint32_t start = 0; start < query->row_count; start += SYN_CHUNK_ROWS) {
        uint32_t end =
            query->row_count - start < SYN_CHUNK_ROWS ? query->row_count : start + SYN_CHUNK_ROWS;
        uint32_t runs = 0;
        for (uint32_t field = 0; field < query->field_count; field++) {
            runs |= (uint32_t)is_one_run(query, field, start, end) << field;
        }
        if (!SYN_PUSH(query->runs, (uint16_t)runs)) {
            return false;
        }
    }
    return true;
}

/* A query that had far more rows than it last found gives their memory back. */
enum { KEPT_HANDLES = 1 << 18 };

syn_status syn_query_build(syn_world *world, syn_query_state *query) {
    const syn_systems *systems = syn_systems_of(world);
    if (query->system && query->system != systems->running) {
        return syn_fail(world, SYN_ERR_STATE,
                        "a system's query has rows only while the system runs");
    }
    bool frozen = query->system && query->built && query->built_run == systems->run;
    SYN_TRY(frozen ? SYN_OK : syn_query_follow_schema(world, query));
    query->built_run = systems->run;
    if (frozen || (query->changed.count == 0 && syn_query_is_current(world, query))) {
        return SYN_OK;
    }
    uint32_t lead = leading_field(query);
    if (query->rows.capacity > KEPT_HANDLES && query->rows.count < query->rows.capacity / 8) {
        SYN_ARRAY_FREE(query->rows);
    }
    query->rows.count = query->row_count = 0;
    query->built_version = version_of(world, query);
    query->built =
        (query->changed.count ? find_changed(world, query, lead) : find_all(world, query, lead)) &&
        (query->order != SYN_ORDER_PARENTS_FIRST || put_parents_first(&world->entities, query)) &&
        find_runs(query);
    return query->built ? SYN_OK : syn_fail_memory(world);
}
