#include "world/difference.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "world/items.h"
#include "world/keys.h"

syn_merging syn_merging_of(syn_value_type type) {
    switch (type) {
    case SYN_VALUE_INT:
    case SYN_VALUE_FLOAT:
    case SYN_VALUE_DOUBLE:
        return SYN_MERGES_AMOUNTS;
    case SYN_VALUE_MAP:
        return SYN_MERGES_KEYS;
    default:
        return syn_is_list_type(type) ? SYN_MERGES_ITEMS : SYN_MERGES_NOTHING;
    }
}

uint64_t syn_cell_checksum(const syn_column *column, syn_cell cell) {
    return syn_hash_text(column->is_blob ? syn_blob_text(cell.blob)
                                         : (syn_text){(const char *)&cell, column->cell_size},
                         0);
}

bool syn_cell_identical(const syn_column *column, syn_cell left, syn_cell right) {
    return syn_cell_equal(column, left, right) &&
           (!column->is_blob || syn_text_equal(syn_blob_text(syn_blob_tag(left.blob)),
                                               syn_blob_text(syn_blob_tag(right.blob))));
}

static syn_status need_memory(bool made, syn_error *error) {
    return made ? SYN_OK : syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
}

/* Numbers. */

static syn_status add_amount(syn_value_type type, syn_cell base, syn_cell amount, syn_cell *out_sum,
                             syn_error *error) {
    if (type == SYN_VALUE_FLOAT) {
        out_sum->lanes[0] = base.lanes[0] + amount.lanes[0];
    } else if (type == SYN_VALUE_DOUBLE) {
        double real = syn_cell_value(type, base).as.real + syn_cell_value(type, amount).as.real;
        *out_sum = syn_load_cell(&real, sizeof real);
    } else if (amount.integer > 0 ? base.integer <= INT64_MAX - amount.integer
                                  : base.integer >= INT64_MIN - amount.integer) {
        out_sum->integer = base.integer + amount.integer;
    } else {
        return syn_error_set(error, SYN_ERR_RANGE, "%s plus %s does not fit in 64 bits",
                             syn_number_from_int(base.integer).text,
                             syn_number_from_int(amount.integer).text);
    }
    syn_value sum = syn_cell_value(type, *out_sum);
    return syn_check_type(type, &sum, error);
}

bool syn_amount_between(syn_value_type type, syn_cell from, syn_cell to, syn_cell *out_amount) {
    syn_cell opposite = {0};
    if (type == SYN_VALUE_FLOAT) {
        opposite.lanes[0] = -from.lanes[0];
    } else if (type == SYN_VALUE_DOUBLE) {
        double real = -syn_cell_value(type, from).as.real;
        opposite = syn_load_cell(&real, sizeof real);
    } else if (from.integer == INT64_MIN) {
        return false;
    } else {
        opposite.integer = -from.integer;
    }
    syn_error error;
    *out_amount = (syn_cell){0};
    return add_amount(type, to, opposite, out_amount, &error) == SYN_OK;
}

/* Maps. */

static syn_status finish_map(syn_map_builder *map, syn_blob **out_map, syn_error *error) {
    return need_memory(syn_map_finish(map, out_map), error);
}

static syn_status compare_maps(const syn_blob *before, const syn_blob *after,
                               syn_difference *out_difference, syn_error *error) {
    syn_map_builder added = {0};
    syn_map_builder removed = {0};
    for (syn_map_cursor old = syn_map_start(before), new = syn_map_start(after);
         old.key || new.key;) {
        int order = syn_map_compare(&old, &new);
        if (order < 0) {
            syn_map_put_key(&removed, &old);
        } else if (order > 0 || strcmp(old.value, new.value) != 0) {
            syn_map_put_entry(&added, &new);
        }
        if (order <= 0) {
            syn_map_advance(&old);
        }
        if (order >= 0) {
            syn_map_advance(&new);
        }
    }
    syn_status status = finish_map(&added, &out_difference->added.blob, error);
    return finish_map(&removed, &out_difference->removed, error) == SYN_OK ? status
                                                                           : SYN_ERR_MEMORY;
}

static syn_status require_keys(const syn_blob *map, const syn_blob *keys, syn_error *error) {
    syn_map_cursor entry = syn_map_start(map);
    for (syn_map_cursor key = syn_map_start(keys); key.key; syn_map_advance(&key)) {
        if (!syn_map_seek(&entry, &key)) {
            return syn_error_set(error, SYN_ERR_NOT_FOUND, "the key %s was removed already",
                                 syn_quote(syn_text_of(key.key)).text);
        }
    }
    return SYN_OK;
}

