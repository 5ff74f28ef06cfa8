/* The changes of merge.h, and the assignments that become them. */
#include "base/hash.h"
#include "world/folding.h"
#include "world/items.h"
#include "world/keys.h"
#include "world/merge.h"
#include "world/store.h"

/* Whether the recorder will encode this author's changes of the component. */
static bool is_passed_on(const syn_world *world, const syn_author *author, syn_ref component) {
    if (!syn_is_recorded(world)) {
        return false;
    }
    return syn_origin_is_own(author->origin)
               ? component.pool->replicate &&
                     syn_ref_lifetime(world, component) != SYN_LIFETIME_LOCAL
               : world->journal.kind != SYN_EDIT_REMOTE;
}

/* Adds an entry that is about a cell, and changes nothing. */
static syn_status note(syn_world *world, const syn_author *author, syn_ref component,
                       const syn_column *column, syn_entry entry) {
    SYN_TRY(syn_reserve_entry(world));
    entry.flags |= syn_column_is_default(column, component.row) ? SYN_ENTRY_WAS_DEFAULT : 0;
    entry.pool = (uint16_t)component.pool->index;
    entry.column = (uint16_t)column->index;
    entry.entity = syn_row_of(component)->entity;
    entry.row = component.row;
    syn_commit_entry(world, author, &entry);
    return SYN_OK;
}

/* Conditions. */

syn_status syn_edit_value_condition(syn_world *world, const syn_author *author, syn_ref component,
                                    const syn_column *column, syn_blob *keys) {
    if (!is_passed_on(world, author, component)) {
        return SYN_OK;
    }
    syn_cell cell = syn_column_cell(column, component.row);
    uint64_t checksum = keys ? syn_map_checksum(cell.blob, keys) : syn_cell_checksum(column, cell);
    return note(world, author, component, column,
                (syn_entry){.kind = SYN_ENTRY_VALUE_CONDITION,
                            .before.cell.blob = keys,
                            .after.cell.words = {0, checksum}});
}

static uint64_t mix_pair(uint64_t high, uint64_t low) {
    return syn_mix(syn_mix(high) + low);
}

static uint64_t mix_id(const syn_world *world, uint32_t entity) {
    syn_id id = syn_slot_id(&world->entities, entity);
    return mix_pair(id.high, id.low);
}

static uint64_t sum_contents(syn_world *world, uint32_t entity, syn_hiding hides,
                             const void *self) {
    uint64_t sum = 0;
    for (syn_ref each = syn_first_component(world, entity); each.pool;
         each = syn_next_component(world, each)) {
        world->journal.work += sizeof(syn_row);
        if (each.pool->replicate && !(hides && hides(self, entity, each.pool))) {
            sum += mix_pair(each.pool->type_id, syn_ref_id(each));
        }
    }
    for (uint32_t child = syn_slot_links(&world->entities, entity).first_child; child;
         child = syn_slot_links(&world->entities, child).next) {
        world->journal.work += sizeof(syn_slot);
        if (syn_entity_is_shared(world, child) && !(hides && hides(self, child, NULL))) {
            sum += mix_id(world, child);
        }
    }
    return sum;
}

uint64_t syn_aspect_checksum(syn_world *world, uint32_t entity, syn_aspect aspect, syn_hiding hides,
                             const void *self) {
    uint32_t parent = syn_slot_links(&world->entities, entity).parent;
    switch (aspect) {
    case SYN_ASPECT_NAME:
        return syn_hash_text(syn_name_text(syn_slot_name(&world->entities, entity)), 0);
    case SYN_ASPECT_PARENT:
        return parent ? mix_id(world, parent) : 0;
    case SYN_ASPECT_CONTENTS:
        return sum_contents(world, entity, hides, self);
    default:
        return 0;
    }
}

syn_status syn_edit_entity_condition(syn_world *world, const syn_author *author, uint32_t entity,
                                     syn_aspect aspect) {
    uint64_t checksum = syn_aspect_checksum(world, entity, aspect, NULL, NULL);
    SYN_TRY(syn_reserve_entry(world));
    syn_commit_entry(world, author,
                     &(syn_entry){.kind = SYN_ENTRY_ENTITY_CONDITION,
                                  .entity = entity,
                                  .row = aspect,
                                  .after.cell.words = {0, checksum}});
    return SYN_OK;
}

