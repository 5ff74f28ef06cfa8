/* A growable run of bytes whose failure is sticky, so that writers check once at the end. */
#ifndef SYN_BASE_BUFFER_H
#define SYN_BASE_BUFFER_H

#include "base/common.h"

/** A zeroed buffer is empty. */
typedef struct syn_buffer {
    uint8_t *data;
    size_t length;
    size_t capacity;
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
        buffer->length += length;
    }
}

static inline void syn_buffer_append_byte(syn_buffer *buffer, uint8_t byte) {
    syn_buffer_append(buffer, &byte, 1);
}

static inline void syn_buffer_append_string(syn_buffer *buffer, const char *string) {
    syn_buffer_append(buffer, string, strlen(string));
}

/** The length of a buffer that a limit keeps under 4 GiB, as all do but those of a whole space. */
static inline uint32_t syn_short_length(const syn_buffer *buffer) {
    SYN_ASSERT(buffer->length <= UINT32_MAX);
    return (uint32_t)buffer->length;
}

/** Puts bytes before the contents, in place, where a copy of those would double the memory. */
void syn_buffer_prepend(syn_buffer *buffer, const void *bytes, size_t length);

/** Not for floats, whose printf form depends on the locale. */
SYN_PRINTF(2) void syn_buffer_format(syn_buffer *buffer, const char *format, ...);

/** The contents of a short buffer, with a NUL after them. Valid until the buffer changes. */
syn_text syn_buffer_text(syn_buffer *buffer);

#endif
