#include <stdio.h>

#include "world/store.h"

enum { MAX_KEPT_LINES = 4096 };

static void keep(syn_logger *logger, syn_log_level level, syn_text text) {
    syn_log_line line = {.level = level};
    if (logger->lines.count < MAX_KEPT_LINES && SYN_QUEUE_RESERVE(logger->lines, 1) &&
        syn_blob_create(text, &line.text)) {
        logger->lines.items[logger->lines.count++] = line;
    } else {
        logger->dropped++;
    }
}

void syn_log(syn_world *world, syn_log_level level, syn_text text) {
    syn_logger *logger = &world->logger;
    if (level >= logger->kept_level) {
        keep(logger, level, text);
    }
    if (logger->callback) {
        world->callbacks++;
        logger->callback(logger->user, level, text.data, text.length);
        world->callbacks--;
    }
}

void syn_logger_free(syn_logger *logger) {
    for (uint32_t index = 0; index < logger->lines.count; index++) {
        syn_blob_release(logger->lines.items[index].text);
    }
    syn_blob_release(logger->last);
    SYN_QUEUE_FREE(logger->lines);
}

syn_status syn_fail(syn_world *world, syn_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(&world->error, status, format, arguments);
    va_end(arguments);
    syn_log(world, SYN_LOG_DEBUG, syn_text_of(world->error.text));
    return status;
}

syn_status syn_fail_memory(syn_world *world) {
    return syn_fail(world, SYN_ERR_MEMORY, "out of memory");
}

void syn_fail_argument(syn_world *world, const char *function, const char *condition) {
    if (world) {
        syn_fail(world, SYN_ERR_ARGUMENT, "%s was given a NULL or invalid argument: it needs `%s`",
                 function, condition);
    }
}

void syn_world_get_error(const syn_world *world, syn_text *out_message) {
    if (out_message) {
        *out_message = syn_text_of(world ? world->error.text : "the world is NULL");
    }
}

syn_status syn_world_set_log_callback(syn_world *world, syn_log_callback callback, void *user) {
    SYN_REQUIRE(world, true);
    world->logger.callback = callback;
    world->logger.user = user;
    return SYN_OK;
}

syn_status syn_world_keep_log(syn_world *world, syn_log_level level) {
    SYN_REQUIRE(world, (uint32_t)level <= SYN_LOG_OFF);
    world->logger.kept_level = level;
    return SYN_OK;
}

syn_status syn_world_next_log(syn_world *world, syn_log_level *out_level, syn_text *out_text) {
    SYN_REQUIRE(world, out_level && out_text);
    syn_logger *logger = &world->logger;
    if (logger->lines.count == 0 && logger->dropped > 0) {
        char notice[64];
        (void)snprintf(notice, sizeof notice, "%u log lines were dropped",
                       (unsigned)logger->dropped);
        logger->dropped = 0;
        keep(logger, SYN_LOG_WARNING, syn_text_of(notice));
    }
    if (logger->lines.count == 0) {
        return SYN_DONE;
    }
    syn_log_line line = logger->lines.items[0];
    SYN_QUEUE_DROP(logger->lines, 1);
    syn_blob_release(logger->last);
    logger->last = line.text;
    *out_level = line.level;
    *out_text = syn_blob_text(line.text);
    return SYN_OK;
}
