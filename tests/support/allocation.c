#include "support/allocation.h"

#include <stddef.h>

/* Allocations numbered from `first_failure` up to, but not including, `end_of_failures` fail. */
static _Thread_local struct {
    uint64_t count;
    uint64_t first_failure;
    uint64_t end_of_failures;
    bool failed;
} plan;

void allocation_fail_after(uint64_t successes) {
    plan.first_failure = plan.count + successes;
    plan.end_of_failures = plan.first_failure + 1;
    plan.failed = false;
}

void allocation_exhaust_after(uint64_t successes) {
    allocation_fail_after(successes);
    plan.end_of_failures = UINT64_MAX;
}

bool allocation_restore(void) {
    bool failed = plan.failed;
    plan.end_of_failures = 0;
    plan.failed = false;
    return failed;
}

uint64_t allocation_count(void) {
    return plan.count;
}

static bool next_allocation_fails(void) {
    uint64_t number = plan.count++;
    bool fails = number >= plan.first_failure && number < plan.end_of_failures;
    plan.failed |= fails;
    return fails;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap option chooses these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    return next_allocation_fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return next_allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return next_allocation_fails() ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
