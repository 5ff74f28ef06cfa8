/* The public getters and setters. Each typed form tries a path with no call in it, and leaves
 * everything unusual, errors included, to the general one. */
#include "world/property.h"

#include <math.h>

#include "schema/coerce.h"
#include "world/calls.h"
#include "world/edit.h"
#include "world/permit.h"

_Static_assert(sizeof(syn_value) == 24, "bindings rely on the size of a value");

/* The column of a live component's property if it has this type, else NULL. */
static inline syn_column *peek(const syn_world *world, syn_component component, uint32_t key,
                               syn_value_type type) {
    if (SYN_LIKELY(world)) {
        const syn_pool *pool = syn_peek_component(world, component).pool;
        if (SYN_LIKELY(pool && key < pool->key_count)) {
            syn_column *column = pool->by_key[key];
            if (SYN_LIKELY(column && column->type == type)) {
                return column;
            }
        }
    }
    return NULL;
}

SYN_NOINLINE static syn_status store_slowly(syn_world *world, syn_column *column, uint32_t row,
                                            syn_cell cell) {
    return syn_edit_result(world, syn_edit_cell(world, &syn_host, column, row, cell));
}

/* These two are apart from their callers, which then save no registers. */

SYN_NOINLINE SYN_FLATTEN static syn_status store_watched(syn_world *world, syn_column *column,
                                                         uint32_t row, syn_cell cell) {
    return syn_write_permitted(world, column, row, cell, column->cell_size)
               ? SYN_OK
               : store_slowly(world, column, row, cell);
}

SYN_NOINLINE SYN_FLATTEN static syn_status store_watched_word(syn_world *world, syn_column *column,
                                                              uint32_t row, uint64_t word) {
    syn_cell cell = {.words = {word, 0}};
    return syn_write_permitted(world, column, row, cell, sizeof(float))
               ? SYN_OK
               : store_slowly(world, column, row, cell);
}

/* For a valid value of the host's. */
static inline syn_status store(syn_world *world, syn_column *column, syn_component component,
                               const void *bytes, uint32_t size) {
    uint32_t row = syn_handle_row(component);
    if (!SYN_LIKELY(syn_is_unwatched(world) && column->stride)) {
        syn_cell cell = syn_load_cell(bytes, size);
        return size == sizeof(float) ? store_watched_word(world, column, row, cell.words[0])
                                     : store_watched(world, column, row, cell);
    }
    uint8_t *cell = column->data + (size_t)row * size;
    if (memcmp(cell, bytes, size) != 0) {
        memcpy(cell, bytes, size);
        syn_mark_changed(world, &column->changes, row);
    }
    return SYN_OK;
}

static inline bool is_plainly_valid(const syn_column *column, float number) {
    return number >= column->lowest && number <= column->highest;
}

static syn_status resolve(syn_world *world, syn_component component, uint32_t key,
                          syn_ref *out_component, syn_column **out_column) {
    SYN_TRY(syn_resolve_component(world, component, out_component));
    return syn_resolve_key(world, out_component->pool, key, out_column);
}

syn_status syn_require_column_type(syn_world *world, const syn_pool *pool, const syn_column *column,
                                   syn_value_type type) {
    if (column->type != type) {
        return syn_fail(world, SYN_ERR_TYPE, "%s has type %s, not %s",
                        syn_describe_column(pool, column).text, syn_type_word(column->type),
                        syn_type_word(type));
    }
    return SYN_OK;
}

syn_status syn_get_property(syn_world *world, syn_component component, uint32_t key,
                            syn_value *out_value) {
    SYN_REQUIRE(world, out_value);
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve(world, component, key, &target, &column));
    *out_value = syn_column_value(column, target.row);
    return SYN_OK;
}

