/* The message of a failure, in fixed storage so that running out of memory can be told too. */
#ifndef SYN_BASE_ERROR_H
#define SYN_BASE_ERROR_H

#include <stdarg.h>

#include "base/common.h"

typedef struct syn_error {
    syn_status status;
    char text[1024];
} syn_error;

/** Records a failure and returns `status`. The arguments may point into `error` itself.
 * Put users' text through syn_quote. */
SYN_PRINTF(3)
syn_status syn_error_set(syn_error *error, syn_status status, const char *format, ...);

syn_status syn_error_set_list(syn_error *error, syn_status status, const char *format,
                              va_list arguments);

static inline syn_status syn_error_out_of_memory(syn_error *error) {
    return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
}

#endif
