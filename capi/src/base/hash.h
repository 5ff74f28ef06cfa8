/* Hashes and random numbers. None of the hashes is cryptographic. */
#ifndef SYN_BASE_HASH_H
#define SYN_BASE_HASH_H

#include "base/common.h"

/** Scrambles a word, one to one: the SplitMix64 finaliser. */
static inline uint64_t syn_mix(uint64_t word) {
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9U;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBU;
    return word ^ (word >> 31);
}

/** The same on every platform and in every version, since stored ids derive from it. */
uint64_t syn_hash_bytes(const void *bytes, size_t length, uint64_t seed);

static inline uint64_t syn_hash_text(syn_text text, uint64_t seed) {
    return syn_hash_bytes(text.data, text.length, seed);
}

/** The next number of the sequence that `state` was seeded for. */
static inline uint64_t syn_random_next(uint64_t *state) {
    *state += 0x9E3779B97F4A7C15U;
    return syn_mix(*state);
}

/** Fills at most 256 bytes from the system's secure source. False if it has none. */
bool syn_random_bytes(void *out_bytes, size_t length);

#endif
