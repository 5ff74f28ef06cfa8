/* The clock that scripts are charged by. */
#ifndef SYN_SCRIPT_CLOCK_H
#define SYN_SCRIPT_CLOCK_H

#include <stdint.h>

/** Counts the thread's processor time where the system tells it, so that a busy machine or a
 * debugger stops no script. Elsewhere it counts elapsed time. A zeroed clock is ready. */
typedef struct syn_work_clock {
    uint64_t elapsed_mark;
    uint64_t processor_mark;
    uint64_t work_mark;
    uint64_t last;
} syn_work_clock;

/** In nanoseconds. It never goes back. */
uint64_t syn_work_clock_read(syn_work_clock *clock);

#endif