/* Whole values. */

/* Equal lists may have other ids, which this world must share with the others. */
static syn_status write_whole(syn_world *world, const syn_author *author, syn_ref component,
                              syn_column *column, syn_cell cell) {
    if (syn_origin_is_own(author->origin)) {
        return syn_write_whole(world, author, component, column, cell);
    }
    syn_author writer = *author;
    writer.replays |= syn_has_item_ids(column, cell) ||
                      syn_has_item_ids(column, syn_column_cell(column, component.row));
    return syn_write_whole(world, &writer, component, column, cell);
}

syn_status syn_edit_whole(syn_world *world, const syn_author *author, syn_ref component,
                          syn_column *column, syn_cell cell) {
    syn_value value = syn_cell_value(column->type, cell);
    SYN_TRY(syn_guard_value(world, author, component, column));
    SYN_TRY(syn_validate(world, author, component.pool, column, &value));
    syn_author writer = *author;
    writer.replays = !syn_cell_identical(column, syn_column_cell(column, component.row), cell);
    return syn_write_whole(world, &writer, component, column, cell);
}

syn_status syn_edit_list(syn_world *world, const syn_author *author, syn_ref component,
                         syn_column *column, const syn_value *list, syn_text runs) {
    SYN_TRY(syn_guard_value(world, author, component, column));
    SYN_TRY(syn_validate(world, author, component.pool, column, list));
    syn_cell cell = {0};
    if (!syn_items_create(list, runs, &cell.blob)) {
        return syn_fail_memory(world);
    }
    syn_status status = write_whole(world, author, component, column, cell);
    syn_blob_release(cell.blob);
    return status;
}

syn_status syn_make_items(syn_world *world, const syn_value *list, syn_cell *out_cell) {
    uint64_t first_id = syn_take_item_ids(&world->ids, &world->entities, list->count);
    *out_cell = (syn_cell){0};
    return syn_items_number(list, first_id, &out_cell->blob) ? SYN_OK : syn_fail_memory(world);
}

/* Differences. */

/* Only what is new is judged, so a value that is over a limit which was lowered since may shrink,
 * and an append costs the same in a list of any length. */
static syn_status check_result(const syn_author *author, const syn_column *column, syn_cell base,
                               syn_cell added, syn_cell result, syn_error *error) {
    const syn_property *property = author->trusted ? NULL : column->property;
    syn_value value = syn_cell_value(column->type, result);
    if (column->is_blob && value.as.text.length > SYN_MAX_VALUE_BYTES) {
        return syn_check_type(column->type, &value, error);
    }
    if (!property) {
        return SYN_OK;
    }
    if (syn_is_list_type(column->type)) {
        bool is_too_long = added.blob && property->max_items && value.count > property->max_items;
        value = is_too_long ? value : syn_cell_value(column->type, added);
    } else if (column->is_blob && value.as.text.length <= syn_blob_text(base.blob).length) {
        return SYN_OK;
    }
    return syn_check_rules(property, &value, error);
}

/* Initial values merge with nothing. The server passes a difference on only where that is shorter
 * than the result, and where every reader has the value that it started from. A client's replay
 * leaves the same entries as the edit did. */
static bool is_written_whole(const syn_world *world, const syn_author *author, syn_ref component,
                             const syn_column *column, const syn_difference *difference) {
    if (syn_origin_is_own(author->origin)) {
        return world->journal.depth == 0 || syn_ensuring_of(world, component);
    }
    return world->journal.kind != SYN_EDIT_REMOTE && (!column->is_blob || difference->is_placed ||
                                                      syn_column_is_default(column, component.row));
}

