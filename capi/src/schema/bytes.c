/* The text form of a `bytes` value: base64, as in section 4 of RFC 4648. */
#include <stdio.h>

#include "schema/literal.h"
#include "schema/value_types.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Turns groups of four digits into bytes, in place. */
static bool decode_base64(syn_buffer *bytes) {
    uint32_t digits = syn_short_length(bytes);
    if (digits % 4 != 0) {
        return false;
    }
    while (digits > 0 && bytes->length - digits < 2 && bytes->data[digits - 1] == '=') {
        digits--;
    }
    uint32_t waiting = 0;
    uint32_t bits = 0;
    bytes->length = 0;
    for (uint32_t index = 0; index < digits; index++) {
        const char *digit = memchr(alphabet, bytes->data[index], sizeof alphabet - 1);
        if (!digit) {
            return false;
        }
        waiting = (waiting & 0xFF) << 6 | (uint32_t)(digit - alphabet);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes->data[bytes->length++] = (uint8_t)(waiting >> bits);
        }
    }
    return true;
}

static syn_status decode_bytes(syn_literal *literal, syn_value_type type, syn_error *error) {
    if (!syn_literal_join(literal)) {
        return syn_literal_check_shape(literal, type, error);
    }
    if (!literal->bytes.failed && !decode_base64(&literal->bytes)) {
        return syn_error_set(error, SYN_ERR_TYPE, "this is not base64; write %s",
                             syn_descriptor_of(type)->phrase);
    }
    return SYN_OK;
}

static void put_base64(syn_json_writer *writer, syn_text bytes) {
    syn_json_put_raw(writer, syn_text_of("\""));
    for (uint32_t start = 0; start < bytes.length; start += 3) {
        uint32_t left = bytes.length - start;
        uint32_t group = 0;
        for (uint32_t index = 0; index < 3; index++) {
            group = group << 8 | (index < left ? (uint8_t)bytes.data[start + index] : 0U);
        }
        char digits[] = "====";
        for (uint32_t index = 0; index < 4 && index <= left; index++) {
            digits[index] = alphabet[group >> (18 - 6 * index) & 63];
        }
        syn_buffer_append(writer->buffer, digits, 4);
    }
    syn_buffer_append_byte(writer->buffer, '"');
}

static void put_bytes(syn_json_writer *writer, const syn_value *value) {
    syn_json_put_spelt(writer, value->as.text, SYN_JSON_MAX_STRING_BYTES / 4 * 3, put_base64);
}

static syn_quoted describe_bytes(const syn_value *value) {
    syn_quoted quoted;
    (void)snprintf(quoted.text, sizeof quoted.text, "a value of %u %s", value->as.text.length,
                   value->as.text.length == 1 ? "byte" : "bytes");
    return quoted;
}

const syn_blob_functions syn_bytes_functions = {
    .decode = decode_bytes, .put = put_bytes, .describe = describe_bytes};
