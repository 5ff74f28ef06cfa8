#include "history/values.h"

#include "world/edit.h"
#include "world/items.h"
#include "world/keys.h"
#include "world/merge.h"

/* Each part goes through the whole map, so the keys of a larger change share this many. */
enum { MAX_KEY_PARTS = 16 };

typedef struct target {
    syn_world *world;
    syn_ref component;
    syn_column *column;
} target;

static syn_cell present(const target *cell) {
    return syn_column_cell(cell->column, cell->component.row);
}

syn_status syn_fail_changed(syn_world *world, syn_ref component, const syn_column *column) {
    return syn_fail(world, SYN_ERR_CONFLICT, "%s on %s has changed since",
                    syn_describe_column(component.pool, column).text,
                    syn_describe_entity(world, syn_row_of(component)->entity).text);
}

static syn_status apply(const target *cell, const syn_difference *difference) {
    return syn_edit_difference(cell->world, &syn_host, cell->component, cell->column, difference,
                               (syn_cell){0});
}

static syn_status reverse_whole(const target *cell, const syn_change *change) {
    if (!syn_cell_equal(cell->column, present(cell), change->after.cell)) {
        return syn_fail_changed(cell->world, cell->component, cell->column);
    }
    SYN_TRY(syn_edit_value_condition(cell->world, &syn_host, cell->component, cell->column, NULL));
    return syn_edit_whole(cell->world, &syn_host, cell->component, cell->column,
                          change->before.cell);
}

/* Rounding may keep the opposite amount from giving the former value. */
static syn_status reverse_amount(const target *cell, const syn_change *change) {
    syn_difference back = {0};
    syn_cell result;
    syn_error error;
    bool is_exact = syn_amount_between(cell->column->type, change->after.cell, change->before.cell,
                                       &back.added) &&
                    (!syn_cell_equal(cell->column, present(cell), change->after.cell) ||
                     (syn_difference_apply(cell->column, change->after.cell, &back, &result,
                                           &(uint64_t){0}, &error) == SYN_OK &&
                      syn_cell_equal(cell->column, result, change->before.cell)));
    return is_exact ? apply(cell, &back) : reverse_whole(cell, change);
}

/* Lists. */

static bool intersect(syn_value_type type, const syn_blob *list, const syn_blob *other,
                      syn_blob **out_common) {
    syn_blob *rest = NULL;
    bool made = syn_items_subtract(type, list, other, &rest) &&
                syn_items_subtract(type, list, rest, out_common);
    syn_blob_release(rest);
    return made;
}

/* An item whose id is only its index may be another by now, so the bytes are compared too. */
static syn_status remove_items(const target *cell, const syn_blob *added) {
    syn_cell found = {0};
    syn_cell expected = {0};
    syn_difference removal = {.is_required = true};
    syn_status status = SYN_OK;
    if (!intersect(cell->column->type, present(cell).blob, added, &found.blob) ||
        !intersect(cell->column->type, added, found.blob, &expected.blob) ||
        !syn_items_name_all(found.blob, &removal.removed)) {
        status = syn_fail_memory(cell->world);
    } else if (!found.blob || !syn_cell_equal(cell->column, found, expected)) {
        status = syn_fail_changed(cell->world, cell->component, cell->column);
    } else {
        status = apply(cell, &removal);
    }
    syn_blob_release(found.blob);
    syn_blob_release(expected.blob);
    syn_blob_release(removal.removed);
    return status;
}

/* Maps. */

/* The keys of one part. */
typedef struct key_part {
    syn_map_builder keys;
    syn_map_builder added;
    syn_map_builder removed;
} key_part;

static syn_status write_keys(const target *cell, syn_blob *keys, const syn_difference *difference) {
    SYN_TRY(syn_edit_value_condition(cell->world, &syn_host, cell->component, cell->column, keys));
    return apply(cell, difference);
}

static void finish_keys(syn_reversal *reversal, const target *cell, key_part *part) {
    syn_blob *keys = NULL;
    syn_difference difference = {0};
    bool made = syn_map_finish(&part->keys, &keys);
    made &= syn_map_finish(&part->added, &difference.added.blob);
    made &= syn_map_finish(&part->removed, &difference.removed);
    *part = (key_part){0};
    syn_status status = made ? SYN_OK : syn_fail_memory(cell->world);
    if (made && keys) {
        syn_edit_begin(cell->world, SYN_EDIT_GROUP);
        status = syn_edit_end(cell->world, write_keys(cell, keys, &difference));
    }
    if (status != SYN_OK) {
        reversal->skip(reversal);
    }
    syn_blob_release(keys);
    syn_difference_release(cell->column, difference);
}

static uint32_t count_of(const syn_blob *map) {
    return map ? map->count : 0;
}

static void reverse_keys(syn_reversal *reversal, const target *cell, const syn_change *change) {
    syn_blob *map = syn_blob_retain(present(cell).blob);
    uint32_t most = count_of(change->before.blob) > count_of(change->after.blob)
                        ? count_of(change->before.blob)
                        : count_of(change->after.blob);
    syn_map_cursor now = syn_map_start(map);
    syn_map_cursor old = syn_map_start(change->before.blob);
    syn_map_cursor new = syn_map_start(change->after.blob);
    key_part part = {0};
    while (old.key || new.key) {
        int order = syn_map_compare(&old, &new);
        const syn_map_cursor *key = !new.key || (old.key && order <= 0) ? &old : &new;
        if (syn_map_seek(&now, key) ? order >= 0 && strcmp(now.value, new.value) == 0 : order < 0) {
            syn_map_put_key(&part.keys, key);
            (order <= 0 ? syn_map_put_entry
                        : syn_map_put_key)(order <= 0 ? &part.added : &part.removed, key);
        } else {
            syn_fail_changed(cell->world, cell->component, cell->column);
            syn_fail(cell->world, SYN_ERR_CONFLICT, "the key %s of %s",
                     syn_quote(syn_text_of(key->key)).text, cell->world->error.text);
            reversal->skip(reversal);
        }
        if ((uint64_t)part.keys.count * MAX_KEY_PARTS >= most) {
            finish_keys(reversal, cell, &part);
        }
        if (order <= 0) {
            syn_map_advance(&old);
        }
        if (order >= 0) {
            syn_map_advance(&new);
        }
    }
    finish_keys(reversal, cell, &part);
    syn_blob_release(map);
}

static syn_status reverse_cell(const target *cell, const syn_change *change) {
    switch (change->kind) {
    case SYN_CHANGE_AMOUNT:
        return reverse_amount(cell, change);
    case SYN_CHANGE_ITEMS_ADDED:
        return remove_items(cell, change->after.blob);
    case SYN_CHANGE_ITEMS_REMOVED:
        return apply(cell, &(syn_difference){.added = change->before.cell,
                                             .removed = change->after.blob,
                                             .is_placed = true});
    default:
        return reverse_whole(cell, change);
    }
}

syn_status syn_reverse_value(syn_reversal *reversal, syn_ref component) {
    syn_world *world = reversal->world;
    const target cell = {world, component, syn_change_column(world, reversal->part)};
    if (reversal->part->kind == SYN_CHANGE_KEYS) {
        reverse_keys(reversal, &cell, reversal->part);
        return SYN_OK;
    }
    syn_edit_begin(world, SYN_EDIT_GROUP);
    return syn_edit_end(world, reverse_cell(&cell, reversal->part));
}
