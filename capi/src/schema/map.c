/* Maps of strings, packed as key, NUL, value, NUL for each entry. */
#include <stdio.h>

#include "schema/literal.h"
#include "schema/validate.h"

static bool take_piece(syn_text packed, uint32_t *offset, syn_text *out_piece) {
    const char *end =
        *offset < packed.length ? memchr(packed.data + *offset, 0, packed.length - *offset) : NULL;
    if (end) {
        *out_piece = (syn_text){packed.data + *offset, (uint32_t)(end - packed.data) - *offset};
        *offset += out_piece->length + 1;
    }
    return end != NULL;
}

syn_status syn_map_next(const syn_value *map, uint32_t *cursor, syn_text *out_key,
                        syn_text *out_value) {
    if (!map || !cursor || !out_key || !out_value) {
        return SYN_ERR_ARGUMENT;
    }
    if (map->type != SYN_VALUE_MAP) {
        return SYN_ERR_TYPE;
    }
    uint32_t offset = *cursor;
    if (offset >= map->as.text.length) {
        return SYN_DONE;
    }
    if (!map->as.text.data || !take_piece(map->as.text, &offset, out_key) ||
        !take_piece(map->as.text, &offset, out_value)) {
        return SYN_ERR_ARGUMENT;
    }
    *cursor = offset;
    return SYN_OK;
}

static const char *next_entry(const char *entry) {
    entry += strlen(entry) + 1;
    return entry + strlen(entry) + 1;
}

static bool is_sorted(const syn_value *map) {
    const char *entry = map->as.text.data;
    for (uint32_t index = 1; index < map->count; index++) {
        const char *next = next_entry(entry);
        if (strcmp(entry, next) >= 0) {
            return false;
        }
        entry = next;
    }
    return true;
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static syn_status copy_entries(const char *const *entries, uint32_t count, char *out_bytes,
                               syn_error *error) {
    for (uint32_t index = 0; index < count; index++) {
        if (index > 0 && strcmp(entries[index - 1], entries[index]) == 0) {
            return syn_error_set(error, SYN_ERR_VALUE, "the map has the key %s twice",
                                 syn_quote(syn_text_of(entries[index])).text);
        }
        size_t length = (size_t)(next_entry(entries[index]) - entries[index]);
        memcpy(out_bytes, entries[index], length);
        out_bytes += length;
    }
    return SYN_OK;
}

static syn_status sort_map(const syn_value *map, char *out_bytes, syn_error *error) {
    if (is_sorted(map)) {
        if (map->as.text.length > 0) {
            memcpy(out_bytes, map->as.text.data, map->as.text.length);
        }
        return SYN_OK;
    }
    const char **entries = syn_calloc(map->count, sizeof *entries);
    if (!entries) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    entries[0] = map->as.text.data;
    for (uint32_t index = 1; index < map->count; index++) {
        entries[index] = next_entry(entries[index - 1]);
    }
    qsort(entries, map->count, sizeof *entries, compare_entries);
    syn_status status = copy_entries(entries, map->count, out_bytes, error);
    syn_free(entries);
    return status;
}

static syn_status check_map(const syn_value *map, syn_error *error) {
    uint32_t cursor = 0;
    uint32_t count = 0;
    syn_text key;
    syn_text text;
    for (; syn_map_next(map, &cursor, &key, &text) == SYN_OK; count++) {
        SYN_TRY(syn_check_string(key, "the map key ", error));
        SYN_TRY(syn_check_string(text, "the map value ", error));
    }
    if (cursor != map->as.text.length || count != map->count) {
        return syn_error_set(error, SYN_ERR_VALUE,
                             "%s is not packed as key, NUL, value, NUL for each entry; a key or a "
                             "value contains NUL, or the count is wrong",
                             syn_describe_value(map).text);
    }
    return SYN_OK;
}

static uint32_t count_entries(const syn_value *map) {
    syn_text packed = map->as.text;
    uint32_t ends = 0;
    for (uint32_t index = 0; index < packed.length; index++) {
        ends += packed.data[index] == 0;
    }
    return ends / 2;
}

static void put_map(syn_json_writer *writer, const syn_value *map) {
    uint32_t cursor = 0;
    syn_text key;
    syn_text text;
    syn_json_begin_object(writer, SYN_JSON_INLINE);
    while (syn_map_next(map, &cursor, &key, &text) == SYN_OK) {
        syn_json_put_string(syn_json_member(writer, key.data), text);
    }
    syn_json_end_object(writer);
}

static syn_quoted describe_map(const syn_value *map) {
    syn_quoted quoted;
    (void)snprintf(quoted.text, sizeof quoted.text, "a map of %u %s", map->count,
                   map->count == 1 ? "entry" : "entries");
    return quoted;
}

const syn_blob_functions syn_map_functions = {.check = check_map,
                                              .count = count_entries,
                                              .sort = sort_map,
                                              .put = put_map,
                                              .describe = describe_map};
