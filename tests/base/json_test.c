#include "base/json.h"

#include <stdio.h>

#include "base/json_writer.h"
#include "base/text.h"
#include "support/schema_text.h"
#include "support/testing.h"

/* "line:column path message", or nothing for sound JSON. */
static syn_error fault_of(const void *bytes, size_t count) {
    syn_json json;
    syn_json_open(&json, bytes, (uint32_t)count, 2 * SYN_JSON_MAX_STRING_BYTES);
    syn_json_next(&json);
    syn_json_skip(&json);
    syn_error fault = {0};
    if (syn_json_next(&json) != SYN_JSON_END) {
        syn_json_place place = {0};
        syn_json_locate(json.source, json.error_offset, &place);
        syn_error_set(&fault, json.error.status, "%u:%u %s %s", place.line, place.column,
                      json.error_path.text, json.error.text);
    }
    syn_json_close(&json);
    return fault;
}

static void faults_are_named_and_placed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "1:1  the document is empty"},
        {"[1, // one\n 2]", "1:5 [1] JSON has no comments"},
        {"/* x */ []", "1:1  JSON has no comments"},
        {"{\"a\": [1,\r\n 2,\r\n]}", "2:3 a JSON has no trailing commas"},
        {"{\"a\": 1,}", "1:8  JSON has no trailing commas"},
        {"{\r\r a: 1}", "3:2  JSON has no unquoted names; write \"a\""},
        {"{'a': 1}", "1:2  JSON has no single quotes"},
        {"{\xE2\x80\x9Cz\xE2\x80\x9D: 1}", "1:2  this is a curly quote"},
        {"{\"a\": 1, \"\\u0061\": 2}", "1:10  duplicate member \"a\""},
        {"[\"\xC3\xA9\xF0\x9F\x8E\xB8\" 2]", "1:7  found \"2\"; expected a comma or ']'"},
        {"{\"a b\": {\"c\": [0, NaN]}}", "1:19 [\"a b\"].c[1] JSON has no NaN"},
        {"[012]", "1:2 [0] \"012\" is not a JSON number"},
        {"[.5]", "is not a JSON number"},
        {"[0.5f]", "is not a JSON number"},
        {"[True]", "in lower case"},
        {"[\"a\\u0000\"]", "1:4 [0] text may not contain NUL"},
        {"[\"\\uD83C\"]", "lone surrogate"},
        {"[\"\\uZZZZ\"]", "four hexadecimal digits"},
        {"[\"C:\\Temp\"]", "for a backslash write \\\\"},
        {"[\"caf\xE9 au lait\"]", "1:6  the text is not valid UTF-8; save the file"},
        {"[\"a\tb\"]", "write \\u0009"},
        {"[\"a\n\"]", "the line ends inside a string"},
        {"{\"a\" 1}", "expected a colon"},
        {"[{\"a\": tr", "ends inside the object opened at line 1, column 2; it is truncated"},
        {"[\"ab", "it is truncated"},
        {"[] []", "1:4  found \"[\"; expected the end of the document"},
        {"```json\n[]\n```", "Markdown code fence"},
        {"<html>", "looks like HTML"}};
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        assert_mentions(fault_of(cases[index][0], strlen(cases[index][0])).text, cases[index][1]);
    }
}

static void assert_is_guitar(const char *bytes, uint32_t count) {
    syn_json json;
    syn_json_open(&json, (const uint8_t *)bytes, count, count);
    assert_int_equal(syn_json_next(&json), SYN_JSON_STRING);
    assert_string_equal(json.text.data, "\xF0\x9F\x8E\xB8");
    assert_int_equal(syn_json_next(&json), SYN_JSON_END);
    syn_json_close(&json);
}

static void encodings_read_alike(void **state) {
    (void)state;
    assert_is_guitar("\"\\ud83c\\uDFB8\"", 14);
    assert_is_guitar("\xEF\xBB\xBF\"\xF0\x9F\x8E\xB8\"\r\n", 11);
    assert_is_guitar("\xFF\xFE\"\0\x3C\xD8\xB8\xDF\"\0", 10);
    assert_is_guitar("\xFE\xFF\0\"\xD8\x3C\xDF\xB8\0\"", 10);
    assert_mentions(fault_of("[\0]\0", 4).text, "1:2  the text contains NUL; save the file");
    assert_mentions(fault_of("\xFF\xFE[\0]", 5).text, "half a character");
    assert_mentions(fault_of("\xFF\xFE\"\0\x3C\xD8\"\0", 8).text, "lone surrogate");
    assert_mentions(fault_of("\xFF\xFE\0\0[\0\0\0", 8).text, "in UTF-8");
}

static void limits_are_exact(void **state) {
    (void)state;
    size_t most = SYN_JSON_MAX_STRING_BYTES;
    char *text = malloc(2 * most + 1);
    assert_non_null(text);
    memset(text, '[', 2 * most + 1);
    assert_mentions(fault_of(text, 2 * most + 1).text, "over the limit of 8388608");
    assert_mentions(fault_of(text, most).text, "deeper than the limit of 64");
    memset(text + SYN_JSON_MAX_DEPTH, ']', SYN_JSON_MAX_DEPTH);
    assert_string_equal(fault_of(text, 2 * SYN_JSON_MAX_DEPTH).text, "");
    text[0] = text[most + 2] = '"';
    assert_mentions(fault_of(text, most + 3).text, "the string is over the limit");
    text[most + 1] = '"';
    assert_string_equal(fault_of(text, most + 2).text, "");
    free(text);
}

static void wide_objects_are_checked_for_duplicates(void **state) {
    (void)state;
    syn_buffer text = {0};
    for (int index = 0; index < 50000; index++) {
        syn_buffer_format(&text, "%c\"%d\": {\"%d\": 0}", index ? ',' : '{', index, index + 1);
    }
    syn_buffer_append_string(&text, "}");
    assert_string_equal(fault_of(text.data, text.length).text, "");
    text.length--;
    syn_buffer_append_string(&text, ", \"40000\": 0}");
    assert_mentions(fault_of(text.data, text.length).text, "duplicate member \"40000\"");
    syn_buffer_free(&text);
}

static void the_writer_lays_out_and_escapes(void **state) {
    (void)state;
    syn_buffer text = {0};
    syn_json_writer writer = {.buffer = &text};
    syn_json_begin_object(&writer, SYN_JSON_BLOCK);
    syn_json_put_string(syn_json_member(&writer, "a\"b"), syn_text_of("\\\n\x01\xFF\xC3\xA9"));
    syn_json_begin_array(syn_json_member(&writer, "list"), SYN_JSON_INLINE);
    syn_json_put_int(&writer, 5000000000000001);
    syn_json_put_double(&writer, 0.1);
    syn_json_begin_object(&writer, SYN_JSON_BLOCK);
    syn_json_put_bool(syn_json_member(&writer, "on"), true);
    syn_json_end_object(&writer);
    syn_json_end_array(&writer);
    syn_json_end_object(&writer);
    assert_string_equal(syn_buffer_text(&text).data,
                        "{\n  \"a\\\"b\": \"\\\\\\n\\u0001\\ufffd\xC3\xA9\",\n"
                        "  \"list\": [5000000000000001, 0.1, {\"on\": true}]\n}");
    syn_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(faults_are_named_and_placed),
                                       cmocka_unit_test(encodings_read_alike),
                                       cmocka_unit_test(limits_are_exact),
                                       cmocka_unit_test(wide_objects_are_checked_for_duplicates),
                                       cmocka_unit_test(the_writer_lays_out_and_escapes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
