#include "base/fork.h"

#include "base/hash.h"

uint64_t syn_process_mark = 1; // NOLINT(*-non-const-global-variables)

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
#include <pthread.h>
#include <unistd.h>

static void note_fork(void) {
    syn_process_mark = syn_mix(syn_process_mark) + (uint64_t)getpid();
}

/* Asking for the process id each time would cost a system call for each entity that is made. */
__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(NULL, NULL, note_fork);
}
#endif

void syn_random_reseed(uint64_t *state) {
    uint64_t fresh = 0;
    (void)syn_random_bytes(&fresh, sizeof fresh); /* In a sandbox that refuses, the mark serves. */
    *state = syn_mix(*state + syn_process_mark) ^ fresh;
}
