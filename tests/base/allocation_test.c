/* The out-of-memory tests prove nothing unless the planned failures really happen. */
#include <stdlib.h>

#include "support/allocation.h"
#include "support/testing.h"

/* Volatile, so that the compiler cannot pair an allocation with its free and drop both. */
static bool succeeded(void *memory) {
    void *volatile kept = memory;
    bool result = kept != NULL;
    free(kept);
    return result;
}

static void fails_one_allocation(void **state) {
    (void)state;
    allocation_fail_after(1);
    assert_true(succeeded(malloc(8)));
    assert_false(succeeded(calloc(1, 8)));
    assert_true(succeeded(malloc(8)));
    assert_true(allocation_restore());
}

static void fails_all_later_allocations(void **state) {
    (void)state;
    void *memory = malloc(8);
    allocation_exhaust_after(0);
    assert_false(succeeded(malloc(8)));
    void *grown = realloc(memory, 64);
    free(grown ? grown : memory);
    assert_true(allocation_restore());
    assert_true(grown == NULL);
    assert_true(succeeded(malloc(8)));
}

static void tells_when_the_failure_was_not_reached(void **state) {
    (void)state;
    uint64_t before = allocation_count();
    allocation_fail_after(1);
    assert_true(succeeded(malloc(8)));
    assert_false(allocation_restore());
    assert_true(succeeded(malloc(8)));
    assert_int_equal(allocation_count() - before, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fails_one_allocation),
        cmocka_unit_test(fails_all_later_allocations),
        cmocka_unit_test(tells_when_the_failure_was_not_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
