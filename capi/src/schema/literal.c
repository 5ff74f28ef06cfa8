#include "schema/literal.h"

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

static syn_status check_shape(const syn_literal *literal, const syn_value_descriptor *descriptor,
                              syn_error *error) {
    const char *wanted = descriptor->phrase;
    syn_json_token token = literal->token == SYN_JSON_FALSE ? SYN_JSON_TRUE : literal->token;
    if (token != descriptor->token) {
        return syn_error_set(error, SYN_ERR_TYPE, "found %s; write %s",
                             syn_json_token_phrase(literal->token), wanted);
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
    uint32_t length = bytes->length;
    if (length > SYN_MAX_VALUE_BYTES) {
        return syn_error_set(error, SYN_ERR_VALUE,
                             "the value has %u bytes, over the limit of %d; shorten it", length,
                             SYN_MAX_VALUE_BYTES);
    }
    if (bytes->failed || (blob->sort && !syn_buffer_reserve(bytes, length))) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    value->as.text = syn_buffer_text(bytes);
    if (blob->sort) {
        char *sorted = (char *)bytes->data + length;
        value->count = literal->count;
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
                                 : check_shape(literal, descriptor, error));
    if (blob) {
        return to_blob(literal, blob, out_value, error);
    }
    for (uint32_t lane = 0; lane < descriptor->lane_count; lane++) {
        SYN_TRY(descriptor->read_lane(literal, lane, out_value, error));
    }
    return SYN_OK;
}

syn_status syn_type_from_word(syn_text word, syn_value_type *out_type, syn_error *error) {
    for (syn_value_type type = SYN_VALUE_NONE + 1; !syn_is_opaque_type(type); type++) {
        if (syn_text_equal(word, syn_text_of(syn_type_word(type)))) {
            *out_type = type;
            return SYN_OK;
        }
    }
    syn_suggestion suggestion = {.wanted = word};
    for (syn_value_type type = SYN_VALUE_NONE + 1; !syn_is_opaque_type(type); type++) {
        syn_suggestion_offer(&suggestion, syn_text_of(syn_type_word(type)));
    }
    return syn_error_set(error, SYN_ERR_TYPE, "%s is not a type; use %s%s", syn_quote(word).text,
                         syn_list_types(0, " or ").text, syn_suggestion_phrase(&suggestion).text);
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
