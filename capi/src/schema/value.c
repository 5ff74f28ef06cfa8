/* Naming, walking, comparing and describing values. */
#include <stdio.h>

#include "base/number.h"
#include "schema/validate.h"

const char *syn_type_word(syn_value_type type) {
    static const char *const words[] = {
        "none", "bool", "int", "float", "string", "vec2", "vec3", "vec4", "stringToStringMap"};
    return words[(uint32_t)type < SYN_COUNT_OF(words) ? type : SYN_VALUE_NONE];
}

syn_quoted syn_describe_value_type(uint32_t type) {
    syn_quoted quoted;
    if (type > SYN_VALUE_MAP) {
        (void)snprintf(quoted.text, sizeof quoted.text, "type %u of a later version", type);
    } else {
        (void)snprintf(quoted.text, sizeof quoted.text, "%s", syn_type_word((syn_value_type)type));
    }
    return quoted;
}

void syn_value_type_name(syn_value_type type, syn_text *out_name) {
    if (out_name) {
        *out_name = syn_text_of(syn_type_word(type));
    }
}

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

syn_status syn_sort_map(const syn_value *map, char *out_bytes, syn_error *error) {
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

bool syn_values_match(const syn_value *left, const syn_value *right) {
    if (left->type != right->type) {
        return false;
    }
    if (left->type == SYN_VALUE_BOOL) {
        return left->as.boolean == right->as.boolean;
    }
    if (left->type == SYN_VALUE_INT) {
        return left->as.integer == right->as.integer;
    }
    if (syn_is_text_type(left->type)) {
        return syn_text_equal(left->as.text, right->as.text);
    }
    for (uint32_t lane = 0; lane < syn_lane_count(left->type); lane++) {
        if (left->as.vector[lane] != right->as.vector[lane]) {
            return false;
        }
    }
    return true;
}

static void add(syn_quoted *quoted, const char *text) {
    size_t used = strlen(quoted->text);
    (void)snprintf(quoted->text + used, sizeof quoted->text - used, "%s", text);
}

syn_quoted syn_describe_double(double number) {
    syn_quoted quoted = {""};
    add(&quoted, syn_number_from_double(number).text);
    return quoted;
}

syn_quoted syn_describe_value(const syn_value *value) {
    syn_quoted quoted = {""};
    uint32_t lanes = syn_lane_count(value->type);
    if (value->type == SYN_VALUE_BOOL) {
        add(&quoted, value->as.boolean ? "true" : "false");
    } else if (value->type == SYN_VALUE_INT) {
        add(&quoted, syn_number_from_int(value->as.integer).text);
    } else if (value->type == SYN_VALUE_STRING) {
        quoted = syn_quote(value->as.text.data ? value->as.text : syn_text_of(""));
    } else if (value->type == SYN_VALUE_MAP) {
        (void)snprintf(quoted.text, sizeof quoted.text, "a map of %u %s", value->count,
                       value->count == 1 ? "entry" : "entries");
    } else if (lanes == 0) {
        add(&quoted, "no value");
    } else if (lanes == 1) {
        add(&quoted, syn_number_from_float(value->as.number).text);
    } else {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            add(&quoted, lane ? ", " : "[");
            add(&quoted, syn_number_from_float(value->as.vector[lane]).text);
        }
        add(&quoted, "]");
    }
    return quoted;
}
