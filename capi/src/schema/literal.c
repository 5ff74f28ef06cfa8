#include "schema/literal.h"

#include "schema/validate.h"

/* Set in the token of a lane. */
enum { LANE = 0x80 };

void syn_literal_begin(syn_literal *literal, syn_json_token token, syn_text text) {
    literal->token = token;
    literal->stray = SYN_JSON_FAILED;
    literal->count = 0;
    literal->numbers[0] = text;
    syn_buffer_clear(&literal->bytes);
    if (token == SYN_JSON_STRING) {
        syn_buffer_append(&literal->bytes, text.data, text.length);
    }
}

/* Keeps what a vector needs of an item. */
static void note_item(syn_literal *literal, syn_json_token token, syn_text text) {
    if (token != SYN_JSON_NUMBER) {
        literal->stray = token;
    } else if (literal->count < SYN_COUNT_OF(literal->numbers)) {
        literal->numbers[literal->count] = text;
    }
    literal->count++;
}

static void append_text(syn_buffer *bytes, syn_text text) {
    syn_buffer_append(bytes, text.data, text.length);
    syn_buffer_append_byte(bytes, 0);
}

static void record(syn_literal *literal, uint32_t mark, syn_json_token token, syn_text text) {
    bool has_text = token == SYN_JSON_NUMBER || token == SYN_JSON_STRING;
    syn_buffer_append_byte(&literal->bytes, (uint8_t)(mark | token));
    append_text(&literal->bytes, has_text ? text : syn_text_of(""));
}

void syn_literal_add(syn_literal *literal, syn_text name, syn_json_token token, syn_text text) {
    if (literal->token == SYN_JSON_ARRAY) {
        note_item(literal, token, text);
        record(literal, 0, token, text);
    } else if (token == SYN_JSON_STRING) {
        append_text(&literal->bytes, name);
        append_text(&literal->bytes, text);
        literal->count++;
    } else {
        literal->stray = token;
    }
}

void syn_literal_add_lane(syn_literal *literal, syn_json_token token, syn_text text) {
    record(literal, LANE, token, text);
}

static syn_json_token take_record(const syn_buffer *bytes, uint32_t *cursor, syn_text *out_text) {
    const uint8_t *start = bytes->data + *cursor;
    *out_text = syn_text_of((const char *)start + 1);
    *cursor += out_text->length + 2;
    return (syn_json_token)(*start & ~LANE);
}

bool syn_literal_next(const syn_literal *array, uint32_t *cursor, syn_literal *out_item) {
    const syn_buffer *bytes = &array->bytes;
    if (bytes->failed || *cursor >= bytes->length) {
        return false;
    }
    *out_item = (syn_literal){.stray = SYN_JSON_FAILED};
    out_item->token = take_record(bytes, cursor, &out_item->numbers[0]);
    while (*cursor < bytes->length && (bytes->data[*cursor] & LANE)) {
        syn_text text;
        syn_json_token token = take_record(bytes, cursor, &text);
        note_item(out_item, token, text);
    }
    return true;
}

bool syn_literal_join(syn_literal *literal) {
    if (literal->token != SYN_JSON_ARRAY) {
        return literal->token == SYN_JSON_STRING;
    }
    uint32_t length = 0;
    syn_literal piece;
    for (uint32_t cursor = 0; syn_literal_next(literal, &cursor, &piece);) {
        if (piece.token != SYN_JSON_STRING) {
            return false;
        }
        memmove(literal->bytes.data + length, piece.numbers[0].data, piece.numbers[0].length);
        length += piece.numbers[0].length;
    }
    literal->bytes.length = length;
    return true;
}

void syn_literal_scan(syn_literal *literal, syn_json *json) {
    syn_literal_begin(literal, json->token, json->text);
    if (json->token != SYN_JSON_ARRAY && json->token != SYN_JSON_OBJECT) {
        return;
    }
    while (syn_json_more(json)) {
        syn_literal_add(literal, json->name, json->token, json->text);
        if (literal->token != SYN_JSON_ARRAY || json->token != SYN_JSON_ARRAY) {
            syn_json_skip(json);
            continue;
        }
        while (syn_json_more(json)) {
            syn_literal_add_lane(literal, json->token, json->text);
            syn_json_skip(json);
        }
    }
}

