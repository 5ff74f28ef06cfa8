/* Peers and servers whose schemas differ. */
#include "rig/studio.h"
#include "world/edit.h"

static bool is_lit(rig_peer *peer, const char *name) {
    bool lit = false;
    assert_ok(syn_get_bool(peer->world, component_of(peer, name, LAMP), LIT, &lit));
    return lit;
}

static void old_peers_keep_what_they_do_not_know(void **state) {
    studio *s = *state;
    rig_peer *newer = studio_join_as(s, SCHEMAS_NEW, "write");
    assert_ok(syn_set_bool(newer->world, make_lamp(newer, "Amp"), LIT, false));
    add(newer, find(newer, "Amp"), BELL);
    make_lamp(s->a, "Old");
    studio_quiet(s);
    syn_entity copy = 0;
    assert_ok(syn_entity_clone(s->a->world, find(s->a, "Amp"), &copy));
    assert_ok(syn_entity_set_name(s->a->world, copy, SYN_TEXT("Copy")));
    assert_ok(flush(s->a));
    studio_restart(s);
    assert_false(is_lit(newer, "Copy"));
    assert_true(is_lit(newer, "Old"));
    assert_int_not_equal(component_of(newer, "Copy", BELL), 0);
}

static void a_disputed_key_costs_only_itself(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Amp");
    assert_ok(set_count(s->a, "Amp", 3));
    studio_quiet(s);
    syn_connect_options options = rig_options("write");
    rig_peer *rival = rig_add_peer(&s->rig, SCHEMAS_RIVAL, &options);
    assert_ok(syn_transaction_begin(rival->world));
    syn_component lamp = make_lamp(rival, "Mine");
    assert_ok(syn_set_string(rival->world, lamp, COUNT, SYN_TEXT("many")));
    assert_ok(syn_set_float(rival->world, lamp, LEVEL, 1));
    assert_ok(syn_transaction_commit(rival->world));
    const char *both =
        "Lamp.count: typeId 100, key 1 is string in this client, but int in the space";
    assert_fails(rival, flush(rival), SYN_ERR_CONFLICT, both);
    assert_fails(rival, syn_set_string(rival->world, lamp, COUNT, SYN_TEXT("x")), SYN_ERR_CONFLICT,
                 both);
    float level = 0;
    assert_ok(syn_get_float(s->b->world, component_of(s->b, "Mine", LAMP), LEVEL, &level));
    assert_true(level == 1);
    assert_int_equal(count_of(s->b, "Amp"), 3);
}

static void a_disputed_type_is_left_out_until_it_is_purged(void **state) {
    studio *s = *state;
    rig_peer *newer = studio_join_as(s, SCHEMAS_NEW, "write");
    rig_peer *rival = studio_join_as(s, SCHEMAS_RIVAL, "write");
    add(newer, make(newer, "Tower", SYN_LIFETIME_PERSISTENT), BELL);
    add(rival, make(rival, "Car", SYN_LIFETIME_PERSISTENT), BELL);
    assert_fails(rival, flush(rival), SYN_ERR_CONFLICT,
                 "\"net.example/Horn\" in this client, but \"org.example/Bell\" in the space");
    assert_int_equal(component_of(rival, "Tower", BELL), 0);
    assert_int_equal(component_of(newer, "Car", BELL), 0);

    syn_ticket ticket = 0;
    assert_ok(syn_client_purge(rival->client, BELL, SYN_ANY_KEY, &ticket));
    assert_int_equal(outcome(rival, ticket), SYN_ERR_PERMISSION);
    assert_ok(syn_client_purge(s->a->client, BELL, SYN_ANY_KEY, &ticket));
    assert_ok(outcome(s->a, ticket));
    assert_int_equal(component_of(newer, "Tower", BELL), 0);
    add(rival, find(rival, "Car"), BELL);
    assert_ok(flush(rival));
    assert_mentions(last_refusal(newer), "\"org.example/Bell\" in this client");
}

static void purging_a_key_keeps_the_others(void **state) {
    studio *s = *state;
    s->rig.config.engine = s->engines[SCHEMAS_NONE];
    studio_restart(s);
    syn_component lamp = make_lamp(s->a, "Amp");
    assert_ok(set_count(s->a, "Amp", 3));
    assert_ok(syn_set_string(s->a->world, lamp, LABEL, SYN_TEXT("kept")));
    rig_peer *rival = studio_join_as(s, SCHEMAS_RIVAL, "write");
    syn_ticket ticket = 0;
    assert_ok(syn_client_purge(s->b->client, LAMP, COUNT, &ticket));
    assert_ok(outcome(s->b, ticket));
    assert_string_equal(diary(s->a), "changed:1");
    assert_ok(
        syn_set_string(rival->world, component_of(rival, "Amp", LAMP), COUNT, SYN_TEXT("many")));
    assert_ok(flush(rival));
    assert_int_equal(set_count(s->a, "Amp", 4), SYN_ERR_CONFLICT);
    syn_text label;
    assert_ok(syn_get_string(s->a->world, lamp, LABEL, &label));
    assert_string_equal(label.data, "kept");
}

