/* What one peer shows of another's edits. Times are in milliseconds since `start`. */
#include <math.h>

#include "motion/track.h"
#include "rig/studio.h"
#include "support/allocation.h"

enum { POSITION, ROTATION };
enum { DELAY = 100 };

static studio *s;
static uint64_t start;

static syn_component ball(rig_peer *peer) {
    return component_of(peer, "Ball", SYN_TRANSFORM);
}

static syn_status interpolate(syn_component component, uint32_t key, double time, double delay,
                              syn_value *out_value) {
    return syn_interpolate(s->b->world, component, key, ((double)start + time) / 1000, delay / 1000,
                           out_value);
}

static syn_value value_at(uint32_t key, double time, double delay) {
    syn_value value;
    assert_ok(interpolate(ball(s->b), key, time, delay, &value));
    return value;
}

static float x_at(double time) {
    return value_at(POSITION, time, DELAY).as.vector[0];
}

#define assert_near(actual, expected) assert_true(fabs((double)(actual) - (expected)) < 1e-3)

static void put(rig_peer *peer, float x) {
    assert_ok(syn_set_vector(peer->world, ball(peer), POSITION, (float[]){x, 0, 0}, 3));
}

static void send_at(uint64_t time) {
    s->rig.now = start + time;
    rig_settle(&s->rig);
}

static void move_at(uint64_t time, float x) {
    put(s->a, x);
    send_at(time);
}

static void turn_at(uint64_t time, float y, float w) {
    assert_ok(syn_set_vector(s->a->world, ball(s->a), ROTATION, (float[]){0, y, 0, w}, 4));
    send_at(time);
}

static int open_with_a_ball(void **state) {
    int failed = studio_open(state);
    s = *state;
    add(s->a, make(s->a, "Ball", SYN_LIFETIME_PERSISTENT), SYN_TRANSFORM);
    make_lamp(s->a, "Lamp");
    studio_quiet(s);
    start = s->rig.now;
    assert_near(x_at(-DELAY), 0);
    value_at(ROTATION, -DELAY, DELAY);
    return failed;
}

static void it_follows_the_servers_times_and_stops_at_the_last_edit(void **state) {
    (void)state;
    move_at(1000, 10);
    assert_near(x_at(900), 0);
    /* These two arrive together, and each keeps its own value and time. */
    s->b->is_away = true;
    move_at(1030, 40);
    move_at(1040, 0);
    s->b->is_away = false;
    send_at(1050);
    assert_near(x_at(950), 5);
    assert_near(x_at(1000), 10);
    assert_near(x_at(1015), 25);
    assert_near(x_at(1035), 20);
    assert_near(x_at(1040), 0);
    assert_near(x_at(9000), 0);
}

static void it_leaves_the_world_alone(void **state) {
    (void)state;
    move_at(1000, 10);
    assert_near(x_at(900), 0);
    assert_near(x_at(950), 5);
    syn_value held;
    assert_ok(syn_get_property(s->b->world, ball(s->b), POSITION, &held));
    assert_near(held.as.vector[0], 10);
}

static void a_float_is_blended_too(void **state) {
    (void)state;
    syn_component lamp = component_of(s->b, "Lamp", LAMP);
    syn_value level;
    assert_ok(interpolate(lamp, LEVEL, 0, DELAY, &level));
    assert_ok(syn_set_float(s->a->world, component_of(s->a, "Lamp", LAMP), LEVEL, 1));
    send_at(1000);
    assert_ok(interpolate(lamp, LEVEL, 900, DELAY, &level));
    assert_ok(interpolate(lamp, LEVEL, 950, DELAY, &level));
    assert_int_equal(level.type, SYN_VALUE_FLOAT);
    assert_near(level.as.number, 0.75);
}

static void after_a_rest_a_late_edit_makes_no_leap(void **state) {
    (void)state;
    move_at(1000, 10);
    assert_near(x_at(960), 0);
    assert_near(x_at(980), 5);
    assert_near(x_at(1000), 10);
}

