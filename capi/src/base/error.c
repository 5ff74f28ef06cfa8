#include "base/error.h"

#include <stdio.h>

#include "base/text.h"

syn_status syn_error_set_list(syn_error *error, syn_status status, const char *format,
                              va_list arguments) {
    char text[sizeof error->text];
    (void)vsnprintf(text, sizeof text, format, arguments);
    /* A long message may have been cut inside a character. */
    uint32_t offset = 0;
    if (syn_text_fault(syn_text_of(text), &offset)) {
        text[offset] = 0;
    }
    memcpy(error->text, text, strlen(text) + 1);
    error->status = status;
    return status;
}

syn_status syn_error_set(syn_error *error, syn_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(error, status, format, arguments);
    va_end(arguments);
    return status;
}

void syn_version(syn_text *out_version) {
    if (out_version) {
        *out_version = syn_text_of(SYN_VERSION);
    }
}

void syn_status_name(syn_status status, syn_text *out_name) {
    static const char *const names[] = {
        "pending",    "done",     "ok",      "argument",   "memory",          "handle",
        "not_found",  "type",     "range",   "option",     "value",           "schema",
        "scene",      "limit",    "state",   "hierarchy",  "access",          "authority",
        "permission", "conflict", "network", "timeout",    "outcome_unknown", "storage",
        "protocol",   "script",   "system",  "unsupported"};
    uint64_t index = (uint64_t)((int64_t)SYN_PENDING - status);
    if (out_name) {
        *out_name = syn_text_of(index < SYN_COUNT_OF(names) ? names[index] : "unknown");
    }
}
