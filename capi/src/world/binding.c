/* First a plan is made for each pool, with all that it needs of memory. Then nothing can fail. */
#include "world/binding.h"

#include <float.h>

#include "world/store.h"

/* Keys below this are found by indexing, and the rare others by searching. */
enum { DIRECT_KEYS = 256 };

/* Columns are never freed, so a world that visits one space after another collects them. */
enum { MAX_COLUMNS = 8 * SYN_MAX_PROPERTIES };

typedef struct plan {
    syn_pool *pool;
    const syn_type *type;
    syn_column **columns; /* In their new order. It owns those that have no index yet. */
    uint32_t count;
    syn_cell *defaults; /* Of each known column. It owns their references. */
    uint32_t known_count;
    syn_column **by_key;
    uint32_t key_count;
} plan;

static bool is_in_use(const syn_pool *pool, uint32_t row) {
    return pool->rows[row].stamp & SYN_IN_USE;
}

static bool has_rows(const syn_pool *pool) {
    uint32_t row = 0;
    while (row < pool->row_count && !is_in_use(pool, row)) {
        row++;
    }
    return row < pool->row_count;
}

static bool is_known_to(const syn_type *type, const syn_column *column) {
    const syn_property *property = type ? syn_schema_property(type, column->key) : NULL;
    return property && property->type == column->type;
}

/* Planning. */

static bool plan_known_column(plan *self, const syn_property *property) {
    syn_pool *pool = self->pool;
    syn_column *column = syn_pool_find_column(pool, property->key, property->type);
    column = column ? column : syn_column_create(pool, property->key, property->type);
    if (!column) {
        return false;
    }
    self->columns[self->count++] = column;
    if (property->key < self->key_count) {
        self->by_key[property->key] = column;
    }
    syn_error error;
    syn_cell *cell = &self->defaults[self->known_count++];
    if (syn_cell_create(column, &property->default_value, cell, &error) != SYN_OK) {
        return false;
    }
    /* Rows that have shown the old default must go on to. */
    bool outlives_default =
        column->property && !syn_cell_equal(column, *cell, column->default_cell) && has_rows(pool);
    return syn_bitset_reserve(&column->changes.rows, pool->capacity) &&
           (!outlives_default || syn_column_reserve(column));
}

static bool plan_extra_column(plan *self, syn_column *column) {
    self->columns[self->count++] = column;
    return syn_column_reserve(column) &&
           syn_ensure_optional(&column->present, self->pool->capacity + 1, 1);
}

static bool plan_columns(plan *self) {
    syn_pool *pool = self->pool;
    uint32_t known = self->type ? self->type->property_count : 0;
    if (known > 0) {
        uint32_t last_key = self->type->properties[known - 1].key;
        self->key_count = last_key < DIRECT_KEYS ? last_key + 1 : DIRECT_KEYS;
    }
    self->columns = syn_calloc(known + pool->columns.count + 1, sizeof(syn_column *));
    self->defaults = syn_calloc(known + 1, sizeof *self->defaults);
    self->by_key = syn_calloc(self->key_count + 1, sizeof(syn_column *));
    bool planned = self->columns && self->defaults && self->by_key;
    for (uint32_t index = 0; planned && index < known; index++) {
        planned = plan_known_column(self, &self->type->properties[index]);
    }
    for (uint32_t index = 0; planned && index < pool->by_index.count; index++) {
        syn_column *column = pool->by_index.items[index];
        planned = is_known_to(self->type, column) || plan_extra_column(self, column);
    }
    return planned;
}

static syn_status make_plan(syn_world *world, plan *self) {
    syn_pool *pool = self->pool;
    if (!plan_columns(self) || !syn_pool_reserve_columns(pool, self->count - pool->columns.count)) {
        return syn_fail_memory(world);
    }
    if (self->count > MAX_COLUMNS) {
        return syn_fail(world, SYN_ERR_LIMIT,
                        "%s has had over %d different properties in this world: make a new world",
                        syn_describe_pool(pool).text, MAX_COLUMNS);
    }
    if (self->type) {
        SYN_TRY(syn_watcher_add(world, &world->tracking.host, pool));
    }
    uint32_t set_count = pool->set_count;
    for (uint32_t index = 0; index < self->known_count; index++) {
        set_count += !syn_column_is_tracked(self->columns[index]);
    }
    for (uint32_t index = 0; index < pool->watches.count; index++) {
        if (!syn_watch_widen(pool->watches.items[index], set_count)) {
            return syn_fail_memory(world);
        }
    }
    return SYN_OK;
}

static void free_plan(plan *self) {
    for (uint32_t index = 0; index < self->known_count; index++) {
        syn_column *column = self->columns[index];
        syn_blob_release(column->is_blob ? self->defaults[index].blob : NULL);
        if (column->index == SYN_NO_COLUMN) {
            syn_column_destroy(column, 0);
        }
    }
    syn_free(self->columns);
    syn_free(self->defaults);
    syn_free(self->by_key);
}

/* Carrying out. */

static void set_bounds(syn_column *column) {
    column->lowest = -FLT_MAX;
    column->highest = FLT_MAX;
    for (const syn_property *rules = column->property; rules; rules = rules->own_rules) {
        if (rules->option_count > 0) {
            column->lowest = FLT_MAX;
            column->highest = -FLT_MAX;
        } else if (syn_float_count(rules->minimum.type) > 0) {
            column->lowest = fmaxf(column->lowest, rules->minimum.as.number);
            column->highest = fminf(column->highest, rules->maximum.as.number);
        }
    }
}

