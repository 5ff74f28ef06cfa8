#include "base/common.h"

#ifdef SYN_ASSERTIONS
#include <stdio.h>

void syn_assertion_failed(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}
#endif

/* Copies what follows the size field, as far as both structs reach. */
static bool copy_body(void *to, const void *from, const void *theirs, size_t our_size) {
    uint32_t their_size = 0;
    memcpy(&their_size, theirs, sizeof their_size);
    if (their_size <= sizeof their_size) {
        return false;
    }
    size_t shared = their_size < our_size ? their_size : our_size;
    memcpy((char *)to + sizeof their_size, (const char *)from + sizeof their_size,
           shared - sizeof their_size);
    return true;
}

bool syn_sized_write(void *theirs, const void *ours, size_t our_size) {
    return theirs && copy_body(theirs, ours, theirs, our_size);
}

bool syn_sized_read(void *ours, size_t our_size, const void *theirs) {
    return !theirs || copy_body(ours, theirs, theirs, our_size);
}

void syn_sized_init(void *theirs, uint32_t their_size, const void *defaults, size_t our_size) {
    if (theirs && their_size >= sizeof their_size) {
        memset(theirs, 0, their_size);
        memcpy(theirs, &their_size, sizeof their_size);
        syn_sized_write(theirs, defaults, our_size);
    }
}