SYN_NOINLINE static syn_status get_typed(syn_world *world, syn_component component, uint32_t key,
                                         syn_value_type type, void *out_value) {
    SYN_REQUIRE(world, out_value);
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve(world, component, key, &target, &column));
    SYN_TRY(syn_require_column_type(world, target.pool, column, type));
    syn_value value = syn_column_value(column, target.row);
    if (type == SYN_VALUE_MAP) {
        *(syn_value *)out_value = value;
    } else {
        memcpy(out_value, &value.as, column->is_blob ? sizeof(syn_text) : column->cell_size);
    }
    return SYN_OK;
}

static inline syn_status get_plain(syn_world *world, syn_component component, uint32_t key,
                                   syn_value_type type, void *out_value, size_t size) {
    const syn_column *column = peek(world, component, key, type);
    if (SYN_LIKELY(column && out_value)) {
        memcpy(out_value, syn_column_at(column, syn_handle_row(component)), size);
        return SYN_OK;
    }
    return get_typed(world, component, key, type, out_value);
}

syn_status syn_get_bool(syn_world *world, syn_component component, uint32_t key, bool *out_value) {
    return get_plain(world, component, key, SYN_VALUE_BOOL, out_value, sizeof *out_value);
}

syn_status syn_get_int(syn_world *world, syn_component component, uint32_t key,
                       int64_t *out_value) {
    return get_plain(world, component, key, SYN_VALUE_INT, out_value, sizeof *out_value);
}

syn_status syn_get_float(syn_world *world, syn_component component, uint32_t key,
                         float *out_value) {
    return get_plain(world, component, key, SYN_VALUE_FLOAT, out_value, sizeof *out_value);
}

syn_status syn_get_double(syn_world *world, syn_component component, uint32_t key,
                          double *out_value) {
    return get_plain(world, component, key, SYN_VALUE_DOUBLE, out_value, sizeof *out_value);
}

syn_status syn_get_bytes(syn_world *world, syn_component component, uint32_t key,
                         syn_text *out_data) {
    return get_typed(world, component, key, SYN_VALUE_BYTES, out_data);
}

static syn_status resolve_list(syn_world *world, syn_component component, uint32_t key,
                               syn_ref *out_component, syn_column **out_column) {
    SYN_TRY(resolve(world, component, key, out_component, out_column));
    if (!syn_is_list_type((*out_column)->type)) {
        return syn_fail(world, SYN_ERR_TYPE, "%s has type %s, which is not a list",
                        syn_describe_column(out_component->pool, *out_column).text,
                        syn_type_word((*out_column)->type));
    }
    return SYN_OK;
}

syn_status syn_get_list(syn_world *world, syn_component component, uint32_t key,
                        syn_value *out_value) {
    SYN_REQUIRE(world, out_value);
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve_list(world, component, key, &target, &column));
    *out_value = syn_column_value(column, target.row);
    return SYN_OK;
}

syn_status syn_get_string(syn_world *world, syn_component component, uint32_t key,
                          syn_text *out_value) {
    return get_typed(world, component, key, SYN_VALUE_STRING, out_value);
}

syn_status syn_get_map(syn_world *world, syn_component component, uint32_t key,
                       syn_value *out_value) {
    SYN_REQUIRE(world, out_value);
    return get_typed(world, component, key, SYN_VALUE_MAP, out_value);
}

syn_status syn_get_vector(syn_world *world, syn_component component, uint32_t key, float *out_lanes,
                          uint32_t lane_count) {
    if (lane_count == 3) {
        return get_plain(world, component, key, SYN_VALUE_VEC3, out_lanes, 3 * sizeof(float));
    }
    SYN_REQUIRE(world, lane_count >= 2 && lane_count <= 4);
    return get_plain(world, component, key, syn_vector_type(lane_count), out_lanes,
                     lane_count * sizeof(float));
}

SYN_NOINLINE static syn_status write_coerced(syn_world *world, const syn_author *author,
                                             syn_ref target, syn_column *column, syn_value value) {
    syn_buffer packed = {0};
    syn_error error;
    syn_status status = syn_coerce(column->type, &value, &packed, &error);
    if (status == SYN_OK) {
        status = syn_edit_value(world, author, target, column, &value);
    } else {
        syn_fail(world, status, "%s: %s", syn_describe_column(target.pool, column).text,
                 error.text);
    }
    if (packed.data) {
        syn_buffer_free(&packed);
    }
    return status;
}

