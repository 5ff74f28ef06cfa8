#include "world/pool.h"

#include <float.h>

#include "schema/validate.h"
#include "world/changes.h"

/* Keys below this are found by indexing, and the rare others by searching. */
enum { DIRECT_KEYS = 256 };

bool syn_cell_holds(const syn_column *column, syn_cell cell, const syn_value *value) {
    return column->is_blob ? syn_text_equal(syn_blob_text(cell.blob), value->as.text)
                           : memcmp(&cell, &value->as, column->cell_size) == 0;
}

syn_status syn_cell_create_blob(const syn_value *value, syn_cell *out_cell, syn_error *error) {
    syn_blob *blob = NULL;
    if (!syn_blob_create(value->as.text, &blob)) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    const syn_blob_functions *functions = syn_descriptor_of(value->type)->blob;
    if (blob && functions->count) {
        blob->count = value->count;
    }
    if (blob && functions->sort && functions->sort(value, blob->data, error) != SYN_OK) {
        syn_blob_release(blob);
        return error->status;
    }
    out_cell->blob = blob;
    return SYN_OK;
}

syn_column *syn_pool_known_column(const syn_pool *pool, uint32_t key) {
    if (key < pool->key_count) {
        return pool->by_key[key];
    }
    const syn_property *property = pool->type ? syn_schema_property(pool->type, key) : NULL;
    return property ? pool->columns.items[property - pool->type->properties] : NULL;
}

syn_column *syn_pool_find_column(const syn_pool *pool, uint32_t key, syn_value_type type) {
    syn_column *column = syn_pool_known_column(pool, key);
    if (column && column->type == type) {
        return column;
    }
    for (uint32_t index = pool->known_count; index < pool->columns.count; index++) {
        column = pool->columns.items[index];
        if (column->key == key && column->type == type) {
            return column;
        }
    }
    return NULL;
}

static void destroy_column(syn_column *column, uint32_t row_count) {
    if (column->is_blob) {
        for (uint32_t row = 0; row < row_count; row++) {
            syn_blob_release(syn_column_cell(column, row).blob);
        }
        syn_blob_release(column->default_cell.blob);
    }
    syn_bitset_free(&column->changes.rows);
    syn_free(column->data);
    syn_free(column->present);
    syn_free(column->marks);
    syn_free(column);
}

static syn_column *append_column(syn_pool *pool, uint32_t key, syn_value_type type) {
    syn_column *column = SYN_RESERVE(pool->columns, 1) ? syn_malloc(sizeof *column) : NULL;
    if (column) {
        bool is_blob = syn_is_blob_type(type);
        *column = (syn_column){.type = type,
                               .cell_size = is_blob ? sizeof(syn_blob *) : syn_packed_size(type),
                               .lowest = -FLT_MAX,
                               .highest = FLT_MAX,
                               .is_blob = is_blob,
                               .changes = {.pool = pool, .index = pool->columns.count},
                               .key = key,
                               .index = pool->columns.count};
        pool->columns.items[pool->columns.count++] = column;
        pool->has_blobs |= is_blob;
    }
    return column;
}

static bool add_known_column(syn_pool *pool, const syn_property *property) {
    syn_column *column = append_column(pool, property->key, property->type);
    if (!column) {
        return false;
    }
    column->property = property;
    if (property->key < pool->key_count) {
        pool->by_key[property->key] = column;
    }
    if (property->option_count > 0) {
        column->lowest = FLT_MAX;
        column->highest = -FLT_MAX;
    } else if (syn_float_count(property->minimum.type) > 0) {
        column->lowest = property->minimum.as.number;
        column->highest = property->maximum.as.number;
    }
    syn_error error;
    return syn_cell_create(column, &property->default_value, &column->default_cell, &error) ==
           SYN_OK;
}

static bool add_known_columns(syn_pool *pool, const syn_type *type) {
    if (type->property_count > 0) {
        uint32_t last_key = type->properties[type->property_count - 1].key;
        pool->key_count = last_key < DIRECT_KEYS ? last_key + 1 : DIRECT_KEYS;
    }
    bool added = syn_resize_zeroed(&pool->by_key, 0, pool->key_count, sizeof(syn_column *));
    for (uint32_t index = 0; added && index < type->property_count; index++) {
        added = add_known_column(pool, &type->properties[index]);
    }
    pool->known_count = pool->columns.count;
    return added;
}

syn_pool *syn_pool_create(uint32_t index, syn_type_id type_id, const syn_type *type) {
    syn_pool *pool = syn_malloc(sizeof *pool);
    if (!pool) {
        return NULL;
    }
    *pool = (syn_pool){.index = index,
                       .type_id = type_id,
                       .type = type,
                       .replicate = !type || type->replicate,
                       .free_row = SYN_MAX_ROWS};
    if (type && !add_known_columns(pool, type)) {
        syn_pool_destroy(pool);
        return NULL;
    }
    pool->additions = (syn_changes){.pool = pool, .index = pool->known_count};
    return pool;
}

