#include "space/footprint.h"

#include "space/state.h"
#include "world/store.h"

enum { ENTITY_BYTES = 64, COMPONENT_BYTES = 32, PROPERTY_BYTES = 16 };

static int64_t row_bytes(const syn_pool *pool) {
    return COMPONENT_BYTES + (int64_t)PROPERTY_BYTES * pool->known_count;
}

/* All rows share a default. */
static int64_t blob_bytes(const syn_column *column, syn_cell cell) {
    return column->is_blob && cell.blob != column->default_cell.blob
               ? syn_blob_text(cell.blob).length
               : 0;
}

static int64_t component_bytes(syn_ref component) {
    const syn_pool *pool = component.pool;
    int64_t bytes = row_bytes(pool) + syn_blob_text(syn_ref_name(component)).length;
    for (uint32_t index = 0; pool->has_blobs && index < pool->stored.count; index++) {
        const syn_column *column = pool->stored.items[index];
        bytes += blob_bytes(column, syn_column_cell(column, component.row));
    }
    return bytes;
}

int64_t syn_session_footprint(syn_space *space, syn_session *session) {
    const syn_world *world = space->world;
    const syn_index_list *slots = syn_entities_of(space, session);
    int64_t bytes = 0;
    for (uint32_t index = 0; index < slots->count; index++) {
        uint32_t slot = slots->items[index];
        bytes += ENTITY_BYTES + syn_name_text(syn_slot_name(&world->entities, slot)).length;
        for (syn_ref each = syn_first_component(world, slot); each.pool;
             each = syn_next_component(world, each)) {
            bytes += component_bytes(each);
        }
    }
    return bytes;
}

static int64_t entry_growth(const syn_world *world, const syn_entry *entry) {
    const syn_pool *pool = world->pools.items[entry->pool];
    switch (entry->kind) {
    case SYN_ENTRY_CREATE:
        return ENTITY_BYTES;
    case SYN_ENTRY_DESTROY:
        return -ENTITY_BYTES;
    case SYN_ENTRY_NAME:
        return (int64_t)syn_name_text(entry->after.name).length -
               syn_name_text(entry->before.name).length;
    case SYN_ENTRY_ADD:
        return row_bytes(pool) + syn_blob_text(entry->after.label.name).length;
    case SYN_ENTRY_REMOVE:
        return -row_bytes(pool);
    case SYN_ENTRY_VALUE:
        return blob_bytes(pool->by_index.items[entry->column], entry->after.cell) -
               blob_bytes(pool->by_index.items[entry->column], entry->before.cell);
    default:
        return 0;
    }
}

int64_t syn_footprint_growth(const syn_world *world, const syn_entry *entries, uint32_t count) {
    int64_t growth = 0;
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        growth += entry_growth(world, entry);
    }
    return growth;
}
