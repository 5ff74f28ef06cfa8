/* The one validator: whether a value may be stored in a property. */
#ifndef SYN_SCHEMA_VALIDATE_H
#define SYN_SCHEMA_VALIDATE_H

#include "schema/schema.h"
#include "schema/value_types.h"

/* A refusal says what is wrong with the value, as "2 is outside the range 0 to 1". The caller puts
 * the place in front of it. */

/** Checks that `value` is a well-formed `type`: finite, UTF-8 without NUL, within
 * SYN_MAX_VALUE_BYTES, and for a map `count` whole entries, in any order. Of an opaque value only
 * the size is checked. */
syn_status syn_check_type(syn_value_type type, const syn_value *value, syn_error *error);

/** Checks a well-formed value against the range, the options, `maxBytes`, `maxItems` and the
 * format `audience`. For a list property it also takes a single item. */
syn_status syn_check_rules(const syn_property *property, const syn_value *value, syn_error *error);

/** Whether two well-formed values are equal. Maps must be sorted, and -0 equals 0. */
bool syn_values_match(const syn_value *left, const syn_value *right);

/** Checks for UTF-8 without NUL. `role` starts the message: "the map key ", or "". */
syn_status syn_check_string(syn_text text, const char *role, syn_error *error);

/** For a message, whatever the locale: 0.1, [1, 2], "soft", a map of 2 entries. Takes any value. */
syn_quoted syn_describe_value(const syn_value *value);

/** For a message, whatever the locale: the shortest form that reads back the same, NaN, infinity.
 */
syn_quoted syn_describe_double(double number);

/** For a message about data, which may be opaque: "vec3", or "type 9 of a later version". */
syn_quoted syn_describe_value_type(uint32_t type);

#endif
