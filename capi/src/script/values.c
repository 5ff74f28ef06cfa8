/* Values of properties, to and from scripts. Nothing is coerced. */
#include <math.h>
#include <stdio.h>

#include "schema/coerce.h"
#include "schema/validate.h"
#include "script/api.h"
#include "world/property.h"

#define MAX_EXACT_INTEGER ((INT64_C(1) << 53) - 1)

void syn_push_lanes(duk_context *context, const float *lanes, uint32_t count) {
    duk_push_array(context);
    for (uint32_t lane = 0; lane < count; lane++) {
        duk_push_number(context, lanes[lane]);
        duk_put_prop_index(context, -2, lane);
    }
}

static void push_map(duk_context *context, const syn_value *map) {
    duk_push_object(context);
    uint32_t cursor = 0;
    syn_text key;
    syn_text text;
    while (syn_map_next(map, &cursor, &key, &text) == SYN_OK) {
        syn_push_text(context, key);
        syn_push_text(context, text);
        syn_define_value(context);
    }
}

static void push_bytes(duk_context *context, syn_text bytes) {
    void *copy = duk_push_fixed_buffer(context, bytes.length);
    if (bytes.length > 0) {
        memcpy(copy, bytes.data, bytes.length);
    }
    duk_push_buffer_object(context, -1, 0, bytes.length, DUK_BUFOBJ_UINT8ARRAY);
    duk_remove(context, -2);
}

/* Pushes a value of the column, or an item of one. */
static inline void push_one(duk_context *context, syn_ref component, const syn_column *column,
                            syn_value value) {
    const syn_value_descriptor *descriptor = syn_descriptor_of(value.type);
    switch (descriptor->element) {
    case SYN_VALUE_BOOL:
        duk_push_boolean(context, value.as.boolean);
        break;
    case SYN_VALUE_INT:
        if (value.as.integer > MAX_EXACT_INTEGER || value.as.integer < -MAX_EXACT_INTEGER) {
            syn_throw(context, SYN_ERR_VALUE, "%s: a script's number cannot hold %s exactly",
                      syn_describe_column(component.pool, column).text,
                      syn_describe_value(&value).text);
        }
        duk_push_number(context, (double)value.as.integer);
        break;
    case SYN_VALUE_STRING:
        syn_push_text(context, value.as.text);
        break;
    case SYN_VALUE_MAP:
        push_map(context, &value);
        break;
    case SYN_VALUE_DOUBLE:
        duk_push_number(context, value.as.real);
        break;
    case SYN_VALUE_BYTES:
        push_bytes(context, value.as.text);
        break;
    default:
        if (descriptor->lane_count == 1) {
            duk_push_number(context, value.as.number);
        } else {
            syn_push_lanes(context, value.as.vector, descriptor->lane_count);
        }
        break;
    }
}

/* Filling an array can run a setter of the script's, which may write the property. So this reads a
 * copy, which the stack keeps. */
static SYN_NOINLINE void push_list(duk_context *context, syn_ref component,
                                   const syn_column *column, syn_value list) {
    push_bytes(context, list.as.text);
    list.as.text.data = duk_get_buffer_data(context, -1, NULL);
    duk_push_array(context);
    syn_value item;
    for (uint32_t index = 0, cursor = 0; syn_list_next(&list, &cursor, &item) == SYN_OK; index++) {
        push_one(context, component, column, item);
        duk_put_prop_index(context, -2, index);
    }
    duk_remove(context, -2);
}

void syn_push_value(duk_context *context, syn_ref component, const syn_column *column) {
    syn_value value = syn_column_value(column, component.row);
    if (column->is_blob && syn_is_list_type(value.type)) {
        push_list(context, component, column, value);
    } else {
        push_one(context, component, column, value);
    }
}

static bool is_list(duk_context *context, duk_idx_t index) {
    return duk_is_array(context, index) || duk_is_buffer_data(context, index);
}

static bool is_plain_object(duk_context *context, duk_idx_t index) {
    if (!duk_is_object(context, index) || is_list(context, index)) {
        return false;
    }
    duk_get_prototype(context, index);
    duk_push_object(context);
    duk_get_prototype(context, -1);
    bool plain = duk_is_undefined(context, -3) || duk_strict_equals(context, -1, -3);
    duk_pop_3(context);
    return plain;
}

