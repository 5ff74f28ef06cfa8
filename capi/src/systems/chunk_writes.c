/* Other writes to a property whose array a system has open for writing.
 *
 * Such a write goes to the array too. So the later of two writes wins, and a cell in which the
 * array differs from the world is one that the system has changed there. */
#include "systems/systems.h"

/* Gives a row the value, or what the write that is being undone took from it. */
static void follow_row(const syn_journal *journal, syn_view *view, uint32_t row, const void *stored,
                       syn_cell value) {
    uint32_t size = syn_packed_size(view->packed.type);
    uint8_t *cell = view->values + (size_t)row * size;
    if (!view->has_replaced) {
        memset(view->replaced, 0, SYN_CHUNK_ROWS * sizeof *view->replaced);
        view->has_replaced = true;
    }
    syn_replaced *replaced = &view->replaced[row];
    if (journal->undoing) {
        value = replaced->entry == journal->entries.count + 1 ? replaced->value : value;
    } else if (memcmp(cell, stored, size) != 0) {
        replaced->entry = journal->entries.count;
        syn_copy_cell(&replaced->value, cell, size);
    } else if (replaced->entry == journal->entries.count) {
        /* That entry was of an earlier edit. */
        replaced->entry = 0;
    }
    syn_copy_cell(cell, &value, size);
}

/* The column that a view shows of a pool that its field matches, or NULL. */
static const syn_column *column_of(const syn_query_state *query, const syn_view *view,
                                   const syn_pool *pool) {
    if (!query->fields[view->field].type->is_interface) {
        return view->packed.column;
    }
    const syn_property *property = syn_schema_property_named(pool->type, view->property->name);
    return property ? syn_pool_known_column(pool, property->key) : NULL;
}

static bool holds(const syn_query_state *query, const syn_view *view, const syn_column *column) {
    const syn_pool *pool = column->changes.pool;
    return syn_pool_matches(pool, query->fields[view->field].type) &&
           column_of(query, view, pool) == column;
}

void syn_chunks_follow(void *self, syn_ref component, const syn_column *column, syn_cell value) {
    const syn_systems *systems = self;
    const syn_system_state *system = systems->running;
    /* A component that returns under its old handle gets its values while it is still hidden. */
    uint64_t handle = syn_ref_handle(component);
    for (uint32_t index = 0; column->property && index < system->queries.count; index++) {
        syn_query_state *query = system->queries.items[index];
        for (uint32_t place = 0; place < query->view_count; place++) {
            syn_view *view = &query->views.items[place];
            if (!view->written || view->storing || !holds(query, view, column)) {
                continue;
            }
            for (uint32_t row = 0; row < query->chunk_rows; row++) {
                if (syn_query_row(query, query->chunk_start + row)[view->field + 1] == handle) {
                    follow_row(&systems->world->journal, view, row,
                               syn_column_at(column, component.row), value);
                }
            }
        }
    }
}

static bool share_a_column(const syn_query_state *query, const syn_view *view,
                           const syn_query_state *other, const syn_view *rival) {
    const syn_field *field = &query->fields[view->field];
    for (uint32_t index = 0; index < field->pools.count; index++) {
        const syn_pool *pool = field->pools.items[index];
        const syn_column *column = pool->type ? column_of(query, view, pool) : NULL;
        if (column && holds(other, rival, column)) {
            return true;
        }
    }
    return false;
}

static bool view_overlaps(const syn_query_state *query, const syn_view *view) {
    for (uint32_t index = 0; index < query->system->queries.count; index++) {
        const syn_query_state *other = query->system->queries.items[index];
        for (uint32_t place = 0; place < other->view_count; place++) {
            const syn_view *rival = &other->views.items[place];
            if (rival != view && rival->written && share_a_column(query, view, other, rival)) {
                return true;
            }
        }
    }
    return false;
}

bool syn_chunk_overlaps(const syn_query_state *query) {
    for (uint32_t index = 0; index < query->view_count; index++) {
        if (query->views.items[index].written && view_overlaps(query, &query->views.items[index])) {
            return true;
        }
    }
    return false;
}
