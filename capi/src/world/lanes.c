#include "world/lanes.h"

static bool within_portable(const uint8_t *bytes, size_t count, float lowest, float highest) {
    uint32_t valid = 1;
    for (size_t lane = 0; lane < count; lane++) {
        float number = 0;
        memcpy(&number, bytes + lane * sizeof number, sizeof number);
        valid &= (uint32_t)(number >= lowest) & (uint32_t)(number <= highest);
    }
    return valid;
}

static inline uint64_t replace_portable(uint8_t *stored, const uint8_t *written, uint32_t count,
                                        size_t cell_size) {
    uint64_t bits = 0;
    for (uint32_t index = 0; index < count; index++) {
        bool differs =
            memcmp(stored + index * cell_size, written + index * cell_size, cell_size) != 0;
        bits |= (uint64_t)differs << index;
    }
    memcpy(stored, written, count * cell_size);
    return bits;
}

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#include <immintrin.h>

#define WIDE __attribute__((target("avx2,bmi2")))

static bool has_wide_lanes(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

WIDE static inline __m256i load(const uint8_t *bytes) {
    return _mm256_loadu_si256((const void *)bytes);
}

/* Takes a multiple of 32 floats. As integers, the bits of floats order by magnitude, and those of a
 * NaN are beyond any bound. So the largest positive one is the signed maximum, and the largest
 * negative one the unsigned maximum. */
WIDE static bool within_wide(const uint8_t *bytes, size_t count, float lowest, float highest) {
    __m256i positive = load(bytes);
    __m256i negative = positive;
    __m256i least = positive;
    bool spans_zero = lowest <= 0 && highest >= 0;
    for (const uint8_t *at = bytes; at < bytes + count * sizeof(float); at += 128) {
        __m256i lanes[] = {load(at), load(at + 32), load(at + 64), load(at + 96)};
        positive =
            _mm256_max_epi32(positive, _mm256_max_epi32(_mm256_max_epi32(lanes[0], lanes[1]),
                                                        _mm256_max_epi32(lanes[2], lanes[3])));
        negative =
            _mm256_max_epu32(negative, _mm256_max_epu32(_mm256_max_epu32(lanes[0], lanes[1]),
                                                        _mm256_max_epu32(lanes[2], lanes[3])));
        /* Any other range holds floats of one sign, and the smallest in magnitude counts too. */
        if (!spans_zero) {
            least = _mm256_min_epu32(least, _mm256_min_epu32(_mm256_min_epu32(lanes[0], lanes[1]),
                                                             _mm256_min_epu32(lanes[2], lanes[3])));
        }
    }
    const __m256i extremes[] = {positive, negative, least};
    return within_portable((const uint8_t *)extremes, SYN_COUNT_OF(extremes) * 8, lowest, highest);
}

/* Replaces 8 words, and gives all ones for each that was equal. */
WIDE static inline __m256i replace_vector(uint8_t *stored, const uint8_t *written) {
    __m256i lanes = load(written);
    __m256i equal = _mm256_cmpeq_epi32(load(stored), lanes);
    _mm256_storeu_si256((void *)stored, lanes);
    return equal;
}

/* Replaces 32 words, and gives a bit for each that was equal. */
WIDE static inline uint64_t replace_lines(uint8_t *stored, const uint8_t *written) {
    __m256i low = _mm256_packs_epi32(replace_vector(stored, written),
                                     replace_vector(stored + 32, written + 32));
    __m256i high = _mm256_packs_epi32(replace_vector(stored + 64, written + 64),
                                      replace_vector(stored + 96, written + 96));
    __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, high),
                                                _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

/* Takes 64 cells of `words` words. */
WIDE static inline uint64_t replace_words(uint8_t *stored, const uint8_t *written, size_t words) {
    static const uint64_t first_words[] = {0, 0xFFFF, 0x55555555, 0x249249249249,
                                           0x1111111111111111};
    uint64_t equal[5] = {0};
    uint64_t any = 0;
    for (size_t part = 0; part < words; part++) {
        size_t offset = part * 256;
        for (size_t line = 0; line < 256; line += 64) {
            /* The next chunk arrives while this one is worked on. A bad address is ignored. */
            __builtin_prefetch(
                (const void *)((uintptr_t)stored + offset + line + SYN_CHUNK_ROWS * words * 4), 0,
                2);
        }
        equal[part] = replace_lines(stored + offset, written + offset) |
                      replace_lines(stored + offset + 128, written + offset + 128) << 32;
        any |= equal[part];
    }
    uint64_t same_cells = 0;
    for (size_t group = 0; any && group < 4; group++) {
        size_t bit = group * 16 * words;
        uint64_t bits = equal[bit / 64] >> bit % 64 | equal[bit / 64 + 1] << 1 << (63 - bit % 64);
        uint64_t same = bits;
        for (size_t word = 1; word < words; word++) {
            same &= bits >> word;
        }
        same_cells |= _pext_u64(same, first_words[words]) << (group * 16);
    }
    return ~same_cells;
}

WIDE static uint64_t replace_wide(uint8_t *stored, const uint8_t *written, uint32_t cell_size) {
    switch (cell_size) {
    case 4:
        return replace_words(stored, written, 1);
    case 8:
        return replace_words(stored, written, 2);
    case 12:
        return replace_words(stored, written, 3);
    default:
        return replace_words(stored, written, 4);
    }
}

/* Takes a multiple of 128 bytes. */
WIDE static void copy_wide(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t start = 0; start < size; start += 128) {
        for (size_t offset = start; offset < start + 128; offset += 32) {
            _mm256_storeu_si256((void *)(to + offset),
                                _mm256_loadu_si256((const void *)(from + offset)));
        }
    }
}
#endif

void syn_lanes_copy(void *to, const void *from, size_t size) {
    size_t done = 0;
#ifdef WIDE
    if (has_wide_lanes()) {
        done = size - size % 128;
        copy_wide(to, from, done);
    }
#endif
    memcpy((uint8_t *)to + done, (const uint8_t *)from + done, size - done);
}

bool syn_lanes_within(const void *floats, size_t count, float lowest, float highest) {
    size_t done = 0;
#ifdef WIDE
    if (count >= 32 && has_wide_lanes()) {
        done = count - count % 32;
        if (!within_wide(floats, done, lowest, highest)) {
            return false;
        }
    }
#endif
    return within_portable((const uint8_t *)floats + done * sizeof(float), count - done, lowest,
                           highest);
}

uint64_t syn_cells_replace(uint8_t *stored, const uint8_t *written, uint32_t count,
                           uint32_t cell_size) {
#ifdef WIDE
    if (count == 64 && has_wide_lanes()) {
        return replace_wide(stored, written, cell_size);
    }
#endif
    /* Constant sizes let the comparisons be inlined. */
    switch (cell_size) {
    case 4:
        return replace_portable(stored, written, count, 4);
    case 8:
        return replace_portable(stored, written, count, 8);
    case 12:
        return replace_portable(stored, written, count, 12);
    default:
        return replace_portable(stored, written, count, 16);
    }
}
