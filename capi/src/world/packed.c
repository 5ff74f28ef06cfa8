#include "world/packed.h"

#include "world/edit.h"
#include "world/lanes.h"
#include "world/store.h"

syn_status syn_require_packable(syn_world *world, syn_value_type type) {
    if (syn_packed_size(type) == 0) {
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

static syn_value unpack(const syn_column *column, const uint8_t *bytes) {
    syn_value value = {.type = column->type};
    if (syn_is_packed_as_stored(column->type)) {
        syn_copy_cell(&value.as, bytes, column->cell_size);
    } else {
        value.as.boolean = *bytes != 0;
    }
    return value;
}

bool syn_packed_plainly_valid(const syn_column *column, const void *values, uint32_t count) {
    size_t lanes = (size_t)count * column->float_count;
    return lanes > 0 && column->stride &&
           syn_lanes_within(values, lanes, column->lowest, column->highest);
}

syn_status syn_packed_check(syn_world *world, const syn_author *author, syn_ref component,
                            syn_column *column, const uint8_t *bytes) {
    syn_value value = unpack(column, bytes);
    if (!syn_is_plainly_valid(column, value.as.vector)) {
        SYN_TRY(syn_validate(world, author, component.pool, column, &value));
    }
    return syn_column_reserve(column) ? SYN_OK : syn_fail_memory(world);
}

syn_status syn_packed_store(syn_world *world, const syn_author *author, syn_ref component,
                            syn_column *column, const uint8_t *bytes) {
    (void)author;
    syn_value value = unpack(column, bytes);
    if (!syn_cell_holds(column, syn_column_cell(column, component.row), &value)) {
        syn_copy_cell(syn_column_at(column, component.row), &value.as, column->cell_size);
        syn_mark_changed(world, &column->changes, component.row);
    }
    return SYN_OK;
}

syn_status syn_packed_edit(syn_world *world, const syn_author *author, syn_ref component,
                           syn_column *column, const uint8_t *bytes) {
    syn_value value = unpack(column, bytes);
    return syn_edit_value(world, author, component, column, &value);
}

void syn_packed_store_run(syn_world *world, syn_column *column, uint32_t first_row,
                          const void *values, uint32_t count) {
    uint64_t *generations = column->changes.pool->generations;
    for (uint32_t done = 0, step = 0; done < count; done += step) {
        uint32_t row = first_row + done;
        step = 64 - row % 64 < count - done ? 64 - row % 64 : count - done;
        const uint8_t *written = (const uint8_t *)values + (size_t)done * column->cell_size;
        uint64_t bits =
            syn_cells_replace(syn_column_at(column, row), written, step, column->cell_size);
        if (bits) {
            syn_mark_rows(world, &column->changes, row / 64, bits << (row % 64));
        }
        for (; generations && bits; bits &= bits - 1) {
            generations[row + syn_lowest_bit(bits)]++;
        }
    }
}
