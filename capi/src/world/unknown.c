/* The public functions that read a component with no regard to its schema. */
#include "syntity/unknown.h"

#include "schema/literal.h"
#include "world/handle_list.h"
#include "world/world.h"

syn_status syn_entity_get_all_components(syn_world *world, syn_entity entity,
                                         syn_component *out_components, uint32_t capacity,
                                         uint32_t *out_count) {
    SYN_REQUIRE(world, (out_components || !capacity) && out_count);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    syn_handle_list list = syn_handle_list_over(out_components, capacity);
    for (syn_ref component = syn_first_component(world, slot); component.pool;
         component = syn_next_component(world, component)) {
        syn_list_handle(&list, syn_ref_handle(component));
    }
    *out_count = list.count;
    return SYN_OK;
}

static bool has_value(const syn_column *column, uint32_t row) {
    return column && !column->shadowed && syn_column_has(column, row);
}

syn_status syn_component_next_value(syn_world *world, syn_component component, uint32_t *cursor,
                                    syn_value_info *out_value_info) {
    SYN_REQUIRE(world,
                cursor && out_value_info && out_value_info->size > sizeof out_value_info->size);
    syn_ref target;
    SYN_TRY(syn_resolve_component(world, component, &target));
    while (*cursor < target.pool->columns.count) {
        const syn_column *column = target.pool->columns.items[(*cursor)++];
        if (has_value(column, target.row)) {
            const syn_property *property = column->property;
            syn_value_info info = {.key = column->key,
                                   .value = syn_column_value(column, target.row),
                                   .name = property ? property->name : syn_text_of(""),
                                   .known = property != NULL,
                                   .disputed = !property &&
                                               syn_pool_known_column(target.pool, column->key)};
            syn_sized_write(out_value_info, &info, sizeof info);
            return SYN_OK;
        }
    }
    return SYN_DONE;
}

syn_status syn_component_format_value(syn_world *world, syn_component component, uint32_t key,
                                      syn_value_type type, syn_text *out_json) {
    SYN_REQUIRE(world, out_json);
    syn_ref target;
    SYN_TRY(syn_resolve_component(world, component, &target));
    const syn_column *column = syn_pool_find_column(target.pool, key, type);
    if (!has_value(column, target.row)) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "this %s has no value of key %u and that type",
                        syn_describe_pool(target.pool).text, key);
    }
    syn_value value = syn_column_value(column, target.row);
    syn_buffer_clear(&world->lent_text);
    syn_json_put_value(&(syn_json_writer){.buffer = &world->lent_text}, &value);
    *out_json = syn_buffer_text(&world->lent_text);
    return world->lent_text.failed ? syn_fail_memory(world) : SYN_OK;
}
