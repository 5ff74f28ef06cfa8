/* The public functions on components. */
#include "syntity/component.h"

#include "world/calls.h"
#include "world/edit.h"
#include "world/handle_list.h"
#include "world/merge.h"
#include "world/store.h"

syn_ref syn_find_named_component(const syn_world *world, uint32_t entity, syn_pool *pool,
                                 syn_text name) {
    const syn_component_index *index = syn_index_of(&world->entities, entity);
    syn_ref component = {0};
    if (index && syn_index_find_named(index, pool, name, &component)) {
        return component;
    }
    component = syn_first_component(world, entity);
    while (component.pool && !(component.pool == pool &&
                               syn_text_equal(syn_blob_text(syn_ref_name(component)), name))) {
        component = syn_next_component(world, component);
    }
    return component;
}

syn_status syn_add_or_find(syn_world *world, const syn_author *author, uint32_t entity,
                           syn_pool *pool, syn_text name, bool ensure, syn_ref *out_component) {
    uint64_t id = SYN_NEW_ID;
    if (ensure || pool->is_unique) {
        *out_component = syn_find_named_component(world, entity, pool, name);
        if (out_component->pool) {
            return SYN_OK;
        }
        id = syn_derived_component_id(name);
        /* What an earlier ensure made may have been renamed. */
        *out_component = syn_find_component(world, entity, pool, id);
        if (out_component->pool) {
            return SYN_OK;
        }
    }
    return syn_edit_add(world, author, entity, pool, id, SYN_NEXT_NUMBER, name, out_component);
}

static syn_status add(syn_world *world, const syn_author *author, syn_entity entity,
                      syn_type_id type_id, syn_text name, bool ensure,
                      syn_component *out_component) {
    uint32_t slot = 0;
    syn_pool *pool = NULL;
    syn_ref component = {0};
    *out_component = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    SYN_TRY(syn_resolve_pool(world, type_id, &pool));
    bool opened = syn_step_begin(world);
    SYN_TRY(syn_step_end(world, opened,
                         syn_add_or_find(world, author, slot, pool, name, ensure, &component)));
    *out_component = syn_ref_handle(component);
    return SYN_OK;
}

syn_status syn_component_add_as(syn_world *world, const syn_author *author, syn_adding adding,
                                syn_entity entity, syn_type_id type_id, syn_text name,
                                syn_component *out_component) {
    syn_journal *journal = &world->journal;
    if (adding == SYN_ENSURE_INITIAL && journal->transactions == 0) {
        return syn_fail(world, SYN_ERR_STATE, "initial values need an open transaction");
    }
    uint32_t entry_count = journal->entries.count;
    SYN_TRY(syn_edit_result(
        world, add(world, author, entity, type_id, name, adding != SYN_ADD, out_component)));
    if (adding == SYN_ENSURE_INITIAL) {
        syn_end_ensuring(journal);
        journal->ensurings[journal->ensuring_count++] =
            (syn_ensuring){*out_component, journal->transactions,
                           .was_found = journal->entries.count == entry_count};
    }
    return SYN_OK;
}

syn_status syn_component_ensure(syn_world *world, syn_entity entity, syn_type_id type_id,
                                const char *name, uint32_t name_length,
                                syn_component *out_component) {
    SYN_REQUIRE(world, (name || !name_length) && out_component);
    return syn_component_add_as(world, &syn_host, SYN_ENSURE, entity, type_id,
                                (syn_text){name, name_length}, out_component);
}

syn_status syn_component_ensure_initial(syn_world *world, syn_entity entity, syn_type_id type_id,
                                        const char *name, uint32_t name_length,
                                        syn_component *out_component) {
    SYN_REQUIRE(world, (name || !name_length) && out_component);
    return syn_component_add_as(world, &syn_host, SYN_ENSURE_INITIAL, entity, type_id,
                                (syn_text){name, name_length}, out_component);
}

static syn_status remove_component(syn_world *world, const syn_author *author,
                                   syn_component component) {
    syn_ref target;
    SYN_TRY(syn_resolve_component(world, component, &target));
    bool opened = syn_step_begin(world);
    SYN_TRY(syn_step_end(world, opened, syn_edit_remove(world, author, target)));
    syn_require_target(world);
    return SYN_OK;
}

