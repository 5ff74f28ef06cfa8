/* When pending edits are taken back for what arrives, and what becomes of them. */
#include "client/state.h"
#include "rig/studio.h"

/* A rebase replaces every change of the history. */
static uint32_t changes_dropped(const rig_peer *peer) {
    return peer->client->pending.history.dropped;
}

static void share_lamps(studio *s) {
    make_lamp(s->a, "Amp");
    make_lamp(s->a, "Bulb");
    studio_quiet(s);
}

static void what_touches_no_pending_edit_takes_none_back(void **state) {
    studio *s = *state;
    share_lamps(s);
    s->a->holds_up = true;
    make_lamp(s->a, "Import");
    assert_ok(set_count(s->a, "Amp", 1));
    uint32_t dropped = changes_dropped(s->a);

    syn_component spark = make_lamp(s->b, "Spark");
    rig_settle(&s->rig);
    assert_ok(syn_entity_set_parent(s->b->world, find(s->b, "Spark"), find(s->b, "Bulb")));
    assert_ok(syn_entity_set_name(s->b->world, find(s->b, "Bulb"), SYN_TEXT("Globe")));
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Spark", LAMP, NULL)));
    assert_ok(syn_component_remove(s->b->world, spark));
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Spark")));
    rig_settle(&s->rig);
    rig_remove_peer(studio_join_as(s, SCHEMAS_OLD, "write"));
    rig_settle(&s->rig);
    assert_int_not_equal(find(s->a, "Globe"), 0);
    assert_int_equal(changes_dropped(s->a), dropped);

    add(s->b, find(s->b, "Amp"), SYN_TRANSFORM);
    rig_settle(&s->rig);
    assert_int_not_equal(changes_dropped(s->a), dropped);
    s->a->holds_up = false;
    assert_ok(flush(s->a));
    assert_int_equal(count_of(s->b, "Amp"), 1);
}

static void a_parent_that_a_pending_edit_has_left_may_go(void **state) {
    studio *s = *state;
    share_lamps(s);
    rig_peer *visitor = studio_join_as(s, SCHEMAS_OLD, "write");
    syn_entity hand = make(visitor, "Hand", SYN_LIFETIME_SESSION);
    assert_ok(syn_entity_set_parent(visitor->world, find(visitor, "Amp"), hand));
    studio_quiet(s);
    s->a->holds_up = true;
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "Amp"), find(s->a, "Bulb")));
    syn_client_close(visitor->client);
    rig_settle(&s->rig);
    assert_int_equal(find(s->a, "Hand"), 0);
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Bulb")));
    rig_settle(&s->rig);
    assert_int_equal(parent_of(s->a, "Amp"), 0);
    s->a->holds_up = false;
    assert_int_equal(flush(s->a), SYN_ERR_NOT_FOUND);
}

/* It has just sent a batch, so its next writes wait for a second. */
static rig_peer *join_slow_writer(studio *s) {
    share_lamps(s);
    syn_connect_options options = rig_options("write");
    options.send_rate = 1;
    rig_peer *slow = studio_join(s, SCHEMAS_OLD, &options);
    assert_ok(set_count(slow, "Amp", 1));
    studio_quiet(s);
    return slow;
}

static void waiting_writes_coalesce_across_rebases(void **state) {
    studio *s = *state;
    rig_peer *slow = join_slow_writer(s);
    assert_ok(set_count(slow, "Amp", 2));
    uint64_t bytes = syn_pending_bytes(slow->client);
    uint64_t settled = 0;
    for (int64_t count = 3; count < 9; count++) {
        assert_ok(set_count(s->b, "Amp", count + 10));
        assert_ok(flush(s->b));
        assert_int_equal(count_of(slow, "Amp"), count - 1);
        assert_ok(set_count(slow, "Amp", count));
        settled = settled ? settled : syn_pending_bytes(slow->client);
        assert_int_equal(syn_pending_bytes(slow->client), settled);
    }
    assert_true(settled < 2 * bytes);
    assert_ok(flush(slow));
    assert_int_equal(count_of(s->b, "Amp"), 8);
}

static void a_waiting_write_that_stops_applying_is_still_reported(void **state) {
    studio *s = *state;
    rig_peer *slow = join_slow_writer(s);
    assert_ok(set_count(slow, "Amp", 2));
    assert_ok(set_count(slow, "Bulb", 2));
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Bulb")));
    assert_ok(flush(s->b));
    assert_int_equal(find(slow, "Bulb"), 0);
    assert_int_equal(flush(slow), SYN_ERR_NOT_FOUND);
    assert_int_equal(count_of(s->b, "Amp"), 2);
}

static void a_write_that_a_peer_has_matched_still_hides_the_next(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Amp");
    studio_quiet(s);
    s->a->holds_up = true;
    assert_ok(set_count(s->a, "Amp", 5));
    for (int64_t count = 5; count <= 6; count++) {
        assert_ok(set_count(s->b, "Amp", count));
        rig_settle(&s->rig);
    }
    assert_int_equal(count_of(s->a, "Amp"), 5);
}

static void an_ensure_that_a_peer_has_matched_still_follows_a_removal(void **state) {
    studio *s = *state;
    syn_component bag = 0;
    make_lamp(s->a, "Amp");
    studio_quiet(s);
    s->a->holds_up = true;
    assert_ok(syn_component_ensure(s->a->world, find(s->a, "Amp"), BAG, NULL, 0, &bag));
    assert_ok(syn_component_ensure(s->b->world, find(s->b, "Amp"), BAG, NULL, 0, &bag));
    rig_settle(&s->rig);
    assert_ok(syn_component_remove(s->b->world, bag));
    rig_settle(&s->rig);
    assert_int_not_equal(component_of(s->a, "Amp", BAG), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_write_that_a_peer_has_matched_still_hides_the_next),
        studio_test(an_ensure_that_a_peer_has_matched_still_follows_a_removal),
        studio_test(what_touches_no_pending_edit_takes_none_back),
        studio_test(a_parent_that_a_pending_edit_has_left_may_go),
        studio_test(waiting_writes_coalesce_across_rebases),
        studio_test(a_waiting_write_that_stops_applying_is_still_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
