/* The public functions of merge.h. */
#include "syntity/merge.h"

#include "schema/coerce.h"
#include "world/edit.h"
#include "world/items.h"
#include "world/merge.h"
#include "world/store.h"

typedef struct cell_place {
    syn_ref component;
    syn_column *column;
} cell_place;

static syn_status resolve(syn_world *world, syn_component component, uint32_t key,
                          cell_place *out_place) {
    SYN_TRY(syn_resolve_component(world, component, &out_place->component));
    return syn_resolve_key(world, out_place->component.pool, key, &out_place->column);
}

static syn_status resolve_merging(syn_world *world, syn_component component, uint32_t key,
                                  syn_merging merging, cell_place *out_place) {
    SYN_TRY(resolve(world, component, key, out_place));
    if (syn_merging_of(out_place->column->type) != merging) {
        return syn_fail(world, SYN_ERR_TYPE, "%s has type %s, which is not %s",
                        syn_describe_column(out_place->component.pool, out_place->column).text,
                        syn_type_word(out_place->column->type),
                        merging == SYN_MERGES_AMOUNTS ? "a number" : "a list");
    }
    return SYN_OK;
}

static syn_status edit(syn_world *world, const syn_author *author, cell_place place,
                       const syn_difference *difference) {
    bool opened = syn_step_begin(world);
    return syn_step_end(world, opened,
                        syn_edit_difference(world, author, place.component, place.column,
                                            difference, (syn_cell){0}));
}

/* Increments. */

static syn_status increment(syn_world *world, const syn_author *author, syn_component component,
                            uint32_t key, syn_value amount) {
    cell_place place;
    SYN_TRY(resolve_merging(world, component, key, SYN_MERGES_AMOUNTS, &place));
    syn_error error;
    if (syn_coerce(place.column->type, &amount, NULL, &error) != SYN_OK ||
        syn_check_type(place.column->type, &amount, &error) != SYN_OK) {
        return syn_refuse_write(world, place.component.pool, place.column, &error);
    }
    return edit(world, author, place,
                &(syn_difference){.added = syn_load_cell(&amount.as, place.column->cell_size)});
}

syn_status syn_increment_as(syn_world *world, const syn_author *author, syn_component component,
                            uint32_t key, double amount) {
    syn_value value = {.type = SYN_VALUE_DOUBLE, .as.real = amount};
    return syn_edit_result(world, increment(world, author, component, key, value));
}

syn_status syn_increment(syn_world *world, syn_component component, uint32_t key, double amount) {
    SYN_REQUIRE(world, true);
    return syn_increment_as(world, &syn_host, component, key, amount);
}

syn_status syn_increment_int(syn_world *world, syn_component component, uint32_t key,
                             int64_t amount) {
    SYN_REQUIRE(world, true);
    syn_value value = {.type = SYN_VALUE_INT, .as.integer = amount};
    return syn_edit_result(world, increment(world, &syn_host, component, key, value));
}

/* Lists. */

static syn_status append_item(syn_world *world, const syn_author *author, syn_component component,
                              uint32_t key, const syn_value *item) {
    cell_place place;
    SYN_TRY(resolve_merging(world, component, key, SYN_MERGES_ITEMS, &place));
    syn_value list = {.type = SYN_VALUE_ITEMS, .count = 1, .as.items = item};
    syn_difference difference = {0};
    syn_buffer packed = {0};
    syn_error error;
    syn_status status = syn_coerce(place.column->type, &list, &packed, &error) == SYN_OK
                            ? syn_make_items(world, &list, &difference.added)
                            : syn_refuse_write(world, place.component.pool, place.column, &error);
    syn_buffer_free(&packed);
    SYN_TRY(status);
    status = edit(world, author, place, &difference);
    syn_difference_release(place.column, difference);
    return status;
}

syn_status syn_append_item_as(syn_world *world, const syn_author *author, syn_component component,
                              uint32_t key, const syn_value *value) {
    return syn_edit_result(world, append_item(world, author, component, key, value));
}

