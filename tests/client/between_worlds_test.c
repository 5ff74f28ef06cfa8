/* A subtree that moves into a space stays in its source until the server has saved it. */
#include "rig/studio.h"
#include "scene/departures.h"

typedef struct source {
    syn_world *world;
    syn_entity root;
    syn_entity child;
} source;

static source open_source(studio *s, schema_version schemas) {
    source self = {0};
    syn_component lamp = 0;
    assert_ok(syn_world_create(s->engines[schemas], NULL, &self.world));
    assert_ok(syn_world_set_event_mask(self.world, 1U << SYN_EVENT_REFUSED));
    assert_ok(
        syn_entity_create(self.world, SYN_TEXT("Root"), 0, SYN_LIFETIME_PERSISTENT, &self.root));
    assert_ok(syn_entity_create(self.world, SYN_TEXT("Child"), self.root, SYN_LIFETIME_PERSISTENT,
                                &self.child));
    assert_ok(syn_component_add(self.world, self.child, LAMP, NULL, 0, &lamp));
    if (schemas == SCHEMAS_NEW) {
        assert_ok(syn_set_bool(self.world, lamp, LIT, false));
    }
    return self;
}

static syn_status move_to(const source *from, rig_peer *peer, syn_entity parent) {
    syn_entity moved = 0;
    return syn_entity_move(from->world, from->root, peer->world, parent, &moved);
}

/* Ends the source. */
static void expect_kept(source *from, syn_status status, const char *words) {
    syn_event event = {.size = sizeof event};
    assert_ok(syn_world_tick(from->world, 0));
    assert_true(syn_entity_is_alive(from->world, from->child));
    assert_ok(syn_world_next_event(from->world, &event));
    assert_int_equal(event.entity, from->root);
    assert_int_equal(event.status, status);
    assert_mentions(event.text.data, words);
    assert_ok(syn_world_destroy(from->world));
}

static void it_leaves_once_it_is_saved(void **state) {
    studio *s = *state;
    source from = open_source(s, SCHEMAS_OLD);
    bool needs_tick = false;
    s->rig.holds_disk = true;
    assert_ok(move_to(&from, s->a, 0));
    rig_settle(&s->rig);
    assert_ok(syn_world_tick(from.world, 0));
    assert_ok(syn_world_needs_tick(from.world, &needs_tick));
    assert_true(needs_tick && syn_entity_is_alive(from.world, from.child));
    s->rig.holds_disk = false;
    studio_restart(s);
    assert_ok(syn_world_tick(from.world, 0));
    assert_int_equal(from.world->entities.visible_count, 0);
    assert_int_equal(parent_of(s->b, "Child"), find(s->b, "Root"));
    assert_ok(syn_world_destroy(from.world));
}

