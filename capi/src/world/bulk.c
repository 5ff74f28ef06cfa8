/* Many entities or values in one call. */
#include "syntity/bulk.h"

#include "world/edit.h"
#include "world/packed.h"
#include "world/store.h"

typedef struct creation {
    uint32_t count;
    const uint64_t *type_ids;
    uint32_t type_count;
    syn_lifetime lifetime;
    uint64_t *entities;
    uint64_t *components;
} creation;

static syn_status create_row(syn_world *world, const creation *request, uint32_t row) {
    uint32_t entity = 0;
    SYN_TRY(syn_edit_create(world, &syn_host, NULL, request->lifetime, world->peer, &entity));
    if (request->entities) {
        request->entities[row] = syn_slot_handle(&world->entities, entity);
    }
    for (uint32_t index = 0; index < request->type_count; index++) {
        syn_ref component;
        syn_pool *pool = syn_find_pool(world, request->type_ids[index]);
        SYN_TRY(syn_add_or_find(world, &syn_host, entity, pool, (syn_text){0}, false, &component));
        if (request->components) {
            request->components[(size_t)index * request->count + row] = syn_ref_handle(component);
        }
    }
    return SYN_OK;
}

static syn_status create_rows(syn_world *world, const creation *request) {
    for (uint32_t index = 0; index < request->type_count; index++) {
        syn_pool *pool = NULL;
        SYN_TRY(syn_resolve_pool(world, request->type_ids[index], &pool));
    }
    if (request->count >= SYN_MAX_ROWS - world->entities.visible_count) {
        return syn_fail(world, SYN_ERR_LIMIT, "a world holds at most %u entities",
                        SYN_MAX_ROWS - 1);
    }
    for (uint32_t row = 0; row < request->count; row++) {
        SYN_TRY(syn_at_row(world, row, create_row(world, request, row)));
    }
    return SYN_OK;
}

syn_status syn_bulk_create(syn_world *world, uint32_t count, const syn_type_id *type_ids,
                           uint32_t type_count, syn_lifetime lifetime, syn_entity *out_entities,
                           syn_component *out_components) {
    SYN_REQUIRE(world, (type_ids || !type_count) && (uint32_t)lifetime <= SYN_LIFETIME_LOCAL);
    creation request = {
        .count = count, .type_ids = type_ids, .type_count = type_count, .lifetime = lifetime};
    request.entities = out_entities;
    request.components = out_components;
    syn_edit_begin(world, SYN_EDIT_GROUP);
    return syn_edit_result(world, syn_edit_end(world, create_rows(world, &request)));
}

static syn_status check_size(syn_world *world, syn_value_type type, uint32_t count,
                             uint32_t byte_count) {
    SYN_TRY(syn_require_packable(world, type));
    uint64_t needed = (uint64_t)count * syn_packed_size(type);
    if (needed != byte_count) {
        return syn_fail(world, SYN_ERR_ARGUMENT, "%u values of type %s take %llu bytes, not %u",
                        (unsigned)count, syn_type_word(type), (unsigned long long)needed,
                        (unsigned)byte_count);
    }
    return SYN_OK;
}

static syn_status locate(syn_world *world, syn_packed *packed, uint64_t handle, uint32_t row,
                         syn_ref *out_component) {
    *out_component = syn_peek_component(world, handle);
    if (!out_component->pool) {
        syn_at_row(world, row, syn_fail_handle(world, handle, 0));
        return SYN_ERR_HANDLE;
    }
    return syn_at_row(world, row, syn_packed_select(world, packed, out_component->pool));
}

syn_status syn_bulk_read(syn_world *world, const syn_component *components,
                         uint32_t component_count, const char *name, uint32_t name_length,
                         syn_value_type type, uint8_t *out_bytes, uint32_t byte_count) {
    SYN_REQUIRE(world, ((components && out_bytes) || !component_count) && (name || !name_length));
    SYN_TRY(check_size(world, type, component_count, byte_count));
    syn_packed packed = {.name = {name, name_length}, .type = type};
    for (uint32_t row = 0; row < component_count; row++) {
        syn_ref component;
        SYN_TRY(locate(world, &packed, components[row], row, &component));
        uint32_t size = packed.column->cell_size;
        syn_copy_cell(out_bytes + (size_t)row * size, syn_column_at(packed.column, component.row),
                      size);
    }
    return SYN_OK;
}

static syn_status for_each_cell(syn_world *world, const uint64_t *handles, uint32_t count,
                                syn_packed *packed, const uint8_t *bytes, syn_packed_step step) {
    for (uint32_t row = 0; row < count; row++) {
        syn_ref component;
        SYN_TRY(locate(world, packed, handles[row], row, &component));
        const uint8_t *cell = bytes + (size_t)row * packed->column->cell_size;
        SYN_TRY(syn_at_row(world, row, step(world, &syn_host, component, packed->column, cell)));
    }
    return SYN_OK;
}

static syn_status write_rows(syn_world *world, const uint64_t *handles, uint32_t count,
                             syn_packed packed, const uint8_t *bytes) {
    if (syn_is_unwatched(world)) {
        SYN_TRY(for_each_cell(world, handles, count, &packed, bytes, syn_packed_check));
        return for_each_cell(world, handles, count, &packed, bytes, syn_packed_store);
    }
    syn_edit_begin(world, SYN_EDIT_GROUP);
    return syn_edit_end(world,
                        for_each_cell(world, handles, count, &packed, bytes, syn_packed_edit));
}

syn_status syn_bulk_write(syn_world *world, const syn_component *components,
                          uint32_t component_count, const char *name, uint32_t name_length,
                          syn_value_type type, const uint8_t *bytes, uint32_t byte_count) {
    SYN_REQUIRE(world, ((components && bytes) || !component_count) && (name || !name_length));
    syn_status status = check_size(world, type, component_count, byte_count);
    if (status == SYN_OK) {
        status = write_rows(world, components, component_count,
                            (syn_packed){.name = {name, name_length}, .type = type}, bytes);
    }
    return syn_edit_result(world, status);
}
