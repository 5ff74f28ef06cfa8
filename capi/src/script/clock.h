/* The clock that scripts are charged by.
 *
 * A script reads it after each fixed amount of work, and elapsed time counts only as far as that
 * work explains it. So a debugger, a sleeping laptop or a busy machine stops no script, on any
 * platform. Counting steps alone would not do: one step can pass over a whole heap or world. */
#ifndef SYN_SCRIPT_CLOCK_H
#define SYN_SCRIPT_CLOCK_H

#include <stdint.h>

/** One script's, in nanoseconds. A zeroed clock is ready to be resumed. */
typedef struct syn_work_clock {
    uint64_t counted;
    uint64_t mark;      /**< The system's time at the last reading. */
    uint64_t slow_work; /**< What the script's recent slow steps add to the most that counts. */
    uint64_t bytes;     /**< Allocated since the last reading. The sandbox adds to it. */
    uint32_t unmoved;   /**< Readings in a row at which the system's time was the same. */
} syn_work_clock;

/** Gives the time counted so far, and leaves out all that passed since the last reading. */
uint64_t syn_work_clock_resume(syn_work_clock *clock);

/** Gives the time counted so far. It never goes back. */
uint64_t syn_work_clock_read(syn_work_clock *clock);

/** A reading at which the system's time is `now`. */
uint64_t syn_work_clock_advance(syn_work_clock *clock, uint64_t now);

#endif