syn_status syn_append_item(syn_world *world, syn_component component, uint32_t key,
                           const syn_value *value) {
    if (!world || !value) {
        syn_fail_argument(world, __func__, "value");
        return syn_edit_result(world, SYN_ERR_ARGUMENT);
    }
    return syn_append_item_as(world, &syn_host, component, key, value);
}

static syn_status remove_item(syn_world *world, const syn_author *author, syn_component component,
                              uint32_t key, int64_t index) {
    cell_place place;
    SYN_TRY(resolve_merging(world, component, key, SYN_MERGES_ITEMS, &place));
    const syn_blob *list = syn_column_cell(place.column, place.component.row).blob;
    uint32_t count = list ? list->count : 0;
    if (index < 0 || index >= count) {
        return syn_fail(world, SYN_ERR_RANGE, "%s: a list of length %u has no item %s",
                        syn_describe_column(place.component.pool, place.column).text, count,
                        syn_number_from_int(index).text);
    }
    syn_difference difference = {.is_required = world->journal.transactions > 0};
    if (!syn_items_name(list, (uint32_t)index, &difference.removed)) {
        return syn_fail_memory(world);
    }
    syn_status status = edit(world, author, place, &difference);
    syn_difference_release(place.column, difference);
    return status;
}

syn_status syn_remove_item_as(syn_world *world, const syn_author *author, syn_component component,
                              uint32_t key, int64_t index) {
    return syn_edit_result(world, remove_item(world, author, component, key, index));
}

syn_status syn_remove_item(syn_world *world, syn_component component, uint32_t key, int64_t index) {
    SYN_REQUIRE(world, true);
    return syn_remove_item_as(world, &syn_host, component, key, index);
}

/* Conditions. */

static syn_status need_transaction(syn_world *world) {
    return world->journal.transactions > 0
               ? SYN_OK
               : syn_fail(world, SYN_ERR_STATE, "require guards a transaction: begin one first");
}

static syn_status require_value(syn_world *world, const syn_author *author, syn_component component,
                                uint32_t key) {
    cell_place place;
    SYN_TRY(need_transaction(world));
    SYN_TRY(resolve(world, component, key, &place));
    return syn_edit_value_condition(world, author, place.component, place.column, NULL);
}

syn_status syn_component_require_as(syn_world *world, const syn_author *author,
                                    syn_component component, uint32_t key) {
    return syn_edit_result(world, require_value(world, author, component, key));
}

syn_status syn_component_require(syn_world *world, syn_component component, uint32_t key) {
    SYN_REQUIRE(world, true);
    return syn_component_require_as(world, &syn_host, component, key);
}

static syn_status require_entity(syn_world *world, const syn_author *author, syn_entity entity) {
    uint32_t slot = 0;
    SYN_TRY(need_transaction(world));
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    return syn_edit_entity_condition(world, author, slot, SYN_ASPECT_EXISTENCE);
}

syn_status syn_entity_require_as(syn_world *world, const syn_author *author, syn_entity entity) {
    return syn_edit_result(world, require_entity(world, author, entity));
}

syn_status syn_entity_require(syn_world *world, syn_entity entity) {
    SYN_REQUIRE(world, true);
    return syn_entity_require_as(world, &syn_host, entity);
}

static syn_status require_unchanged(syn_world *world, syn_entity entity) {
    uint32_t slot = 0;
    SYN_TRY(need_transaction(world));
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    SYN_TRY(syn_edit_entity_condition(world, &syn_host, slot, SYN_ASPECT_NAME));
    SYN_TRY(syn_edit_entity_condition(world, &syn_host, slot, SYN_ASPECT_PARENT));
    return syn_edit_entity_condition(world, &syn_host, slot, SYN_ASPECT_CONTENTS);
}

syn_status syn_entity_require_unchanged(syn_world *world, syn_entity entity) {
    SYN_REQUIRE(world, true);
    return syn_edit_result(world, require_unchanged(world, entity));
}
