/* Numbers to and from text: exact or correctly rounded, and the same in every locale. */
#ifndef SYN_BASE_NUMBER_H
#define SYN_BASE_NUMBER_H

#include "base/common.h"

typedef enum syn_number_fit {
    SYN_NUMBER_FITS,
    SYN_NUMBER_FRACTION, /**< An integer was wanted. */
    SYN_NUMBER_TOO_LARGE,
    SYN_NUMBER_MALFORMED /**< Not a JSON number. */
} syn_number_fit;

/** Reads a JSON number whose value is whole, however it is spelt: 1500, 1500.0 or 1.5e3. */
syn_number_fit syn_number_to_int(syn_text text, int64_t *out_integer);

/** Reads a JSON number as the nearest float. What is too small for one becomes zero. */
syn_number_fit syn_number_to_float(syn_text text, float *out_number);

/** Reads a JSON number as the nearest double. */
syn_number_fit syn_number_to_double(syn_text text, double *out_number);

/** The length of the JSON number that `text` starts with, or 0. */
uint32_t syn_number_length(syn_text text);

typedef struct syn_digits {
    char text[32]; /**< Ends in a NUL. */
    uint32_t length;
} syn_digits;

syn_digits syn_number_from_int(int64_t integer);

/* The fewest digits that read back as the same number, or NaN, infinity or -infinity. */

syn_digits syn_number_from_float(float number);

syn_digits syn_number_from_double(double number);

#endif
