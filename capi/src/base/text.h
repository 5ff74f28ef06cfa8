/* Comparing, checking and quoting UTF-8. */
#ifndef SYN_BASE_TEXT_H
#define SYN_BASE_TEXT_H

#include "base/common.h"

static inline syn_text syn_text_of(const char *string) {
    return (syn_text){string, (uint32_t)strlen(string)};
}

static inline bool syn_text_equal(syn_text left, syn_text right) {
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.data, right.data, left.length) == 0);
}

/** Orders by bytes, which for UTF-8 is by code points. */
int syn_text_compare(syn_text left, syn_text right);

static inline int syn_ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/** Takes `prefix`, which has no capitals, off the front of `text` if it is there in any case. */
bool syn_take_prefix(syn_text *text, const char *prefix);

/** Reads the code point at `offset` and gives its length in bytes, or 0 if it is malformed. */
uint32_t syn_utf8_decode(syn_text text, uint32_t offset, uint32_t *out_code_point);

/** Writes a code point and gives its length in bytes. */
uint32_t syn_utf8_encode(uint32_t code_point, char out_bytes[4]);

/** NULL for valid UTF-8 without NUL; else a phrase such as "contains NUL", and the byte where. */
const char *syn_text_fault(syn_text text, uint32_t *out_offset);

/** Reads digits alone. False for anything else, or on overflow. */
bool syn_text_to_unsigned(syn_text text, uint64_t *out_number);

typedef struct syn_quoted {
    char text[128];
} syn_quoted;

/** A user's text, fit for a message: in quotes, cut short, with controls and bad bytes escaped. */
syn_quoted syn_quote(syn_text text);

/** Like syn_quote, without the quotes. */
syn_quoted syn_escape(syn_text text);

/** Finds the likeliest intended name: zero it, set `wanted`, offer candidates, then read `best`. */
typedef struct syn_suggestion {
    syn_text wanted;
    syn_text best; /**< Empty while no candidate is near. */
    uint32_t distance;
} syn_suggestion;

void syn_suggestion_offer(syn_suggestion *suggestion, syn_text candidate);

/** `; did you mean "best"?`, or nothing. */
syn_quoted syn_suggestion_phrase(const syn_suggestion *suggestion);

#endif
