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

uint64_t syn_hash_bytes(const void *bytes, size_t length, uint64_t seed) {
    uint64_t hash = syn_mix(seed + length);
    for (size_t start = 0; start < length; start += 8) {
        uint64_t word = 0;
        if (length - start >= sizeof word) {
            memcpy(&word, (const char *)bytes + start, sizeof word);
        } else {
            memcpy(&word, (const char *)bytes + start, length - start);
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
