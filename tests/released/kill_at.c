/* A library to preload, which kills its process at step $KILL_AT of writing to the disk. The steps
 * are just before and just after each sync, and just after the first write that follows one. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_long steps;
static atomic_bool has_written;

static void take_step(void) {
    const char *last = getenv("KILL_AT"); /* NOLINT(concurrency-mt-unsafe): nobody sets any */
    if (last && ++steps == strtol(last, NULL, 10)) {
        (void)raise(SIGKILL);
    }
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
int fsync(int descriptor) {
    take_step();
    int outcome = (int)syscall(SYS_fsync, descriptor);
    has_written = false;
    take_step();
    return outcome;
}

int fdatasync(int descriptor) {
    return fsync(descriptor);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t count, off64_t offset) {
    ssize_t written = syscall(SYS_pwrite64, descriptor, bytes, count, offset);
    if (!atomic_exchange(&has_written, true)) {
        take_step();
    }
    return written;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
