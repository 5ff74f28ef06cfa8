#include "base/sha256.h"

#if defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>
#include <immintrin.h>
#include <stdatomic.h>
#define HAS_INSTRUCTIONS 1
#else
#define HAS_INSTRUCTIONS 0
#endif

static const uint32_t constants[64] = {
    0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
    0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
    0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
    0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
    0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
    0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
    0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
    0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2};

static inline uint32_t rotate(uint32_t word, uint32_t bits) {
    return word >> bits | word << (32 - bits);
}

/* The variables have the standard's names. */
static void compress(uint32_t state[8], const uint8_t *block) {
    uint32_t w[64];
    for (size_t t = 0; t < 16; t++, block += 4) {
        w[t] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 |
               block[3];
    }
    for (size_t t = 16; t < 64; t++) {
        w[t] = w[t - 16] + (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) +
               w[t - 7] + (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10);
    }
    uint32_t a = state[0];
    uint32_t b = state[1];
    uint32_t c = state[2];
    uint32_t d = state[3];
    uint32_t e = state[4];
    uint32_t f = state[5];
    uint32_t g = state[6];
    uint32_t h = state[7];
    for (size_t t = 0; t < 64; t++) {
        uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (g ^ (e & (f ^ g))) +
                      constants[t] + w[t];
        uint32_t t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) | (c & (a | b)));
        h = g;
        g = f;
        f = e;
        e = d + t1;
        d = c;
        c = b;
        b = a;
        a = t1 + t2;
    }
    const uint32_t added[8] = {a, b, c, d, e, f, g, h};
    for (size_t index = 0; index < 8; index++) {
        state[index] += added[index];
    }
}

#if HAS_INSTRUCTIONS
/* A virtual machine traps each question to the processor, so the answer is kept. */
static bool has_instructions(void) {
    static atomic_int known;
    int answer = atomic_load_explicit(&known, memory_order_relaxed);
    if (answer == 0) {
        unsigned words[4] = {0};
        bool has = __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]) &&
                   (words[1] & bit_SHA);
        answer = has ? 1 : -1;
        atomic_store_explicit(&known, answer, memory_order_relaxed);
    }
    return answer > 0;
}

/* The instructions keep the variables in two registers, as ABEF and CDGH. */
__attribute__((target("sha,ssse3"))) static void compress_by_instructions(uint32_t state[8],
                                                                          const uint8_t *block) {
    const __m128i big_endian = _mm_set_epi64x(0x0C0D0E0F08090A0B, 0x0405060700010203);
    __m128i abcd = _mm_shuffle_epi32(_mm_loadu_si128((const void *)state), 0x1B);
    __m128i efgh = _mm_shuffle_epi32(_mm_loadu_si128((const void *)(state + 4)), 0x1B);
    const __m128i first_abef = _mm_unpackhi_epi64(efgh, abcd);
    const __m128i first_cdgh = _mm_unpacklo_epi64(efgh, abcd);
    __m128i abef = first_abef;
    __m128i cdgh = first_cdgh;
    __m128i w[16];
    for (size_t t = 0; t < 16; t++) {
        if (t < 4) {
            w[t] = _mm_shuffle_epi8(_mm_loadu_si128((const void *)(block + 16 * t)), big_endian);
        } else {
            __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(w[t - 4], w[t - 3]),
                                            _mm_alignr_epi8(w[t - 1], w[t - 2], 4));
            w[t] = _mm_sha256msg2_epu32(partial, w[t - 1]);
        }
        __m128i sum = _mm_add_epi32(w[t], _mm_loadu_si128((const void *)(constants + 4 * t)));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sum);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(sum, 0x0E));
    }
    abef = _mm_add_epi32(abef, first_abef);
    cdgh = _mm_add_epi32(cdgh, first_cdgh);
    _mm_storeu_si128((void *)state, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1B));
    _mm_storeu_si128((void *)(state + 4), _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1B));
}
#endif

static void add_block(syn_sha256 *hash, const uint8_t *block) {
#if HAS_INSTRUCTIONS
    if (hash->uses_instructions) {
        compress_by_instructions(hash->state, block);
        return;
    }
#endif
    compress(hash->state, block);
}

void syn_sha256_begin(syn_sha256 *hash) {
    *hash = (syn_sha256){.state = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F,
                                   0x9B05688C, 0x1F83D9AB, 0x5BE0CD19}};
#if HAS_INSTRUCTIONS
    hash->uses_instructions = has_instructions();
#endif
}

void syn_sha256_add(syn_sha256 *hash, const void *bytes, size_t length) {
    const uint8_t *next = bytes;
    while (length > 0) {
        size_t held = hash->length % SYN_SHA256_BLOCK_BYTES;
        size_t room = SYN_SHA256_BLOCK_BYTES - held;
        size_t taken = length < room ? length : room;
        bool is_whole = taken == SYN_SHA256_BLOCK_BYTES;
        if (!is_whole) {
            memcpy(hash->block + held, next, taken);
        }
        if (taken == room) {
            add_block(hash, is_whole ? next : hash->block);
        }
        hash->length += taken;
        next += taken;
        length -= taken;
    }
}

syn_digest syn_sha256_digest(const syn_sha256 *hash) {
    uint8_t padding[SYN_SHA256_BLOCK_BYTES + 8] = {0x80};
    size_t marked = SYN_SHA256_BLOCK_BYTES - (hash->length + 8) % SYN_SHA256_BLOCK_BYTES;
    for (size_t index = 0; index < 8; index++) {
        padding[marked + index] = (uint8_t)(hash->length * 8 >> (56 - 8 * index));
    }
    syn_sha256 last = *hash;
    syn_sha256_add(&last, padding, marked + 8);
    syn_digest digest;
    for (size_t index = 0; index < SYN_DIGEST_BYTES; index++) {
        digest.bytes[index] = (uint8_t)(last.state[index / 4] >> (24 - 8 * (index % 4)));
    }
    return digest;
}

syn_digest syn_sha256_of(const void *bytes, size_t length) {
    syn_sha256 hash;
    syn_sha256_begin(&hash);
    syn_sha256_add(&hash, bytes, length);
    return syn_sha256_digest(&hash);
}
