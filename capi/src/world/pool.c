#include "world/pool.h"

#include <float.h>

#include "schema/validate.h"
#include "world/changes.h"

_Static_assert(offsetof(syn_row, next_pool) == SYN_SPARE_LINK_OFFSET, "a free row needs no more");

void syn_cells_fill(uint8_t *cells, syn_cell value, uint32_t count, uint32_t cell_size) {
    size_t total = (size_t)count * cell_size;
    if (count > 0) {
        syn_store_cell(cells, value, cell_size);
    }
    for (size_t done = cell_size; done < total; done *= 2) {
        memcpy(cells + done, cells, done < total - done ? done : total - done);
    }
}

bool syn_cell_holds(const syn_column *column, syn_cell cell, const syn_value *value) {
    if (column->is_blob) {
        return syn_text_equal(syn_blob_text(cell.blob), value->as.text);
    }
    return syn_cell_equal(column, cell, syn_load_cell(&value->as, column->cell_size));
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

void syn_column_destroy(syn_column *column, uint32_t row_count) {
    if (column->is_blob) {
        for (uint32_t row = 0; column->stride && row < row_count; row++) {
            syn_blob_release(syn_column_cell(column, row).blob);
        }
        syn_blob_release(column->default_cell.blob);
    }
    syn_bitset_free(&column->changes.rows);
    syn_free(column->block);
    syn_free(column->present);
    syn_free(column->marks);
    syn_free(column);
}

syn_column *syn_column_create(syn_pool *pool, uint32_t key, syn_value_type type) {
    syn_column *column = syn_malloc(sizeof *column);
    if (column) {
        bool is_blob = syn_is_blob_type(type);
        *column = (syn_column){.data = (uint8_t *)&column->default_cell,
                               .type = type,
                               .cell_size = is_blob ? sizeof(syn_blob *) : syn_packed_size(type),
                               .lowest = -FLT_MAX,
                               .highest = FLT_MAX,
                               .float_count = (uint8_t)syn_float_count(type),
                               .is_blob = is_blob,
                               .changes = {.pool = pool},
                               .key = key,
                               .index = SYN_NO_COLUMN};
    }
    return column;
}

syn_pool *syn_pool_create(uint32_t index, syn_type_id type_id) {
    syn_pool *pool = syn_malloc(sizeof *pool);
    if (pool) {
        *pool = (syn_pool){.index = index,
                           .type_id = type_id,
                           .replicate = true,
                           .is_unique = type_id == SYN_TRANSFORM || type_id == SYN_SCRIPT ||
                                        type_id == SYN_ACCESS || type_id == SYN_PLUGIN,
                           .additions = {.pool = pool, .index = SYN_ADDED_SET},
                           .set_count = 1};
    }
    return pool;
}

void syn_pool_destroy(syn_pool *pool) {
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        syn_column_destroy(pool->columns.items[index], pool->row_count);
    }
    for (uint32_t row = 0; pool->names && row < pool->row_count; row++) {
        syn_blob_release(pool->names[row]);
    }
    syn_bitset_free(&pool->additions.rows);
    syn_free(pool->columns.items);
    syn_free(pool->by_index.items);
    syn_free(pool->stored.items);
    syn_free(pool->spares.released.items);
    syn_free(pool->watches.items);
    syn_free(pool->by_key);
    syn_free(pool->rows);
    syn_free(pool->generations);
    syn_free(pool->wide_ids);
    syn_free(pool->names);
    syn_free(pool);
}

bool syn_column_allocate(syn_column *column) {
    syn_pool *pool = column->changes.pool;
    size_t size = (size_t)pool->capacity * column->cell_size + SYN_LINE_BYTES;
    column->block = SYN_RESERVE(pool->stored, 1) ? syn_calloc(size, 1) : NULL;
    if (!column->block) {
        return false;
    }
    column->data = syn_align_to_line(column->block);
    column->stride = column->cell_size;
    pool->stored.items[pool->stored.count++] = column;
    pool->has_blobs |= column->is_blob;
    bool is_zero = !column->default_cell.words[0] && !column->default_cell.words[1];
    for (uint32_t row = 0; !is_zero && row < pool->row_count; row++) {
        if (pool->rows[row].stamp & SYN_IN_USE) {
            syn_blob_retain(column->is_blob ? column->default_cell.blob : NULL);
            syn_column_store(column, row, column->default_cell, false);
        }
    }
    return true;
}

