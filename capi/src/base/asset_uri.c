#include "base/asset_uri.h"

static syn_digest_text write_after(const char *prefix, const syn_digest *digest) {
    static const char digits[] = "0123456789abcdef";
    syn_digest_text written = {{0}};
    size_t length = strlen(prefix);
    memcpy(written.text, prefix, length + 1);
    for (size_t index = 0; index < SYN_DIGEST_BYTES; index++) {
        written.text[length++] = digits[digest->bytes[index] >> 4];
        written.text[length++] = digits[digest->bytes[index] & 15];
    }
    return written;
}

syn_digest_text syn_digest_hex(const syn_digest *digest) {
    return write_after("", digest);
}

syn_digest_text syn_digest_uri(const syn_digest *digest) {
    return write_after(SYN_ASSET_SCHEME, digest);
}

bool syn_digest_from_hex(syn_text text, syn_digest *out_digest) {
    if (text.length != SYN_DIGEST_DIGITS) {
        return false;
    }
    syn_digest digest = {{0}};
    for (size_t index = 0; index < SYN_DIGEST_DIGITS; index++) {
        char digit = text.data[index];
        bool is_letter = digit >= 'a' && digit <= 'f';
        if (!is_letter && (digit < '0' || digit > '9')) {
            return false;
        }
        uint8_t *byte = &digest.bytes[index / 2];
        *byte = (uint8_t)(*byte << 4 | (is_letter ? digit - 'a' + 10 : digit - '0'));
    }
    *out_digest = digest;
    return true;
}

bool syn_digest_from_uri(syn_text text, syn_digest *out_digest) {
    return text.length == SYN_ASSET_URI_LENGTH &&
           memcmp(text.data, SYN_ASSET_SCHEME, SYN_ASSET_SCHEME_LENGTH) == 0 &&
           syn_digest_from_hex((syn_text){text.data + SYN_ASSET_SCHEME_LENGTH, SYN_DIGEST_DIGITS},
                               out_digest);
}

bool syn_find_asset_uri(const void *bytes, size_t length, size_t *offset, syn_digest *out_digest) {
    const char *text = bytes;
    while (*offset + SYN_ASSET_URI_LENGTH <= length) {
        size_t starts = length - SYN_ASSET_URI_LENGTH + 1 - *offset;
        const char *start = memchr(text + *offset, SYN_ASSET_SCHEME[0], starts);
        if (!start) {
            break;
        }
        /* One step only, since a URI's last digit may be the first letter of the next. */
        *offset = (size_t)(start - text) + 1;
        if (syn_digest_from_uri((syn_text){start, SYN_ASSET_URI_LENGTH}, out_digest)) {
            return true;
        }
    }
    return false;
}
