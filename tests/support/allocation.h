/* Makes an allocation fail. It sees malloc, calloc and realloc in everything that is linked
 * statically, on the calling thread; it does not see inside shared libraries. */
#ifndef SYN_TESTS_ALLOCATION_H
#define SYN_TESTS_ALLOCATION_H

#include <stdbool.h>
#include <stdint.h>

/** Lets `successes` allocations through, and fails the next one alone. */
void allocation_fail_after(uint64_t successes);

/** Lets `successes` allocations through, and fails all later ones. */
void allocation_exhaust_after(uint64_t successes);

/** Stops failing. True if an allocation was failed, so false ends a loop over `successes`. */
bool allocation_restore(void);

/** How many allocations this thread has asked for. */
uint64_t allocation_count(void);

#endif
