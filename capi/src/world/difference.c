#include "world/difference.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "world/items.h"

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

/* Maps, which are stored in the order of their keys. */

typedef struct map_cursor {
    const char *key; /* NULL after the last entry. */
    const char *value;
    const char *next;
    const char *end;
} map_cursor;

static void advance(map_cursor *cursor) {
    cursor->key = cursor->next < cursor->end ? cursor->next : NULL;
    if (cursor->key) {
        cursor->value = cursor->key + strlen(cursor->key) + 1;
        cursor->next = cursor->value + strlen(cursor->value) + 1;
    }
}

static map_cursor first_entry(const syn_blob *map) {
    map_cursor cursor = {0};
    if (map) {
        syn_text packed = syn_blob_text(map);
        cursor = (map_cursor){.next = packed.data, .end = packed.data + packed.length};
        advance(&cursor);
    }
    return cursor;
}

/* The end of a map comes after every key. */
static int compare_keys(const map_cursor *left, const map_cursor *right) {
    return left->key && right->key ? strcmp(left->key, right->key) : !left->key - !right->key;
}

typedef struct map_builder {
    syn_buffer bytes;
    uint32_t count;
} map_builder;

static void put_entry(map_builder *map, const map_cursor *entry) {
    syn_buffer_append(&map->bytes, entry->key, (size_t)(entry->next - entry->key));
    map->count++;
}

static void put_key(map_builder *map, const map_cursor *entry) {
    syn_buffer_append(&map->bytes, entry->key, (size_t)(entry->value - entry->key));
    syn_buffer_append_byte(&map->bytes, 0);
    map->count++;
}

static syn_status finish_map(map_builder *map, syn_blob **out_map, syn_error *error) {
    bool made = !map->bytes.failed && syn_blob_create((syn_text){(const char *)map->bytes.data,
                                                                 syn_short_length(&map->bytes)},
                                                      out_map);
    syn_buffer_free(&map->bytes);
    if (made && *out_map) {
        (*out_map)->count = map->count;
    }
    return need_memory(made, error);
}

static syn_status compare_maps(const syn_blob *before, const syn_blob *after,
                               syn_difference *out_difference, syn_error *error) {
    map_builder added = {0};
    map_builder removed = {0};
    for (map_cursor old = first_entry(before), new = first_entry(after); old.key || new.key;) {
        int order = compare_keys(&old, &new);
        if (order < 0) {
            put_key(&removed, &old);
        } else if (order > 0 || strcmp(old.value, new.value) != 0) {
            put_entry(&added, &new);
        }
        if (order <= 0) {
            advance(&old);
        }
        if (order >= 0) {
            advance(&new);
        }
    }
    syn_status status = finish_map(&added, &out_difference->added.blob, error);
    return finish_map(&removed, &out_difference->removed, error) == SYN_OK ? status
                                                                           : SYN_ERR_MEMORY;
}

/* Moves on to `key`, and says whether the map has it. */
static bool seek(map_cursor *map, const map_cursor *key) {
    while (compare_keys(map, key) < 0) {
        advance(map);
    }
    return compare_keys(map, key) == 0;
}

static syn_status require_keys(const syn_blob *map, const syn_blob *keys, syn_error *error) {
    map_cursor entry = first_entry(map);
    for (map_cursor key = first_entry(keys); key.key; advance(&key)) {
        if (!seek(&entry, &key)) {
            return syn_error_set(error, SYN_ERR_NOT_FOUND, "the key %s was removed already",
                                 syn_quote(syn_text_of(key.key)).text);
        }
    }
    return SYN_OK;
}

static syn_status change_map(const syn_blob *base, const syn_difference *difference,
                             syn_blob **out_map, syn_error *error) {
    SYN_TRY(difference->is_required ? require_keys(base, difference->removed, error) : SYN_OK);
    map_builder map = {0};
    map_cursor removed = first_entry(difference->removed);
    for (map_cursor old = first_entry(base), new = first_entry(difference->added.blob);
         old.key || new.key;) {
        int order = compare_keys(&old, &new);
        if (order >= 0) {
            put_entry(&map, &new);
            advance(&new);
        } else if (!seek(&removed, &old)) {
            put_entry(&map, &old);
        }
        if (order <= 0) {
            advance(&old);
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
