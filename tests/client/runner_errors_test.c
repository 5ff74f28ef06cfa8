/* How the errors that a runner meets reach the other peers. */
#include "client/state.h"
#include "rig/studio.h"
#include "wire/script_errors.h"

static void write_source(rig_peer *peer, const char *source) {
    syn_component script = component_of(peer, "Robot", SYN_SCRIPT);
    syn_text text = syn_text_of(source);
    assert_ok(syn_set_string(peer->world, script, SYN_SCRIPT_SOURCE, text.data, text.length));
}

static rig_peer *join_runner(studio *s, uint32_t send_rate) {
    syn_connect_options options = rig_options("admin");
    options.run_scripts = true;
    options.send_rate = send_rate;
    rig_peer *peer = studio_join(s, SCHEMAS_OLD, &options);
    peer->is_ticking = true;
    return peer;
}

static rig_peer *start_robot(studio *s) {
    rig_peer *runner = join_runner(s, 0);
    add(s->a, make(s->a, "Robot", SYN_LIFETIME_PERSISTENT), SYN_SCRIPT);
    write_source(s->a, "first");
    studio_quiet(s);
    return runner;
}

/* Does what the script layer would, which the rig's worlds do not have. */
static void fail_script(rig_peer *peer, syn_component script, const char *text) {
    syn_errors_note(peer->client, syn_peek_component(peer->world, script), SYN_ERR_LIMIT,
                    syn_text_of(text));
}

static void fail_robot(rig_peer *peer, const char *text) {
    fail_script(peer, component_of(peer, "Robot", SYN_SCRIPT), text);
}

static const syn_event *last_event(rig_peer *peer) {
    return &((studio *)peer->rig->user)->last_events[peer - peer->rig->peers];
}

static uint32_t count_errors(rig_peer *peer) {
    uint32_t count = 0;
    for (const char *at = strstr(diary(peer), "script"); at; at = strstr(at + 1, "script")) {
        count++;
    }
    return count;
}

static uint32_t count_errors_of_joiner(studio *s) {
    syn_connect_options options = rig_options("read");
    rig_peer *joiner = rig_add_peer(&s->rig, SCHEMAS_OLD, &options);
    rig_settle(&s->rig);
    uint32_t count = count_errors(joiner);
    rig_remove_peer(joiner);
    return count;
}

static void others_hear_the_last_error_of_each_second(void **state) {
    studio *s = *state;
    rig_peer *runner = start_robot(s);
    fail_robot(runner, "one");
    rig_settle(&s->rig);
    assert_string_equal(diary(s->b), "script");
    assert_string_equal(diary(runner), "");
    const syn_event *event = last_event(s->b);
    assert_int_equal(event->origin, SYN_ORIGIN_PEER);
    assert_int_equal(event->peer, runner->world->peer);
    assert_int_equal(event->component, component_of(s->b, "Robot", SYN_SCRIPT));
    assert_int_equal(event->status, SYN_ERR_LIMIT);

    fail_robot(runner, "two");
    rig_settle(&s->rig);
    fail_robot(runner, "three");
    rig_settle(&s->rig);
    assert_string_equal(diary(s->b), "");
    rig_pass_time(&s->rig, 3000);
    assert_string_equal(diary(s->b), "script");
    assert_int_equal(event->text.length, strlen("three"));
}

static void a_joiner_hears_the_error_until_the_source_changes(void **state) {
    studio *s = *state;
    fail_robot(start_robot(s), "broken");
    studio_quiet(s);
    assert_int_equal(count_errors_of_joiner(s), 1);
    rig_cut(s->b);
    rig_settle(&s->rig);
    assert_int_equal(count_errors(s->b), 0);
    write_source(s->a, "second");
    rig_settle(&s->rig);
    assert_int_equal(count_errors_of_joiner(s), 0);
}

static void only_the_runner_is_believed(void **state) {
    studio *s = *state;
    start_robot(s);
    fail_robot(s->a, "made up");
    rig_settle(&s->rig);
    assert_int_equal(count_errors(s->b), 0);
    assert_int_equal(syn_client_state(s->a->client), SYN_CONNECTION_CONNECTED);
}

static void an_error_is_never_put_on_another_source(void **state) {
    studio *s = *state;
    rig_peer *runner = start_robot(s);
    s->a->holds_up = true;
    write_source(s->a, "second");
    fail_robot(runner, "of the first");
    rig_settle(&s->rig);
    assert_int_equal(count_errors(s->a), 0);
    assert_int_equal(count_errors(s->b), 1);

    fail_robot(runner, "of the first, late");
    s->a->holds_up = false;
    rig_pass_time(&s->rig, 2000);
    assert_int_equal(count_errors(s->b), 0);
}

static void an_error_waits_for_the_batch_that_makes_its_script(void **state) {
    studio *s = *state;
    rig_peer *runner = join_runner(s, 1);
    syn_entity robot = make(runner, "Robot", SYN_LIFETIME_PERSISTENT);
    rig_settle(&s->rig);
    add(runner, robot, SYN_SCRIPT);
    write_source(runner, "first");
    fail_robot(runner, "at once");
    rig_settle(&s->rig);
    assert_int_equal(component_of(s->b, "Robot", SYN_SCRIPT), 0);
    rig_pass_time(&s->rig, 2000);
    assert_int_equal(count_errors(s->b), 1);
}

static void texts_and_lists_are_bounded(void **state) {
    studio *s = *state;
    rig_peer *runner = start_robot(s);
    syn_buffer text = {0};
    while (text.length <= SYN_MAX_SCRIPT_ERROR_BYTES) {
        syn_buffer_append_string(&text, "\xE2\x82\xAC");
    }
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t index = 0; index < SYN_MAX_SCRIPT_ERRORS + 10; index++) {
            syn_component script = add(runner, make(runner, "", SYN_LIFETIME_SESSION), SYN_SCRIPT);
            fail_script(runner, script, syn_buffer_text(&text).data);
        }
        rig_pass_time(&s->rig, 2000);
        assert_int_equal(last_event(s->b)->text.length, SYN_MAX_SCRIPT_ERROR_BYTES / 3 * 3);
        assert_int_equal(count_errors(s->b), SYN_MAX_SCRIPT_ERRORS);
    }
    assert_int_equal(count_errors_of_joiner(s), SYN_MAX_SCRIPT_ERRORS);
    syn_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(others_hear_the_last_error_of_each_second),
        studio_test(a_joiner_hears_the_error_until_the_source_changes),
        studio_test(only_the_runner_is_believed),
        studio_test(an_error_is_never_put_on_another_source),
        studio_test(an_error_waits_for_the_batch_that_makes_its_script),
        studio_test(texts_and_lists_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
