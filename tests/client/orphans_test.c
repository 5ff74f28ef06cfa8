/* A child that goes to the root because its parent is gone keeps its global pose. */
#include "rig/studio.h"

static void set_lanes(rig_peer *peer, const char *name, uint32_t key, const float *lanes) {
    syn_component transform = add(peer, find(peer, name), SYN_TRANSFORM);
    assert_ok(
        syn_set_vector(peer->world, transform, key, lanes, key == SYN_TRANSFORM_ROTATION ? 4 : 3));
}

static void make_below(rig_peer *peer, const char *name, const char *parent,
                       syn_lifetime lifetime) {
    syn_entity entity = 0;
    assert_ok(
        syn_entity_create(peer->world, SYN_TEXT(name), find(peer, parent), lifetime, &entity));
}

/* At (40, 0, 25), twice the size, and turned half way round. */
static void make_parent(rig_peer *peer, syn_lifetime lifetime) {
    make(peer, "Parent", lifetime);
    set_lanes(peer, "Parent", SYN_TRANSFORM_POSITION, (float[]){40, 0, 25});
    set_lanes(peer, "Parent", SYN_TRANSFORM_ROTATION, (float[]){0, 1, 0, 0});
    set_lanes(peer, "Parent", SYN_TRANSFORM_SCALE, (float[]){2, 2, 2});
}

static void make_cup(rig_peer *peer, const char *parent, syn_lifetime lifetime) {
    make_below(peer, "Cup", parent, lifetime);
    set_lanes(peer, "Cup", SYN_TRANSFORM_POSITION, (float[]){1, 1, 0});
}

static void expect_root_at(rig_peer *peer, const char *name, float x, float y, float z) {
    const syn_pose expected = {{x, y, z}, {0, 1, 0, 0}, {2, 2, 2}};
    syn_pose pose;
    assert_int_equal(parent_of(peer, name), 0);
    assert_ok(syn_entity_get_global_pose(peer->world, find(peer, name), &pose));
    for (uint32_t lane = 0; lane < 3; lane++) {
        assert_float_equal(pose.position[lane], expected.position[lane], 0);
        assert_float_equal(pose.rotation[lane], expected.rotation[lane], 0);
        assert_float_equal(pose.scale[lane], expected.scale[lane], 0);
    }
}

static void when_its_carriers_session_ends(void **state) {
    studio *s = *state;
    make_parent(s->a, SYN_LIFETIME_SESSION);
    make_below(s->a, "Hand", "Parent", SYN_LIFETIME_SESSION);
    set_lanes(s->a, "Hand", SYN_TRANSFORM_POSITION, (float[]){0, 0, 1});
    make_cup(s->a, "Hand", SYN_LIFETIME_PERSISTENT);
    make_below(s->a, "Bag", "Parent", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Cup", SYN_TRANSFORM, NULL)));
    rig_remove_peer(s->a);
    for (uint32_t restarts = 0; restarts < 2; restarts++) {
        rig_settle(&s->rig);
        expect_root_at(s->b, "Cup", 38, 2, 23);
        expect_root_at(s->b, "Bag", 40, 0, 25);
        studio_restart(s);
    }
}

static void restart_while_carried(studio *s) {
    make_parent(s->a, SYN_LIFETIME_SESSION);
    make_cup(s->a, "Parent", SYN_LIFETIME_PERSISTENT);
    assert_ok(flush(s->a));
    set_lanes(s->a, "Parent", SYN_TRANSFORM_POSITION, (float[]){50, 0, 25});
    assert_ok(flush(s->a));
    for (uint32_t restarts = 0; restarts < 2; restarts++) {
        studio_restart(s);
        expect_root_at(s->b, "Cup", 48, 2, 25);
    }
    set_lanes(s->b, "Cup", SYN_TRANSFORM_POSITION, (float[]){1, 2, 3});
    assert_ok(flush(s->b));
    studio_restart(s);
    expect_root_at(s->c, "Cup", 1, 2, 3);
}

static void when_the_server_restarts_from_its_log(void **state) {
    restart_while_carried(*state);
}

static void when_the_server_restarts_from_a_snapshot(void **state) {
    studio *s = *state;
    s->rig.config.limits.min_log_bytes = 0;
    studio_restart(s);
    restart_while_carried(s);
}

static void a_carrier_with_nothing_persistent_needs_no_commit(void **state) {
    studio *s = *state;
    make_parent(s->a, SYN_LIFETIME_SESSION);
    make_cup(s->a, "Parent", SYN_LIFETIME_PERSISTENT);
    make_below(s->a, "Hand", "Parent", SYN_LIFETIME_SESSION);
    assert_ok(flush(s->a));
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "Cup"), 0));
    assert_ok(flush(s->a));
    uint64_t commits = s->rig.disk_sequence;
    set_lanes(s->a, "Parent", SYN_TRANSFORM_POSITION, (float[]){50, 0, 25});
    assert_ok(flush(s->a));
    assert_int_equal(s->rig.disk_sequence, commits);
}

