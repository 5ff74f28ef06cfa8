/* What one space's scripts write to the server's log. */
#ifndef SYN_SERVER_RUNNER_SCRIPT_LOG_H
#define SYN_SERVER_RUNNER_SCRIPT_LOG_H

#include "base/common.h"
#include "syntity/world.h"

/** Zero all but `space`. */
typedef struct syn_script_log {
    const char *space;
    uint64_t second;
    uint32_t lines; /**< In that second. */
    uint64_t left_out;
} syn_script_log;

/** A world's log callback, for a syn_script_log. It bounds the lines of a second, so that no space
 * floods the log. */
void syn_script_log_write(void *user, syn_log_level level, const char *text, uint32_t length);

/** Says how many lines were left out, if any. */
void syn_script_log_finish(syn_script_log *log);

#endif