static void set_default(syn_column *column, syn_cell cell) {
    if (column->is_blob) {
        syn_blob_retain(cell.blob);
        syn_blob_release(column->default_cell.blob);
    }
    column->default_cell = cell;
}

static void store_default(syn_column *column, uint32_t row) {
    if (column->is_blob) {
        syn_blob_retain(column->default_cell.blob);
        syn_blob_release(syn_column_cell(column, row).blob);
    }
    syn_store_cell(syn_column_at(column, row), column->default_cell, column->cell_size);
}

/* `present` stays as it is, for an undo. */
static void make_known(syn_world *world, syn_column *column, const syn_property *property,
                       syn_cell default_cell) {
    syn_pool *pool = column->changes.pool;
    bool was_extra = !column->property && column->present;
    if (column->index == SYN_NO_COLUMN) {
        column->index = pool->by_index.count;
        pool->by_index.items[pool->by_index.count++] = column;
    }
    column->has_returned |= was_extra && syn_column_is_tracked(column);
    if (!syn_column_is_tracked(column)) {
        column->changes.index = pool->set_count++;
    }
    column->property = property;
    set_default(column, default_cell);
    set_bounds(column);
    for (uint32_t row = 0; was_extra && row < pool->row_count; row++) {
        if (is_in_use(pool, row) && !column->present[row]) {
            store_default(column, row);
        } else if (syn_ref_visible((syn_ref){pool, row})) {
            syn_mark_changed(world, &column->changes, row);
        }
    }
}

static void make_extra(syn_column *column, syn_binding_cause cause) {
    const syn_pool *pool = column->changes.pool;
    column->property = NULL;
    set_default(column, (syn_cell){0});
    set_bounds(column);
    for (uint32_t row = 0; row < pool->row_count; row++) {
        if (!is_in_use(pool, row)) {
            continue;
        }
        if (cause != SYN_BIND_UNDO) {
            column->present[row] = !column->shadowed;
        }
        if (!column->present[row]) {
            store_default(column, row);
        }
    }
    column->shadowed = false;
}

/* Components must not end up shared here and missing from the space, or the other way round. */
static bool may_flip(const syn_world *world, const plan *self, syn_binding_cause cause) {
    const syn_pool *pool = self->pool;
    if (!syn_is_recorded(world) || !pool->replicate) {
        return !syn_is_recorded(world) || pool->visible_count == 0;
    }
    return (cause == SYN_BIND_SCHEMA && (!pool->type || pool->type->replicate)) || !has_rows(pool);
}

static void set_type(syn_world *world, const plan *self, const syn_engine *engine,
                     syn_binding_cause cause) {
    syn_pool *pool = self->pool;
    bool replicate = !self->type || self->type->replicate || world->schemas.shares_all;
    if (replicate != pool->replicate && may_flip(world, self, cause)) {
        pool->replicate = replicate;
    }
    bool is_pose = self->type && syn_schema_matches(self->type, engine->pose);
    for (uint32_t row = 0; is_pose != pool->is_pose && row < pool->row_count; row++) {
        if (syn_ref_visible((syn_ref){pool, row})) {
            syn_mark_moved(world, pool->rows[row].entity);
            world->journal.moves_marked = false;
        }
    }
    pool->is_pose = is_pose;
    pool->type = self->type;
    pool->access = syn_schema_access(engine, pool->type_id);
    if (!has_rows(pool)) {
        pool->is_reported = pool->type != NULL;
    }
}

static void carry_out(syn_world *world, plan *self, syn_binding_cause cause) {
    syn_pool *pool = self->pool;
    for (uint32_t index = 0; index < self->count; index++) {
        syn_column *column = self->columns[index];
        if (index < self->known_count) {
            make_known(world, column, &self->type->properties[index], self->defaults[index]);
        } else if (column->property) {
            make_extra(column, cause);
        }
    }
    for (uint32_t index = 0; index < self->count; index++) {
        pool->columns.items[index] = self->columns[index];
    }
    pool->columns.count = self->count;
    pool->known_count = self->known_count;
    syn_column **old_by_key = pool->by_key;
    pool->by_key = self->by_key;
    pool->key_count = self->key_count;
    self->by_key = old_by_key;
}

syn_status syn_bind_pools(syn_world *world, const syn_engine *engine, syn_binding_cause cause) {
    for (uint32_t index = 0; index < engine->component_type_count; index++) {
        syn_pool *pool = NULL;
        SYN_TRY(syn_ensure_pool(world, engine->types[index].type_id, &pool));
    }
    uint32_t count = world->pools.count;
    plan *plans = syn_calloc(count, sizeof *plans);
    if (!plans) {
        return syn_fail_memory(world);
    }
    syn_status status = SYN_OK;
    for (uint32_t index = 0; status == SYN_OK && index < count; index++) {
        plans[index].pool = world->pools.items[index];
        plans[index].type = syn_schema_type(engine, plans[index].pool->type_id);
        status = make_plan(world, &plans[index]);
    }
    for (uint32_t index = 0; index < count; index++) {
        if (status == SYN_OK) {
            carry_out(world, &plans[index], cause);
            set_type(world, &plans[index], engine, cause);
        }
        free_plan(&plans[index]);
    }
    syn_free(plans);
    syn_revoke_permits(&world->extensions);
    return status;
}
