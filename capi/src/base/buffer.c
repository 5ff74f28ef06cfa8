#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void syn_buffer_free(syn_buffer *buffer) {
    syn_free(buffer->data);
    *buffer = (syn_buffer){0};
}

bool syn_buffer_reserve(syn_buffer *buffer, size_t extra) {
    /* One byte more, so that syn_buffer_text never allocates. */
    if (extra >= buffer->capacity - buffer->length) {
        size_t needed = buffer->length + extra + 1;
        size_t grown = buffer->capacity ? buffer->capacity * 2 : 8;
        grown = grown < needed ? needed : grown;
        uint8_t *data =
            needed > buffer->length ? syn_grow(buffer->data, buffer->length, grown) : NULL;
        if (data) {
            buffer->data = data;
            buffer->capacity = grown;
        } else {
            buffer->failed = true;
        }
    }
    return !buffer->failed;
}

void syn_buffer_prepend(syn_buffer *buffer, const void *bytes, size_t length) {
    if (length > 0 && syn_buffer_reserve(buffer, length)) {
        memmove(buffer->data + length, buffer->data, buffer->length);
        memcpy(buffer->data, bytes, length);
        buffer->length += length;
    }
}

void syn_buffer_format(syn_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length > 0 && syn_buffer_reserve(buffer, (size_t)length)) {
        va_start(arguments, format);
        (void)vsnprintf((char *)buffer->data + buffer->length, (size_t)length + 1, format,
                        arguments);
        va_end(arguments);
        buffer->length += (size_t)length;
    }
}

syn_text syn_buffer_text(syn_buffer *buffer) {
    if (!buffer->data) {
        return (syn_text){"", 0};
    }
    buffer->data[buffer->length] = 0;
    return (syn_text){(const char *)buffer->data, syn_short_length(buffer)};
}
