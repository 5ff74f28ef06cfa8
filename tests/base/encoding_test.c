/* The bytes of a file as text. */
#include "support/testing.h"

#include "base/encoding.h"
#include "base/text.h"
#include "support/schema_text.h"

#define BYTES(literal)                                                                             \
    { (literal), sizeof(literal) - 1 }

typedef struct sample {
    syn_text bytes;
    const char *expected;
} sample;

static syn_status decode(syn_report *report, syn_text bytes, syn_text *out_text) {
    return syn_text_decode(report, SYN_TEXT("a.js"), (const uint8_t *)bytes.data, bytes.length,
                           out_text);
}

static void a_mark_chooses_the_encoding_and_is_dropped(void **state) {
    (void)state;
    static const char text[] = "a\xC3\xA9\xF0\x9F\x8E\xB8\r\n";
    static const sample samples[] = {
        {BYTES("a\xC3\xA9\xF0\x9F\x8E\xB8\r\n"), text},
        {BYTES("\xEF\xBB\xBF\x61\xC3\xA9\xF0\x9F\x8E\xB8\r\n"), text},
        {BYTES("\xFF\xFE\x61\0\xE9\0\x3C\xD8\xB8\xDF\r\0\n\0"), text},
        {BYTES("\xFE\xFF\0a\0\xE9\xD8\x3C\xDF\xB8\0\r\0\n"), text},
        {BYTES("\xEF\xBB\xBF\xEF\xBB\xBF"), "\xEF\xBB\xBF"},
        {BYTES("\xEF\xBB\xBF"), ""},
        {BYTES("\xFF\xFE"), ""},
        {{NULL, 0}, ""},
    };
    syn_report *report = NULL;
    assert_int_equal(syn_report_create(&report), SYN_OK);
    for (size_t index = 0; index < SYN_COUNT_OF(samples); index++) {
        syn_text found;
        assert_int_equal(decode(report, samples[index].bytes, &found), SYN_OK);
        assert_string_equal(found.data, samples[index].expected);
        assert_int_equal(found.length, strlen(samples[index].expected));

        syn_buffer contents = {0};
        syn_error error;
        syn_buffer_append(&contents, samples[index].bytes.data, samples[index].bytes.length);
        assert_int_equal(syn_buffer_to_text(&contents, &error), SYN_OK);
        assert_string_equal(syn_buffer_text(&contents).data, samples[index].expected);
        syn_buffer_free(&contents);
    }
    syn_report_destroy(report);
}

static void other_bytes_are_refused_with_the_place_and_the_remedy(void **state) {
    (void)state;
    static const sample samples[] = {
        {BYTES("// one\ncaf\xE9 au lait"), "a.js:2:4: error: the text is not valid UTF-8"},
        {BYTES("a\0b\0"), "a.js:1:2: error: the text contains NUL"},
        {BYTES("\0a\0b"), "a.js:1:1: error: the text contains NUL"},
        {BYTES("\xFF\xFE\0\0a\0\0\0"), "a.js:1:1: error: the text contains NUL"},
        {BYTES("\x1F\x8B\x08"), "a.js:1:2: error: the text is not valid UTF-8"},
        {BYTES("\xFF\xFE\x61\0b"), "a.js:1:2: error: the text ends in half a character"},
        {BYTES("\xFF\xFE\x61\0\x3C\xD8"), "a.js:1:2: error: the text contains a lone surrogate"},
    };
    syn_report *report = NULL;
    assert_int_equal(syn_report_create(&report), SYN_OK);
    for (size_t index = 0; index < SYN_COUNT_OF(samples); index++) {
        syn_text found;
        assert_int_equal(decode(report, samples[index].bytes, &found), SYN_ERR_VALUE);
        assert_int_equal(found.length, 0);
        assert_int_equal(syn_report_get_count(report), 1);
        assert_int_equal(syn_report_get_text(report, &found), SYN_OK);
        assert_mentions(found.data, samples[index].expected);
        assert_mentions(found.data, "save the file as plain text in UTF-8");
    }
    syn_report_destroy(report);
}

/* Plain text is checked eight bytes at a time. */
static void a_bad_byte_is_found_at_every_offset(void **state) {
    (void)state;
    char text[27];
    for (uint32_t place = 0; place < sizeof text; place++) {
        for (uint32_t byte = 0; byte <= UINT8_MAX; byte++) {
            memset(text, 1, sizeof text);
            text[place] = (char)byte;
            uint32_t offset = UINT32_MAX;
            (void)syn_text_fault((syn_text){text, sizeof text}, &offset);
            assert_int_equal(offset, byte == 0 || byte >= 0x80 ? place : UINT32_MAX);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mark_chooses_the_encoding_and_is_dropped),
        cmocka_unit_test(other_bytes_are_refused_with_the_place_and_the_remedy),
        cmocka_unit_test(a_bad_byte_is_found_at_every_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
