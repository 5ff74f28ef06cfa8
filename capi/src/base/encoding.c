#include "base/encoding.h"

#include "base/json.h"
#include "base/text.h"

static uint32_t unit_at(syn_text bytes, uint32_t offset, bool big_endian) {
    const uint8_t *pair = (const uint8_t *)bytes.data + offset;
    return (uint32_t)pair[!big_endian] << 8 | pair[big_endian];
}

/** Gives false if half a unit is left. A lone surrogate is kept, for the check of UTF-8 to find. */
static bool convert_utf16(syn_text bytes, bool big_endian, syn_buffer *converted) {
    uint32_t offset = 0;
    for (; offset + 1 < bytes.length; offset += 2) {
        uint32_t code_point = unit_at(bytes, offset, big_endian);
        uint32_t next = offset + 3 < bytes.length ? unit_at(bytes, offset + 2, big_endian) : 0;
        if (code_point >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            code_point = 0x10000 + ((code_point & 0x3FF) << 10 | (next & 0x3FF));
            offset += 2;
        }
        char encoded[4];
        syn_buffer_append(converted, encoded, syn_utf8_encode(code_point, encoded));
    }
    return offset == bytes.length;
}

syn_status syn_bytes_to_text(syn_text bytes, syn_buffer *converted, syn_text *out_text,
                             syn_error *error) {
    bool is_whole = true;
    bool big_endian = syn_take_prefix(&bytes, "\xFE\xFF");
    if (big_endian || syn_take_prefix(&bytes, "\xFF\xFE")) {
        is_whole = convert_utf16(bytes, big_endian, converted);
        bytes = syn_buffer_text(converted);
    } else {
        (void)syn_take_prefix(&bytes, "\xEF\xBB\xBF");
    }
    *out_text = bytes.length > 0 ? bytes : syn_text_of("");
    if (converted->failed) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    const char *fault = syn_text_fault(bytes, &out_text->length);
    if (!fault && is_whole) {
        return SYN_OK;
    }
    return syn_error_set(error, SYN_ERR_VALUE, "the text %s; save the file as plain text in UTF-8",
                         fault ? fault : "ends in half a character");
}

syn_status syn_buffer_to_text(syn_buffer *contents, syn_error *error) {
    syn_buffer converted = {0};
    syn_text text;
    syn_status status = syn_bytes_to_text(syn_buffer_text(contents), &converted, &text, error);
    if (status == SYN_ERR_VALUE) {
        syn_json_place place = {0};
        syn_json_locate(text, text.length, &place);
        syn_error_set(error, status, "line %u, column %u: %s", place.line, place.column,
                      error->text);
    } else if (status == SYN_OK && converted.data) {
        syn_buffer bytes = *contents;
        *contents = converted;
        converted = bytes;
    } else if (status == SYN_OK && contents->data) {
        memmove(contents->data, text.data, text.length);
        contents->length = text.length;
    }
    syn_buffer_free(&converted);
    return status;
}