static syn_status write_value(syn_world *world, const syn_author *author, syn_ref target,
                              syn_column *column, const syn_value *value) {
    return value->type == column->type ? syn_edit_value(world, author, target, column, value)
                                       : write_coerced(world, author, target, column, *value);
}

static syn_status set_value(syn_world *world, const syn_author *author, syn_component component,
                            uint32_t key, const syn_value *value) {
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve(world, component, key, &target, &column));
    return write_value(world, author, target, column, value);
}

syn_status syn_set_property_as(syn_world *world, const syn_author *author, syn_component component,
                               uint32_t key, const syn_value *value) {
    return syn_edit_result(world, set_value(world, author, component, key, value));
}

syn_status syn_set_property(syn_world *world, syn_component component, uint32_t key,
                            const syn_value *value) {
    if (!world || !value ||
        (syn_is_blob_type(value->type) && value->type <= SYN_MAX_VALUE_TYPE &&
         !value->as.text.data && value->as.text.length)) {
        syn_fail_argument(world, __func__,
                          "value && (value->as.text.data || !value->as.text.length)");
        return syn_edit_result(world, SYN_ERR_ARGUMENT);
    }
    return syn_set_property_as(world, &syn_host, component, key, value);
}

syn_status syn_set_bool(syn_world *world, syn_component component, uint32_t key, bool value) {
    syn_column *column = peek(world, component, key, SYN_VALUE_BOOL);
    if (SYN_LIKELY(column)) {
        return store(world, column, component, &value, sizeof value);
    }
    return syn_set_property(world, component, key,
                            &(syn_value){.type = SYN_VALUE_BOOL, .as.boolean = value});
}

static inline bool has_no_rule(const syn_column *column) {
    return !column->property->option_count && column->property->minimum.type == SYN_VALUE_NONE;
}

syn_status syn_set_int(syn_world *world, syn_component component, uint32_t key, int64_t value) {
    syn_column *column = peek(world, component, key, SYN_VALUE_INT);
    if (SYN_LIKELY(column && has_no_rule(column))) {
        return store(world, column, component, &value, sizeof value);
    }
    return syn_set_property(world, component, key,
                            &(syn_value){.type = SYN_VALUE_INT, .as.integer = value});
}

SYN_NOINLINE static syn_status set_float_slowly(syn_world *world, syn_component component,
                                                uint32_t key, float value) {
    return syn_set_property(world, component, key,
                            &(syn_value){.type = SYN_VALUE_FLOAT, .as.number = value});
}

/* The column that may take this float as it is, or NULL. */
static inline syn_column *peek_float(const syn_world *world, syn_component component, uint32_t key,
                                     float value) {
    syn_column *column = peek(world, component, key, SYN_VALUE_FLOAT);
    return SYN_LIKELY(column && is_plainly_valid(column, value)) ? column : NULL;
}

syn_status syn_set_float(syn_world *world, syn_component component, uint32_t key, float value) {
    syn_column *column = peek_float(world, component, key, value);
    return column ? store(world, column, component, &value, sizeof value)
                  : set_float_slowly(world, component, key, value);
}

syn_status syn_set_double(syn_world *world, syn_component component, uint32_t key, double value) {
    syn_column *column = peek(world, component, key, SYN_VALUE_DOUBLE);
    if (column && has_no_rule(column) && isfinite(value)) {
        return store(world, column, component, &value, sizeof value);
    }
    return syn_set_number(world, component, key, value);
}

SYN_NOINLINE static syn_status set_number(syn_world *world, const syn_author *author,
                                          syn_component component, uint32_t key, double number) {
    return set_value(world, author, component, key,
                     &(syn_value){.type = SYN_VALUE_DOUBLE, .as.real = number});
}

