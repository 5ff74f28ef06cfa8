#include "world/packed.h"

#include "world/edit.h"
#include "world/store.h"

syn_status syn_require_packable(syn_world *world, syn_value_type type) {
    if (type != SYN_VALUE_BOOL && type != SYN_VALUE_INT && syn_lane_count(type) == 0) {
        return syn_fail(world, SYN_ERR_TYPE,
                        "values of type %s cannot be packed in an array: use them one by one",
                        syn_type_word(type));
    }
    return SYN_OK;
}

syn_status syn_packed_lookup(syn_world *world, syn_packed *packed, const syn_pool *pool) {
    packed->pool = NULL;
    SYN_TRY(syn_resolve_column(world, pool, packed->name, &packed->column));
    SYN_TRY(syn_require_column_type(world, pool, packed->column, packed->type));
    packed->pool = pool;
    return SYN_OK;
}

/* Any byte but 0 is true. */
static syn_value unpack(const syn_column *column, const uint8_t *bytes) {
    syn_value value = {.type = column->type};
    if (column->type == SYN_VALUE_BOOL) {
        value.as.boolean = *bytes != 0;
    } else {
        syn_copy_cell(&value.as, bytes, column->cell_size);
    }
    return value;
}

bool syn_packed_plainly_valid(const syn_column *column, const void *values, uint32_t count) {
    size_t lanes = (size_t)count * syn_lane_count(column->type);
    float lowest = column->lowest;
    float highest = column->highest;
    uint32_t valid = lanes > 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        float number = 0;
        memcpy(&number, (const uint8_t *)values + lane * sizeof number, sizeof number);
        valid &= (uint32_t)(number >= lowest) & (uint32_t)(number <= highest);
    }
    return valid;
}

syn_status syn_packed_check(syn_world *world, syn_ref component, syn_column *column,
                            const uint8_t *bytes) {
    if (syn_packed_plainly_valid(column, bytes, 1)) {
        return SYN_OK;
    }
    syn_value value = unpack(column, bytes);
    return syn_validate(world, component.pool, column, &value);
}

syn_status syn_packed_store(syn_world *world, syn_ref component, syn_column *column,
                            const uint8_t *bytes) {
    syn_value value = unpack(column, bytes);
    syn_cell cell = syn_column_cell(column, component.row);
    if (memcmp(&cell, &value.as, column->cell_size) != 0) {
        syn_copy_cell(syn_column_at(column, component.row), &value.as, column->cell_size);
        syn_mark_changed(world, &column->changes, component.row);
    }
    return SYN_OK;
}

syn_status syn_packed_edit(syn_world *world, syn_ref component, syn_column *column,
                           const uint8_t *bytes) {
    syn_value value = unpack(column, bytes);
    return syn_edit_value(world, component, column, &value);
}

static inline uint64_t differing_cells(const uint8_t *stored, const uint8_t *written,
                                       uint32_t count, size_t cell_size) {
    uint64_t bits = 0;
    for (uint32_t index = 0; index < count; index++) {
        bits |= (uint64_t)(memcmp(stored + index * cell_size, written + index * cell_size,
                                  cell_size) != 0)
                << index;
    }
    return bits;
}

/* One bit for each of at most 64 cells. Constant sizes let the comparisons be inlined. */
static uint64_t compare_cells(const uint8_t *stored, const uint8_t *written, uint32_t count,
                              uint32_t cell_size) {
    switch (cell_size) {
    case 4:
        return differing_cells(stored, written, count, 4);
    case 8:
        return differing_cells(stored, written, count, 8);
    case 12:
        return differing_cells(stored, written, count, 12);
    default:
        return differing_cells(stored, written, count, 16);
    }
}

void syn_packed_store_run(syn_world *world, syn_column *column, uint32_t first_row,
                          const void *values, uint32_t count) {
    uint64_t *generations = column->changes.pool->generations;
    for (uint32_t done = 0, step = 0; done < count; done += step) {
        uint32_t row = first_row + done;
        step = 64 - row % 64 < count - done ? 64 - row % 64 : count - done;
        const uint8_t *written = (const uint8_t *)values + (size_t)done * column->cell_size;
        uint64_t bits = compare_cells(syn_column_at(column, row), written, step, column->cell_size);
        if (bits) {
            syn_mark_rows(world, &column->changes, row / 64, bits << (row % 64));
        }
        for (; generations && bits; bits &= bits - 1) {
            generations[row + syn_lowest_bit(bits)]++;
        }
    }
    memcpy(syn_column_at(column, first_row), values, (size_t)count * column->cell_size);
}
