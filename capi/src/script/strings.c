#include "script/api.h"

enum { PAIR_BYTES = 6, WIDE_BYTES = 4, REPLACEMENT = 0xFFFD };

static uint32_t three_byte_unit(const uint8_t *bytes) {
    return (bytes[0] & 0x0FU) << 12 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
}

/* The code point of the pair of surrogates at `offset`, or 0. */
static uint32_t pair_at(syn_text text, uint32_t offset) {
    const uint8_t *bytes = (const uint8_t *)text.data + offset;
    if (text.length - offset < PAIR_BYTES || bytes[0] != 0xED || (bytes[1] & 0xF0) != 0xA0 ||
        bytes[3] != 0xED || (bytes[4] & 0xF0) != 0xB0) {
        return 0;
    }
    return 0x10000 + ((three_byte_unit(bytes) & 0x3FF) << 10) +
           (three_byte_unit(bytes + 3) & 0x3FF);
}

void syn_push_text(duk_context *context, syn_text text) {
    size_t wide = 0;
    for (uint32_t offset = 0; offset < text.length; offset++) {
        wide += (uint8_t)text.data[offset] >= 0xF0;
    }
    if (wide == 0) {
        duk_push_lstring(context, text.data, text.length);
        return;
    }
    char *start = duk_push_fixed_buffer(context, text.length + wide * (PAIR_BYTES - WIDE_BYTES));
    char *end = start;
    for (uint32_t offset = 0; offset < text.length;) {
        uint32_t code_point = 0;
        if (syn_utf8_decode(text, offset, &code_point) == WIDE_BYTES) {
            end += syn_utf8_encode(0xD800 + ((code_point - 0x10000) >> 10), end);
            end += syn_utf8_encode(0xDC00 + (code_point & 0x3FF), end);
            offset += WIDE_BYTES;
        } else {
            *end++ = text.data[offset++];
        }
    }
    duk_push_lstring(context, start, (size_t)(end - start));
    duk_remove(context, -2);
}

bool syn_is_string(duk_context *context, duk_idx_t index) {
    return duk_is_string(context, index) && !duk_is_symbol(context, index);
}

syn_text syn_require_text(duk_context *context, duk_idx_t index, const char *what) {
    if (!syn_is_string(context, index)) {
        syn_throw(context, SYN_ERR_TYPE, "%s must be a string", what);
    }
    duk_size_t length = 0;
    const char *data = duk_get_lstring(context, index, &length);
    syn_text text = {data, (uint32_t)length};
    if (!memchr(data, 0xED, length)) {
        return text;
    }
    index = duk_normalize_index(context, index);
    char *start = duk_push_fixed_buffer(context, length + 1);
    char *end = start;
    for (uint32_t offset = 0; offset < text.length;) {
        uint32_t code_point = pair_at(text, offset);
        if (code_point) {
            end += syn_utf8_encode(code_point, end);
            offset += PAIR_BYTES;
        } else {
            *end++ = text.data[offset++];
        }
    }
    duk_replace(context, index);
    return (syn_text){start, (uint32_t)(end - start)};
}

syn_text syn_optional_text(duk_context *context, duk_idx_t index, const char *what) {
    return duk_is_undefined(context, index) ? syn_text_of("")
                                            : syn_require_text(context, index, what);
}

void syn_append_printable(syn_buffer *buffer, syn_text text, uint32_t limit) {
    uint32_t offset = 0;
    while (offset < text.length && offset < limit) {
        uint32_t code_point = pair_at(text, offset);
        uint32_t length = code_point ? PAIR_BYTES : syn_utf8_decode(text, offset, &code_point);
        if (length == 0 || code_point == 0) {
            code_point = REPLACEMENT;
            for (length = 1; offset + length < text.length &&
                             ((uint8_t)text.data[offset + length] & 0xC0) == 0x80;) {
                length++;
            }
        }
        char bytes[WIDE_BYTES];
        syn_buffer_append(buffer, bytes, syn_utf8_encode(code_point, bytes));
        offset += length;
    }
    if (offset < text.length) {
        syn_buffer_append_string(buffer, "...");
    }
}
