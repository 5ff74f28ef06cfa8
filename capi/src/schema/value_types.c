#include "schema/value_types.h"

#include "schema/literal.h"
#include "schema/validate.h"

static syn_status read_bool(const syn_literal *literal, uint32_t lane, syn_value *value,
                            syn_error *error) {
    (void)lane;
    (void)error;
    value->as.boolean = literal->token == SYN_JSON_TRUE;
    return SYN_OK;
}

static syn_digits spell_bool(const syn_value *value, uint32_t lane) {
    (void)lane;
    syn_digits word = {.length = value->as.boolean ? 4 : 5};
    memcpy(word.text, value->as.boolean ? "true" : "false", word.length);
    return word;
}

static syn_status refuse_number(syn_text number, const char *reason, syn_error *error) {
    enum { SHOWN = 40 };
    bool cut = number.length > SHOWN;
    return syn_error_set(error, SYN_ERR_VALUE, "%.*s%s %s", cut ? SHOWN : (int)number.length,
                         number.data, cut ? "..." : "", reason);
}

static syn_status read_int(const syn_literal *literal, uint32_t lane, syn_value *value,
                           syn_error *error) {
    syn_text number = literal->numbers[lane];
    switch (syn_number_to_int(number, &value->as.integer)) {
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

static syn_digits spell_int(const syn_value *value, uint32_t lane) {
    (void)lane;
    return syn_number_from_int(value->as.integer);
}

static syn_status read_float(const syn_literal *literal, uint32_t lane, syn_value *value,
                             syn_error *error) {
    syn_text number = literal->numbers[lane];
    return syn_number_to_float(number, &value->as.vector[lane]) == SYN_NUMBER_FITS
               ? SYN_OK
               : refuse_number(number,
                               "is too large for a 32-bit float; stay within 3.4e38 either way",
                               error);
}

static syn_digits spell_float(const syn_value *value, uint32_t lane) {
    return syn_number_from_float(value->as.vector[lane]);
}

static syn_status read_double(const syn_literal *literal, uint32_t lane, syn_value *value,
                              syn_error *error) {
    syn_text number = literal->numbers[lane];
    return syn_number_to_double(number, &value->as.real) == SYN_NUMBER_FITS
               ? SYN_OK
               : refuse_number(number, "is too large for a double; stay within 1.7e308 either way",
                               error);
}

static syn_digits spell_double(const syn_value *value, uint32_t lane) {
    (void)lane;
    return syn_number_from_double(value->as.real);
}

static syn_status check_string(const syn_value *value, syn_error *error) {
    return syn_check_string(value->as.text, "", error);
}

static void put_string(syn_json_writer *writer, const syn_value *value) {
    syn_json_put_string(writer, value->as.text);
}

static syn_quoted describe_string(const syn_value *value) {
    return syn_quote(value->as.text.data ? value->as.text : syn_text_of(""));
}

static const syn_blob_functions string_functions = {
    .check = check_string, .put = put_string, .describe = describe_string};

#define LIST_OF(ITEM, item_name, items)                                                            \
    [SYN_ROW_OF(ITEM##_LIST)] = {.name = item_name "[]",                                           \
                                 .phrase = "an array of " items,                                   \
                                 .example = "[]",                                                  \
                                 .element = ITEM##_LIST,                                           \
                                 .item = (ITEM),                                                   \
                                 .lane_count = 1,                                                  \
                                 .codec = SYN_CODEC_BYTES,                                         \
                                 .token = SYN_JSON_ARRAY,                                          \
                                 .blob = &syn_list_functions}

const syn_value_descriptor syn_value_descriptors[] = {
    [SYN_VALUE_NONE] = {.name = "none", .example = "0"},
    [SYN_VALUE_BOOL] = {.name = "bool",
                        .phrase = "true or false",
                        .example = "false",
                        .element = SYN_VALUE_BOOL,
                        .lane_count = 1,
                        .packed_size = 1,
                        .codec = SYN_CODEC_FLAG,
                        .token = SYN_JSON_TRUE,
                        .read_lane = read_bool,
                        .spell_lane = spell_bool},
    [SYN_VALUE_INT] = {.name = "int",
                       .phrase = "a whole number",
                       .example = "0",
                       .element = SYN_VALUE_INT,
                       .lane_count = 1,
                       .packed_size = 8,
                       .codec = SYN_CODEC_SIGNED,
                       .token = SYN_JSON_NUMBER,
                       .takes = SYN_TAKES_RANGE | SYN_TAKES_OPTIONS,
                       .read_lane = read_int,
                       .spell_lane = spell_int},
    [SYN_VALUE_FLOAT] = {.name = "float",
                         .phrase = "a number",
                         .example = "0.5",
                         .element = SYN_VALUE_FLOAT,
                         .lane_count = 1,
                         .packed_size = 4,
                         .codec = SYN_CODEC_WORDS,
                         .token = SYN_JSON_NUMBER,
                         .takes = SYN_TAKES_RANGE | SYN_TAKES_OPTIONS,
                         .read_lane = read_float,
                         .spell_lane = spell_float},
    [SYN_VALUE_STRING] = {.name = "string",
                          .phrase = "a string in double quotes",
                          .example = "\"\"",
                          .element = SYN_VALUE_STRING,
                          .lane_count = 1,
                          .codec = SYN_CODEC_BYTES,
                          .token = SYN_JSON_STRING,
                          .takes = SYN_TAKES_OPTIONS | SYN_TAKES_MAX_BYTES |
                                   SYN_TAKES_FORMAT(SYN_FORMAT_URI) |
                                   SYN_TAKES_FORMAT(SYN_FORMAT_ENTITY) |
                                   SYN_TAKES_FORMAT(SYN_FORMAT_AUDIENCE),
                          .blob = &string_functions},
    [SYN_VALUE_VEC2] = {.name = "vec2",
                        .phrase = "an array of 2 numbers",
                        .example = "[0, 0]",
                        .element = SYN_VALUE_FLOAT,
                        .lane_count = 2,
                        .packed_size = 8,
                        .codec = SYN_CODEC_WORDS,
                        .token = SYN_JSON_ARRAY,
                        .read_lane = read_float,
                        .spell_lane = spell_float},
    [SYN_VALUE_VEC3] = {.name = "vec3",
                        .phrase = "an array of 3 numbers",
                        .example = "[0, 0, 0]",
                        .element = SYN_VALUE_FLOAT,
                        .lane_count = 3,
                        .packed_size = 12,
                        .codec = SYN_CODEC_WORDS,
                        .token = SYN_JSON_ARRAY,
                        .takes = SYN_TAKES_FORMAT(SYN_FORMAT_COLOR),
                        .read_lane = read_float,
                        .spell_lane = spell_float},
    [SYN_VALUE_VEC4] = {.name = "vec4",
                        .phrase = "an array of 4 numbers",
                        .example = "[0, 0, 0, 0]",
                        .element = SYN_VALUE_FLOAT,
                        .lane_count = 4,
                        .packed_size = 16,
                        .codec = SYN_CODEC_WORDS,
                        .token = SYN_JSON_ARRAY,
                        .takes = SYN_TAKES_FORMAT(SYN_FORMAT_COLOR) |
                                 SYN_TAKES_FORMAT(SYN_FORMAT_QUATERNION),
                        .read_lane = read_float,
                        .spell_lane = spell_float},
    [SYN_VALUE_MAP] = {.name = "stringToStringMap",
                       .phrase = "an object whose values are strings",
                       .example = "{}",
                       .element = SYN_VALUE_MAP,
                       .lane_count = 1,
                       .codec = SYN_CODEC_BYTES,
                       .token = SYN_JSON_OBJECT,
                       .takes = SYN_TAKES_MAX_BYTES,
                       .blob = &syn_map_functions},
    [SYN_ROW_OF(SYN_VALUE_DOUBLE)] = {.name = "double",
                                      .phrase = "a number",
                                      .example = "0.5",
                                      .element = SYN_VALUE_DOUBLE,
                                      .lane_count = 1,
                                      .packed_size = 8,
                                      .codec = SYN_CODEC_SIZED,
                                      .token = SYN_JSON_NUMBER,
                                      .takes = SYN_TAKES_RANGE | SYN_TAKES_OPTIONS,
                                      .read_lane = read_double,
                                      .spell_lane = spell_double},
    [SYN_ROW_OF(SYN_VALUE_BYTES)] = {.name = "bytes",
                                     .phrase = "a string in base64, with its padding",
                                     .example = "\"\"",
                                     .element = SYN_VALUE_BYTES,
                                     .lane_count = 1,
                                     .codec = SYN_CODEC_BYTES,
                                     .token = SYN_JSON_STRING,
                                     .takes = SYN_TAKES_MAX_BYTES,
                                     .blob = &syn_bytes_functions},
    LIST_OF(SYN_VALUE_BOOL, "bool", "true and false"),
    LIST_OF(SYN_VALUE_INT, "int", "whole numbers"),
    LIST_OF(SYN_VALUE_FLOAT, "float", "numbers"),
    LIST_OF(SYN_VALUE_STRING, "string", "strings"),
    LIST_OF(SYN_VALUE_VEC2, "vec2", "arrays of 2 numbers"),
    LIST_OF(SYN_VALUE_VEC3, "vec3", "arrays of 3 numbers"),
    LIST_OF(SYN_VALUE_VEC4, "vec4", "arrays of 4 numbers"),
    LIST_OF(SYN_VALUE_DOUBLE, "double", "numbers"),
    [SYN_OPAQUE_ROW] = {.name = "none", .codec = SYN_CODEC_BYTES, .blob = &syn_opaque_functions}};

bool syn_values_match(const syn_value *left, const syn_value *right) {
    if (left->type != right->type) {
        return false;
    }
    if (syn_is_blob_type(left->type)) {
        return syn_text_equal(left->as.text, right->as.text);
    }
    if (left->type == SYN_VALUE_DOUBLE) {
        return left->as.real == right->as.real;
    }
    uint32_t floats = syn_float_count(left->type);
    for (uint32_t lane = 0; lane < floats; lane++) {
        if (left->as.vector[lane] != right->as.vector[lane]) {
            return false;
        }
    }
    return floats > 0 || memcmp(&left->as, &right->as, syn_packed_size(left->type)) == 0;
}