syn_column *syn_pool_add_extra_column(syn_pool *pool, uint32_t key, syn_value_type type) {
    syn_column *column =
        syn_pool_reserve_columns(pool, 1) ? syn_column_create(pool, key, type) : NULL;
    if (!column) {
        return NULL;
    }
    column->present = syn_calloc(pool->capacity, 1);
    if (!column->present || !syn_column_allocate(column)) {
        syn_column_destroy(column, 0);
        return NULL;
    }
    column->index = pool->by_index.count;
    pool->by_index.items[pool->by_index.count++] = column;
    pool->columns.items[pool->columns.count++] = column;
    return column;
}

static bool grow_cells(syn_column *column, uint32_t capacity) {
    size_t offset = (size_t)(column->data - column->block);
    if (!syn_resize(&column->block, (size_t)capacity * column->cell_size + SYN_LINE_BYTES, 1)) {
        return false;
    }
    column->data = syn_align_to_line(column->block);
    if (column->data != column->block + offset) {
        memmove(column->data, column->block + offset,
                (size_t)column->changes.pool->row_count * column->cell_size);
    }
    return true;
}

static bool grow_column(syn_column *column, uint32_t capacity) {
    return (!column->stride || grow_cells(column, capacity)) &&
           (!syn_column_is_tracked(column) ||
            syn_bitset_reserve(&column->changes.rows, capacity)) &&
           (!column->present || syn_resize(&column->present, capacity, 1));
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

bool syn_pool_grow(syn_pool *pool, uint32_t first_stamp) {
    if (syn_spares_refill(&pool->spares, syn_pool_records(pool, first_stamp))) {
        return true;
    }
    if (pool->row_count == SYN_MAX_ROWS || (pool->row_count == pool->capacity && !grow(pool))) {
        return false;
    }
    uint32_t start = pool->row_count;
    uint32_t count =
        syn_spares_extend(&pool->spares, syn_pool_records(pool, first_stamp), pool->capacity);
    pool->row_count += count;
    for (uint32_t index = 0; index < pool->stored.count; index++) {
        syn_column *column = pool->stored.items[index];
        memset(syn_column_at(column, start), 0, (size_t)count * column->cell_size);
        if (column->present) {
            memset(column->present + start, 0, count);
        }
    }
    return true;
}

void syn_pool_release_blobs(syn_pool *pool, uint32_t row) {
    for (uint32_t index = 0; index < pool->stored.count; index++) {
        syn_column *column = pool->stored.items[index];
        if (column->is_blob) {
            syn_blob_release(syn_column_cell(column, row).blob);
            syn_column_store(column, row, (syn_cell){0}, false);
        }
    }
    if (pool->names) {
        syn_blob_release(pool->names[row]);
        pool->names[row] = NULL;
    }
}

static void discard_rows(void *self, uint32_t start, uint32_t count) {
    syn_pool *pool = self;
    syn_discard(pool->generations, start, count, sizeof *pool->generations);
    syn_discard(pool->wide_ids, start, count, sizeof *pool->wide_ids);
    syn_discard((void *)pool->names, start, count, sizeof(syn_blob *));
    for (uint32_t index = 0; index < pool->stored.count; index++) {
        syn_column *column = pool->stored.items[index];
        syn_discard(column->data, start, count, column->cell_size);
        syn_discard(column->present, start, count, 1);
        syn_discard(start + count <= column->mark_count ? column->marks : NULL, start, count,
                    sizeof *column->marks);
    }
}

void syn_pool_trim(syn_pool *pool, uint32_t first_stamp) {
    if (syn_spares_trim(&pool->spares, syn_pool_records(pool, first_stamp), discard_rows, pool) &&
        (pool->has_blobs || pool->names)) {
        syn_return_freed_memory();
    }
}