static void when_the_destroyer_had_not_seen_it(void **state) {
    studio *s = *state;
    make_parent(s->a, SYN_LIFETIME_PERSISTENT);
    make_below(s->a, "Shelf", "Parent", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    s->b->holds_up = true;
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Parent")));
    make_cup(s->a, "Shelf", SYN_LIFETIME_PERSISTENT);
    assert_ok(flush(s->a));
    expect_root_at(s->b, "Cup", 38, 2, 25);
    s->b->holds_up = false;
    assert_ok(flush(s->b));
    expect_root_at(s->a, "Cup", 38, 2, 25);
    expect_root_at(s->b, "Cup", 38, 2, 25);
}

static void orphan_a_local_child(studio *s, bool by_snapshot) {
    make_parent(s->a, SYN_LIFETIME_PERSISTENT);
    make_below(s->a, "Shelf", "Parent", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    make_cup(s->b, "Shelf", SYN_LIFETIME_LOCAL);
    if (by_snapshot) {
        rig_cut(s->b);
    }
    s->b->is_away = true;
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Parent")));
    assert_ok(flush(s->a));
    s->b->is_away = false;
    rig_settle(&s->rig);
    expect_root_at(s->b, "Cup", 38, 2, 25);
}

static void when_it_is_local(void **state) {
    orphan_a_local_child(*state, false);
}

static void when_it_is_local_and_its_world_was_cut_off(void **state) {
    orphan_a_local_child(*state, true);
}

static void restore(studio *s, syn_text scene) {
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_client_begin_restore(s->a->client));
    assert_ok(syn_scene_load(s->a->world, (const uint8_t *)scene.data, scene.length));
    assert_ok(syn_transaction_commit(s->a->world));
    assert_ok(flush(s->a));
}

static void when_a_restore_drops_its_parent_and_not_when_that_stays(void **state) {
    studio *s = *state;
    syn_text scene;
    make_parent(s->a, SYN_LIFETIME_PERSISTENT);
    assert_ok(syn_scene_save(s->a->world, 0, &scene));
    studio_quiet(s);
    make_cup(s->b, "Parent", SYN_LIFETIME_SESSION);
    make_below(s->c, "Mark", "Parent", SYN_LIFETIME_LOCAL);
    studio_quiet(s);
    restore(s, scene);
    assert_string_equal(diary(s->b), "");
    assert_string_equal(diary(s->c), "");
    restore(s, syn_text_of("{\"format\":\"syntity-scene\",\"version\":1,\"entities\":[]}"));
    expect_root_at(s->b, "Cup", 38, 2, 25);
    expect_root_at(s->c, "Mark", 40, 0, 25);
}

static void below_a_parent_with_no_pose_nothing_is_written(void **state) {
    studio *s = *state;
    make(s->a, "Parent", SYN_LIFETIME_SESSION);
    make_below(s->a, "Bag", "Parent", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    rig_remove_peer(s->a);
    rig_settle(&s->rig);
    assert_int_equal(component_of(s->b, "Bag", SYN_TRANSFORM), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(when_its_carriers_session_ends),
        studio_test(when_the_server_restarts_from_its_log),
        studio_test(when_the_server_restarts_from_a_snapshot),
        studio_test(a_carrier_with_nothing_persistent_needs_no_commit),
        studio_test(when_the_destroyer_had_not_seen_it),
        studio_test(when_it_is_local),
        studio_test(when_it_is_local_and_its_world_was_cut_off),
        studio_test(when_a_restore_drops_its_parent_and_not_when_that_stays),
        studio_test(below_a_parent_with_no_pose_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
