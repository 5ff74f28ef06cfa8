/* The octree of the views, against looking at every point. */
#include "support/testing.h"
#include "view/points.h"

enum { POINTS = 500, STEPS = 20000 };

typedef struct known {
    float position[3];
    bool is_there;
    bool is_everywhere;
} known;

static uint32_t random_below(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

/* Few values at each scale, so that many points coincide, also far beyond the root's bounds. */
static void random_place(uint64_t *state, float place[3]) {
    static const float scales[] = {0, 1e-30F, 0.25F, 10, 1e7F, 5e37F};
    float scale = scales[random_below(state, SYN_COUNT_OF(scales))];
    for (uint32_t axis = 0; axis < 3; axis++) {
        place[axis] = scale * ((float)random_below(state, 9) - 4);
    }
}

static void assert_finds(const syn_points *points, const known *all, const float center[3],
                         double radius) {
    syn_numbers found = {0};
    uint32_t times[POINTS] = {0};
    assert_true(syn_points_find(points, center, radius, &found));
    for (uint32_t index = 0; index < found.count; index++) {
        times[found.items[index]]++;
    }
    for (uint32_t number = 0; number < POINTS; number++) {
        bool is_near = all[number].is_everywhere ||
                       syn_squared_distance(center, all[number].position) <= radius * radius;
        assert_int_equal(times[number], all[number].is_there && is_near);
    }
    syn_free(found.items);
}

static void it_finds_exactly_what_is_within_a_radius(void **state) {
    (void)state;
    static const double radii[] = {0, 0.25, 1, 30, 3e7, 1e38};
    uint64_t random = 1;
    syn_points points = {0};
    known all[POINTS] = {0};
    for (uint32_t step = 0; step < STEPS; step++) {
        uint32_t number = random_below(&random, POINTS);
        uint32_t choice = random_below(&random, 20);
        known *each = &all[number];
        *each = (known){.is_there = choice > 2, .is_everywhere = choice == 3};
        random_place(&random, each->position);
        if (each->is_there) {
            assert_true(
                syn_points_put(&points, number, each->is_everywhere ? NULL : each->position));
        } else {
            syn_points_remove(&points, number);
        }
        if (step % 10 == 0) {
            assert_finds(&points, all, each->position,
                         radii[random_below(&random, SYN_COUNT_OF(radii))]);
        }
    }
    syn_points_free(&points);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_exactly_what_is_within_a_radius)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
