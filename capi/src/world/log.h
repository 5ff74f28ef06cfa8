/* A world's last error and its log. */
#ifndef SYN_WORLD_LOG_H
#define SYN_WORLD_LOG_H

#include "base/array.h"
#include "base/blob.h"
#include "syntity/world.h"

typedef struct syn_log_line {
    syn_log_level level;
    syn_blob *text;
} syn_log_line;

typedef struct syn_logger {
    syn_log_callback callback;
    void *user;
    syn_log_level kept_level;
    SYN_QUEUE(syn_log_line) lines;
    uint32_t dropped;
    syn_blob *last;
} syn_logger;

void syn_logger_free(syn_logger *logger);

/** Logs text that is valid UTF-8. */
void syn_log(syn_world *world, syn_log_level level, syn_text text);

/** Keeps and logs the message of a failed call, and returns `status`. The arguments may point into
 * the world's current message. */
SYN_PRINTF(3) syn_status syn_fail(syn_world *world, syn_status status, const char *format, ...);

/** SYN_ERR_MEMORY, with its message. */
syn_status syn_fail_memory(syn_world *world);

/** Returns SYN_ERR_ARGUMENT from a public function if `world` is NULL or `condition` is false. */
#define SYN_REQUIRE(world, condition)                                                              \
    do {                                                                                           \
        if (!(world) || !(condition)) {                                                            \
            syn_fail_argument(world, __func__, #condition);                                        \
            return SYN_ERR_ARGUMENT;                                                               \
        }                                                                                          \
    } while (0)

void syn_fail_argument(syn_world *world, const char *function, const char *condition);

#endif
