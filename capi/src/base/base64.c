#include "base/base64.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";

enum { PADDING = 64 };

void syn_base64_write(syn_text bytes, char *out_digits) {
    const uint8_t *next = (const uint8_t *)bytes.data;
    for (int64_t left = bytes.length; left > 0; left -= 3) {
        uint32_t group = (uint32_t)*next++ << 16;
        group |= left > 1 ? (uint32_t)*next++ << 8 : 0U;
        group |= left > 2 ? *next++ : 0U;
        *out_digits++ = alphabet[group >> 18];
        *out_digits++ = alphabet[group >> 12 & 63];
        *out_digits++ = alphabet[left > 1 ? group >> 6 & 63 : PADDING];
        *out_digits++ = alphabet[left > 2 ? group & 63 : PADDING];
    }
}

void syn_base64_append(syn_buffer *buffer, syn_text bytes) {
    size_t length = ((size_t)bytes.length + 2) / 3 * 4;
    if (length > 0 && syn_buffer_reserve(buffer, length)) {
        syn_base64_write(bytes, (char *)buffer->data + buffer->length);
        buffer->length += length;
    }
}

bool syn_base64_decode(syn_buffer *digits) {
    uint8_t *data = digits->data;
    uint32_t count = syn_short_length(digits);
    if (count % 4 != 0) {
        return false;
    }
    while (count > 0 && digits->length - count < 2 && data[count - 1] == '=') {
        count--;
    }
    uint8_t values[256];
    memset(values, PADDING, sizeof values);
    for (uint32_t value = 0; value < PADDING; value++) {
        values[(uint8_t)alphabet[value]] = (uint8_t)value;
    }
    uint32_t waiting = 0;
    uint32_t bits = 0;
    size_t length = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t value = values[data[index]];
        if (value == PADDING) {
            return false;
        }
        waiting = (waiting & 0xFF) << 6 | value;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            data[length++] = (uint8_t)(waiting >> bits);
        }
    }
    digits->length = length;
    return true;
}
