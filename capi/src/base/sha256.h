/* SHA-256, by FIPS 180-4. */
#ifndef SYN_BASE_SHA256_H
#define SYN_BASE_SHA256_H

#include "base/common.h"

enum { SYN_DIGEST_BYTES = 32, SYN_SHA256_BLOCK_BYTES = 64 };

typedef struct syn_digest {
    uint8_t bytes[SYN_DIGEST_BYTES];
} syn_digest;

typedef struct syn_sha256 {
    uint32_t state[8];
    uint64_t length;        /**< Of all that has been added. */
    bool uses_instructions; /**< The processor's own, which are several times as fast. */
    uint8_t block[SYN_SHA256_BLOCK_BYTES];
} syn_sha256;

void syn_sha256_begin(syn_sha256 *hash);

void syn_sha256_add(syn_sha256 *hash, const void *bytes, size_t length);

/** The digest of what has been added so far. */
syn_digest syn_sha256_digest(const syn_sha256 *hash);

syn_digest syn_sha256_of(const void *bytes, size_t length);

static inline bool syn_digest_equal(const syn_digest *left, const syn_digest *right) {
    return memcmp(left->bytes, right->bytes, SYN_DIGEST_BYTES) == 0;
}

#endif
