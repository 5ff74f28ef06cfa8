/* The server's own runner of scripts, and what it is sent ahead of the disk and the pace. */
#include "client/state.h"
#include "rig/studio.h"

static void open_with_robot(studio *s) {
    s->rig.config.runs_scripts = true;
    studio_restart(s);
    assert_int_equal(syn_space_runner_need(s->rig.space), SYN_RUNNER_UNNEEDED);
    make_lamp(s->a, "Robot");
    add(s->a, find(s->a, "Robot"), SYN_SCRIPT);
    studio_quiet(s);
    assert_int_equal(syn_space_runner_need(s->rig.space), SYN_RUNNER_NEEDED);
}

static rig_peer *start_runner(studio *s) {
    syn_connect_options options = rig_options("no token that is valid");
    options.run_scripts = options.headless = true;
    options.reconnect = false;
    rig_peer *runner = rig_add_peer(&s->rig, SCHEMAS_NONE, &options);
    runner->is_own_runner = true;
    runner->has_model = false;
    rig_settle(&s->rig);
    return runner;
}

static bool runs_robot(rig_peer *peer) {
    uint32_t slot = syn_peek_entity(peer->world, find(peer, "Robot"));
    return syn_peers_runs_scripts(peer->client, slot, false) != 0;
}

static void post(rig_peer *peer, const char *name) {
    assert_ok(
        syn_post_message(peer->world, find(peer, "Robot"), SYN_TO_RUNNER, SYN_TEXT(name), "", 0));
    rig_settle(peer->rig);
}

static void no_peer_has_the_scripts_before_or_between_runners(void **state) {
    studio *s = *state;
    open_with_robot(s);
    syn_connect_options options = rig_options("admin");
    options.run_scripts = options.headless = true;
    rig_peer *rival = studio_join(s, SCHEMAS_OLD, &options);
    rival->is_ticking = true;
    for (int round = 0; round < 2; round++) {
        rig_pass_time(&s->rig, 60000);
        assert_false(runs_robot(rival));
        assert_ok(set_as_script(rival, "Robot", "Robot", COUNT, 9));
        post(s->b, "early");
        assert_int_equal(count_of(s->a, "Robot"), 0);
        rig_peer *runner = start_runner(s);
        assert_true(runs_robot(runner));
        assert_mentions(diary(runner), "message:early");
        rig_cut(runner);
        rig_remove_peer(runner);
    }
    assert_string_equal(diary(s->b), "");
}

static void a_peer_cannot_start_a_script_in_the_edit_that_adds_it(void **state) {
    studio *s = *state;
    open_with_robot(s);
    syn_connect_options options = rig_options("admin");
    options.run_scripts = true;
    rig_peer *author = studio_join(s, SCHEMAS_OLD, &options);
    make_lamp(author, "Second");
    add(author, find(author, "Second"), SYN_SCRIPT);
    assert_ok(set_as_script(author, "Second", "Second", COUNT, 9));
    assert_ok(flush(author));
    assert_int_equal(count_of(s->a, "Second"), 0);
}

static void it_hears_before_the_disk_and_peers_after(void **state) {
    studio *s = *state;
    open_with_robot(s);
    rig_peer *runner = start_runner(s);
    s->rig.holds_disk = true;
    assert_ok(set_count(s->a, "Robot", 1));
    post(s->a, "go");
    assert_int_equal(count_of(runner, "Robot"), 1);
    assert_ok(set_as_script(runner, "Robot", "Robot", COUNT, 2));
    rig_settle(&s->rig);
    assert_int_equal(count_of(s->b, "Robot"), 0);
    s->rig.holds_disk = false;
    rig_settle(&s->rig);
    assert_int_equal(count_of(s->b, "Robot"), 2);
}

static void it_ends_with_a_commit_that_fails(void **state) {
    studio *s = *state;
    open_with_robot(s);
    rig_peer *runner = start_runner(s);
    s->rig.holds_disk = true;
    assert_ok(set_count(s->a, "Robot", 1));
    post(s->a, "go");
    rig_fail_commit(&s->rig, false);
    s->rig.holds_disk = false;
    rig_settle(&s->rig);
    assert_int_equal(syn_client_state(runner->client), SYN_CONNECTION_CLOSED);
    rig_remove_peer(runner);
    assert_true(runs_robot(start_runner(s)));
}

static void it_hears_ahead_of_the_pace(void **state) {
    studio *s = *state;
    s->rig.config.limits.send_interval_ms = 1000;
    open_with_robot(s);
    rig_pass_time(&s->rig, 2000);
    rig_peer *runner = start_runner(s);
    for (int64_t count = 1; count <= 20; count++) {
        make_lamp(s->b, "Spare");
        rig_settle(&s->rig); /* This takes the frame that a quiet space sends at once. */
        assert_ok(set_count(s->a, "Robot", count));
        post(s->a, "go");
        assert_int_equal(count_of(runner, "Robot"), count);
        assert_int_not_equal(count_of(s->c, "Robot"), count);
        rig_pass_time(&s->rig, 300);
    }
    rig_pass_time(&s->rig, 1000);
    assert_int_equal(runner->world->entities.visible_count, s->c->world->entities.visible_count);
    s->rig.config.limits.send_interval_ms = 0;
    studio_restart(s);
}

static void it_may_finish_once_it_has_heard_the_last_peer_leave(void **state) {
    studio *s = *state;
    open_with_robot(s);
    rig_peer *runner = start_runner(s);
    runner->holds_down = true;
    rig_remove_peer(s->a);
    rig_remove_peer(s->b);
    rig_remove_peer(s->c);
    rig_settle(&s->rig);
    assert_int_equal(syn_space_runner_need(s->rig.space), SYN_RUNNER_NEEDED);
    runner->holds_down = false;
    rig_settle(&s->rig);
    assert_int_equal(syn_space_runner_need(s->rig.space), SYN_RUNNER_MAY_FINISH);
    rig_cut(runner);
    assert_true(syn_space_is_idle(s->rig.space));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(no_peer_has_the_scripts_before_or_between_runners),
        studio_test(a_peer_cannot_start_a_script_in_the_edit_that_adds_it),
        studio_test(it_hears_before_the_disk_and_peers_after),
        studio_test(it_ends_with_a_commit_that_fails),
        studio_test(it_hears_ahead_of_the_pace),
        studio_test(it_may_finish_once_it_has_heard_the_last_peer_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