static void after_a_rest_it_waits_until_one_delay_before_the_edit(void **state) {
    (void)state;
    move_at(1000, 10);
    assert_near(x_at(800), 0);
    assert_near(x_at(890), 0);
    assert_near(x_at(950), 5);
}

static void what_is_due_when_it_arrives_shows_at_once(void **state) {
    (void)state;
    move_at(1000, 7);
    move_at(1000, 8);
    assert_near(x_at(1000), 8);
}

static void a_reader_that_paused_goes_on_from_the_present(void **state) {
    (void)state;
    for (uint32_t step = 1; step <= 40; step++) {
        move_at((uint64_t)step * 50, (float)step);
    }
    assert_near(x_at(1900), 38);
    assert_near(x_at(1925), 38.5);
}

static void readers_with_different_delays_do_not_disturb_each_other(void **state) {
    (void)state;
    value_at(POSITION, -1000, 1000);
    move_at(1000, 10);
    assert_near(x_at(900), 0);
    assert_near(x_at(1400), 10);
    assert_near(value_at(POSITION, 500, 1000).as.vector[0], 5);
}

static void a_clock_that_is_set_back_does_not_stall_it(void **state) {
    (void)state;
    move_at(1000, 10);
    assert_near(x_at(900), 0);
    assert_near(x_at(880), 0);
    assert_near(x_at(0), 10);

    syn_track track = {0};
    assert_true(SYN_RESERVE(track.samples, 1));
    syn_point last = {{2}};
    syn_track_restart(&track, &(syn_point){0});
    syn_track_add(&track, 9001, &(syn_point){{1}});
    syn_track_add(&track, 11, &last);
    assert_near(syn_track_read(&track, &last, 10, 1, false).lanes[0], 2);
    SYN_ARRAY_FREE(track.samples);
}

static double clock_of(rig_peer *peer) {
    return syn_client_info(peer->client, s->rig.now).server_time * 1000;
}

static void an_edit_corrects_a_clock_that_a_pause_left_behind(void **state) {
    (void)state;
    /* Its ping is answered at once, and it reads the answer two seconds later. */
    s->b->holds_down = true;
    send_at(6000);
    s->b->holds_down = false;
    send_at(8000);
    assert_true(clock_of(s->b) < (double)start + 6500);
    move_at(8100, 10);
    assert_true(fabs(clock_of(s->b) - (double)s->rig.now) < 1);
}

static void an_own_edit_shows_at_once_and_others_go_on_from_it(void **state) {
    (void)state;
    move_at(1000, 10);
    put(s->b, 2);
    assert_near(x_at(900), 2);
    send_at(1010);
    move_at(2000, 4);
    assert_near(x_at(1900), 2);
    assert_near(x_at(1950), 3);
}

static void an_own_edit_that_comes_back_in_a_rebase_is_no_motion(void **state) {
    (void)state;
    s->b->holds_down = true;
    move_at(1000, 10);
    put(s->b, 2);
    assert_near(x_at(900), 2);
    send_at(1010);
    move_at(1020, 4);
    s->b->holds_down = false;
    send_at(1020);
    assert_near(x_at(920), 2);
    assert_near(x_at(970), 3);
}

static void a_rollback_shows_at_once(void **state) {
    (void)state;
    s->b->is_away = true;
    assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_CLAIM, "Ball", SYN_TRANSFORM, NULL)));
    put(s->b, 2);
    assert_near(x_at(-DELAY), 2);
    s->b->is_away = false;
    assert_int_equal(flush(s->b), SYN_ERR_AUTHORITY);
    assert_near(x_at(-DELAY), 0);
}

