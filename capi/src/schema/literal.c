#include "schema/literal.h"

#include "base/number.h"
#include "schema/validate.h"

void syn_literal_begin(syn_literal *literal, syn_json_token token, syn_text text) {
    literal->token = token;
    literal->stray = SYN_JSON_FAILED;
    literal->count = 0;
    literal->piece_count = 0;
    literal->numbers[0] = text;
    syn_buffer_clear(&literal->bytes);
    if (token == SYN_JSON_STRING) {
        syn_buffer_append(&literal->bytes, text.data, text.length);
    }
}

void syn_literal_add(syn_literal *literal, syn_text name, syn_json_token token, syn_text text) {
    if (literal->token == SYN_JSON_OBJECT && token == SYN_JSON_STRING) {
        syn_buffer_append(&literal->bytes, name.data, name.length);
        syn_buffer_append_byte(&literal->bytes, 0);
        syn_buffer_append(&literal->bytes, text.data, text.length);
        syn_buffer_append_byte(&literal->bytes, 0);
    } else if (literal->token != SYN_JSON_ARRAY || token != SYN_JSON_NUMBER) {
        literal->stray = token;
    } else if (literal->count < SYN_COUNT_OF(literal->numbers)) {
        literal->numbers[literal->count] = text;
    }
    if (literal->token == SYN_JSON_ARRAY && token == SYN_JSON_STRING) {
        syn_buffer_append(&literal->bytes, text.data, text.length);
        literal->piece_count++;
    }
    literal->count++;
}

void syn_literal_scan(syn_literal *literal, syn_json *json) {
    syn_literal_begin(literal, json->token, json->text);
    if (json->token == SYN_JSON_ARRAY || json->token == SYN_JSON_OBJECT) {
        while (syn_json_more(json)) {
            syn_literal_add(literal, json->name, json->token, json->text);
            syn_json_skip(json);
        }
    }
}

static syn_status check_shape(const syn_literal *literal, syn_value_type type, syn_error *error) {
    static const struct {
        syn_json_token token;
        const char *phrase;
    } shapes[] = {[SYN_VALUE_BOOL] = {SYN_JSON_TRUE, "true or false"},
                  [SYN_VALUE_INT] = {SYN_JSON_NUMBER, "a whole number"},
                  [SYN_VALUE_FLOAT] = {SYN_JSON_NUMBER, "a number"},
                  [SYN_VALUE_STRING] = {SYN_JSON_STRING, "a string in double quotes"},
                  [SYN_VALUE_VEC2] = {SYN_JSON_ARRAY, "an array of 2 numbers"},
                  [SYN_VALUE_VEC3] = {SYN_JSON_ARRAY, "an array of 3 numbers"},
                  [SYN_VALUE_VEC4] = {SYN_JSON_ARRAY, "an array of 4 numbers"},
                  [SYN_VALUE_MAP] = {SYN_JSON_OBJECT, "an object whose values are strings"}};
    const char *wanted = shapes[type].phrase;
    syn_json_token token = literal->token == SYN_JSON_FALSE ? SYN_JSON_TRUE : literal->token;
    if (token != shapes[type].token) {
        return syn_error_set(error, SYN_ERR_TYPE, "found %s; write %s",
                             syn_json_token_phrase(literal->token), wanted);
    }
    if (literal->stray != SYN_JSON_FAILED) {
        return syn_error_set(error, SYN_ERR_TYPE, "found %s inside it; write %s",
                             syn_json_token_phrase(literal->stray), wanted);
    }
    if (token == SYN_JSON_ARRAY && literal->count != syn_lane_count(type)) {
        return syn_error_set(error, SYN_ERR_TYPE, "found an array of %u; write %s", literal->count,
                             wanted);
    }
    return SYN_OK;
}

static syn_status refuse_number(syn_text number, const char *reason, syn_error *error) {
    enum { SHOWN = 40 };
    bool cut = number.length > SHOWN;
    return syn_error_set(error, SYN_ERR_VALUE, "%.*s%s %s", cut ? SHOWN : (int)number.length,
                         number.data, cut ? "..." : "", reason);
}

static syn_status to_int(syn_text number, int64_t *out_integer, syn_error *error) {
    switch (syn_number_to_int(number, out_integer)) {
    case SYN_NUMBER_FITS:
        return SYN_OK;
    case SYN_NUMBER_FRACTION:
        return refuse_number(number, "has a fraction; write a whole number", error);
    default:
        return refuse_number(number,
                             "does not fit in 64 bits; write a whole number from "
                             "-9223372036854775808 to 9223372036854775807",
                             error);
    }
}

