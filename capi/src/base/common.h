/* Small things that every layer uses. */
#ifndef SYN_BASE_COMMON_H
#define SYN_BASE_COMMON_H

#include <stddef.h>
#include <stdlib.h>

#include "base/memory.h"
#include "syntity/base.h"

/* To mingw's GCC, plain `printf` means msvcrt's, which the build does not use. */
#if defined(__MINGW32__) && !defined(__clang__)
#define SYN_PRINTF_DIALECT __gnu_printf__
#else
#define SYN_PRINTF_DIALECT __printf__
#endif

#if defined(__GNUC__)
#define SYN_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SYN_NOINLINE __attribute__((noinline))
#if defined(__OPTIMIZE_SIZE__)
#define SYN_FLATTEN
#else
#define SYN_FLATTEN __attribute__((flatten))
#endif
#define SYN_PREFETCH(address) __builtin_prefetch(address)
#define SYN_PRINTF(format_index)                                                                   \
    __attribute__((format(SYN_PRINTF_DIALECT, format_index, (format_index) + 1)))
#else
#define SYN_LIKELY(condition) (condition)
#define SYN_NOINLINE
#define SYN_FLATTEN
#define SYN_PREFETCH(address) ((void)(address))
#define SYN_PRINTF(format_index)
#endif

/** States an invariant. Only test builds check it, since nothing may abort a user's process. */
#ifdef SYN_ASSERTIONS
#define SYN_ASSERT(condition)                                                                      \
    ((condition) ? (void)0 : syn_assertion_failed(#condition, __FILE__, __LINE__))
_Noreturn void syn_assertion_failed(const char *condition, const char *file, int line);
#else
#define SYN_ASSERT(condition) ((void)(0 && (condition)))
#endif

#define SYN_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/** Returns from the calling function unless `call` gives SYN_OK. */
#define SYN_TRY(call)                                                                              \
    do {                                                                                           \
        syn_status tried_status = (call);                                                          \
        if (tried_status != SYN_OK) {                                                              \
            return tried_status;                                                                   \
        }                                                                                          \
    } while (0)

/** Fills a caller's size-first struct from ours, no further than either size. False if `theirs` is
 * NULL or its size was never set. */
bool syn_sized_write(void *theirs, const void *ours, size_t our_size);

/** Overlays our defaults with a caller's size-first struct, which may be NULL. False if its size
 * was never set. */
bool syn_sized_read(void *ours, size_t our_size, const void *theirs);

/** The body of a public `_options_init` function. */
void syn_sized_init(void *theirs, uint32_t their_size, const void *defaults, size_t our_size);

/** The index of the lowest set bit of a word that is not zero. */
static inline uint32_t syn_lowest_bit(uint64_t word) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(word);
#else
    uint32_t index = 0;
    while (!((word >> index) & 1)) {
        index++;
    }
    return index;
#endif
}

#endif
