/* Who runs an entity's scripts, and whose effects count. */
#include "client/state.h"
#include "rig/studio.h"

static rig_peer *join_runner(studio *s, const char *token, bool headless) {
    syn_connect_options options = rig_options(token);
    options.run_scripts = true;
    options.headless = headless;
    rig_peer *peer = studio_join(s, SCHEMAS_OLD, &options);
    peer->is_ticking = true;
    studio_quiet(s);
    return peer;
}

static void make_robot(rig_peer *peer) {
    make_lamp(peer, "Robot");
    add(peer, find(peer, "Robot"), SYN_SCRIPT);
}

static uint32_t robot_slot(rig_peer *peer) {
    return syn_peek_entity(peer->world, find(peer, "Robot"));
}

static uint32_t term_of(rig_peer *peer) {
    return syn_peers_runs_scripts(peer->client, robot_slot(peer), false);
}

static void count_as_script(rig_peer *peer, int64_t count) {
    assert_ok(set_as_script(peer, "Robot", "Robot", COUNT, (double)count));
}

static void the_peer_that_adds_a_script_runs_it_at_once(void **state) {
    studio *s = *state;
    rig_peer *other = join_runner(s, "write", false);
    rig_peer *author = join_runner(s, "admin", false);
    make_robot(author);
    uint32_t term = term_of(author);
    assert_int_not_equal(term, 0);
    count_as_script(author, 1);
    assert_ok(flush(author));
    assert_int_equal(term_of(author), term);
    assert_int_equal(term_of(other), 0);
    assert_int_equal(term_of(s->a), 0);
    assert_int_equal(count_of(other, "Robot"), 1);
}

static void a_runner_is_replaced_when_it_stops_or_leaves(void **state) {
    studio *s = *state;
    rig_peer *reader = join_runner(s, "read", true);
    rig_peer *first = join_runner(s, "write", false);
    rig_peer *second = join_runner(s, "write", false);
    make_robot(s->a);
    studio_quiet(s);
    uint32_t term = term_of(first);
    assert_true(term && !term_of(second) && !term_of(reader));
    first->is_ticking = false;
    rig_pass_time(&s->rig, 5000);
    assert_true(!term_of(first) && term_of(second));
    rig_peer *headless = join_runner(s, "write", true);
    assert_true(!term_of(second) && term_of(headless));
    rig_remove_peer(headless);
    rig_remove_peer(second);
    rig_settle(&s->rig);
    assert_true(term_of(first) && term_of(first) != term);
}

static void claim_robot(rig_peer *peer) {
    assert_ok(syn_peers_claim_runner(peer->client, robot_slot(peer)));
    rig_settle(peer->rig);
}

static void an_admins_headless_runner_comes_before_any_writer(void **state) {
    studio *s = *state;
    rig_peer *writer = join_runner(s, "write", true);
    make_robot(s->a);
    studio_quiet(s);
    claim_robot(writer);
    assert_int_not_equal(term_of(writer), 0);
    rig_peer *runner = join_runner(s, "admin", true);
    uint32_t term = term_of(runner);
    assert_true(term && !term_of(writer));
    claim_robot(writer);
    assert_true(term_of(runner) == term && !term_of(writer));
    rig_peer *editor = join_runner(s, "admin", false);
    claim_robot(editor);
    assert_true(term_of(editor) && !term_of(runner));
}

static void a_former_runners_effects_are_refused(void **state) {
    studio *s = *state;
    rig_peer *first = join_runner(s, "write", false);
    rig_peer *second = join_runner(s, "write", false);
    make_robot(s->a);
    studio_quiet(s);
    first->holds_up = first->holds_down = true;
    count_as_script(first, 1);
    claim_robot(second);
    assert_int_not_equal(term_of(second), 0);
    /* It is the runner again by the time its old effects arrive. */
    rig_remove_peer(second);
    rig_settle(&s->rig);
    first->holds_up = first->holds_down = false;
    assert_ok(flush(first));
    assert_mentions(last_refusal(first), "no longer runs");
    assert_int_equal(count_of(first, "Robot"), 0);
    count_as_script(s->b, 2);
    rig_settle(&s->rig);
    assert_int_equal(count_of(s->b, "Robot"), 0);
}

static void a_click_on_any_peer_reaches_the_runner(void **state) {
    studio *s = *state;
    rig_peer *runner = join_runner(s, "write", false);
    make_robot(s->a);
    make_lamp(s->a, "Plain");
    rig_peer *viewer = studio_join_as(s, SCHEMAS_OLD, "read");
    syn_world *world = viewer->world;
    assert_ok(syn_post_message(world, find(viewer, "Robot"), SYN_TO_RUNNER, SYN_TEXT("go"), "", 0));
    assert_ok(syn_post_message(world, find(viewer, "Plain"), SYN_TO_RUNNER, SYN_TEXT("me"), "", 0));
    assert_ok(flush(viewer));
    assert_string_equal(diary(runner), "message:go");
    assert_string_equal(diary(viewer), "message:me");
    assert_string_equal(diary(s->a), "");
}

static void a_script_has_the_write_role_but_may_end_itself(void **state) {
    studio *s = *state;
    rig_peer *runner = join_runner(s, "admin", false);
    make_robot(s->a);
    add(s->a, make(s->a, "Other", SYN_LIFETIME_PERSISTENT), SYN_SCRIPT);
    studio_quiet(s);
    syn_author robot = script_of(runner, "Robot");
    assert_fails(runner, syn_entity_destroy_as(runner->world, &robot, find(runner, "Other")),
                 SYN_ERR_PERMISSION, "a script may not");
    assert_ok(syn_entity_destroy_as(runner->world, &robot, find(runner, "Robot")));
    assert_ok(flush(runner));
    assert_int_equal(find(s->a, "Robot"), 0);
}

static void a_peer_that_cannot_run_plugins_gives_up_an_entity_that_gets_one(void **state) {
    studio *s = *state;
    rig_peer *runner = join_runner(s, "admin", true);
    make_robot(s->a);
    studio_quiet(s);
    assert_int_not_equal(term_of(runner), 0);
    syn_component plugin = add(s->a, find(s->a, "Robot"), SYN_PLUGIN);
    studio_quiet(s);
    assert_int_equal(term_of(runner), 0);
    assert_ok(syn_set_int(s->a->world, plugin, SYN_PLUGIN_SCOPE, 0));
    studio_quiet(s);
    assert_int_not_equal(term_of(runner), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(the_peer_that_adds_a_script_runs_it_at_once),
        studio_test(a_runner_is_replaced_when_it_stops_or_leaves),
        studio_test(an_admins_headless_runner_comes_before_any_writer),
        studio_test(a_former_runners_effects_are_refused),
        studio_test(a_click_on_any_peer_reaches_the_runner),
        studio_test(a_script_has_the_write_role_but_may_end_itself),
        studio_test(a_peer_that_cannot_run_plugins_gives_up_an_entity_that_gets_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