static syn_status to_text(syn_literal *literal, syn_value *value, syn_error *error) {
    syn_buffer *bytes = &literal->bytes;
    uint32_t length = bytes->length;
    bool is_map = value->type == SYN_VALUE_MAP;
    if (length > SYN_MAX_VALUE_BYTES) {
        return syn_error_set(error, SYN_ERR_VALUE,
                             "the value has %u bytes, over the limit of %d; shorten it", length,
                             SYN_MAX_VALUE_BYTES);
    }
    if (bytes->failed || (is_map && !syn_buffer_reserve(bytes, length))) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    value->as.text = syn_buffer_text(bytes);
    if (is_map) {
        char *sorted = (char *)bytes->data + length;
        value->count = literal->count;
        SYN_TRY(syn_sort_map(value, sorted, error));
        sorted[length] = 0;
        value->as.text.data = sorted;
    }
    return SYN_OK;
}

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

static syn_status to_opaque(syn_literal *literal, syn_value *value, syn_error *error) {
    bool is_text = literal->token == SYN_JSON_STRING ||
                   (literal->token == SYN_JSON_ARRAY && literal->piece_count == literal->count);
    if (!is_text || (!literal->bytes.failed && !decode_digits(&literal->bytes))) {
        return syn_error_set(error, SYN_ERR_TYPE,
                             "this is not a value of %s; write a string with two hexadecimal "
                             "digits for each byte",
                             syn_describe_value_type(value->type).text);
    }
    return to_text(literal, value, error);
}

syn_status syn_literal_to_value(syn_literal *literal, syn_value_type type, syn_value *out_value,
                                syn_error *error) {
    memset(out_value, 0, sizeof *out_value);
    out_value->type = type;
    if (syn_is_opaque_type(type)) {
        return to_opaque(literal, out_value, error);
    }
    SYN_TRY(check_shape(literal, type, error));
    if (type == SYN_VALUE_INT) {
        return to_int(literal->numbers[0], &out_value->as.integer, error);
    }
    if (syn_is_text_type(type)) {
        return to_text(literal, out_value, error);
    }
    if (type == SYN_VALUE_BOOL) {
        out_value->as.boolean = literal->token == SYN_JSON_TRUE;
    }
    for (uint32_t lane = 0; lane < syn_lane_count(type); lane++) {
        if (syn_number_to_float(literal->numbers[lane], &out_value->as.vector[lane]) !=
            SYN_NUMBER_FITS) {
            return refuse_number(literal->numbers[lane],
                                 "is too large for a 32-bit float; stay within 3.4e38 either way",
                                 error);
        }
    }
    return SYN_OK;
}

syn_status syn_type_from_word(syn_text word, syn_value_type *out_type, syn_error *error) {
    for (syn_value_type type = SYN_VALUE_BOOL; type <= SYN_VALUE_MAP; type++) {
        if (syn_text_equal(word, syn_text_of(syn_type_word(type)))) {
            *out_type = type;
            return SYN_OK;
        }
    }
    syn_suggestion suggestion = {.wanted = word};
    for (syn_value_type type = SYN_VALUE_BOOL; type <= SYN_VALUE_MAP; type++) {
        syn_suggestion_offer(&suggestion, syn_text_of(syn_type_word(type)));
    }
    return syn_error_set(error, SYN_ERR_TYPE,
                         "%s is not a type; use bool, int, float, string, vec2, vec3, vec4 or "
                         "stringToStringMap%s",
                         syn_quote(word).text, syn_suggestion_phrase(&suggestion).text);
}

static void put_map(syn_json_writer *writer, const syn_value *map) {
    uint32_t cursor = 0;
    syn_text key;
    syn_text text;
    syn_json_begin_object(writer, SYN_JSON_INLINE);
    while (syn_map_next(map, &cursor, &key, &text) == SYN_OK) {
        syn_json_put_string(syn_json_member(writer, key.data), text);
    }
    syn_json_end_object(writer);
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
static void put_opaque(syn_json_writer *writer, syn_text bytes) {
    enum { MOST = SYN_MAX_VALUE_BYTES / 2 };
    if (bytes.length <= MOST) {
        put_digits(writer, bytes);
        return;
    }
    syn_json_begin_array(writer, SYN_JSON_INLINE);
    put_digits(writer, (syn_text){bytes.data, MOST});
    put_digits(writer, (syn_text){bytes.data + MOST, bytes.length - MOST});
    syn_json_end_array(writer);
}

void syn_json_put_value(syn_json_writer *writer, const syn_value *value) {
    if (syn_is_opaque_type(value->type)) {
        put_opaque(writer, value->as.text);
        return;
    }
    switch (value->type) {
    case SYN_VALUE_BOOL:
        syn_json_put_bool(writer, value->as.boolean);
        break;
    case SYN_VALUE_INT:
        syn_json_put_int(writer, value->as.integer);
        break;
    case SYN_VALUE_FLOAT:
        syn_json_put_float(writer, value->as.number);
        break;
    case SYN_VALUE_STRING:
        syn_json_put_string(writer, value->as.text);
        break;
    case SYN_VALUE_MAP:
        put_map(writer, value);
        break;
    default:
        syn_json_begin_array(writer, SYN_JSON_INLINE);
        for (uint32_t lane = 0; lane < syn_lane_count(value->type); lane++) {
            syn_json_put_float(writer, value->as.vector[lane]);
        }
        syn_json_end_array(writer);
    }
}
