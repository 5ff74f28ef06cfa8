/* Walking a query's rows in chunks.
 *
 * A system gets copies of columns that fit the first-level cache. What it writes is checked before
 * it is stored, so a refusal changes nothing, and no edit can move memory from under it. */
#include "systems/systems.h"
#include "world/edit.h"

/* The first component of the chunk if the field lies in one run of a pool, else none. */
static syn_ref run_of(const syn_world *world, const syn_query_state *query, uint32_t field) {
    bool run = (query->runs.items[query->chunk_start / SYN_CHUNK_ROWS] >> field & 1) &&
               syn_query_is_current(world, query);
    return run ? syn_peek_component(world, syn_query_row(query, query->chunk_start)[field + 1])
               : (syn_ref){0};
}

/* Gives none for an absent or removed component. */
static syn_status locate(syn_world *world, const syn_query_state *query, syn_view *view,
                         uint32_t row, syn_ref *out_component) {
    *out_component =
        syn_peek_component(world, syn_query_row(query, query->chunk_start + row)[view->field + 1]);
    return out_component->pool ? syn_packed_select(world, &view->packed, out_component->pool)
                               : SYN_OK;
}

static syn_status fill(syn_world *world, const syn_query_state *query, syn_view *view) {
    uint32_t size = syn_packed_size(view->packed.type);
    syn_ref component = run_of(world, query, view->field);
    if (component.pool) {
        SYN_TRY(syn_packed_select(world, &view->packed, component.pool));
    }
    if (component.pool && view->packed.column->stride) {
        syn_lanes_copy(view->values, syn_column_at(view->packed.column, component.row),
                       (size_t)query->chunk_rows * size);
        return SYN_OK;
    }
    if (component.pool) {
        syn_cells_fill(view->values, view->packed.column->default_cell, query->chunk_rows, size);
        return SYN_OK;
    }
    const syn_cell zero = {0};
    for (uint32_t row = 0; row < query->chunk_rows; row++) {
        SYN_TRY(locate(world, query, view, row, &component));
        const void *from = component.pool ? syn_column_at(view->packed.column, component.row)
                                          : (const void *)&zero;
        syn_copy_cell(view->values + (size_t)row * size, from, size);
    }
    return SYN_OK;
}

static syn_status add_view(syn_world *world, syn_query_state *query, uint32_t field,
                           const syn_property *property) {
    if (query->view_count == query->views.count) {
        size_t size = SYN_CHUNK_ROWS * (sizeof(syn_cell) + sizeof(syn_replaced));
        uint8_t *block = SYN_RESERVE(query->views, 1) ? syn_malloc(size + SYN_LINE_BYTES) : NULL;
        if (!block) {
            return syn_fail_memory(world);
        }
        query->views.items[query->views.count++] = (syn_view){.block = block};
    }
    syn_view *view = &query->views.items[query->view_count];
    uint8_t *values = syn_align_to_line(view->block);
    *view = (syn_view){.field = field,
                       .property = property,
                       .packed = {.name = property->name, .type = property->type},
                       .block = view->block,
                       .values = values,
                       .replaced = (void *)(values + SYN_CHUNK_ROWS * sizeof(syn_cell))};
    const syn_field *source = &query->fields[field];
    if (!source->type->is_interface) {
        view->packed.pool = syn_find_pool(world, source->type->type_id);
        view->packed.column =
            syn_pool_find_column(view->packed.pool, property->key, property->type);
    }
    SYN_TRY(fill(world, query, view));
    query->view_count++;
    return SYN_OK;
}

static syn_status find_property(syn_world *world, const syn_type *owner, syn_text name,
                                syn_value_type type, const syn_property **out_property) {
    *out_property = syn_lookup_property(owner, name);
    if (!*out_property) {
        syn_fail_property(world, owner, name);
        return SYN_ERR_NOT_FOUND;
    }
    if ((*out_property)->type != type) {
        return syn_fail(world, SYN_ERR_TYPE, "%s.%s has type %s, not %s",
                        syn_escape(owner->name).text, syn_escape(name).text,
                        syn_type_word((*out_property)->type), syn_type_word(type));
    }
    return syn_require_packable(world, type);
}

static syn_status open_view(syn_world *world, syn_query handle, uint32_t field, syn_text name,
                            syn_value_type type, bool written, void **out_values) {
    syn_query_state *query = NULL;
    const syn_property *property = NULL;
    *out_values = NULL;
    SYN_TRY(syn_resolve_query(world, handle, &query));
    SYN_TRY(syn_require_field(world, query, field));
    SYN_TRY(find_property(world, query->fields[field].type, name, type, &property));
    if (query->chunk_rows == 0) {
        return syn_fail(world, SYN_ERR_STATE, "no chunk is open: call syn_query_next_chunk first");
    }
    if (written && !query->fields[field].written) {
        return syn_fail(world, SYN_ERR_ACCESS, "the query does not declare %s as written",
                        syn_escape(query->fields[field].type->name).text);
    }
    uint32_t index = 0;
    while (index < query->view_count && (query->views.items[index].field != field ||
                                         query->views.items[index].property != property)) {
        index++;
    }
    if (index == query->view_count) {
        SYN_TRY(add_view(world, query, field, property));
    } else if (written && !query->views.items[index].written) {
        /* While it was open for reading alone, it followed no write. */
        SYN_TRY(fill(world, query, &query->views.items[index]));
    }
    if (written) {
        query->views.items[index].written = true;
        syn_set_listener(&world->extensions,
                         (syn_store_listener){syn_systems_of(world), syn_chunks_follow});
    }
    *out_values = query->views.items[index].values;
    return SYN_OK;
}