static syn_status change_map(const syn_blob *base, const syn_difference *difference,
                             syn_blob **out_map, syn_error *error) {
    SYN_TRY(difference->is_required ? require_keys(base, difference->removed, error) : SYN_OK);
    syn_map_builder map = {0};
    syn_map_cursor removed = syn_map_start(difference->removed);
    for (syn_map_cursor old = syn_map_start(base), new = syn_map_start(difference->added.blob);
         old.key || new.key;) {
        int order = syn_map_compare(&old, &new);
        if (order >= 0) {
            syn_map_put_entry(&map, &new);
            syn_map_advance(&new);
        } else if (!syn_map_seek(&removed, &old)) {
            syn_map_put_entry(&map, &old);
        }
        if (order <= 0) {
            syn_map_advance(&old);
        }
    }
    return finish_map(&map, out_map, error);
}

/* Lists. */

static syn_status compare_lists(syn_value_type type, syn_cell before, syn_cell after,
                                syn_difference *out_difference, syn_error *error) {
    syn_value old = syn_cell_value(type, before);
    syn_value new = syn_cell_value(type, after);
    if (new.count < old.count) {
        syn_status status =
            syn_items_find_removed(type, before.blob, after.blob, &out_difference->removed);
        return status == SYN_DONE ? status : need_memory(status == SYN_OK, error);
    }
    uint32_t kept = old.as.text.length;
    if (new.as.text.length < kept || memcmp(old.as.text.data, new.as.text.data, kept) != 0) {
        return SYN_DONE;
    }
    new.count -= old.count;
    new.as.text = (syn_text){new.as.text.data + kept, new.as.text.length - kept};
    return syn_cell_create_blob(&new, &out_difference->added, error);
}

static syn_status change_list(syn_value_type type, syn_blob *base, const syn_difference *difference,
                              syn_blob **out_list, uint64_t *work, syn_error *error) {
    if (difference->is_placed) {
        *work += syn_blob_text(base).length + syn_blob_text(syn_blob_tag(base)).length;
        syn_status status =
            syn_items_insert(type, base, difference->added.blob, difference->removed, out_list);
        return status == SYN_DONE
                   ? syn_error_set(error, SYN_ERR_CONFLICT, "an item to put back is there already")
                   : need_memory(status == SYN_OK, error);
    }
    if (!difference->removed) {
        return need_memory(syn_items_join(base, difference->added.blob, out_list, work), error);
    }
    syn_blob *rest = NULL;
    uint64_t missing = 0;
    *work += syn_blob_text(base).length + syn_blob_text(syn_blob_tag(base)).length;
    SYN_TRY(need_memory(syn_items_remove(type, base, difference->removed, &rest, &missing), error));
    syn_status status =
        difference->is_required && missing > 0
            ? syn_error_set(error, SYN_ERR_NOT_FOUND, "an item to remove was removed already")
            : need_memory(syn_items_join(rest, difference->added.blob, out_list, work), error);
    syn_blob_release(rest);
    return status;
}

/* Any type. */

syn_status syn_difference_find(const syn_column *column, syn_cell before, syn_cell after,
                               syn_difference *out_difference, syn_error *error) {
    SYN_ASSERT(column->is_blob && syn_merging_of(column->type) != SYN_MERGES_NOTHING);
    *out_difference = (syn_difference){0};
    return syn_is_list_type(column->type)
               ? compare_lists(column->type, before, after, out_difference, error)
               : compare_maps(before.blob, after.blob, out_difference, error);
}

syn_status syn_difference_apply(const syn_column *column, syn_cell base,
                                const syn_difference *difference, syn_cell *out_result,
                                uint64_t *work, syn_error *error) {
    SYN_ASSERT(syn_merging_of(column->type) != SYN_MERGES_NOTHING);
    *out_result = (syn_cell){0};
    if (!column->is_blob) {
        return add_amount(column->type, base, difference->added, out_result, error);
    }
    if (syn_is_list_type(column->type)) {
        return change_list(column->type, base.blob, difference, &out_result->blob, work, error);
    }
    *work += syn_blob_text(base.blob).length;
    return change_map(base.blob, difference, &out_result->blob, error);
}
