#include "base/hash.h"

#if defined(_WIN32)
#include <windows.h>

#include <ntsecapi.h>
#elif defined(__APPLE__) || defined(__ANDROID__)
#include <stdlib.h>
#else
#include <sys/random.h>
#include <unistd.h>
#endif

uint64_t syn_hash_text(syn_text text, uint64_t seed) {
    uint64_t hash = syn_mix(seed + text.length);
    for (uint32_t start = 0; start < text.length; start += 8) {
        uint64_t word = 0;
        if (text.length - start >= sizeof word) {
            memcpy(&word, text.data + start, sizeof word);
        } else {
            memcpy(&word, text.data + start, text.length - start);
        }
        hash = syn_mix(hash ^ word) + seed;
    }
    return hash;
}

bool syn_random_bytes(void *out_bytes, size_t length) {
#if defined(_WIN32)
    return RtlGenRandom(out_bytes, (ULONG)length);
#elif defined(__APPLE__) || defined(__ANDROID__)
    arc4random_buf(out_bytes, length);
    return true;
#else
    return getentropy(out_bytes, length) == 0;
#endif
}