void syn_pool_destroy(syn_pool *pool) {
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        destroy_column(pool->columns.items[index], pool->row_count);
    }
    for (uint32_t row = 0; pool->names && row < pool->row_count; row++) {
        syn_blob_release(pool->names[row]);
    }
    syn_bitset_free(&pool->additions.rows);
    syn_free(pool->columns.items);
    syn_free(pool->watches.items);
    syn_free(pool->by_key);
    syn_free(pool->rows);
    syn_free(pool->generations);
    syn_free(pool->wide_ids);
    syn_free(pool->names);
    syn_free(pool);
}

syn_column *syn_pool_add_extra_column(syn_pool *pool, uint32_t key, syn_value_type type) {
    syn_column *column = append_column(pool, key, type);
    if (column && pool->capacity > 0) {
        column->data = syn_calloc(pool->capacity, column->cell_size);
        column->present = syn_calloc(pool->capacity, 1);
        if (!column->data || !column->present) {
            pool->columns.count--;
            destroy_column(column, 0);
            return NULL;
        }
    }
    return column;
}

static bool grow_column(syn_column *column, uint32_t capacity) {
    return syn_resize(&column->data, capacity, column->cell_size) &&
           (column->property ? syn_bitset_reserve(&column->changes.rows, capacity)
                             : syn_resize(&column->present, capacity, 1));
}

/* A failure leaves some arrays longer than the capacity says, which is harmless. */
static bool grow(syn_pool *pool) {
    uint32_t old = pool->capacity;
    uint32_t capacity = old ? old * 2 : 16;
    bool grown = syn_resize(&pool->rows, capacity, sizeof *pool->rows) &&
                 syn_bitset_reserve(&pool->additions.rows, capacity) &&
                 syn_resize_optional(&pool->generations, old, capacity, sizeof(uint64_t)) &&
                 syn_resize_optional(&pool->wide_ids, old, capacity, sizeof(uint64_t)) &&
                 syn_resize_optional(&pool->names, old, capacity, sizeof(syn_blob *));
    for (uint32_t index = 0; grown && index < pool->columns.count; index++) {
        grown = grow_column(pool->columns.items[index], capacity);
    }
    for (uint32_t index = 0; grown && index < pool->watches.count; index++) {
        grown = syn_watch_reserve(pool->watches.items[index], capacity);
    }
    if (grown) {
        pool->capacity = capacity;
    }
    return grown;
}

bool syn_pool_grow(syn_pool *pool) {
    return pool->row_count < SYN_MAX_ROWS && (pool->row_count < pool->capacity || grow(pool));
}

uint32_t syn_pool_take_row(syn_pool *pool, uint32_t first_stamp) {
    uint32_t row = pool->free_row;
    uint32_t stamp = first_stamp | SYN_HIDDEN;
    if (row == SYN_MAX_ROWS) {
        row = pool->row_count++;
    } else {
        pool->free_row = pool->rows[row].next_row;
        stamp = pool->rows[row].stamp;
    }
    pool->rows[row] = (syn_row){.stamp = stamp, .next_pool = SYN_NO_POOL};
    syn_column *const *columns = pool->columns.items;
    uint32_t count = pool->columns.count;
    for (uint32_t index = 0; index < count; index++) {
        const syn_column *column = columns[index];
        syn_copy_cell(syn_column_at(column, row), &column->default_cell, column->cell_size);
    }
    for (uint32_t index = 0; (pool->has_blobs || count > pool->known_count) && index < count;
         index++) {
        if (!columns[index]->property) {
            columns[index]->present[row] = false;
        } else if (columns[index]->is_blob) {
            syn_blob_retain(columns[index]->default_cell.blob);
        }
    }
    return row;
}

void syn_pool_free_row(syn_pool *pool, uint32_t row, uint32_t first_stamp) {
    for (uint32_t index = 0; pool->has_blobs && index < pool->columns.count; index++) {
        syn_column *column = pool->columns.items[index];
        if (column->is_blob) {
            syn_blob_release(syn_column_cell(column, row).blob);
            syn_column_store(column, row, (syn_cell){0}, false);
        }
    }
    if (pool->names) {
        syn_blob_release(pool->names[row]);
        pool->names[row] = NULL;
    }
    uint32_t stamp = pool->rows[row].stamp;
    bool reusable = syn_stamp_advance(&stamp, first_stamp);
    pool->rows[row] = (syn_row){
        .stamp = stamp, .next_row = pool->free_row & SYN_MAX_ROWS, .flags = SYN_FLAG_FREE};
    if (reusable) {
        pool->free_row = row;
    }
}
