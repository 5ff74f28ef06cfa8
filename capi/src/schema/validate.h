/* The one validator: whether a value may be stored in a property. */
#ifndef SYN_SCHEMA_VALIDATE_H
#define SYN_SCHEMA_VALIDATE_H

#include "base/error.h"
#include "base/text.h"
#include "schema/schema.h"

/** The highest number that a value type may have, in any version. */
#define SYN_MAX_VALUE_TYPE 65535

/* A refusal says what is wrong with the value, as "2 is outside the range 0 to 1". The caller puts
 * the place in front of it. */

/** Checks that `value` is a well-formed `type`: finite, UTF-8 without NUL, within
 * SYN_MAX_VALUE_BYTES, and for a map `count` whole entries, in any order. Of an opaque value only
 * the size is checked. */
syn_status syn_check_type(syn_value_type type, const syn_value *value, syn_error *error);

/** Checks a well-formed value against the range, the options and `maxBytes`. */
syn_status syn_check_rules(const syn_property *property, const syn_value *value, syn_error *error);

/** Whether two well-formed values are equal. Maps must be sorted, and -0 equals 0. */
bool syn_values_match(const syn_value *left, const syn_value *right);

/** Copies a well-formed map's `as.text.length` bytes to `out_bytes`, sorted by key.
 * Refuses a repeated key with SYN_ERR_VALUE. */
syn_status syn_sort_map(const syn_value *map, char *out_bytes, syn_error *error);

/** For a message, whatever the locale: 0.1, [1, 2], "soft", a map of 2 entries. Takes any value. */
syn_quoted syn_describe_value(const syn_value *value);

/** For a message, whatever the locale: the shortest form that reads back the same, NaN, infinity.
 */
syn_quoted syn_describe_double(double number);

/** "vec3", and "none" for what is no type. */
const char *syn_type_word(syn_value_type type);

/** For a message about data, which may be opaque: "vec3", or "type 9 of a later version". */
syn_quoted syn_describe_value_type(uint32_t type);

/** The floats in a value of this type: 1 for a float, 2 to 4 for a vector, else 0. */
static inline uint32_t syn_lane_count(syn_value_type type) {
    if (type >= SYN_VALUE_VEC2 && type <= SYN_VALUE_VEC4) {
        return (uint32_t)type - SYN_VALUE_VEC2 + 2;
    }
    return type == SYN_VALUE_FLOAT;
}

/** Whether this is a type of a later version. Its values are any bytes, in `as.text`. No schema has
 * one, so they live in extra columns, where the public API does not reach. */
static inline bool syn_is_opaque_type(syn_value_type type) {
    return type > SYN_VALUE_MAP;
}

/** Whether values of this type are held as text, as opaque ones are. */
static inline bool syn_is_text_type(syn_value_type type) {
    return type == SYN_VALUE_STRING || type >= SYN_VALUE_MAP;
}

#endif