SYN_NOINLINE syn_status syn_set_number_as(syn_world *world, const syn_author *author,
                                          syn_component component, uint32_t key, double value) {
    float number = (float)value;
    syn_column *column = peek_float(world, component, key, number);
    return syn_edit_result(world,
                           column ? syn_edit_cell(world, author, column, syn_handle_row(component),
                                                  syn_load_cell(&number, sizeof number))
                                  : set_number(world, author, component, key, value));
}

syn_status syn_set_number(syn_world *world, syn_component component, uint32_t key, double value) {
    float number = (float)value;
    syn_column *column = peek_float(world, component, key, number);
    if (SYN_LIKELY(column)) {
        return store(world, column, component, &number, sizeof number);
    }
    SYN_REQUIRE(world, true);
    return syn_set_number_as(world, &syn_host, component, key, value);
}

syn_status syn_set_string(syn_world *world, syn_component component, uint32_t key, const char *text,
                          uint32_t text_length) {
    syn_value value = {.type = SYN_VALUE_STRING, .as.text = {text, text_length}};
    return syn_set_property(world, component, key, &value);
}

syn_status syn_set_bytes(syn_world *world, syn_component component, uint32_t key,
                         const uint8_t *bytes, uint32_t byte_count) {
    syn_value value = {.type = SYN_VALUE_BYTES, .as.text = {(const char *)bytes, byte_count}};
    return syn_set_property(world, component, key, &value);
}

static syn_status set_list(syn_world *world, syn_component component, uint32_t key,
                           const syn_value *items) {
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve_list(world, component, key, &target, &column));
    return write_value(world, &syn_host, target, column, items);
}

syn_status syn_set_list(syn_world *world, syn_component component, uint32_t key,
                        const syn_value *items, uint32_t item_count) {
    SYN_REQUIRE(world, true);
    syn_value value = {.type = SYN_VALUE_ITEMS, .count = item_count, .as.items = items};
    return syn_edit_result(world, set_list(world, component, key, &value));
}

syn_status syn_set_map(syn_world *world, syn_component component, uint32_t key, const char *text,
                       uint32_t text_length, uint32_t count) {
    syn_value value = {.type = SYN_VALUE_MAP, .count = count, .as.text = {text, text_length}};
    return syn_set_property(world, component, key, &value);
}

static syn_status refuse(syn_world *world, syn_component component, uint32_t key,
                         const char *description) {
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve(world, component, key, &target, &column));
    return syn_fail(world, SYN_ERR_TYPE, "%s: %s is not of type %s",
                    syn_describe_column(target.pool, column).text, description,
                    syn_type_word(column->type));
}

syn_status syn_set_vector(syn_world *world, syn_component component, uint32_t key,
                          const float *lanes, uint32_t lane_count) {
    SYN_REQUIRE(world, lanes || !lane_count);
    syn_value value = {.type = syn_vector_type(lane_count)};
    if (value.type == SYN_VALUE_NONE) {
        syn_error description;
        syn_error_set(&description, SYN_ERR_TYPE, "a list of length %u", (unsigned)lane_count);
        return syn_edit_result(world, refuse(world, component, key, description.text));
    }
    syn_column *column = peek(world, component, key, value.type);
    bool plain = column != NULL;
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        value.as.vector[lane] = lanes[lane];
        plain = plain && is_plainly_valid(column, lanes[lane]);
    }
    if (!plain) {
        return syn_set_property(world, component, key, &value);
    }
    return lane_count == 3
               ? store(world, column, component, lanes, 3 * sizeof(float))
               : store(world, column, component, lanes, lane_count * (uint32_t)sizeof(float));
}

syn_status syn_refuse_value(syn_world *world, syn_component component, uint32_t key,
                            const char *text, uint32_t text_length) {
    SYN_REQUIRE(world, text || !text_length);
    return syn_edit_result(
        world, refuse(world, component, key, syn_escape((syn_text){text, text_length}).text));
}
