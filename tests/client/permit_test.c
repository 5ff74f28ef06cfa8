/* After one write, those like it skip the guards. Whatever would refuse one must end that. */
#include "client/state.h"
#include "rig/studio.h"
#include "world/permit.h"

/* Leaves the peer with a permit for the count of every Lamp. */
static void warm_up(rig_peer *peer) {
    peer->holds_up = true;
    assert_ok(set_count(peer, "Amp", count_of(peer, "Amp") + 1));
    const syn_column *count = syn_pool_known_column(syn_find_pool(peer->world, LAMP), COUNT);
    assert_int_equal(count->permit, syn_permit_stamp(peer->world));
}

static void share_lamps(studio *s) {
    make_lamp(s->a, "Amp");
    make_lamp(s->a, "Bulb");
    add(s->b, make(s->b, "Avatar", SYN_LIFETIME_SESSION), LAMP);
    add(s->a, make(s->a, "Draft", SYN_LIFETIME_LOCAL), LAMP);
    studio_quiet(s);
}

static void a_permit_covers_persistent_entities_alone(void **state) {
    studio *s = *state;
    share_lamps(s);
    warm_up(s->a);
    assert_int_equal(set_count(s->a, "Avatar", 5), SYN_ERR_AUTHORITY);
    assert_ok(set_count(s->a, "Draft", 5));
    assert_ok(set_count(s->a, "Bulb", 5));
    assert_ok(set_count(s->a, "Bulb", 6));
    assert_int_equal(s->a->client->pending.history.open_count, 2);
    s->a->holds_up = false;
    assert_ok(flush(s->a));
    assert_int_equal(count_of(s->b, "Bulb"), 6);
}

static void a_claim_ends_it_and_keeps_it_from_coming_back(void **state) {
    studio *s = *state;
    share_lamps(s);
    s->a->client->link.next_batch = UINT64_MAX / 2;
    warm_up(s->a);
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Bulb", LAMP, NULL)));
    for (int64_t count = 5; count < 8; count++) {
        assert_int_equal(set_count(s->a, "Bulb", count), SYN_ERR_AUTHORITY);
        assert_ok(set_count(s->a, "Amp", count));
    }
    s->a->client->link.next_batch = 0;
    s->a->holds_up = false;
}

static void leaving_ends_it(void **state) {
    studio *s = *state;
    share_lamps(s);
    rig_peer *leaver = studio_join_as(s, SCHEMAS_OLD, "write");
    warm_up(leaver);
    syn_client_stop_edits(leaver->client);
    assert_int_equal(set_count(leaver, "Bulb", 5), SYN_ERR_STATE);
    rig_remove_peer(leaver);
    rig_peer *dropped = studio_join_as(s, SCHEMAS_OLD, "write");
    warm_up(dropped);
    syn_client_abandon(dropped->client);
    assert_int_equal(set_count(dropped, "Bulb", 5), SYN_ERR_STATE);
    rig_remove_peer(dropped);
}

static void a_transaction_can_undo_what_a_permit_would_cover(void **state) {
    studio *s = *state;
    share_lamps(s);
    warm_up(s->a);
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(set_count(s->a, "Bulb", 5));
    assert_ok(syn_transaction_abort(s->a->world));
    s->a->holds_up = false;
    assert_ok(flush(s->a));
    assert_int_equal(count_of(s->a, "Bulb"), 0);
    assert_int_equal(count_of(s->b, "Bulb"), 0);
}

static void permitted_writes_keep_within_a_batch(void **state) {
    studio *s = *state;
    s->rig.config.limits.max_batch_bytes = 2000;
    studio_restart(s);
    syn_component lamps[400];
    for (uint32_t index = 0; index < SYN_COUNT_OF(lamps); index++) {
        lamps[index] = make_lamp(s->a, "Amp");
    }
    assert_ok(flush(s->a));
    for (uint32_t index = 0; index < SYN_COUNT_OF(lamps); index++) {
        assert_ok(syn_set_int(s->a->world, lamps[index], COUNT, INT64_C(1) << 50));
    }
    assert_ok(flush(s->a));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_permit_covers_persistent_entities_alone),
        studio_test(a_claim_ends_it_and_keeps_it_from_coming_back),
        studio_test(leaving_ends_it),
        studio_test(a_transaction_can_undo_what_a_permit_would_cover),
        studio_test(permitted_writes_keep_within_a_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
