/* What serves for a value of another type. */
#ifndef SYN_SCHEMA_COERCE_H
#define SYN_SCHEMA_COERCE_H

#include <float.h>

#include "base/buffer.h"
#include "schema/value_types.h"

/** Gives `value` this type if it serves for one: a number for another kind of number, and items for
 * a list or a vector. Any other value is left for syn_check_type to judge.
 *
 * A list's text is in `packed`, which starts empty and is the caller's to free. An item
 * with no type is a binding's description of what it could not convert, and is refused.
 */
syn_status syn_coerce(syn_value_type type, syn_value *value, syn_buffer *packed, syn_error *error);

/** As a cast, which C leaves undefined beyond the largest float. */
static inline float syn_narrow(double number) {
    /* Up to half a step beyond the largest float still rounds to it. */
    if (fabs(number) >= 0x1.ffffffp127) {
        return number < 0 ? -INFINITY : INFINITY;
    }
    return fabs(number) > FLT_MAX ? (float)copysign(FLT_MAX, number) : (float)number;
}

#endif