static syn_status store_result(syn_world *world, const syn_author *author, syn_ref component,
                               syn_column *column, const syn_difference *difference,
                               syn_cell result) {
    if (is_written_whole(world, author, component, column, difference)) {
        return write_whole(world, author, component, column, result);
    }
    if (is_passed_on(world, author, component)) {
        SYN_TRY(note(world, author, component, column,
                     (syn_entry){.kind = SYN_ENTRY_DIFFERENCE,
                                 .flags = (difference->is_required ? SYN_ENTRY_REQUIRED : 0) |
                                          (difference->is_assigned ? SYN_ENTRY_ASSIGNED : 0) |
                                          (difference->is_placed ? SYN_ENTRY_PLACED : 0),
                                 .before.cell.blob = difference->removed,
                                 .after.cell = difference->added}));
    }
    SYN_TRY(syn_write_implied(world, author, component, column, result));
    syn_fold_journal(world);
    return SYN_OK;
}

static syn_status apply(syn_world *world, const syn_author *author, syn_ref component,
                        syn_column *column, const syn_difference *difference, syn_cell base) {
    syn_cell result;
    syn_error error;
    syn_status status =
        syn_difference_apply(column, base, difference, &result, &world->journal.work, &error);
    if (status == SYN_OK) {
        status = check_result(author, column, base, difference->added, result, &error);
    }
    status = status == SYN_OK ? store_result(world, author, component, column, difference, result)
                              : syn_refuse_write(world, component.pool, column, &error);
    syn_cell_release(column, result);
    return status;
}

syn_status syn_edit_difference(syn_world *world, const syn_author *author, syn_ref component,
                               syn_column *column, const syn_difference *difference,
                               syn_cell fallback) {
    SYN_TRY(syn_guard_value(world, author, component, column));
    return apply(world, author, component, column, difference,
                 syn_column_has(column, component.row) ? syn_column_cell(column, component.row)
                                                       : fallback);
}

/* Assignments. */

static syn_status write_new_items(syn_world *world, const syn_author *author, syn_ref component,
                                  syn_column *column, syn_cell cell) {
    syn_value list = syn_cell_value(column->type, cell);
    SYN_TRY(syn_make_items(world, &list, &cell));
    syn_status status = write_whole(world, author, component, column, cell);
    syn_blob_release(cell.blob);
    return status;
}

static syn_status apply_found(syn_world *world, const syn_author *author, syn_ref component,
                              syn_column *column, syn_difference *difference) {
    if (syn_is_list_type(column->type)) {
        syn_cell unnamed = difference->added;
        syn_value items = syn_cell_value(column->type, unnamed);
        syn_status status = syn_make_items(world, &items, &difference->added);
        syn_blob_release(unnamed.blob);
        SYN_TRY(status);
    }
    difference->is_required = world->journal.transactions > 0;
    difference->is_assigned = true;
    return apply(world, author, component, column, difference,
                 syn_column_cell(column, component.row));
}

static syn_status assign(syn_world *world, const syn_author *author, syn_ref component,
                         syn_column *column, syn_cell cell) {
    syn_difference difference;
    syn_error error;
    syn_status status = syn_difference_find(column, syn_column_cell(column, component.row), cell,
                                            &difference, &error);
    if (status == SYN_DONE) {
        SYN_TRY(syn_edit_value_condition(world, author, component, column, NULL));
        return write_new_items(world, author, component, column, cell);
    }
    status = status == SYN_OK ? apply_found(world, author, component, column, &difference)
                              : syn_refuse_write(world, component.pool, column, &error);
    syn_difference_release(column, difference);
    return status;
}

syn_status syn_assign_blob(syn_world *world, const syn_author *author, syn_ref component,
                           syn_column *column, syn_cell cell) {
    if (!syn_origin_is_own(author->origin) || !is_passed_on(world, author, component) ||
        syn_merging_of(column->type) == SYN_MERGES_NOTHING) {
        return write_whole(world, author, component, column, cell);
    }
    /* A copy and an initial value say what the value is, not how it changed. */
    if (author->copied || syn_ensuring_of(world, component)) {
        return (syn_is_list_type(column->type) ? write_new_items : write_whole)(
            world, author, component, column, cell);
    }
    if (syn_cell_equal(column, syn_column_cell(column, component.row), cell) &&
        !syn_is_rewrite_wanted(world, author, component, column)) {
        return SYN_OK;
    }
    bool opened = syn_step_begin(world);
    return syn_step_end(world, opened, assign(world, author, component, column, cell));
}
