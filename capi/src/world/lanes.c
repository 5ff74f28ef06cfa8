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

/* Takes a multiple of 32 floats. */
WIDE static bool within_wide(const uint8_t *bytes, size_t count, float lowest, float highest) {
    const __m256 low = _mm256_set1_ps(lowest);
    const __m256 high = _mm256_set1_ps(highest);
    __m256 outside = _mm256_setzero_ps();
    for (size_t start = 0; start < count; start += 32) {
        __m256 faults[4];
        for (size_t part = 0; part < 4; part++) {
            __m256 lanes = _mm256_loadu_ps((const float *)(const void *)bytes + start + part * 8);
            faults[part] = _mm256_or_ps(_mm256_cmp_ps(lanes, low, _CMP_NGE_UQ),
                                        _mm256_cmp_ps(lanes, high, _CMP_GT_OQ));
        }
        outside = _mm256_or_ps(outside, _mm256_or_ps(_mm256_or_ps(faults[0], faults[1]),
                                                     _mm256_or_ps(faults[2], faults[3])));
    }
    return _mm256_movemask_ps(outside) == 0;
}

/* Replaces 16 words, and gives a bit for each that was equal. */
WIDE static inline uint64_t replace_line(uint8_t *stored, const uint8_t *written) {
    uint64_t bits = 0;
    for (size_t half = 0; half < 2; half++) {
        __m256i lanes = _mm256_loadu_si256((const void *)(written + half * 32));
        __m256i equal =
            _mm256_cmpeq_epi32(_mm256_loadu_si256((const void *)(stored + half * 32)), lanes);
        _mm256_storeu_si256((void *)(stored + half * 32), lanes);
        bits |= (uint64_t)(uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(equal)) << (half * 8);
    }
    return bits;
}

/* Takes 64 cells of `words` words, 16 cells at a time. */
WIDE static inline uint64_t replace_words(uint8_t *stored, const uint8_t *written, size_t words) {
    static const uint64_t first_words[] = {0, 0xFFFF, 0x55555555, 0x249249249249,
                                           0x1111111111111111};
    uint64_t same_cells = 0;
    for (size_t group = 0; group < 4; group++) {
        uint64_t equal = 0;
        for (size_t part = 0; part < words; part++) {
            size_t offset = (group * words + part) * 64;
            /* The next chunk arrives while this one is worked on. A bad address is ignored. */
            __builtin_prefetch(
                (const void *)((uintptr_t)stored + offset + SYN_CHUNK_ROWS * words * 4));
            equal |= replace_line(stored + offset, written + offset) << (part * 16);
        }
        uint64_t same = equal;
        for (size_t word = 1; word < words; word++) {
            same &= equal >> word;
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