static void a_snapshot_shows_at_once(void **state) {
    (void)state;
    s->b->is_away = true;
    rig_cut(s->b);
    move_at(1000, 10);
    studio_restart(s);
    s->b->is_away = false;
    rig_pass_time(&s->rig, 10000);
    assert_mentions(diary(s->b), "changed:0~");
    assert_near(x_at(900), 10);
}

static void a_new_parent_shows_at_once(void **state) {
    (void)state;
    move_at(1000, 10);
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "Ball"), find(s->a, "Lamp")));
    send_at(1010);
    assert_near(x_at(910), 10);
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "Ball"), 0));
    move_at(1020, 20);
    assert_near(x_at(920), 20);
    move_at(2000, 30);
    assert_near(x_at(1900), 20);
    assert_near(x_at(1950), 25);
}

static void a_skip_ends_the_motion_and_others_go_on_from_there(void **state) {
    (void)state;
    assert_ok(syn_skip_interpolation(s->c->world, ball(s->c)));
    move_at(1000, 10);
    assert_ok(syn_skip_interpolation(s->b->world, ball(s->b)));
    assert_near(x_at(900), 10);
    move_at(1020, 20);
    assert_near(x_at(920), 10);
    assert_near(x_at(970), 15);
}

static void a_rotation_takes_the_shorter_arc_at_an_even_pace(void **state) {
    (void)state;
    turn_at(1000, -3 * sinf(1), -3 * cosf(1));
    value_at(ROTATION, 900, DELAY);
    syn_value turned = value_at(ROTATION, 925, DELAY);
    assert_near(turned.as.vector[1], sin(0.25));
    assert_near(turned.as.vector[3], cos(0.25));
    assert_near(value_at(ROTATION, 1000, DELAY).as.vector[3], -cos(1));

    turn_at(2000, sinf(1), cosf(1));
    value_at(ROTATION, 1900, DELAY);
    assert_near(value_at(ROTATION, 1950, DELAY).as.vector[3], -cos(1));

    turn_at(3000, 0, 0);
    assert_near(value_at(ROTATION, 3000, DELAY).as.vector[3], 1);
}

static void the_largest_floats_blend_without_overflow(void **state) {
    (void)state;
    move_at(1000, -3e38F);
    x_at(1000);
    move_at(2000, 3e38F);
    x_at(1900);
    assert_true(fabsf(x_at(1950)) < 1e35F);
}

static void a_track_is_bounded_by_time_and_by_count(void **state) {
    (void)state;
    syn_track track = {.delay = 1};
    assert_true(SYN_RESERVE(track.samples, 1));
    syn_track_restart(&track, &(syn_point){0});
    for (uint32_t step = 1; step <= 1000; step++) {
        syn_track_add(&track, step, &(syn_point){{(float)step}});
    }
    assert_int_equal(track.samples.count, 4);
    track.delay = 1e6;
    for (uint32_t step = 1001; step <= 2000; step++) {
        syn_track_add(&track, step, &(syn_point){{(float)step}});
    }
    assert_int_equal(track.samples.count, SYN_MAX_SAMPLES);
    assert_near(syn_track_read(&track, &(syn_point){{2000}}, 1, 1e6, false).lanes[0],
                2001 - SYN_MAX_SAMPLES);
    SYN_ARRAY_FREE(track.samples);
}

/* Gives how many allocations the reading took. */
static uint64_t follow_a_passing_component(void) {
    syn_entity entity = make(s->b, "Spark", SYN_LIFETIME_LOCAL);
    syn_component spark = add(s->b, entity, SYN_TRANSFORM);
    syn_value value;
    uint64_t before = allocation_count();
    assert_ok(interpolate(spark, POSITION, 900, DELAY, &value));
    uint64_t taken = allocation_count() - before;
    assert_ok(syn_entity_destroy(s->b->world, entity));
    return taken;
}

