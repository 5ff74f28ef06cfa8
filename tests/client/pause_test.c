/* What a space does while its commits fail, and before anyone has made it. */
#include "rig/studio.h"

static syn_status connection_status(const rig_peer *peer) {
    return syn_client_info(peer->client, peer->rig->now).status;
}

/** The pause lasts until `holds_disk` is cleared. */
static void pause_under_a_write(studio *s, bool was_stored) {
    make_lamp(s->a, "Amp");
    studio_quiet(s);
    s->rig.holds_disk = true;
    assert_ok(set_count(s->a, "Amp", 1));
    rig_settle(&s->rig);
    rig_fail_commit(&s->rig, was_stored);
    rig_update(&s->rig);
}

static void readers_stay_and_join_while_nothing_is_acknowledged(void **state) {
    studio *s = *state;
    pause_under_a_write(s, false);
    syn_ticket saved = begin_flush(s->a);
    uint64_t ended = syn_space_count(s->rig.space).links_ended;
    rig_pass_time(&s->rig, 60000);
    assert_int_equal(ended, 1);
    assert_int_equal(syn_space_count(s->rig.space).links_ended, 1);
    assert_int_equal(syn_client_ticket_status(s->a->client, saved), SYN_PENDING);
    assert_int_equal(connection_status(s->b), SYN_ERR_STORAGE);
    syn_ticket synced = 0;
    assert_ok(syn_client_sync(s->b->client, &synced));
    assert_ok(outcome(s->b, synced));
    assert_int_equal(count_of(s->b, "Amp"), 0);
    assert_int_equal(count_of(studio_join_as(s, SCHEMAS_OLD, "read"), "Amp"), 0);

    s->rig.holds_disk = false;
    assert_ok(outcome(s->a, saved));
    assert_int_equal(count_of(s->b, "Amp"), 1);
    assert_ok(connection_status(s->a));
    assert_ok(connection_status(s->b));
}

static void a_commit_that_failed_but_was_stored_is_not_applied_again(void **state) {
    studio *s = *state;
    pause_under_a_write(s, true);
    s->a->is_away = true;
    s->rig.holds_disk = false;
    rig_settle(&s->rig);
    assert_int_equal(count_of(s->b, "Amp"), 1);
    assert_ok(set_count(s->b, "Amp", 2));
    assert_ok(flush(s->b));
    s->a->is_away = false;
    assert_ok(flush(s->a));
    assert_int_equal(count_of(s->c, "Amp"), 2);
}

static void an_edit_on_its_way_into_a_pause_is_sent_again_after_it(void **state) {
    studio *s = *state;
    s->b->holds_up = true;
    make_lamp(s->b, "Late");
    pause_under_a_write(s, false);
    s->b->holds_up = false;
    rig_settle(&s->rig);
    assert_false(find(s->c, "Late"));
    s->rig.holds_disk = false;
    assert_ok(flush(s->b));
    assert_true(find(s->c, "Late"));
}

static void session_entities_come_back_after_a_pause(void **state) {
    studio *s = *state;
    make(s->b, "Avatar", SYN_LIFETIME_SESSION);
    pause_under_a_write(s, false);
    rig_settle(&s->rig);
    assert_true(find(s->b, "Avatar"));
    s->rig.holds_disk = false;
    rig_settle(&s->rig);
    assert_true(find(s->c, "Avatar"));
}

static void a_peer_that_was_never_stored_loses_no_edit_to_a_restart(void **state) {
    studio *s = *state;
    pause_under_a_write(s, false);
    rig_peer *first = studio_join_as(s, SCHEMAS_OLD, "write 0 first");
    rig_peer *second = studio_join_as(s, SCHEMAS_OLD, "write 0 second");
    syn_peer number = first->world->peer;
    make_lamp(first, "First");
    rig_settle(&s->rig);
    first->is_away = true;
    s->rig.holds_disk = false;
    studio_restart(s);
    assert_int_equal(second->world->peer, number);
    first->is_away = false;
    assert_ok(flush(first));
    assert_true(find(s->b, "First"));
    syn_peer_info peer = {0};
    for (uint32_t index = 0; peer.peer != number; index++) {
        assert_true(syn_client_peer_at(s->b->client, index, &peer));
    }
    assert_string_equal(peer.user.data, "second");
}

static void a_world_may_ask_for_a_space_that_exists(void **state) {
    studio *s = *state;
    rig empty;
    rig_init(&empty, s->engines, 1, s->rig.fail);
    rig_restart(&empty);
    syn_connect_options options = rig_options("admin");
    options.must_exist = true;
    rig_peer *early = rig_add_peer(&empty, SCHEMAS_OLD, &options);
    assert_fails(early, outcome(early, early->joined), SYN_ERR_NOT_FOUND, "no space \"rig\"");
    assert_int_equal(empty.disk.count, 0);

    syn_connect_options ordinary = rig_options("write");
    rig_peer *maker = rig_add_peer(&empty, SCHEMAS_OLD, &ordinary);
    assert_ok(outcome(maker, maker->joined));
    rig_peer *late = rig_add_peer(&empty, SCHEMAS_OLD, &options);
    assert_ok(outcome(late, late->joined));
    rig_free(&empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(readers_stay_and_join_while_nothing_is_acknowledged),
        studio_test(a_commit_that_failed_but_was_stored_is_not_applied_again),
        studio_test(an_edit_on_its_way_into_a_pause_is_sent_again_after_it),
        studio_test(session_entities_come_back_after_a_pause),
        studio_test(a_peer_that_was_never_stored_loses_no_edit_to_a_restart),
        studio_test(a_world_may_ask_for_a_space_that_exists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
