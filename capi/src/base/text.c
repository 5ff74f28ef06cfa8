#include "base/text.h"

#include <stdio.h>

enum { QUOTED_BYTES = 80, SUGGESTED_BYTES = 64 };

int syn_text_compare(syn_text left, syn_text right) {
    uint32_t shared = left.length < right.length ? left.length : right.length;
    int order = shared ? memcmp(left.data, right.data, shared) : 0;
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

bool syn_take_prefix(syn_text *text, const char *prefix) {
    uint32_t length = 0;
    for (; prefix[length]; length++) {
        if (length == text->length || syn_ascii_lower(text->data[length]) != prefix[length]) {
            return false;
        }
    }
    *text = (syn_text){text->data + length, text->length - length};
    return true;
}

uint32_t syn_utf8_decode(syn_text text, uint32_t offset, uint32_t *out_code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text.data + offset;
    *out_code_point = bytes[0];
    if (bytes[0] < 0x80) {
        return 1;
    }
    uint32_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > text.length - offset) {
        return 0;
    }
    uint32_t code_point = bytes[0] & (0x7FU >> length);
    for (uint32_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xC0) != 0x80) {
            return 0;
        }
        code_point = code_point << 6 | (bytes[index] & 0x3FU);
    }
    *out_code_point = code_point;
    bool surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    return code_point < smallest[length] || code_point > 0x10FFFF || surrogate ? 0 : length;
}

uint32_t syn_utf8_encode(uint32_t code_point, char out_bytes[4]) {
    static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    uint32_t length = 1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (uint32_t index = length - 1; index > 0; index--) {
        out_bytes[index] = (char)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    out_bytes[0] = (char)(lead[length] | code_point);
    return length;
}

/** Whether the next eight bytes are all from 1 to 127. */
static bool is_plain_word(const char *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return !((word | (word - 0x0101010101010101U)) & 0x8080808080808080U);
}

const char *syn_text_fault(syn_text text, uint32_t *out_offset) {
    for (uint32_t offset = 0; offset < text.length;) {
        if (text.length - offset >= sizeof(uint64_t) && is_plain_word(text.data + offset)) {
            offset += sizeof(uint64_t);
            continue;
        }
        uint32_t code_point = 0;
        uint32_t length = syn_utf8_decode(text, offset, &code_point);
        if (length == 0 || code_point == 0) {
            *out_offset = offset;
            if (length) {
                return "contains NUL";
            }
            return code_point >= 0xD800 && code_point <= 0xDFFF
                       ? "contains a lone surrogate, which is not valid UTF-8"
                       : "is not valid UTF-8";
        }
        offset += length;
    }
    return NULL;
}

bool syn_text_to_unsigned(syn_text text, uint64_t *out_number) {
    uint64_t number = 0;
    for (uint32_t index = 0; index < text.length; index++) {
        uint64_t digit = (uint64_t)(uint8_t)text.data[index] - '0';
        if (digit > 9 || number > (UINT64_MAX - digit) / 10) {
            return false;
        }
        number = number * 10 + digit;
    }
    *out_number = number;
    return text.length > 0;
}

static bool is_control(uint32_t code_point) {
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0);
}

syn_quoted syn_quote(syn_text text) {
    syn_quoted quoted = {"\""};
    size_t used = 1;
    uint32_t offset = 0;
    while (offset < text.length && used < QUOTED_BYTES) {
        uint32_t code_point = 0;
        uint32_t length = syn_utf8_decode(text, offset, &code_point);
        if (length == 0 || is_control(code_point)) {
            used +=
                (size_t)snprintf(quoted.text + used, 5, "\\x%02X", (uint8_t)text.data[offset++]);
            continue;
        }
        if (code_point == '"' || code_point == '\\') {
            quoted.text[used++] = '\\';
        }
        memcpy(quoted.text + used, text.data + offset, length);
        used += length;
        offset += length;
    }
    (void)snprintf(quoted.text + used, sizeof quoted.text - used, "%s\"",
                   offset < text.length ? "..." : "");
    return quoted;
}

syn_quoted syn_escape(syn_text text) {
    syn_quoted quoted = syn_quote(text);
    syn_quoted bare = {""};
    memcpy(bare.text, quoted.text + 1, strlen(quoted.text) - 2);
    return bare;
}

static bool same_letter(char left, char right) {
    bool letter = (left | 0x20) >= 'a' && (left | 0x20) <= 'z';
    return left == right || (letter && (left ^ 0x20) == right);
}

static uint8_t least(uint8_t current, int candidate) {
    return candidate < current ? (uint8_t)candidate : current;
}

/* Edits needed when case is free and swapping two neighbours counts as one. */
static uint32_t edit_distance(syn_text left, syn_text right) {
    uint8_t cost[SUGGESTED_BYTES + 1][SUGGESTED_BYTES + 1];
    for (uint32_t row = 0; row <= left.length; row++) {
        for (uint32_t column = 0; column <= right.length; column++) {
            uint8_t best = (uint8_t)(row + column);
            if (row && column) {
                bool same = same_letter(left.data[row - 1], right.data[column - 1]);
                best = least(best, cost[row - 1][column - 1] + !same);
                best = least(best, cost[row - 1][column] + 1);
                best = least(best, cost[row][column - 1] + 1);
            }
            if (row > 1 && column > 1 && same_letter(left.data[row - 1], right.data[column - 2]) &&
                same_letter(left.data[row - 2], right.data[column - 1])) {
                best = least(best, cost[row - 2][column - 2] + 1);
            }
            cost[row][column] = best;
        }
    }
    return cost[left.length][right.length];
}

void syn_suggestion_offer(syn_suggestion *suggestion, syn_text candidate) {
    syn_text wanted = suggestion->wanted;
    if (!candidate.length || candidate.length > SUGGESTED_BYTES ||
        wanted.length > SUGGESTED_BYTES) {
        return;
    }
    uint32_t distance = edit_distance(wanted, candidate);
    bool near = distance <= (wanted.length > 4 ? 2U : 1U) && distance < wanted.length;
    if (near && (suggestion->best.length == 0 || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

syn_quoted syn_suggestion_phrase(const syn_suggestion *suggestion) {
    syn_quoted phrase = {""};
    if (suggestion->best.length) {
        (void)snprintf(phrase.text, sizeof phrase.text, "; did you mean %.100s?",
                       syn_quote(suggestion->best).text);
    }
    return phrase;
}