static void it_stays_if_the_server_refuses_it(void **state) {
    studio *s = *state;
    source from = open_source(s, SCHEMAS_OLD);
    syn_entity shelf = make(s->a, "Shelf", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Shelf")));
    s->a->is_away = true;
    assert_ok(flush(s->b));
    assert_ok(move_to(&from, s->a, shelf));
    s->a->is_away = false;
    assert_int_equal(flush(s->a), SYN_ERR_NOT_FOUND);
    expect_kept(&from, SYN_ERR_NOT_FOUND, "stays here");
}

static void the_refusal_of_another_edit_does_not_keep_it(void **state) {
    studio *s = *state;
    source from = open_source(s, SCHEMAS_OLD);
    make_lamp(s->a, "Amp");
    studio_quiet(s);
    s->a->is_away = true;
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Amp")));
    assert_ok(flush(s->b));
    assert_ok(set_count(s->a, "Amp", 1));
    assert_ok(move_to(&from, s->a, 0));
    assert_ok(set_count(s->a, "Amp", 2));
    s->a->is_away = false;
    assert_int_equal(flush(s->a), SYN_ERR_NOT_FOUND);
    assert_ok(syn_world_poll(from.world, 0));
    assert_false(syn_entity_is_alive(from.world, from.root));
    assert_ok(syn_world_destroy(from.world));
}

static void it_stays_whole_if_the_server_would_drop_a_part(void **state) {
    studio *s = *state;
    s->rig.config.strict = true;
    studio_restart(s);
    source from = open_source(s, SCHEMAS_NEW);
    rig_peer *newer = studio_join_as(s, SCHEMAS_NEW, "write");
    assert_ok(move_to(&from, newer, 0));
    assert_int_equal(flush(newer), SYN_ERR_CONFLICT);
    assert_false(find(s->b, "Root"));
    expect_kept(&from, SYN_ERR_CONFLICT, "strict");
}

static void it_stays_if_the_space_has_it_already(void **state) {
    studio *s = *state;
    syn_entity moved = 0;
    s->b->is_away = true;
    syn_entity crate = make(s->a, "Crate", SYN_LIFETIME_PERSISTENT);
    assert_ok(flush(s->a));
    assert_ok(syn_entity_move(s->a->world, crate, s->b->world, 0, &moved));
    s->b->is_away = false;
    assert_int_equal(flush(s->b), SYN_ERR_STATE);
    syn_finish_moves(s->a->world);
    assert_ok(flush(s->a));
    rig_settle(&s->rig);
    assert_true(find(s->a, "Crate") && find(s->b, "Crate"));
}

static void it_stays_if_the_destination_closes_first(void **state) {
    studio *s = *state;
    source from = open_source(s, SCHEMAS_OLD);
    rig_cut(s->a);
    assert_ok(move_to(&from, s->a, 0));
    syn_client_close(s->a->client);
    expect_kept(&from, SYN_ERR_NETWORK, "disconnected");
}

static void it_moves_only_once_and_spares_a_new_child(void **state) {
    studio *s = *state;
    source from = open_source(s, SCHEMAS_OLD);
    syn_entity late = 0;
    assert_ok(move_to(&from, s->a, 0));
    assert_int_equal(move_to(&from, s->b, 0), SYN_ERR_STATE);
    assert_mentions(from.world->error.text, "on its way");
    assert_ok(syn_entity_create(from.world, NULL, 0, from.child, SYN_LIFETIME_PERSISTENT, &late));
    assert_ok(flush(s->a));
    assert_ok(syn_world_poll(from.world, 0));
    assert_true(syn_entity_is_alive(from.world, late));
    assert_int_equal(from.world->entities.visible_count, 1);
    assert_ok(syn_world_destroy(from.world));
}

static void it_can_move_back_once_it_is_saved(void **state) {
    studio *s = *state;
    source from = open_source(s, SCHEMAS_OLD);
    syn_entity back = 0;
    assert_ok(move_to(&from, s->a, 0));
    assert_fails(s->a, syn_entity_move(s->a->world, find(s->a, "Root"), from.world, 0, &back),
                 SYN_ERR_STATE, "flush the world");
    assert_ok(flush(s->a));
    assert_ok(syn_entity_move(s->a->world, find(s->a, "Root"), from.world, 0, &back));
    assert_ok(syn_world_tick(from.world, 0));
    assert_true(syn_entity_is_alive(from.world, back));
    assert_ok(syn_world_destroy(from.world));
}

static void the_source_may_end_first(void **state) {
    studio *s = *state;
    source from = open_source(s, SCHEMAS_OLD);
    assert_ok(move_to(&from, s->a, 0));
    assert_ok(syn_world_destroy(from.world));
    assert_ok(flush(s->a));
    assert_true(find(s->b, "Child"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(it_leaves_once_it_is_saved),
        studio_test(it_stays_if_the_server_refuses_it),
        studio_test(the_refusal_of_another_edit_does_not_keep_it),
        studio_test(it_stays_whole_if_the_server_would_drop_a_part),
        studio_test(it_stays_if_the_space_has_it_already),
        studio_test(it_stays_if_the_destination_closes_first),
        studio_test(it_moves_only_once_and_spares_a_new_child),
        studio_test(it_can_move_back_once_it_is_saved),
        studio_test(the_source_may_end_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
