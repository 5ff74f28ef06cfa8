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
    if (!syn_literal_join(literal) || (!literal->bytes.failed && !decode_digits(&literal->bytes))) {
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

static void put_opaque(syn_json_writer *writer, const syn_value *value) {
    syn_json_put_spelt(writer, value->as.text, SYN_JSON_MAX_STRING_BYTES / 2, put_digits);
}

const syn_blob_functions syn_opaque_functions = {.decode = decode_opaque, .put = put_opaque};
