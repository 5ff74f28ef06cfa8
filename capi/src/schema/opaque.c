/* The text form of a value whose type is of a later version: two hexadecimal digits a byte. */
#include "schema/literal.h"
#include "schema/validate.h"

/* 16 for what is no hexadecimal digit. */
static uint32_t digit_value(uint8_t character) {
    uint32_t digit = (uint32_t)character - '0';
    uint32_t letter = ((uint32_t)character | 0x20) - 'a';
    if (digit <= 9) {
        return digit;
    }
    return letter <= 5 ? letter + 10 : 16;
}

/* Turns pairs of digits into bytes, in place. */
static bool decode_digits(syn_buffer *bytes) {
    if (bytes->length % 2 != 0) {
        return false;
    }
    bytes->length /= 2;
    for (size_t index = 0; index < bytes->length; index++) {
        uint32_t high = digit_value(bytes->data[2 * index]);
        uint32_t low = digit_value(bytes->data[2 * index + 1]);
        if (high > 15 || low > 15) {
            return false;
        }
        bytes->data[index] = (uint8_t)(high << 4 | low);
    }
    return true;
}

static syn_status decode_opaque(syn_literal *literal, syn_value_type type, syn_error *error) {
    bool is_text = literal->token == SYN_JSON_STRING ||
                   (literal->token == SYN_JSON_ARRAY && literal->piece_count == literal->count);
    if (!is_text || (!literal->bytes.failed && !decode_digits(&literal->bytes))) {
        return syn_error_set(error, SYN_ERR_TYPE,
                             "this is not a value of %s; write a string with two hexadecimal "
                             "digits for each byte",
                             syn_describe_value_type(type).text);
    }
    return SYN_OK;
}

static void put_digits(syn_json_writer *writer, syn_text bytes) {
    static const char digits[] = "0123456789abcdef";
    syn_json_put_raw(writer, syn_text_of("\""));
    for (uint32_t index = 0; index < bytes.length; index++) {
        uint8_t byte = (uint8_t)bytes.data[index];
        syn_buffer_append(writer->buffer, (char[]){digits[byte >> 4], digits[byte & 15]}, 2);
    }
    syn_buffer_append_byte(writer->buffer, '"');
}

/* A JSON string has the limit of a value, and digits take twice the room of their bytes. */
static void put_opaque(syn_json_writer *writer, const syn_value *value) {
    enum { MOST = SYN_MAX_VALUE_BYTES / 2 };
    syn_text bytes = value->as.text;
    if (bytes.length <= MOST) {
        put_digits(writer, bytes);
        return;
    }
    syn_json_begin_array(writer, SYN_JSON_INLINE);
    put_digits(writer, (syn_text){bytes.data, MOST});
    put_digits(writer, (syn_text){bytes.data + MOST, bytes.length - MOST});
    syn_json_end_array(writer);
}

const syn_blob_functions syn_opaque_functions = {.decode = decode_opaque, .put = put_opaque};
