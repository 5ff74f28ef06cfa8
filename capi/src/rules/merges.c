#include "rules/merges.h"

#include "rules/access.h"
#include "rules/execution.h"
#include "world/items.h"
#include "world/keys.h"
#include "world/merge.h"

/* A few bytes of a batch can make the server go through a whole large value. */
static syn_status check_work(const syn_applier *applier) {
    if (applier->execution && applier->execution->policy &&
        applier->world->journal.work > SYN_MAX_MERGING_BYTES) {
        return syn_fail(applier->world, SYN_ERR_LIMIT,
                        "these edits go through large maps or lists too often for one batch: make "
                        "them in fewer assignments, or in several transactions");
    }
    return SYN_OK;
}

/* Differences. */

static syn_status read_cell(const syn_column *column, const syn_value *value, syn_cell *out_cell,
                            syn_error *error) {
    SYN_TRY(syn_check_type(column->type, value, error));
    return syn_cell_create(column, value, out_cell, error);
}

static syn_status read_difference(const syn_column *column, const syn_operation *operation,
                                  syn_difference *out_difference, syn_error *error) {
    const syn_value *added = &operation->write.value;
    if (syn_is_list_type(column->type)) {
        SYN_TRY(syn_check_type(column->type, added, error));
        return syn_items_create(added, operation->item_ids, &out_difference->added.blob) &&
                       syn_blob_create(operation->removed.as.text, &out_difference->removed)
                   ? SYN_OK
                   : syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    SYN_TRY(read_cell(column, added, &out_difference->added, error));
    if (!column->is_blob) {
        return SYN_OK;
    }
    syn_cell removed = {0};
    SYN_TRY(read_cell(column, &operation->removed, &removed, error));
    out_difference->removed = removed.blob;
    return SYN_OK;
}

/* The writer has every value that the server has, and for the rest its own defaults. */
static bool starts_as_for_writer(const syn_column *column, uint32_t row,
                                 const syn_operation *operation, syn_cell fallback) {
    if (!syn_column_is_default(column, row)) {
        return true;
    }
    return operation->fallback.type != SYN_VALUE_NONE &&
           (!column->property || syn_cell_equal(column, column->default_cell, fallback));
}

syn_status syn_apply_difference(syn_applier *applier, const syn_operation *operation,
                                syn_ref component) {
    syn_column *column = operation->column->column;
    SYN_TRY(check_work(applier));
    syn_difference difference = {.is_required = operation->flag, .is_placed = operation->is_placed};
    syn_cell fallback = {0};
    syn_error error;
    syn_status status = read_difference(column, operation, &difference, &error);
    if (status == SYN_OK && operation->fallback.type != SYN_VALUE_NONE) {
        status = read_cell(column, &operation->fallback, &fallback, &error);
    }
    if (status != SYN_OK) {
        syn_fail(applier->world, status, "%s: %s", syn_describe_column(component.pool, column).text,
                 error.text);
    } else {
        if (applier->execution && applier->execution->policy) {
            applier->execution->verbatim &=
                starts_as_for_writer(column, component.row, operation, fallback);
        }
        status = syn_edit_difference(applier->world, &applier->author, component, column,
                                     &difference, fallback);
    }
    if (status != SYN_OK && applier->execution) {
        applier->execution->reads_values = true; /* Another value might have taken it. */
    }
    syn_difference_release(column, difference);
    syn_cell_release(column, fallback);
    return status;
}

syn_status syn_apply_list(syn_applier *applier, const syn_operation *operation, syn_ref component) {
    syn_column *column = operation->column->column;
    const syn_value *list = &operation->write.value;
    syn_author author = applier->author;
    if (applier->execution) {
        author.copied =
            syn_execution_may_copy(applier->execution, component.pool, column, list, author.copied);
    }
    return syn_edit_list(applier->world, &author, component, column, list, operation->item_ids);
}

/* Conditions. They bind no column, since they write nothing and need no role. */

static syn_status find_checksum(syn_world *world, const syn_operation *operation,
                                const syn_column *column, syn_cell cell, uint64_t *out_checksum) {
    world->journal.work += column->is_blob ? syn_blob_text(cell.blob).length : 0;
    if (operation->keys.type == SYN_VALUE_NONE) {
        *out_checksum = syn_cell_checksum(column, cell);
        return SYN_OK;
    }
    syn_cell keys = {0};
    SYN_TRY(read_cell(column, &operation->keys, &keys, &world->error));
    *out_checksum = syn_map_checksum(cell.blob, keys.blob);
    syn_blob_release(keys.blob);
    return SYN_OK;
}

static syn_status check_value(syn_applier *applier, const syn_operation *operation,
                              uint32_t entity) {
    syn_world *world = applier->world;
    const syn_column_definition *definition = operation->column;
    const syn_pool *pool = syn_find_pool(world, definition->type_id);
    syn_ref component = syn_find_component(world, entity, pool, operation->write.component);
    if (!component.pool) {
        return syn_fail(world, SYN_ERR_CONFLICT, "the %s that this edit depends on is not on %s",
                        syn_describe_type(world, definition->type_id).text,
                        syn_describe_entity(world, entity).text);
    }
    const syn_column *column =
        syn_pool_find_column(pool, definition->key, (syn_value_type)definition->type);
    bool holds = operation->flag;
    if (column && !column->shadowed && syn_column_has(column, component.row)) {
        uint64_t checksum = 0;
        SYN_TRY(find_checksum(world, operation, column, syn_column_cell(column, component.row),
                              &checksum));
        holds = checksum == operation->checksum;
        if (applier->is_undo &&
            !syn_table_put(&applier->required, syn_ref_handle(component), column->index, 1)) {
            return syn_fail_memory(world);
        }
    }
    return holds ? SYN_OK
                 : syn_fail(
                       world, SYN_ERR_CONFLICT,
                       "%s on %s has changed, and this edit depends on the value that it saw",
                       (column ? syn_describe_column(pool, column) : syn_describe_pool(pool)).text,
                       syn_describe_entity(world, entity).text);
}

/* A checksum of what its writer may not read would let that guess at it. */
static bool hides(const void *self, uint32_t entity, const syn_pool *pool) {
    const syn_applier *applier = self;
    syn_execution *execution = applier->execution;
    if (!applier->hides) {
        return false;
    }
    syn_sight sight = syn_writers_sight(execution->rules, &execution->writer, entity);
    return pool ? !syn_may_read_type(&execution->writer, pool, sight == SYN_OWNED)
                : sight == SYN_HIDDEN;
}

static syn_status check_aspect(syn_applier *applier, const syn_operation *operation,
                               uint32_t entity) {
    static const char *const changes[] = {[SYN_ASPECT_EXISTENCE] = "changed",
                                          [SYN_ASPECT_NAME] = "been renamed",
                                          [SYN_ASPECT_PARENT] = "been moved",
                                          [SYN_ASPECT_CONTENTS] = "other components or children"};
    syn_aspect aspect = (syn_aspect)operation->number;
    return syn_aspect_checksum(applier->world, entity, aspect, hides, applier) ==
                   operation->checksum
               ? SYN_OK
               : syn_fail(applier->world, SYN_ERR_CONFLICT,
                          "%s has %s, and this edit depends on what it saw",
                          syn_describe_entity(applier->world, entity).text, changes[aspect]);
}

syn_status syn_check_condition(syn_applier *applier, const syn_operation *operation) {
    syn_world *world = applier->world;
    SYN_TRY(check_work(applier));
    applier->subject = operation->entity;
    applier->execution->is_self_contained = false; /* A condition leaves no entry. */
    applier->execution->reads_values |= operation->code == SYN_OP_REQUIRE_VALUE;
    uint32_t entity = syn_applier_find(applier, operation->entity);
    if (!entity) {
        return syn_fail(world, SYN_ERR_CONFLICT,
                        "entity %s, which this edit depends on, is not in the space",
                        syn_id_format(operation->entity).text);
    }
    if (operation->code != SYN_OP_REQUIRE_VALUE) {
        return check_aspect(applier, operation, entity);
    }
    SYN_TRY(syn_applier_need_reading(applier, entity,
                                     syn_find_pool(world, operation->column->type_id)));
    return check_value(applier, operation, entity);
}

/* The writer could not require a key that it had not heard of. */
syn_status syn_check_component_required(const syn_applier *applier, syn_ref component) {
    const syn_pool *pool = component.pool;
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        const syn_column *column = pool->columns.items[index];
        if (!column->shadowed && !syn_column_is_default(column, component.row) &&
            !syn_is_servers_mark(pool, column) &&
            !syn_table_find(&applier->required, syn_ref_handle(component), column->index)) {
            return syn_fail(
                applier->world, SYN_ERR_CONFLICT, "%s on %s has changed since",
                syn_describe_column(pool, column).text,
                syn_describe_entity(applier->world, syn_row_of(component)->entity).text);
        }
    }
    return SYN_OK;
}

syn_status syn_check_entity_required(const syn_applier *applier, uint32_t entity) {
    for (syn_ref each = syn_first_component(applier->world, entity); each.pool;
         each = syn_next_component(applier->world, each)) {
        if (each.pool->replicate && !hides(applier, entity, each.pool)) {
            SYN_TRY(syn_check_component_required(applier, each));
        }
    }
    return SYN_OK;
}
