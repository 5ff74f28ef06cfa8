/* Values whose type is of a later version. A peer that writes extra columns stands in for one. */
#include "rig/studio.h"
#include "world/edit.h"

enum { CURVE = 40, LATER = 9 };

/* It has a NUL and is not UTF-8. */
static const syn_text curve = {"\0\xff\x80", 3};

static syn_status put(rig_peer *peer, const char *name, uint32_t key, uint32_t type,
                      syn_text bytes) {
    syn_world *world = peer->world;
    syn_ref lamp = syn_peek_component(world, component_of(peer, name, LAMP));
    syn_value value = {.type = (syn_value_type)type, .as.text = bytes};
    syn_column *column = NULL;
    assert_ok(syn_ensure_column(world, lamp.pool, key, value.type, &column));
    syn_edit_begin(world, SYN_EDIT_GROUP);
    return syn_edit_end(world, syn_edit_value(world, &syn_host, lamp, column, &value));
}

static bool has(rig_peer *peer, const char *name, uint32_t key, uint32_t type, syn_text bytes) {
    syn_ref lamp = syn_peek_component(peer->world, component_of(peer, name, LAMP));
    const syn_column *column = syn_pool_find_column(lamp.pool, key, (syn_value_type)type);
    return column && syn_column_has(column, lamp.row) &&
           syn_text_equal(syn_blob_text(syn_column_cell(column, lamp.row).blob), bytes);
}

static void make_curved_lamp(studio *s) {
    make_lamp(s->a, "Amp");
    assert_ok(put(s->a, "Amp", CURVE, LATER, curve));
    assert_ok(flush(s->a));
}

static void they_are_relayed_cloned_and_saved(void **state) {
    studio *s = *state;
    make_curved_lamp(s);
    assert_ok(put(s->a, "Amp", CURVE + 1, 65535, syn_text_of("")));
    assert_ok(flush(s->a));
    syn_entity copy = 0;
    assert_ok(syn_entity_clone(s->b->world, find(s->b, "Amp"), &copy));
    assert_ok(syn_entity_set_name(s->b->world, copy, SYN_TEXT("Copy")));
    assert_ok(flush(s->b));
    assert_true(has(s->c, "Copy", CURVE, LATER, curve));
    studio_restart(s);
    rig_peer *joiner = studio_join_as(s, SCHEMAS_NEW, "read");
    assert_true(has(joiner, "Amp", CURVE, LATER, curve));
    assert_true(has(joiner, "Copy", CURVE, LATER, curve));
    assert_true(has(joiner, "Copy", CURVE + 1, 65535, syn_text_of("")));
}

static void a_refusal_brings_them_back(void **state) {
    studio *s = *state;
    make_curved_lamp(s);
    rig_peer *writer = studio_join_as(s, SCHEMAS_OLD, "write");
    writer->holds_down = true;
    assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
    assert_ok(put(writer, "Amp", CURVE, LATER, syn_text_of("other")));
    assert_ok(syn_entity_destroy(writer->world, find(writer, "Amp")));
    syn_ticket ticket = begin_flush(writer);
    writer->holds_down = false;
    assert_int_equal(outcome(writer, ticket), SYN_ERR_AUTHORITY);
    assert_true(has(writer, "Amp", CURVE, LATER, curve));
}

static void the_space_records_their_type_until_it_is_purged(void **state) {
    studio *s = *state;
    make_curved_lamp(s);
    assert_ok(put(s->a, "Amp", CURVE + 1, LATER, curve));
    assert_ok(flush(s->a));
    studio_restart(s);
    assert_ok(put(s->b, "Amp", CURVE, LATER + 1, curve));
    assert_fails(s->b, flush(s->b), SYN_ERR_CONFLICT,
                 "type 10 of a later version in this client, but type 9 of a later version in the "
                 "space");
    syn_ticket ticket = 0;
    assert_ok(syn_client_purge(s->b->client, LAMP, CURVE, &ticket));
    assert_ok(outcome(s->b, ticket));
    assert_false(has(s->c, "Amp", CURVE, LATER, curve));
    assert_true(has(s->c, "Amp", CURVE + 1, LATER, curve));
    assert_ok(put(s->b, "Amp", CURVE, LATER + 1, curve));
    assert_ok(flush(s->b));
}

static void a_client_that_knows_the_key_loses_only_that_property(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Amp");
    assert_ok(put(s->a, "Amp", LIT, LATER, curve));
    assert_ok(set_count(s->a, "Amp", 3));
    assert_ok(flush(s->a));
    rig_peer *other = studio_join_as(s, SCHEMAS_NEW, "write");
    assert_fails(other, syn_set_bool(other->world, component_of(other, "Amp", LAMP), LIT, false),
                 SYN_ERR_CONFLICT, "bool in this client, but type 9 of a later version in the");
    syn_entity copy = 0;
    assert_ok(syn_entity_clone(other->world, find(other, "Amp"), &copy));
    assert_ok(syn_entity_set_name(other->world, copy, SYN_TEXT("Copy")));
    assert_ok(flush(other));
    assert_int_equal(count_of(s->b, "Copy"), 3);
    assert_true(has(s->b, "Copy", LIT, LATER, curve));
}

static void a_server_that_knows_the_key_drops_only_that_property(void **state) {
    studio *s = *state;
    assert_ok(syn_transaction_begin(s->a->world));
    make_lamp(s->a, "Amp");
    assert_ok(put(s->a, "Amp", LABEL, LATER, curve));
    assert_ok(put(s->a, "Amp", CURVE, LATER, curve));
    assert_ok(syn_transaction_commit(s->a->world));
    assert_fails(s->a, flush(s->a), SYN_ERR_CONFLICT,
                 "key 2 is type 9 of a later version in this client, but string in the space");
    assert_false(has(s->b, "Amp", LABEL, LATER, curve));
    assert_true(has(s->b, "Amp", CURVE, LATER, curve));
}

static void a_strict_server_refuses_them(void **state) {
    studio *s = *state;
    s->rig.config.strict = true;
    studio_restart(s);
    make_lamp(s->a, "Amp");
    assert_ok(put(s->a, "Amp", CURVE, LATER, curve));
    assert_fails(s->a, flush(s->a), SYN_ERR_CONFLICT, "key 40");
    assert_false(has(s->a, "Amp", CURVE, LATER, curve));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(they_are_relayed_cloned_and_saved),
        studio_test(a_refusal_brings_them_back),
        studio_test(the_space_records_their_type_until_it_is_purged),
        studio_test(a_client_that_knows_the_key_loses_only_that_property),
        studio_test(a_server_that_knows_the_key_drops_only_that_property),
        studio_test(a_strict_server_refuses_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
