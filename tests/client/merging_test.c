/* Maps, increments and conditions, when two peers edit at once. */
#include <stdio.h>

#include "rig/studio.h"
#include "syntity/merge.h"

static syn_component chest(rig_peer *peer) {
    return component_of(peer, "Chest", LAMP);
}

/* Maps are spelt "a=1,b=2,". */
static syn_status set_tags(rig_peer *peer, const char *spelt) {
    char packed[64];
    uint32_t length = 0;
    uint32_t count = 0;
    for (; spelt[length]; length++) {
        count += spelt[length] == ',';
        packed[length] = strchr("=,", spelt[length]) ? '\0' : spelt[length];
    }
    return syn_set_map(peer->world, chest(peer), TAGS, packed, length, count);
}

static const char *tags_of(rig_peer *peer) {
    static char spelt[64];
    syn_value map;
    assert_ok(syn_get_map(peer->world, chest(peer), TAGS, &map));
    syn_text key;
    syn_text text;
    spelt[0] = 0;
    for (uint32_t cursor = 0; syn_map_next(&map, &cursor, &key, &text) == SYN_OK;) {
        size_t used = strlen(spelt);
        (void)snprintf(spelt + used, sizeof spelt - used, "%s=%s,", key.data, text.data);
    }
    return spelt;
}

static syn_status add_to_count(rig_peer *peer, int64_t amount) {
    return syn_increment_int(peer->world, chest(peer), COUNT, amount);
}

static void make_chest(studio *s, const char *tags) {
    make_lamp(s->a, "Chest");
    assert_ok(set_tags(s->a, tags));
    studio_quiet(s);
}

/* The second peer hears nothing until the first one's edits are saved. */
static syn_status race(studio *s) {
    s->b->is_away = true;
    assert_ok(flush(s->a));
    s->b->is_away = false;
    return flush(s->b);
}

/* Maps. */

static void changes_of_different_keys_both_hold(void **state) {
    studio *s = *state;
    make_chest(s, "b=1,d=1,f=1,");
    assert_ok(set_tags(s->a, "a=A,b=2,d=1,f=1,"));
    assert_ok(set_tags(s->b, "z=B,b=1,f=1,"));
    assert_ok(race(s));
    assert_string_equal(tags_of(s->c), "a=A,b=2,f=1,z=B,");
    assert_string_equal(diary(s->c), "changed:3 changed:3");
}

static void the_last_write_to_one_key_wins(void **state) {
    studio *s = *state;
    make_chest(s, "");
    assert_ok(set_tags(s->a, "k=A,"));
    assert_ok(set_tags(s->b, "k=B,"));
    assert_ok(race(s));
    assert_string_equal(tags_of(s->a), "k=B,");
}

static void one_of_two_transactions_removes_a_key(void **state) {
    studio *s = *state;
    make_chest(s, "gem=1,ore=1,");
    for (rig_peer *peer = s->a; peer <= s->b; peer++) {
        assert_ok(syn_transaction_begin(peer->world));
        assert_ok(set_tags(peer, "ore=1,"));
        assert_ok(add_to_count(peer, 1));
        assert_ok(syn_transaction_commit(peer->world));
    }
    assert_fails(s->b, race(s), SYN_ERR_NOT_FOUND, "the key \"gem\" was removed already");
    assert_int_equal(count_of(s->b, "Chest"), 1);
    assert_ok(set_tags(s->a, ""));
    assert_ok(set_tags(s->b, "new=1,"));
    assert_ok(race(s));
    assert_string_equal(tags_of(s->c), "new=1,");
}

static void a_pending_difference_shows_on_top_of_what_arrives(void **state) {
    studio *s = *state;
    make_chest(s, "a=1,");
    s->b->holds_up = true;
    assert_ok(set_tags(s->b, "a=1,b=1,"));
    assert_ok(add_to_count(s->b, 10));
    for (int64_t round = 1; round <= 3; round++) {
        assert_ok(add_to_count(s->a, 1));
        assert_ok(set_tags(s->a, round % 2 ? "c=1," : "d=1,"));
        assert_ok(flush(s->a));
        assert_int_equal(count_of(s->b, "Chest"), 10 + round);
        assert_string_equal(tags_of(s->b), round % 2 ? "b=1,c=1," : "b=1,d=1,");
    }
}