static void a_tightened_range_loses_nothing_and_admits_nothing_new(void **state) {
    studio *s = *state;
    rig_peer *writer = studio_join_as(s, SCHEMAS_OLD, "write");
    syn_world *world = writer->world;
    syn_component lamp = make_lamp(writer, "Amp");
    assert_ok(syn_set_float(world, lamp, LEVEL, 1));
    assert_ok(flush(writer));
    assert_ok(syn_set_float(world, lamp, LEVEL, 0.9F));
    assert_ok(set_count(writer, "Amp", 1));
    s->rig.config.engine = s->engines[SCHEMAS_NEW];
    studio_restart(s);
    assert_fails(writer, flush(writer), SYN_ERR_RANGE, "Lamp.level: 0.9");
    assert_int_equal(count_of(writer, "Amp"), 1);
    assert_fails(writer, syn_set_float(world, lamp, LEVEL, 0.9F), SYN_ERR_RANGE, "space");
    syn_entity copy = 0;
    assert_ok(syn_entity_clone(world, find(writer, "Amp"), &copy));
    assert_ok(flush(writer));

    /* A value that the space does not hold is no copy, unless an admin says so. */
    rig_peer *loaders[] = {writer, s->a};
    for (uint32_t index = 0; index < 2; index++) {
        syn_world *offline = NULL;
        syn_entity entity = 0;
        assert_ok(syn_world_create(s->engines[SCHEMAS_OLD], NULL, &offline));
        assert_ok(syn_entity_create(offline, NULL, 0, 0, SYN_LIFETIME_PERSISTENT, &entity));
        assert_ok(syn_component_add(offline, entity, LAMP, NULL, 0, &lamp));
        assert_ok(syn_set_float(offline, lamp, LEVEL, 0.9F));
        assert_ok(syn_entity_move(offline, entity, loaders[index]->world, 0, &entity));
        assert_int_equal(flush(loaders[index]), index ? SYN_OK : SYN_ERR_RANGE);
        syn_world_destroy(offline);
    }
}

static void a_strict_server_refuses_other_types(void **state) {
    studio *s = *state;
    s->rig.config.strict = true;
    studio_restart(s);
    rig_peer *newer = studio_join_as(s, SCHEMAS_NEW, "write");
    syn_component lamp = make_lamp(newer, "Amp");
    assert_ok(flush(newer));
    add(newer, find(newer, "Amp"), BELL);
    assert_fails(newer, flush(newer), SYN_ERR_NOT_FOUND, "typeId 101");
    assert_ok(syn_set_bool(newer->world, lamp, LIT, false));
    assert_fails(newer, flush(newer), SYN_ERR_CONFLICT, "key 5");
}

static void more_keys_than_a_client_has_room_for_do_not_shut_it_out(void **state) {
    studio *s = *state;
    syn_world *world = s->a->world;
    syn_ref lamp = syn_peek_component(world, make_lamp(s->a, "Amp"));
    assert_ok(syn_transaction_begin(world));
    for (uint32_t key = 100; key < 100 + SYN_MAX_PROPERTIES; key++) {
        syn_column *column = NULL;
        assert_ok(syn_ensure_column(world, lamp.pool, key, SYN_VALUE_BOOL, &column));
        assert_ok(
            syn_edit_value(world, &syn_host, lamp, column, &(syn_value){.type = SYN_VALUE_BOOL}));
    }
    assert_ok(syn_transaction_commit(world));
    assert_ok(flush(s->a));
    assert_int_not_equal(find(studio_join_as(s, SCHEMAS_NONE, "read"), "Amp"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(old_peers_keep_what_they_do_not_know),
        studio_test(a_disputed_key_costs_only_itself),
        studio_test(a_disputed_type_is_left_out_until_it_is_purged),
        studio_test(purging_a_key_keeps_the_others),
        studio_test(a_tightened_range_loses_nothing_and_admits_nothing_new),
        studio_test(a_strict_server_refuses_other_types),
        studio_test(more_keys_than_a_client_has_room_for_do_not_shut_it_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