syn_status syn_chunk_read(syn_world *world, syn_query query, uint32_t field, const char *name,
                          uint32_t name_length, syn_value_type type, const void **out_values) {
    SYN_REQUIRE(world, (name || !name_length) && out_values);
    void *values = NULL;
    syn_status status =
        open_view(world, query, field, (syn_text){name, name_length}, type, false, &values);
    *out_values = values;
    return status;
}

syn_status syn_chunk_write(syn_world *world, syn_query query, uint32_t field, const char *name,
                           uint32_t name_length, syn_value_type type, void **out_values) {
    SYN_REQUIRE(world, (name || !name_length) && out_values);
    return open_view(world, query, field, (syn_text){name, name_length}, type, true, out_values);
}

/* Leaves alone what the system did not change, which may be outside a range tightened since. The
 * changes are all found first, since one component may fill several rows. */
static syn_status for_each_change(syn_world *world, const syn_query_state *query, syn_view *view,
                                  syn_packed_step step) {
    uint32_t size = syn_packed_size(view->packed.type);
    const syn_author *author = query->system->author;
    uint16_t changed[SYN_CHUNK_ROWS];
    uint32_t count = 0;
    syn_ref component;
    for (uint32_t row = 0; row < query->chunk_rows; row++) {
        const uint8_t *value = view->values + (size_t)row * size;
        SYN_TRY(locate(world, query, view, row, &component));
        if (component.pool &&
            memcmp(value, syn_column_at(view->packed.column, component.row), size) != 0) {
            changed[count++] = (uint16_t)row;
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        const uint8_t *value = view->values + (size_t)changed[index] * size;
        SYN_TRY(locate(world, query, view, changed[index], &component));
        SYN_TRY(syn_at_row(world, query->chunk_start + changed[index],
                           step(world, author, component, view->packed.column, value)));
    }
    return SYN_OK;
}

static syn_status edit_view(syn_world *world, const syn_query_state *query, syn_view *view) {
    view->storing = true;
    return for_each_change(world, query, view, syn_packed_edit);
}

static syn_status check_view(syn_world *world, const syn_query_state *query, syn_view *view) {
    bool one_column =
        !query->fields[view->field].type->is_interface || run_of(world, query, view->field).pool;
    if (one_column &&
        syn_packed_plainly_valid(view->packed.column, view->values, query->chunk_rows)) {
        return SYN_OK;
    }
    return for_each_change(world, query, view, syn_packed_check);
}

static syn_status store_view(syn_world *world, const syn_query_state *query, syn_view *view) {
    syn_ref first = run_of(world, query, view->field);
    if (!first.pool || !view->packed.column->stride ||
        !syn_is_packed_as_stored(view->packed.type)) {
        return for_each_change(world, query, view, syn_packed_store);
    }
    syn_packed_store_run(world, view->packed.column, first.row, view->values, query->chunk_rows);
    return SYN_OK;
}

static syn_status for_each_written(syn_world *world, syn_query_state *query,
                                   syn_status (*step)(syn_world *, const syn_query_state *,
                                                      syn_view *)) {
    for (uint32_t index = 0; index < query->view_count; index++) {
        if (query->views.items[index].written) {
            SYN_TRY(step(world, query, &query->views.items[index]));
        }
    }
    return SYN_OK;
}

syn_status syn_chunk_commit(syn_world *world, syn_query_state *query) {
    syn_status status = SYN_OK;
    if (world->observed || query->system->author->guard || syn_chunk_overlaps(query)) {
        syn_edit_begin(world, SYN_EDIT_LONE);
        status = syn_edit_end(world, for_each_written(world, query, edit_view));
    } else {
        status = for_each_written(world, query, check_view);
        status = status == SYN_OK ? for_each_written(world, query, store_view) : status;
    }
    query->chunk_start += query->chunk_rows;
    query->chunk_rows = query->view_count = 0;
    return syn_edit_result(world, status);
}

syn_status syn_query_next_chunk(syn_world *world, syn_query query, uint32_t *out_count) {
    SYN_REQUIRE(world, out_count);
    syn_query_state *state = NULL;
    *out_count = 0;
    SYN_TRY(syn_resolve_query(world, query, &state));
    if (!state->system) {
        return syn_fail(world, SYN_ERR_STATE,
                        "only a system's query has chunks: use the bulk functions");
    }
    SYN_TRY(syn_query_build(world, state));
    SYN_TRY(syn_chunk_commit(world, state));
    uint32_t left = state->row_count - state->chunk_start;
    if (left == 0) {
        state->chunk_start = 0;
        return SYN_DONE;
    }
    *out_count = state->chunk_rows = left < SYN_CHUNK_ROWS ? left : SYN_CHUNK_ROWS;
    return SYN_OK;
}