static const char *kind_of(duk_context *context, duk_idx_t index) {
    if (duk_is_null_or_undefined(context, index)) {
        return duk_is_null(context, index) ? "null" : "undefined";
    }
    if (duk_is_string(context, index)) {
        return duk_is_symbol(context, index) ? "a symbol" : "a string";
    }
    if (duk_is_boolean(context, index) || duk_is_number(context, index)) {
        return duk_is_number(context, index) ? "a number" : "a boolean";
    }
    if (duk_is_function(context, index)) {
        return "a function";
    }
    return is_list(context, index) ? "an array" : "an object";
}

/* Stands for a value that no property takes. */
static syn_value describe(duk_context *context, const char *prefix, const char *kind) {
    const char *text = duk_push_sprintf(context, "%s%s", prefix, kind);
    return (syn_value){.type = SYN_VALUE_NONE, .as.text = syn_text_of(text)};
}

static syn_value convert_vector(duk_context *context, duk_idx_t index) {
    duk_size_t count = duk_get_length(context, index);
    syn_value vector = {.type = syn_vector_type(count)};
    if (vector.type == SYN_VALUE_NONE) {
        char length[24];
        snprintf(length, sizeof length, "%lu", (unsigned long)count);
        return describe(context, "an array of length ", length);
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        duk_get_prop_index(context, index, lane);
        if (!duk_is_number(context, -1)) {
            return describe(context, "an array with ", kind_of(context, -1));
        }
        vector.as.vector[lane] = syn_narrow(duk_get_number(context, -1));
        duk_pop(context);
    }
    return vector;
}

/* Appends the string at `index` and a NUL to the buffer at `packed`, and gives the new length. */
static uint32_t pack(duk_context *context, duk_idx_t packed, uint32_t length, duk_idx_t index,
                     const char *what) {
    syn_text text = syn_require_text(context, index, what);
    syn_check(context,
              syn_check_text(syn_script_of(context)->world, what, text, SYN_MAX_VALUE_BYTES));
    duk_size_t capacity = 0;
    char *bytes = duk_get_buffer(context, packed, &capacity);
    uint32_t needed = length + text.length + 1;
    if (needed > capacity) {
        bytes = duk_resize_buffer(context, packed, (size_t)needed + needed / 2);
    }
    memcpy(bytes + length, text.data, text.length + 1);
    return needed;
}

static syn_value convert_map(duk_context *context, duk_idx_t index) {
    syn_value map = {.type = SYN_VALUE_MAP};
    duk_push_dynamic_buffer(context, 1);
    duk_idx_t packed = duk_get_top_index(context);
    duk_enum(context, index, DUK_ENUM_OWN_PROPERTIES_ONLY);
    uint32_t length = 0;
    while (length <= SYN_MAX_VALUE_BYTES && duk_next(context, packed + 1, true)) {
        if (!syn_is_string(context, -1)) {
            return describe(context, "an object with ", kind_of(context, -1));
        }
        length = pack(context, packed, length, -2, "a key of the map");
        length = pack(context, packed, length, -1, "a value of the map");
        map.count++;
        duk_pop_2(context);
    }
    map.as.text = (syn_text){duk_get_buffer(context, packed, NULL), length};
    return map;
}

static syn_value convert_one(duk_context *context, duk_idx_t index) {
    if (duk_is_number(context, index)) {
        return (syn_value){.type = SYN_VALUE_DOUBLE, .as.real = duk_get_number(context, index)};
    }
    if (duk_is_boolean(context, index)) {
        return (syn_value){.type = SYN_VALUE_BOOL, .as.boolean = duk_get_boolean(context, index)};
    }
    if (syn_is_string(context, index)) {
        return (syn_value){.type = SYN_VALUE_STRING,
                           .as.text = syn_require_text(context, index, "the value")};
    }
    return is_list(context, index) ? convert_vector(context, index)
                                   : describe(context, "", kind_of(context, index));
}

/* Stops after an item that no list takes, whose description stays on the stack. */
static syn_value convert_items(duk_context *context, duk_idx_t index) {
    duk_size_t length = duk_get_length(context, index);
    duk_idx_t strings = duk_push_bare_array(context);
    duk_push_dynamic_buffer(context, 0);
    syn_value *items = NULL;
    uint32_t count = 0;
    for (size_t room = 0; count < length;) {
        if (count == room) {
            room = room * 2 + 4 < length ? room * 2 + 4 : length;
            items = duk_resize_buffer(context, strings + 1, room * sizeof *items);
        }
        duk_get_prop_index(context, index, count);
        syn_value item = convert_one(context, strings + 2);
        items[count++] = item;
        if (item.type == SYN_VALUE_NONE) {
            break;
        }
        if (item.type == SYN_VALUE_STRING) {
            duk_put_prop_index(context, strings, count - 1);
        }
        duk_set_top(context, strings + 2);
    }
    return (syn_value){.type = SYN_VALUE_ITEMS, .count = count, .as.items = items};
}

