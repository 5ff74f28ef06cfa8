#include "script/clock.h"

#if defined(__EMSCRIPTEN__)
#include <emscripten.h>

uint64_t syn_work_clock_read(syn_work_clock *clock) {
    clock->last = (uint64_t)(emscripten_get_now() * 1e6);
    return clock->last;
}

#elif defined(_WIN32)
#include <windows.h>

uint64_t syn_work_clock_read(syn_work_clock *clock) {
    LARGE_INTEGER counter;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    clock->last = (uint64_t)((double)counter.QuadPart * 1e9 / (double)frequency.QuadPart);
    return clock->last;
}

#else
#include <time.h>

/* Processor time costs a system call, so elapsed time fills in between readings this far apart. */
enum { MARK_NANOSECONDS = 500000 };

static uint64_t read_system_clock(clockid_t id) {
    struct timespec time = {0};
    clock_gettime(id, &time);
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

uint64_t syn_work_clock_read(syn_work_clock *clock) {
    uint64_t now = read_system_clock(CLOCK_MONOTONIC);
    uint64_t elapsed = now - clock->elapsed_mark;
    if (elapsed > MARK_NANOSECONDS) {
        uint64_t processor = read_system_clock(CLOCK_THREAD_CPUTIME_ID);
        /* The difference means nothing if the world has moved to another thread. */
        uint64_t worked = processor - clock->processor_mark;
        clock->work_mark += worked < elapsed ? worked : elapsed;
        clock->processor_mark = processor;
        clock->elapsed_mark = now;
        elapsed = 0;
    }
    if (clock->work_mark + elapsed > clock->last) {
        clock->last = clock->work_mark + elapsed;
    }
    return clock->last;
}
#endif
