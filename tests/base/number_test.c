#include "base/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/text.h"
#include "support/testing.h"

static void integers_are_exact_or_refused(void **state) {
    (void)state;
    static const struct {
        const char *text;
        syn_number_fit fit;
        int64_t value;
    } cases[] = {{"9223372036854775807", SYN_NUMBER_FITS, INT64_MAX},
                 {"-9223372036854775808", SYN_NUMBER_FITS, INT64_MIN},
                 {"9007199254740993.0", SYN_NUMBER_FITS, 9007199254740993},
                 {"1.5e3", SYN_NUMBER_FITS, 1500},
                 {"1500E-2", SYN_NUMBER_FITS, 15},
                 {"-0", SYN_NUMBER_FITS, 0},
                 {"0e99999999999999999999", SYN_NUMBER_FITS, 0},
                 {"9223372036854775808", SYN_NUMBER_TOO_LARGE, 0},
                 {"-9223372036854775809", SYN_NUMBER_TOO_LARGE, 0},
                 {"18446744073709551617", SYN_NUMBER_TOO_LARGE, 0},
                 {"1e99999999999999999999", SYN_NUMBER_TOO_LARGE, 0},
                 {"1.00000000000000000001", SYN_NUMBER_FRACTION, 0},
                 {"012", SYN_NUMBER_MALFORMED, 0},
                 {"1.", SYN_NUMBER_MALFORMED, 0},
                 {"1.e5", SYN_NUMBER_MALFORMED, 0},
                 {"1e+", SYN_NUMBER_MALFORMED, 0},
                 {"", SYN_NUMBER_MALFORMED, 0}};
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        int64_t value = 0;
        assert_int_equal(syn_number_to_int(syn_text_of(cases[index].text), &value),
                         cases[index].fit);
        assert_int_equal(value, cases[index].value);
    }
    assert_string_equal(syn_number_from_int(INT64_MIN).text, "-9223372036854775808");
}

static void assert_reads_as(const char *text, float expected) {
    float number = 0;
    syn_number_fit fit = syn_number_to_float(syn_text_of(text), &number);
    assert_int_equal(fit, isinf(expected) ? SYN_NUMBER_TOO_LARGE : SYN_NUMBER_FITS);
    assert_memory_equal(&number, &expected, sizeof number);
}

static void floats_are_rounded_once(void **state) {
    (void)state;
    assert_reads_as("16777217", 16777216.0F);
    assert_reads_as("16777217.000000000000001", 16777218.0F);
    assert_reads_as("3.4028235e38", FLT_MAX);
    assert_reads_as("3.4028236e38", INFINITY);
    assert_reads_as("-1e-60", -0.0F);
    char far_digit[2000];
    (void)snprintf(far_digit, sizeof far_digit, "16777217.%01900d", 1);
    assert_reads_as(far_digit, 16777218.0F);
    uint64_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        char text[64];
        uint64_t digits = syn_random_next(&seed) >> (syn_random_next(&seed) % 64);
        (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", digits,
                       (int)(syn_random_next(&seed) % 100) - 65);
        assert_reads_as(text, strtof(text, NULL));
    }
}

static int significant_digits(const char *text) {
    int count = 0;
    int through_last = 0;
    for (; *text && *text != 'e'; text++) {
        count += (*text >= '1' && *text <= '9') || (*text == '0' && count > 0);
        through_last = *text >= '1' && *text <= '9' ? count : through_last;
    }
    return through_last;
}

static void assert_shortest(uint32_t bits) {
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    if (isfinite(number)) {
        syn_digits digits = syn_number_from_float(number);
        assert_true(strtof(digits.text, NULL) == number);
        int count = significant_digits(digits.text);
        char shorter[64];
        (void)snprintf(shorter, sizeof shorter, "%.*e", count - 2, (double)number);
        assert_true(count < 2 || strtof(shorter, NULL) != number);
    }
}

static void floats_are_written_shortest(void **state) {
    (void)state;
    assert_string_equal(syn_number_from_float(0.1F).text, "0.1");
    assert_string_equal(syn_number_from_float(-1250.5F).text, "-1250.5");
    assert_string_equal(syn_number_from_float(1000).text, "1000");
    assert_string_equal(syn_number_from_float(-0.0F).text, "-0");
    assert_string_equal(syn_number_from_float(1e-6F).text, "0.000001");
    assert_string_equal(syn_number_from_float(1.5e-7F).text, "1.5e-7");
    assert_string_equal(syn_number_from_float(FLT_MAX).text, "3.4028235e38");
    assert_string_equal(syn_number_from_float(FLT_TRUE_MIN).text, "1e-45");
    assert_string_equal(syn_number_from_float(-INFINITY).text, "-infinity");
    assert_string_equal(syn_number_from_double(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(syn_number_from_double(DBL_TRUE_MIN).text, "5e-324");
    assert_string_equal(syn_number_from_double(NAN).text, "NaN");
    for (uint32_t exponent = 1; exponent <= 255; exponent++) {
        assert_shortest(exponent << 23);
        assert_shortest((exponent << 23) - 1);
    }
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        assert_shortest((uint32_t)syn_random_next(&seed));
    }
}

static void doubles_read_back_the_same(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        uint64_t bits = syn_random_next(&seed) & ~(UINT64_C(1) << 52);
        double number = 0;
        memcpy(&number, &bits, sizeof number);
        syn_digits digits = syn_number_from_double(number);
        assert_int_equal(syn_number_to_double(syn_text_of(digits.text), &number), SYN_NUMBER_FITS);
        assert_memory_equal(&number, &bits, sizeof number);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(integers_are_exact_or_refused),
                                       cmocka_unit_test(floats_are_rounded_once),
                                       cmocka_unit_test(floats_are_written_shortest),
                                       cmocka_unit_test(doubles_read_back_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
