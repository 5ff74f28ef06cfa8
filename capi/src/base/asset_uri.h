/* The URI of an asset, and the rule for what refers to one, which client and server share. */
#ifndef SYN_BASE_ASSET_URI_H
#define SYN_BASE_ASSET_URI_H

#include "base/sha256.h"

#define SYN_ASSET_SCHEME "asset:"
#define SYN_UNKNOWN_MEDIA_TYPE "application/octet-stream"

enum {
    SYN_ASSET_SCHEME_LENGTH = sizeof SYN_ASSET_SCHEME - 1,
    SYN_DIGEST_DIGITS = 2 * SYN_DIGEST_BYTES,
    SYN_ASSET_URI_LENGTH = SYN_ASSET_SCHEME_LENGTH + SYN_DIGEST_DIGITS
};

typedef struct syn_digest_text {
    char text[SYN_ASSET_URI_LENGTH + 1];
} syn_digest_text;

/** The 64 lower-case hex digits. */
syn_digest_text syn_digest_hex(const syn_digest *digest);

/** `asset:` and those digits. */
syn_digest_text syn_digest_uri(const syn_digest *digest);

/* These take exactly what the two above write. */

bool syn_digest_from_hex(syn_text text, syn_digest *out_digest);
bool syn_digest_from_uri(syn_text text, syn_digest *out_digest);

/** Finds the next URI that starts at `*offset` or later, whatever surrounds it, and moves the
 * offset on. To search pieces, start each with the last SYN_ASSET_URI_LENGTH - 1 bytes before it.
 */
bool syn_find_asset_uri(const void *bytes, size_t length, size_t *offset, syn_digest *out_digest);

#endif