static void what_is_gone_is_forgotten_and_the_rest_is_kept(void **state) {
    (void)state;
    move_at(1000, 10);
    x_at(900);
    for (uint32_t round = 0; round < 50; round++) {
        follow_a_passing_component();
    }
    for (uint32_t round = 0; round < 500; round++) {
        /* Its track alone: the list and its index no longer grow. */
        assert_int_equal(follow_a_passing_component(), 1);
    }
    uint64_t before = allocation_count();
    assert_near(x_at(950), 5);
    assert_int_equal(allocation_count(), before);
}

static void running_out_of_memory_is_an_error_that_passes(void **state) {
    (void)state;
    syn_component component = ball(s->c);
    syn_value value;
    uint64_t failures = 0;
    for (;; failures++) {
        allocation_fail_after(failures / 4);
        syn_status status = syn_interpolate(s->c->world, component, ROTATION, 1, 1, &value);
        if (!allocation_restore()) {
            assert_ok(status);
            break;
        }
        assert_int_equal(status, SYN_ERR_MEMORY);
    }
    assert_true(failures > 0);
    assert_near(value.as.vector[3], 1);
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    syn_component lamp = component_of(s->b, "Lamp", LAMP);
    syn_value value;
    assert_fails(s->b, interpolate(lamp, COUNT, 0, DELAY, &value), SYN_ERR_TYPE,
                 "Lamp.count is not a float or a vector");
    assert_fails(s->b, interpolate(lamp, 99, 0, DELAY, &value), SYN_ERR_NOT_FOUND, "99");
    assert_fails(s->b, interpolate(lamp, LEVEL, 0, -1, &value), SYN_ERR_ARGUMENT, "0 or more");
    assert_fails(s->b, interpolate(lamp, LEVEL, NAN, 1, &value), SYN_ERR_ARGUMENT, "finite");
    assert_fails(s->b, interpolate(lamp, LEVEL, 0, INFINITY, &value), SYN_ERR_ARGUMENT, "finite");
    assert_int_equal(interpolate(lamp, LEVEL, 0, DELAY, NULL), SYN_ERR_ARGUMENT);
    assert_int_equal(interpolate(0, LEVEL, 0, DELAY, &value), SYN_ERR_HANDLE);
    assert_int_equal(syn_skip_interpolation(s->b->world, 0), SYN_ERR_HANDLE);
    assert_int_equal(syn_skip_interpolation(NULL, lamp), SYN_ERR_ARGUMENT);
}

#define ball_test(test) cmocka_unit_test_setup_teardown(test, open_with_a_ball, studio_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        ball_test(it_follows_the_servers_times_and_stops_at_the_last_edit),
        ball_test(it_leaves_the_world_alone),
        ball_test(a_float_is_blended_too),
        ball_test(after_a_rest_a_late_edit_makes_no_leap),
        ball_test(after_a_rest_it_waits_until_one_delay_before_the_edit),
        ball_test(what_is_due_when_it_arrives_shows_at_once),
        ball_test(a_reader_that_paused_goes_on_from_the_present),
        ball_test(readers_with_different_delays_do_not_disturb_each_other),
        ball_test(a_clock_that_is_set_back_does_not_stall_it),
        ball_test(an_edit_corrects_a_clock_that_a_pause_left_behind),
        ball_test(an_own_edit_shows_at_once_and_others_go_on_from_it),
        ball_test(an_own_edit_that_comes_back_in_a_rebase_is_no_motion),
        ball_test(a_rollback_shows_at_once),
        ball_test(a_snapshot_shows_at_once),
        ball_test(a_new_parent_shows_at_once),
        ball_test(a_skip_ends_the_motion_and_others_go_on_from_there),
        ball_test(a_rotation_takes_the_shorter_arc_at_an_even_pace),
        ball_test(the_largest_floats_blend_without_overflow),
        ball_test(a_track_is_bounded_by_time_and_by_count),
        ball_test(what_is_gone_is_forgotten_and_the_rest_is_kept),
        ball_test(running_out_of_memory_is_an_error_that_passes),
        ball_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