syn_status syn_literal_check_shape(const syn_literal *literal, syn_value_type type,
                                   syn_error *error) {
    const syn_value_descriptor *descriptor = syn_descriptor_of(type);
    const char *wanted = descriptor->phrase;
    syn_json_token token = literal->token == SYN_JSON_FALSE ? SYN_JSON_TRUE : literal->token;
    if (token != descriptor->token) {
        return syn_error_set(error, SYN_ERR_TYPE, "found %s; write %s",
                             syn_json_token_phrase(literal->token), wanted);
    }
    if (syn_is_list_type(type)) {
        return SYN_OK;
    }
    if (literal->stray != SYN_JSON_FAILED) {
        return syn_error_set(error, SYN_ERR_TYPE, "found %s inside it; write %s",
                             syn_json_token_phrase(literal->stray), wanted);
    }
    if (token == SYN_JSON_ARRAY && literal->count != descriptor->lane_count) {
        return syn_error_set(error, SYN_ERR_TYPE, "found an array of %u; write %s", literal->count,
                             wanted);
    }
    return SYN_OK;
}

static syn_status to_blob(syn_literal *literal, const syn_blob_functions *blob, syn_value *value,
                          syn_error *error) {
    syn_buffer *bytes = &literal->bytes;
    uint32_t length = syn_short_length(bytes);
    if (length > SYN_MAX_VALUE_BYTES) {
        return syn_error_set(error, SYN_ERR_VALUE,
                             "the value has %u bytes, over the limit of %d; shorten it", length,
                             SYN_MAX_VALUE_BYTES);
    }
    if (bytes->failed || (blob->sort && !syn_buffer_reserve(bytes, length))) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    value->as.text = syn_buffer_text(bytes);
    value->count = blob->count ? literal->count : 0;
    if (blob->sort) {
        char *sorted = (char *)bytes->data + length;
        SYN_TRY(blob->sort(value, sorted, error));
        sorted[length] = 0;
        value->as.text.data = sorted;
    }
    return SYN_OK;
}

syn_status syn_literal_to_value(syn_literal *literal, syn_value_type type, syn_value *out_value,
                                syn_error *error) {
    const syn_value_descriptor *descriptor = syn_descriptor_of(type);
    const syn_blob_functions *blob = descriptor->blob;
    SYN_ASSERT(type != SYN_VALUE_NONE);
    memset(out_value, 0, sizeof *out_value);
    out_value->type = type;
    SYN_TRY(blob && blob->decode ? blob->decode(literal, type, error)
                                 : syn_literal_check_shape(literal, type, error));
    if (blob) {
        return to_blob(literal, blob, out_value, error);
    }
    for (uint32_t lane = 0; lane < descriptor->lane_count; lane++) {
        SYN_TRY(descriptor->read_lane(literal, lane, out_value, error));
    }
    return SYN_OK;
}

syn_status syn_type_from_word(syn_text word, syn_value_type *out_type, syn_error *error) {
    for (syn_value_type type = syn_next_type(SYN_VALUE_NONE); type; type = syn_next_type(type)) {
        if (syn_text_equal(word, syn_text_of(syn_type_word(type)))) {
            *out_type = type;
            return SYN_OK;
        }
    }
    syn_suggestion suggestion = {.wanted = word};
    for (syn_value_type type = syn_next_type(SYN_VALUE_NONE); type; type = syn_next_type(type)) {
        syn_suggestion_offer(&suggestion, syn_text_of(syn_type_word(type)));
    }
    return syn_error_set(error, SYN_ERR_TYPE,
                         "%s is not a type; use %s; a list of bools, numbers, strings or vectors "
                         "is spelt as vec3[]%s",
                         syn_quote(word).text, syn_list_types(0, " or ").text,
                         syn_suggestion_phrase(&suggestion).text);
}

void syn_json_put_value(syn_json_writer *writer, const syn_value *value) {
    const syn_value_descriptor *descriptor = syn_descriptor_of(value->type);
    if (descriptor->blob) {
        descriptor->blob->put(writer, value);
        return;
    }
    bool is_array = descriptor->token == SYN_JSON_ARRAY;
    if (is_array) {
        syn_json_begin_array(writer, SYN_JSON_INLINE);
    }
    for (uint32_t lane = 0; lane < descriptor->lane_count; lane++) {
        syn_digits digits = descriptor->spell_lane(value, lane);
        syn_json_put_raw(writer, (syn_text){digits.text, digits.length});
    }
    if (is_array) {
        syn_json_end_array(writer);
    }
}

void syn_json_put_spelt(syn_json_writer *writer, syn_text bytes, uint32_t most,
                        void (*spell)(syn_json_writer *writer, syn_text bytes)) {
    if (bytes.length <= most) {
        spell(writer, bytes);
        return;
    }
    syn_json_begin_array(writer, SYN_JSON_INLINE);
    spell(writer, (syn_text){bytes.data, most});
    spell(writer, (syn_text){bytes.data + most, bytes.length - most});
    syn_json_end_array(writer);
}
