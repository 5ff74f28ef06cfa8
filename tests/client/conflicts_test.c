/* Two peers take the same thing away. */
#include "rig/studio.h"

static void take_coin(rig_peer *peer, const char *reward, bool by_removal) {
    assert_ok(syn_transaction_begin(peer->world));
    assert_ok(by_removal ? syn_component_remove(peer->world, component_of(peer, "Coin", LAMP))
                         : syn_entity_destroy(peer->world, find(peer, "Coin")));
    make(peer, reward, SYN_LIFETIME_PERSISTENT);
    assert_ok(syn_transaction_commit(peer->world));
}

static void race_for_coin(studio *s, bool first_removes, bool second_removes) {
    make_lamp(s->a, "Coin");
    studio_quiet(s);
    s->b->is_away = true;
    take_coin(s->a, "Ann's", first_removes);
    take_coin(s->b, "Bob's", second_removes);
    assert_ok(flush(s->a));
    s->b->is_away = false;
    assert_fails(s->b, flush(s->b), SYN_ERR_NOT_FOUND, second_removes ? "Lamp" : "destroyed");
    assert_true(find(s->c, "Ann's") && !find(s->c, "Bob's") && !find(s->b, "Bob's"));
}

static void one_of_two_transactions_destroys_an_entity(void **state) {
    race_for_coin(*state, false, false);
}

static void one_of_two_transactions_removes_a_component(void **state) {
    race_for_coin(*state, true, true);
}

static void a_transaction_cannot_remove_from_a_destroyed_entity(void **state) {
    race_for_coin(*state, false, true);
}

static void a_lone_destroy_or_removal_of_what_is_gone_succeeds(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Coin");
    studio_quiet(s);
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Coin")));
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Coin")));
    assert_ok(syn_component_remove(s->c->world, component_of(s->c, "Coin", LAMP)));
    assert_ok(flush(s->a));
    assert_ok(flush(s->b));
    assert_ok(flush(s->c));
}

static void a_descendant_that_is_gone_refuses_nothing(void **state) {
    studio *s = *state;
    syn_entity coin = make(s->a, "Coin", SYN_LIFETIME_PERSISTENT);
    syn_entity spark = make(s->a, "Spark", SYN_LIFETIME_PERSISTENT);
    assert_ok(syn_entity_set_parent(s->a->world, spark, coin));
    studio_quiet(s);
    assert_ok(syn_entity_destroy(s->a->world, spark));
    take_coin(s->b, "Bob's", false);
    assert_ok(flush(s->b));
    assert_true(find(s->c, "Bob's") && !find(s->c, "Coin"));
}

static void a_transaction_whose_answer_was_lost_is_not_refused_by_its_own_destroy(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Coin");
    studio_quiet(s);
    s->b->holds_down = true;
    take_coin(s->b, "Bob's", false);
    rig_settle(&s->rig);
    s->b->holds_down = false;
    studio_restart(s);
    assert_ok(flush(s->b));
    assert_true(find(s->b, "Bob's"));
}

static void a_local_component_that_a_refusal_brings_back_shares_no_number(void **state) {
    studio *s = *state;
    syn_world *world = s->b->world;
    s->compares_scenes = false; /* They hold local components. */
    syn_entity coin = 0;
    assert_ok(syn_entity_ensure(world, SYN_TEXT("Coin"), 0, SYN_LIFETIME_PERSISTENT, &coin));
    syn_component old = add(s->b, coin, SPARKLE);
    syn_entity gone = make(s->b, "Gone", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Gone")));
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_entity_destroy(world, gone));
    assert_ok(syn_entity_destroy(world, coin));
    assert_ok(syn_transaction_commit(world));
    assert_ok(syn_entity_ensure(world, SYN_TEXT("Coin"), 0, SYN_LIFETIME_PERSISTENT, &coin));
    syn_component fresh = add(s->b, coin, SPARKLE);
    assert_int_equal(flush(s->b), SYN_ERR_NOT_FOUND);
    assert_int_not_equal(syn_row_of(syn_peek_component(world, old))->number,
                         syn_row_of(syn_peek_component(world, fresh))->number);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(one_of_two_transactions_destroys_an_entity),
        studio_test(one_of_two_transactions_removes_a_component),
        studio_test(a_transaction_cannot_remove_from_a_destroyed_entity),
        studio_test(a_lone_destroy_or_removal_of_what_is_gone_succeeds),
        studio_test(a_descendant_that_is_gone_refuses_nothing),
        studio_test(a_transaction_whose_answer_was_lost_is_not_refused_by_its_own_destroy),
        studio_test(a_local_component_that_a_refusal_brings_back_shares_no_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