static void two_peers_that_ensure_a_map_keep_the_first_initial_value(void **state) {
    studio *s = *state;
    make(s->a, "Chest", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    for (rig_peer *peer = s->a; peer <= s->b; peer++) {
        syn_component lamp = 0;
        assert_ok(syn_transaction_begin(peer->world));
        assert_ok(
            syn_component_ensure_initial(peer->world, find(peer, "Chest"), LAMP, NULL, 0, &lamp));
        assert_ok(set_tags(peer, peer == s->a ? "a=1," : "b=1,"));
        assert_ok(add_to_count(peer, 100));
        assert_ok(syn_transaction_commit(peer->world));
        assert_ok(add_to_count(peer, 1));
    }
    assert_ok(set_tags(s->b, "b=1,c=1,"));
    assert_ok(race(s));
    assert_string_equal(tags_of(s->c), "a=1,c=1,");
    assert_int_equal(count_of(s->c, "Chest"), 102);
}

/* Increments. */

static void increments_keep_their_order_with_writes(void **state) {
    studio *s = *state;
    make_chest(s, "");
    assert_ok(set_count(s->a, "Chest", 5));
    assert_ok(add_to_count(s->a, 1));
    assert_ok(set_count(s->a, "Chest", 20));
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(add_to_count(s->a, 1000));
    assert_ok(set_count(s->a, "Chest", 30));
    assert_ok(add_to_count(s->a, 2));
    assert_ok(syn_transaction_commit(s->a->world));
    assert_ok(add_to_count(s->b, 100));
    assert_ok(race(s));
    assert_int_equal(count_of(s->c, "Chest"), 132);
}

static void the_server_checks_the_range_of_the_sum(void **state) {
    studio *s = *state;
    make_chest(s, "");
    assert_ok(syn_increment(s->a->world, chest(s->a), LEVEL, -0.25));
    assert_ok(syn_increment(s->b->world, chest(s->b), LEVEL, -0.25));
    assert_ok(syn_increment(s->b->world, chest(s->b), LEVEL, -0.25));
    assert_fails(s->b, syn_increment(s->b->world, chest(s->b), LEVEL, -0.25), SYN_ERR_RANGE,
                 "Lamp.level: -0.25 is outside");
    assert_fails(s->b, race(s), SYN_ERR_RANGE, "Lamp.level: -0.25 is outside");
    float level = 1;
    assert_ok(syn_get_float(s->c->world, chest(s->c), LEVEL, &level));
    assert_true(level == 0);
    assert_ok(add_to_count(s->a, INT64_MAX));
    assert_ok(add_to_count(s->b, 1));
    assert_fails(s->b, race(s), SYN_ERR_RANGE, "does not fit in 64 bits");
}

static void a_bad_increment_changes_nothing(void **state) {
    studio *s = *state;
    syn_world *world = s->a->world;
    make_chest(s, "");
    assert_fails(s->a, syn_increment(world, chest(s->a), COUNT, 0.5), SYN_ERR_TYPE, "0.5");
    assert_fails(s->a, syn_increment(world, chest(s->a), TAGS, 1), SYN_ERR_TYPE, "not a number");
    assert_fails(s->a, syn_increment(world, chest(s->a), LEVEL, NAN), SYN_ERR_VALUE, "not finite");
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Chest", LAMP, NULL)));
    assert_fails(s->a, add_to_count(s->a, 1), SYN_ERR_AUTHORITY, "holds authority");
    assert_int_equal(count_of(s->a, "Chest"), 0);
}

static void an_increment_whose_answer_was_lost_counts_once(void **state) {
    studio *s = *state;
    make_chest(s, "");
    s->b->holds_down = true;
    assert_ok(add_to_count(s->b, 1));
    rig_settle(&s->rig);
    s->b->holds_up = true;
    assert_ok(add_to_count(s->b, 10));
    rig_settle(&s->rig);
    rig_cut(s->b);
    s->b->holds_down = s->b->holds_up = false;
    assert_ok(add_to_count(s->b, 100));
    studio_restart(s);
    assert_ok(flush(s->b));
    assert_int_equal(count_of(s->b, "Chest"), 111);
}

/* Conditions. */

static void sell(rig_peer *peer, const char *reward, uint32_t key) {
    assert_ok(syn_transaction_begin(peer->world));
    assert_ok(syn_component_require(peer->world, chest(peer), key));
    make(peer, reward, SYN_LIFETIME_PERSISTENT);
    assert_ok(syn_transaction_commit(peer->world));
}

static void a_transaction_is_refused_if_a_required_value_has_changed(void **state) {
    studio *s = *state;
    make_chest(s, "a=1,");
    assert_ok(set_tags(s->a, "a=2,"));
    sell(s->b, "By tags", TAGS);
    sell(s->b, "By count", COUNT);
    assert_fails(s->b, race(s), SYN_ERR_CONFLICT, "Lamp.tags on entity \"Chest\" has changed");
    assert_true(!find(s->b, "By tags") && find(s->c, "By count"));
}

static void a_condition_sees_the_writers_own_pending_edits(void **state) {
    studio *s = *state;
    make_chest(s, "");
    assert_ok(add_to_count(s->b, 1));
    assert_ok(syn_transaction_begin(s->b->world));
    assert_ok(syn_component_require(s->b->world, chest(s->b), COUNT));
    assert_ok(set_count(s->b, "Chest", 7));
    assert_ok(syn_component_require(s->b->world, chest(s->b), COUNT));
    assert_ok(set_count(s->b, "Chest", 8));
    assert_ok(syn_transaction_commit(s->b->world));
    assert_ok(flush(s->b));
    assert_int_equal(count_of(s->c, "Chest"), 8);
}

static void a_pending_transaction_shows_only_while_its_condition_holds(void **state) {
    studio *s = *state;
    make_chest(s, "");
    s->b->holds_up = true;
    sell(s->b, "Reward", COUNT);
    for (int64_t round = 1; round <= 4; round++) {
        assert_ok(set_count(s->a, "Chest", round % 2));
        assert_ok(flush(s->a));
        assert_int_equal(find(s->b, "Reward") != 0, round % 2 == 0);
    }
    s->b->holds_up = false;
    assert_ok(flush(s->b));
}

static void a_transaction_is_refused_if_what_it_requires_is_gone(void **state) {
    studio *s = *state;
    make_chest(s, "");
    sell(s->b, "Reward", COUNT);
    assert_ok(syn_component_remove(s->a->world, chest(s->a)));
    assert_fails(s->b, race(s), SYN_ERR_CONFLICT, "the Lamp that this edit depends on");
    for (uint32_t round = 0; round < 2; round++) {
        assert_ok(syn_transaction_begin(s->b->world));
        assert_ok(syn_entity_require(s->b->world, find(s->b, "Chest")));
        make(s->b, round ? "Late" : "Early", SYN_LIFETIME_PERSISTENT);
        assert_ok(syn_transaction_commit(s->b->world));
        assert_ok(round ? syn_entity_destroy(s->a->world, find(s->a, "Chest")) : SYN_OK);
        assert_int_equal(race(s), round ? SYN_ERR_CONFLICT : SYN_OK);
    }
    assert_true(find(s->c, "Early") && !find(s->b, "Late") && !find(s->b, "Reward"));
}

static void the_same_calls_work_on_what_is_not_shared(void **state) {
    studio *s = *state;
    syn_world *offline = NULL;
    assert_ok(syn_world_create(s->engines[SCHEMAS_OLD], NULL, &offline));
    s->compares_scenes = false;
    syn_world *const worlds[] = {offline, s->a->world};
    for (uint32_t index = 0; index < SYN_COUNT_OF(worlds); index++) {
        syn_world *world = worlds[index];
        syn_entity entity = 0;
        syn_component lamp = 0;
        assert_ok(syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_LOCAL, &entity));
        assert_ok(syn_component_add(world, entity, LAMP, NULL, 0, &lamp));
        assert_int_equal(syn_entity_require(world, entity), SYN_ERR_STATE);
        assert_int_equal(syn_component_require(world, lamp, COUNT), SYN_ERR_STATE);
        assert_ok(syn_increment(world, lamp, COUNT, 1));
        for (uint32_t commits = 0; commits < 2; commits++) {
            assert_ok(syn_transaction_begin(world));
            assert_ok(syn_entity_require(world, entity));
            assert_ok(syn_component_require(world, lamp, COUNT));
            assert_ok(syn_increment(world, lamp, COUNT, commits ? 10 : 100));
            assert_ok((commits ? syn_transaction_commit : syn_transaction_abort)(world));
        }
        int64_t count = 0;
        assert_ok(syn_get_int(world, lamp, COUNT, &count));
        assert_int_equal(count, 11);
    }
    assert_int_equal(syn_client_info(s->a->client, 0).unsaved_bytes, 0);
    assert_ok(syn_world_destroy(offline));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(changes_of_different_keys_both_hold),
        studio_test(the_last_write_to_one_key_wins),
        studio_test(one_of_two_transactions_removes_a_key),
        studio_test(a_pending_difference_shows_on_top_of_what_arrives),
        studio_test(two_peers_that_ensure_a_map_keep_the_first_initial_value),
        studio_test(increments_keep_their_order_with_writes),
        studio_test(the_server_checks_the_range_of_the_sum),
        studio_test(a_bad_increment_changes_nothing),
        studio_test(an_increment_whose_answer_was_lost_counts_once),
        studio_test(a_transaction_is_refused_if_a_required_value_has_changed),
        studio_test(a_condition_sees_the_writers_own_pending_edits),
        studio_test(a_pending_transaction_shows_only_while_its_condition_holds),
        studio_test(a_transaction_is_refused_if_what_it_requires_is_gone),
        studio_test(the_same_calls_work_on_what_is_not_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
