/* What the TypeScript back end shares with that of scripts. */
#ifndef SYN_TYPED_ECMASCRIPT_H
#define SYN_TYPED_ECMASCRIPT_H

#include "writer.h"

/** A name as a member of an interface: bare if it may be, else in quotes. */
const char *gen_member_key(gen_writer *writer, syn_text name);

/** Whether a number holds this int exactly. */
static inline bool gen_is_safe_integer(int64_t integer) {
    const int64_t most = (INT64_C(1) << 53) - 1;
    return integer >= -most && integer <= most;
}

#endif
