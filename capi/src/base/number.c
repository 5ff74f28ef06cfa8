/* The C library rounds correctly but takes its decimal point from the locale. So it is only ever
 * given digits and an exponent, as in 25e-2, which every locale reads alike. */
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    /* No halfway point between two doubles has more than 768 significant digits. */
    KEPT_DIGITS = 800,
    EXACT_POWERS = 22,
    EXACT_DIGITS = 15,
    FLOAT_DIGITS = 9,
    DOUBLE_DIGITS = 17
};

/* Further than the digits of any text can shift a number back. */
#define HUGE_EXPONENT INT64_C(100000000000)

static const double powers_of_ten[EXACT_POWERS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* digits * 10^exponent, with no zero at either end of the digits. */
typedef struct decimal {
    char digits[KEPT_DIGITS + 32];
    uint32_t count;
    int64_t exponent;
    bool negative;
} decimal;

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static uint32_t skip_digits(syn_text text, uint32_t offset) {
    while (offset < text.length && is_digit(text.data[offset])) {
        offset++;
    }
    return offset;
}

uint32_t syn_number_length(syn_text text) {
    uint32_t start = text.length > 0 && text.data[0] == '-';
    uint32_t end = skip_digits(text, start);
    if (end == start || (text.data[start] == '0' && end > start + 1)) {
        return 0;
    }
    if (end < text.length && text.data[end] == '.') {
        start = end + 1;
        end = skip_digits(text, start);
    }
    if (end > start && end < text.length && (text.data[end] | 0x20) == 'e') {
        start = end + 1;
        start += start < text.length && (text.data[start] == '+' || text.data[start] == '-');
        end = skip_digits(text, start);
    }
    return end > start ? end : 0;
}

static int64_t read_exponent(syn_text text, uint32_t offset) {
    int64_t magnitude = 0;
    for (uint32_t index = offset; index < text.length && magnitude < HUGE_EXPONENT; index++) {
        if (is_digit(text.data[index])) {
            magnitude = magnitude * 10 + (text.data[index] - '0');
        }
    }
    return offset < text.length && text.data[offset] == '-' ? -magnitude : magnitude;
}

static void keep_digit(decimal *number, char digit) {
    if (number->count == KEPT_DIGITS) {
        /* The last digit kept only has to show whether anything follows. */
        number->exponent++;
        if (digit != '0') {
            number->digits[KEPT_DIGITS - 1] = '1';
        }
    } else if (number->count > 0 || digit != '0') {
        number->digits[number->count++] = digit;
    }
}

static bool read_decimal(syn_text text, decimal *number) {
    if (text.length == 0 || syn_number_length(text) != text.length) {
        return false;
    }
    number->negative = text.data[0] == '-';
    number->count = 0;
    number->exponent = 0;
    bool in_fraction = false;
    uint32_t offset = number->negative;
    for (; offset < text.length && (text.data[offset] | 0x20) != 'e'; offset++) {
        if (text.data[offset] == '.') {
            in_fraction = true;
        } else {
            keep_digit(number, text.data[offset]);
            number->exponent -= in_fraction;
        }
    }
    number->exponent += read_exponent(text, offset + 1);
    while (number->count > 0 && number->digits[number->count - 1] == '0') {
        number->count--;
        number->exponent++;
    }
    if (number->count == 0) {
        number->exponent = 0;
    }
    return true;
}

/* For at most 19 digits. */
static uint64_t significand_of(const decimal *number) {
    uint64_t significand = 0;
    for (uint32_t index = 0; index < number->count; index++) {
        significand = significand * 10 + (uint64_t)(number->digits[index] - '0');
    }
    return significand;
}

/* The magnitude as text for the C library. */
static const char *spell(decimal *number) {
    (void)snprintf(number->digits + number->count, sizeof number->digits - number->count,
                   "0e%" PRId64, number->exponent - 1);
    return number->digits;
}

syn_number_fit syn_number_to_int(syn_text text, int64_t *out_integer) {
    decimal number;
    if (!read_decimal(text, &number)) {
        return SYN_NUMBER_MALFORMED;
    }
    if (number.exponent < 0) {
        return SYN_NUMBER_FRACTION;
    }
    if (number.count + number.exponent > 19) {
        return SYN_NUMBER_TOO_LARGE;
    }
    uint64_t magnitude = significand_of(&number);
    for (int64_t step = 0; step < number.exponent; step++) {
        magnitude *= 10;
    }
    if (magnitude > (uint64_t)INT64_MAX + number.negative) {
        return SYN_NUMBER_TOO_LARGE;
    }
    *out_integer =
        number.negative && magnitude ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return SYN_NUMBER_FITS;
}

/* One correctly rounded operation while the exponent is within EXACT_POWERS. */
static double scale(double number, int64_t exponent) {
    for (; exponent > EXACT_POWERS; exponent -= EXACT_POWERS) {
        number *= powers_of_ten[EXACT_POWERS];
    }
    for (; exponent < -EXACT_POWERS; exponent += EXACT_POWERS) {
        number /= powers_of_ten[EXACT_POWERS];
    }
    return exponent < 0 ? number / powers_of_ten[-exponent] : number * powers_of_ten[exponent];
}

/* For at most EXACT_DIGITS digits. */
static float nearest_float(uint64_t significand, int64_t exponent) {
    if (exponent >= -EXACT_POWERS && exponent <= EXACT_POWERS) {
        double nearest = scale((double)significand, exponent);
        uint64_t bits = 0;
        memcpy(&bits, &nearest, sizeof bits);
        /* Rounding twice is harmless unless the first lands halfway between two floats. */
        if ((bits & 0x1FFFFFFFU) != 0x10000000U) {
            return (float)nearest;
        }
    }
    char text[48];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%" PRId64, significand, exponent);
    return strtof(text, NULL);
}

/* Reads the usual kind of number, which is short and has no exponent, in one pass. */
static bool read_plain_float(syn_text text, float *out_number) {
    if (text.length == 0 || text.length > EXACT_DIGITS) {
        return false;
    }
    uint32_t start = text.data[0] == '-';
    uint32_t point = text.length;
    uint64_t significand = 0;
    for (uint32_t index = start; index < text.length; index++) {
        if (is_digit(text.data[index])) {
            significand = significand * 10 + (uint64_t)(text.data[index] - '0');
        } else if (text.data[index] == '.' && point == text.length) {
            point = index;
        } else {
            return false;
        }
    }
    if (point == start || point + 1 == text.length ||
        (text.data[start] == '0' && point > start + 1)) {
        return false;
    }
    float magnitude =
        nearest_float(significand, point < text.length ? (int64_t)point + 1 - text.length : 0);
    *out_number = start ? -magnitude : magnitude;
    return true;
}

syn_number_fit syn_number_to_float(syn_text text, float *out_number) {
    if (read_plain_float(text, out_number)) {
        return SYN_NUMBER_FITS;
    }
    decimal number;
    if (!read_decimal(text, &number)) {
        return SYN_NUMBER_MALFORMED;
    }
    float magnitude = number.count <= EXACT_DIGITS
                          ? nearest_float(significand_of(&number), number.exponent)
                          : strtof(spell(&number), NULL);
    *out_number = number.negative ? -magnitude : magnitude;
    return isinf(magnitude) ? SYN_NUMBER_TOO_LARGE : SYN_NUMBER_FITS;
}

syn_number_fit syn_number_to_double(syn_text text, double *out_number) {
    decimal number;
    if (!read_decimal(text, &number)) {
        return SYN_NUMBER_MALFORMED;
    }
    double magnitude = strtod(spell(&number), NULL);
    *out_number = number.negative ? -magnitude : magnitude;
    return isinf(magnitude) ? SYN_NUMBER_TOO_LARGE : SYN_NUMBER_FITS;
}

static void append(syn_digits *digits, const char *text, size_t length) {
    memcpy(digits->text + digits->length, text, length);
    digits->length += (uint32_t)length;
}

static syn_digits from_magnitude(bool negative, uint64_t magnitude) {
    char text[20];
    size_t start = sizeof text;
    do {
        text[--start] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    syn_digits digits = {"", 0};
    append(&digits, "-", negative);
    append(&digits, text + start, sizeof text - start);
    return digits;
}

syn_digits syn_number_from_int(int64_t integer) {
    return from_magnitude(integer < 0, integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer);
}

/* Plain digits from 0.000001 up to 1e21, as in JavaScript, and an exponent beyond. */
static syn_digits lay_out(bool negative, uint64_t significand, int exponent) {
    static const char zeros[] = "00000000000000000000";
    for (; significand % 10 == 0; significand /= 10) {
        exponent++;
    }
    syn_digits figures = from_magnitude(false, significand);
    int point = (int)figures.length + exponent;
    bool plain = point > -6 && point <= 21;
    syn_digits digits = {"", 0};
    append(&digits, "-", negative);
    if (plain && exponent >= 0) {
        append(&digits, figures.text, figures.length);
        append(&digits, zeros, (size_t)exponent);
    } else if (plain && point <= 0) {
        append(&digits, "0.", 2);
        append(&digits, zeros, (size_t)-point);
        append(&digits, figures.text, figures.length);
    } else {
        size_t whole = plain ? (size_t)point : 1;
        append(&digits, figures.text, whole);
        append(&digits, ".", whole < figures.length);
        append(&digits, figures.text + whole, figures.length - whole);
    }
    if (!plain) {
        syn_digits power = syn_number_from_int(point - 1);
        append(&digits, "e", 1);
        append(&digits, power.text, power.length);
    }
    return digits;
}

/* For zero and what is not finite. */
static syn_digits name_special(double number) {
    const char *name = isinf(number) ? "infinity" : "0";
    syn_digits digits = {"", 0};
    if (isnan(number)) {
        name = "NaN";
    } else if (signbit(number)) {
        append(&digits, "-", 1);
    }
    append(&digits, name, strlen(name));
    return digits;
}

syn_digits syn_number_from_float(float number) {
    if (number == 0 || !isfinite(number)) {
        return name_special((double)number);
    }
    float magnitude = number < 0 ? -number : number;
    uint32_t bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    /* Start from a power of ten above the number: log10(2) is a little over 0.301. */
    int exponent = ((int)(bits >> 23) - 127) * 301 / 1000 + 1;
    for (;; exponent--) {
        double scaled = scale((double)magnitude, -exponent);
        uint64_t below = (uint64_t)scaled;
        double excess = scaled - (double)below;
        uint64_t nearer = below + (excess > 0.5 || (excess == 0.5 && below % 2));
        if (scaled >= powers_of_ten[FLOAT_DIGITS] || nearest_float(nearer, exponent) == magnitude) {
            return lay_out(number < 0, nearer, exponent);
        }
        /* The gap above a power of two is twice the gap below, so the further one may do. */
        if (nearer == below && nearest_float(below + 1, exponent) == magnitude) {
            return lay_out(number < 0, below + 1, exponent);
        }
    }
}

static double nearest_double(uint64_t significand, int exponent) {
    char text[48];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", significand, exponent);
    return strtod(text, NULL);
}

syn_digits syn_number_from_double(double number) {
    if (number == 0 || !isfinite(number)) {
        return name_special(number);
    }
    double magnitude = number < 0 ? -number : number;
    for (int precision = 0;; precision++) {
        char text[64];
        (void)snprintf(text, sizeof text, "%.*e", precision, magnitude);
        uint64_t nearer = 0;
        const char *cursor = text;
        for (; *cursor != 'e'; cursor++) {
            nearer = is_digit(*cursor) ? nearer * 10 + (uint64_t)(*cursor - '0') : nearer;
        }
        int exponent = (int)strtol(cursor + 1, NULL, 10) - precision;
        if (precision + 1 == DOUBLE_DIGITS || nearest_double(nearer, exponent) == magnitude) {
            return lay_out(number < 0, nearer, exponent);
        }
        if (nearest_double(nearer + 1, exponent) == magnitude) {
            return lay_out(number < 0, nearer + 1, exponent);
        }
    }
}
