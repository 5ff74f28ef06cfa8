/* The clock that scripts are charged by, on times that the test makes up. */
#include "script/clock.h"
#include "support/testing.h"

#define MICROSECOND UINT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)

static uint64_t pass(syn_work_clock *clock, uint32_t readings, uint64_t each) {
    for (uint32_t index = 0; index < readings; index++) {
        syn_work_clock_advance(clock, clock->mark + each);
    }
    return clock->counted;
}

static void ordinary_work_counts_in_full(void **state) {
    (void)state;
    syn_work_clock clock = {0};
    assert_int_equal(pass(&clock, 10000, 25 * MICROSECOND), 250 * MILLISECOND);
}

static void a_pause_of_any_length_costs_a_millisecond(void **state) {
    (void)state;
    syn_work_clock clock = {0};
    assert_int_equal(pass(&clock, 1, 3600000 * MILLISECOND), MILLISECOND);
}

static void a_busy_machine_adds_little(void **state) {
    (void)state;
    syn_work_clock clock = {0};
    for (int slice = 0; slice < 25; slice++) {
        pass(&clock, 200, 20 * MICROSECOND);
        pass(&clock, 1, 300 * MILLISECOND);
    }
    assert_in_range(clock.counted, 100 * MILLISECOND, 126 * MILLISECOND);
}

static void slow_steps_that_recur_soon_count_in_full(void **state) {
    (void)state;
    for (uint32_t quick_readings = 0; quick_readings <= 4; quick_readings += 4) {
        syn_work_clock clock = {0};
        for (int step = 0; step < 8; step++) {
            pass(&clock, 1, 100 * MILLISECOND);
            pass(&clock, quick_readings, MICROSECOND);
        }
        assert_true(clock.counted > 400 * MILLISECOND);
    }
}

static void a_step_that_fills_much_memory_counts_in_full(void **state) {
    (void)state;
    syn_work_clock clock = {.bytes = 8 << 20};
    assert_int_equal(pass(&clock, 1, 20 * MILLISECOND), 20 * MILLISECOND);
    assert_int_equal(pass(&clock, 1, 20 * MILLISECOND), 21 * MILLISECOND);
}

static void a_coarse_clock_counts_in_full(void **state) {
    (void)state;
    syn_work_clock clock = {0};
    pass(&clock, 5000, 0);
    assert_int_equal(pass(&clock, 1, 100 * MILLISECOND), 100 * MILLISECOND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_work_counts_in_full),
        cmocka_unit_test(a_pause_of_any_length_costs_a_millisecond),
        cmocka_unit_test(a_busy_machine_adds_little),
        cmocka_unit_test(slow_steps_that_recur_soon_count_in_full),
        cmocka_unit_test(a_step_that_fills_much_memory_counts_in_full),
        cmocka_unit_test(a_coarse_clock_counts_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
