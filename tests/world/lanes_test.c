/* The vector loops, at every position and on either side of the sizes at which they take over. */
#include <math.h>
#include <string.h>

#include "support/testing.h"
#include "world/lanes.h"

static void one_bad_lane_is_found_anywhere(void **state) {
    (void)state;
    const float faults[] = {NAN, INFINITY, -1.5F, 2.5F};
    float lanes[70];
    for (size_t count = 1; count <= 70; count++) {
        for (size_t lane = 0; lane < count; lane++) {
            lanes[lane] = lane % 2 ? -1 : 2;
        }
        assert_true(syn_lanes_within(lanes, count, -1, 2));
        for (size_t lane = 0; lane < count; lane++) {
            lanes[lane] = faults[(lane + count) % 4];
            assert_false(syn_lanes_within(lanes, count, -1, 2));
            lanes[lane] = 0;
        }
    }
}

static void every_range_agrees_with_plain_comparisons(void **state) {
    (void)state;
    const float numbers[] = {-INFINITY, -3, -2, -1, -0.0F, 0, 1, 2, 3, INFINITY, NAN, -NAN};
    enum { COUNT = sizeof numbers / sizeof *numbers };
    for (size_t choice = 0; choice < (size_t)COUNT * COUNT * COUNT * COUNT; choice++) {
        float lowest = numbers[choice % COUNT];
        float highest = numbers[choice / COUNT % COUNT];
        float usual = numbers[choice / COUNT / COUNT % COUNT];
        float odd = numbers[choice / COUNT / COUNT / COUNT];
        float lanes[64];
        for (size_t lane = 0; lane < 64; lane++) {
            lanes[lane] = lane == choice % 61 ? odd : usual;
        }
        assert_int_equal(syn_lanes_within(lanes, 64, lowest, highest),
                         usual >= lowest && usual <= highest && odd >= lowest && odd <= highest);
    }
}

static void one_changed_byte_marks_its_cell_alone(void **state) {
    (void)state;
    for (uint32_t size = 4; size <= 16; size += 4) {
        for (uint32_t count = 63; count <= 64; count++) {
            uint8_t stored[64 * 16] = {0};
            uint8_t written[64 * 16] = {0};
            for (uint32_t byte = 0; byte < count * size; byte++) {
                written[byte] = 1;
                assert_int_equal(syn_cells_replace(stored, written, count, size),
                                 UINT64_C(1) << (byte / size));
                assert_memory_equal(stored, written, sizeof stored);
            }
        }
    }
}

static void copies_stop_at_their_size(void **state) {
    (void)state;
    uint8_t from[300];
    memset(from, 7, sizeof from);
    for (size_t size = 0; size < sizeof from; size++) {
        uint8_t to[300] = {0};
        syn_lanes_copy(to, from, size);
        assert_int_equal(strlen((const char *)to), size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_bad_lane_is_found_anywhere),
        cmocka_unit_test(every_range_agrees_with_plain_comparisons),
        cmocka_unit_test(one_changed_byte_marks_its_cell_alone),
        cmocka_unit_test(copies_stop_at_their_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