/* An ArrayBuffer, or a typed array of single bytes. A copy, since the script may change those. */
static bool convert_bytes(duk_context *context, duk_idx_t index, syn_value *out_value) {
    if (!duk_is_buffer_data(context, index)) {
        return false;
    }
    duk_size_t length = duk_get_length(context, index);
    duk_size_t size = 0;
    const char *bytes = duk_get_buffer_data(context, index, &size);
    if (length != 0 && length != size) {
        return false;
    }
    push_bytes(context, (syn_text){bytes, (uint32_t)size});
    *out_value = (syn_value){.type = SYN_VALUE_BYTES,
                             .as.text = {duk_get_buffer_data(context, -1, NULL), (uint32_t)size}};
    return true;
}

syn_value syn_convert_value(duk_context *context, duk_idx_t index, syn_value_type wanted) {
    index = duk_normalize_index(context, index);
    bool is_any = wanted == SYN_VALUE_NONE;
    syn_value bytes;
    if ((is_any || wanted == SYN_VALUE_BYTES) && convert_bytes(context, index, &bytes)) {
        return bytes;
    }
    if ((is_any || syn_is_list_type(wanted)) && is_list(context, index)) {
        return convert_items(context, index);
    }
    if ((is_any || wanted == SYN_VALUE_MAP) && is_plain_object(context, index)) {
        return convert_map(context, index);
    }
    return convert_one(context, index);
}

/* What a blob would take once it is stored, for the quota. */
static uint32_t stored_size(const syn_value *value, syn_value_type type) {
    if (value->type != SYN_VALUE_ITEMS) {
        return value->as.text.length;
    }
    uint32_t size = 0;
    for (uint32_t index = 0; index < value->count && size <= SYN_MAX_VALUE_BYTES; index++) {
        const syn_value *item = &value->as.items[index];
        size += item->type == SYN_VALUE_STRING ? item->as.text.length + 1
                                               : syn_packed_size(syn_item_type(type));
    }
    return size;
}

static syn_status assign(duk_context *context, syn_component component, uint32_t key,
                         syn_value_type type, const syn_value *value) {
    syn_script *script = syn_script_of(context);
    if (value->type == SYN_VALUE_NONE) {
        return syn_refuse_value(script->world, component, key, value->as.text.data,
                                value->as.text.length);
    }
    bool is_blob = syn_is_blob_type(value->type);
    uint32_t size = is_blob ? stored_size(value, type) : 0;
    if (is_blob) {
        syn_quota_allow_text(context, component, key, size);
    }
    SYN_TRY(syn_set_property_as(script->world, &script->author, component, key, value));
    if (is_blob) {
        syn_quota_note_text(script, component, key, size);
    }
    return SYN_OK;
}

/* Reading an array or an object may run the script, so this holds no row. */
static SYN_NOINLINE syn_status assign_value(duk_context *context, duk_idx_t index,
                                            syn_component component, const syn_property *property) {
    duk_idx_t top = duk_get_top(context);
    syn_value value = syn_convert_value(context, index, property->type);
    syn_status status = assign(context, component, property->key, property->type, &value);
    duk_set_top(context, top);
    return status;
}

void syn_assign(duk_context *context, duk_idx_t index, syn_component component,
                const syn_property *property) {
    const syn_script *script = syn_script_of(context);
    /* What is no number reads as NaN. */
    double number = duk_get_number(context, index);
    syn_status status =
        !isnan(number) || duk_is_number(context, index)
            ? syn_set_number_as(script->world, &script->author, component, property->key, number)
            : assign_value(context, index, component, property);
    if (status != SYN_OK) {
        syn_check(context, status);
    }
}

syn_text syn_require_json(duk_context *context, duk_idx_t index, const char *what) {
    if (!duk_is_undefined(context, index)) {
        duk_json_encode(context, index);
        if (!duk_is_string(context, index)) {
            syn_throw(context, SYN_ERR_TYPE, "there is no JSON form for %s", what);
        }
    }
    return syn_optional_text(context, index, what);
}

syn_text syn_require_parameters(duk_context *context, duk_idx_t index) {
    return (syn_is_string(context, index) ? syn_require_text : syn_require_json)(context, index,
                                                                                 "the parameters");
}

void syn_push_json(duk_context *context, syn_text text) {
    if (text.length == 0) {
        duk_push_undefined(context);
    } else {
        syn_push_text(context, text);
        duk_json_decode(context, -1);
    }
}
