/* What the script compiler gives, and the wire carries. */
#ifndef SYN_BASE_COMPILED_H
#define SYN_BASE_COMPILED_H

#include "base/common.h"

#define SYN_MAX_COMPILED_SOURCE_BYTES (128U << 10)

/** What became of a source. */
typedef struct syn_compiled {
    /** SYN_ERR_SCRIPT for a fault of the source, SYN_ERR_LIMIT, SYN_ERR_MEMORY, or without a
     * compiler SYN_ERR_UNSUPPORTED. */
    syn_status status;
    uint32_t line; /**< Of the fault, or 0. */
    syn_text text; /**< The ES5, or else the reason. */
} syn_compiled;

#endif
