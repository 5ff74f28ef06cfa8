/* What the TypeScript back end shares with that of scripts. */
#ifndef SYN_TYPED_ECMASCRIPT_H
#define SYN_TYPED_ECMASCRIPT_H

#include "writer.h"

/** A name as a member of an interface: bare if it may be, else in quotes. */
const char *gen_member_key(gen_writer *writer, syn_text name);

/** Whether this is an integer that a number does not hold exactly. */
static inline bool gen_needs_bigint(const syn_value *value) {
    const int64_t most = (INT64_C(1) << 53) - 1;
    return gen_spelling_of(value->type)->is_integer &&
           (value->as.integer < -most || value->as.integer > most);
}

#endif
