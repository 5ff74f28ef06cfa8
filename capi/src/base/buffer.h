/* A growable run of bytes whose failure is sticky, so that writers check once at the end. */
#ifndef SYN_BASE_BUFFER_H
#define SYN_BASE_BUFFER_H

#include "base/common.h"

/** A zeroed buffer is empty. It holds less than 4 GiB. */
typedef struct syn_buffer {
    uint8_t *data;
    uint32_t length;
    uint32_t capacity;
    bool failed;
} syn_buffer;

void syn_buffer_free(syn_buffer *buffer);

/** Empties the buffer and forgets a failure, and keeps the memory. */
static inline void syn_buffer_clear(syn_buffer *buffer) {
    buffer->length = 0;
    buffer->failed = false;
}

/** Makes room for `extra` more bytes, or marks the buffer as failed. */
bool syn_buffer_reserve(syn_buffer *buffer, size_t extra);

static inline void syn_buffer_append(syn_buffer *buffer, const void *bytes, size_t length) {
    if (length > 0 &&
        (length < buffer->capacity - buffer->length || syn_buffer_reserve(buffer, length))) {
        memcpy(buffer->data + buffer->length, bytes, length);
        buffer->length += (uint32_t)length;
    }
}

static inline void syn_buffer_append_byte(syn_buffer *buffer, uint8_t byte) {
    syn_buffer_append(buffer, &byte, 1);
}

static inline void syn_buffer_append_string(syn_buffer *buffer, const char *string) {
    syn_buffer_append(buffer, string, strlen(string));
}

/** Not for floats, whose printf form depends on the locale. */
SYN_PRINTF(2) void syn_buffer_format(syn_buffer *buffer, const char *format, ...);

/** The contents with a NUL after them, valid until the buffer changes. */
syn_text syn_buffer_text(syn_buffer *buffer);

#endif
