/* What change tracking says of entities that move with no write, in a world that nothing observes.
 * The scenarios cover one that records events. */
#include "support/workshop.h"

static bool has_changed(syn_world *world, syn_component component) {
    bool changed = false;
    assert_ok(syn_has_changed(world, component, SYN_ANY_KEY, &changed));
    return changed;
}

static uint64_t generation_of(syn_world *world, syn_component component) {
    uint64_t generation = 0;
    assert_ok(syn_get_generation(world, component, &generation));
    return generation;
}

static void a_new_parent_or_a_lost_pose_marks_the_poses_below(void **state) {
    syn_world *world = *state;
    syn_entity cart = workshop_entity(world, "", 0);
    syn_component wheels = workshop_add(world, cart, SYN_TRANSFORM);
    syn_entity group = workshop_entity(world, "", 0);
    syn_component rig = workshop_add(world, workshop_entity(world, "", group), RIG);
    assert_ok(syn_world_tick(world, 0));
    uint64_t before = generation_of(world, rig);
    assert_ok(syn_entity_set_parent(world, group, cart));
    assert_true(generation_of(world, rig) > before);
    assert_true(has_changed(world, rig) && !has_changed(world, wheels));
    assert_ok(syn_world_tick(world, 0));
    assert_false(has_changed(world, rig));
    assert_ok(syn_component_remove(world, wheels));
    assert_true(has_changed(world, rig));
}

static void a_move_that_is_undone_hides_no_earlier_move(void **state) {
    syn_world *world = *state;
    syn_entity group = workshop_entity(world, "", 0);
    syn_entity child = workshop_entity(world, "", group);
    syn_component rig = workshop_add(world, child, RIG);
    assert_ok(syn_world_tick(world, 0));
    assert_ok(syn_entity_set_parent(world, group, workshop_entity(world, "", 0)));
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_entity_set_parent(world, child, 0));
    has_changed(world, rig);
    assert_ok(syn_transaction_abort(world));
    assert_true(has_changed(world, rig));
}

/* A generation counts marks, so it shows how often the walk has passed. */
static void a_chain_of_moves_passes_each_entity_once(void **state) {
    syn_world *world = *state;
    syn_entity top = workshop_entity(world, "", 0);
    syn_component leaf = workshop_add(world, top, RIG);
    uint64_t start = generation_of(world, leaf);
    uint64_t growth[2];
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t link = 0; link < (round ? 1000U : 1U); link++) {
            syn_entity parent = workshop_entity(world, "", 0);
            assert_ok(syn_entity_set_parent(world, top, parent));
            top = parent;
        }
        growth[round] = generation_of(world, leaf) - start;
        start += growth[round];
    }
    assert_true(growth[0] > 0);
    assert_int_equal(growth[1], growth[0]);
}

static void asking_inside_a_transaction_marks_nothing_again(void **state) {
    syn_world *world = *state;
    syn_entity group = workshop_entity(world, "", 0);
    syn_component rig = workshop_add(world, group, RIG);
    uint64_t before = generation_of(world, rig);
    assert_ok(syn_entity_set_parent(world, group, workshop_entity(world, "", 0)));
    assert_ok(syn_transaction_begin(world));
    uint64_t moved = generation_of(world, rig);
    assert_true(moved > before && has_changed(world, rig));
    assert_int_equal(generation_of(world, rig), moved);
    assert_ok(syn_entity_set_parent(world, group, 0));
    assert_ok(syn_transaction_commit(world));
    assert_true(generation_of(world, rig) > moved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(a_new_parent_or_a_lost_pose_marks_the_poses_below),
        workshop_test(a_move_that_is_undone_hides_no_earlier_move),
        workshop_test(a_chain_of_moves_passes_each_entity_once),
        workshop_test(asking_inside_a_transaction_marks_nothing_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