syn_status syn_component_remove_as(syn_world *world, const syn_author *author,
                                   syn_component component) {
    return syn_edit_result(world, remove_component(world, author, component));
}

/* Only adding a component can name it. Within one edit it comes back under its old handle, and the
 * journal keeps the text of its old values alive. */
static syn_status add_again(syn_world *world, const syn_author *author, syn_ref target,
                            syn_text name, syn_value *values) {
    syn_pool *pool = target.pool;
    uint32_t entity = syn_row_of(target)->entity;
    uint32_t number = syn_row_of(target)->number;
    uint32_t count = pool->columns.count;
    for (uint32_t index = 0; index < count; index++) {
        const syn_column *column = pool->columns.items[index];
        if (!column->shadowed && syn_column_has(column, target.row)) {
            values[index] = syn_column_value(column, target.row);
        }
        /* The values are written again, which must not undo another peer's write. */
        if (column->property) {
            SYN_TRY(syn_component_require_as(world, author, syn_ref_handle(target), column->key));
        }
    }
    uint64_t id = syn_ref_id(target);
    SYN_TRY(syn_edit_remove(world, author, target));
    /* The server leaves a copy its number. */
    syn_author copier = *author;
    copier.copied = true;
    SYN_TRY(syn_edit_add(world, &copier, entity, pool, id, number, name, &target));
    for (uint32_t index = 0; index < count; index++) {
        if (values[index].type != SYN_VALUE_NONE) {
            SYN_TRY(
                syn_edit_value(world, &copier, target, pool->columns.items[index], &values[index]));
        }
    }
    return SYN_OK;
}

syn_status syn_component_rename_as(syn_world *world, const syn_author *author,
                                   syn_component component, syn_text name) {
    SYN_ASSERT(world->journal.transactions > 0);
    syn_ref target;
    SYN_TRY(syn_resolve_component(world, component, &target));
    if (syn_text_equal(name, syn_blob_text(syn_ref_name(target)))) {
        return SYN_OK;
    }
    syn_value *values = syn_calloc(target.pool->columns.count + 1, sizeof *values);
    syn_status status =
        values ? add_again(world, author, target, name, values) : syn_fail_memory(world);
    syn_free(values);
    return syn_edit_result(world, status);
}

bool syn_component_is_alive(const syn_world *world, syn_component component) {
    return world && syn_peek_component(world, component).pool;
}

syn_status syn_component_get_info(syn_world *world, syn_component component,
                                  syn_component_info *out_info) {
    SYN_REQUIRE(world, out_info && out_info->size > sizeof out_info->size);
    syn_ref target;
    SYN_TRY(syn_resolve_component(world, component, &target));
    syn_component_info info = {.number = syn_row_of(target)->number,
                               .entity =
                                   syn_slot_handle(&world->entities, syn_row_of(target)->entity),
                               .type_id = target.pool->type_id,
                               .name = syn_blob_text(syn_ref_name(target))};
    syn_sized_write(out_info, &info, sizeof info);
    return SYN_OK;
}

syn_status syn_entity_get_components(syn_world *world, syn_entity entity, syn_type_id type_id,
                                     syn_component *out_components, uint32_t capacity,
                                     uint32_t *out_count) {
    SYN_REQUIRE(world, (out_components || !capacity) && out_count);
    uint32_t slot = 0;
    const syn_type *wanted = NULL;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    if (type_id != SYN_ANY_TYPE) {
        SYN_TRY(syn_resolve_type(world, type_id, &wanted));
    }
    syn_handle_list list = syn_handle_list_over(out_components, capacity);
    for (syn_ref component = syn_first_component(world, slot); component.pool;
         component = syn_next_component(world, component)) {
        if (component.pool->type && (!wanted || syn_pool_matches(component.pool, wanted))) {
            syn_list_handle(&list, syn_ref_handle(component));
        }
    }
    *out_count = list.count;
    return SYN_OK;
}

syn_status syn_entity_get_component(syn_world *world, syn_entity entity, syn_type_id type_id,
                                    syn_component *out_component) {
    SYN_REQUIRE(world, out_component);
    uint32_t count = 0;
    *out_component = 0;
    return syn_entity_get_components(world, entity, type_id, out_component, 1, &count);
}
