/* What a space does for one peer costs the same however much the other peers have there. */
#include <stdio.h>

#include "rig/studio.h"
#include "space/state.h"

enum { MANY = 200, FEW_STEPS = 20 };

static uint64_t steps(studio *s) {
    rig_settle(&s->rig);
    return syn_space_count(s->rig.space).upkeep_steps;
}

static rig_peer *join_runner(studio *s) {
    syn_connect_options options = rig_options("admin");
    options.run_scripts = true;
    rig_peer *peer = studio_join(s, SCHEMAS_OLD, &options);
    peer->is_ticking = true;
    studio_quiet(s);
    return peer;
}

/* Makes a persistent entity that the peer holds and runs, below a session entity of this name. */
static syn_component make_carrier(rig_peer *peer, const char *name) {
    char cargo_name[32];
    (void)snprintf(cargo_name, sizeof cargo_name, "%s's", name);
    syn_entity carrier = make(peer, name, SYN_LIFETIME_SESSION);
    syn_entity cargo = 0;
    assert_ok(syn_entity_create(peer->world, cargo_name, (uint32_t)strlen(cargo_name), carrier,
                                SYN_LIFETIME_PERSISTENT, &cargo));
    add(peer, cargo, SYN_SCRIPT);
    ask(peer, SYN_AUTHORITY_CLAIM, cargo_name, SYN_TRANSFORM, NULL);
    return add(peer, carrier, SYN_TRANSFORM);
}

static rig_peer *fill(studio *s) {
    rig_peer *owner = join_runner(s);
    for (uint32_t index = 0; index < MANY; index++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%u", index);
        make_carrier(owner, name);
    }
    assert_ok(flush(owner));
    return owner;
}

static void a_session_that_leaves(void **state) {
    studio *s = *state;
    fill(s);
    rig_peer *guest = join_runner(s);
    make_carrier(guest, "Guest");
    assert_ok(flush(guest));
    uint64_t before = steps(s);
    rig_remove_peer(guest);
    assert_in_range(steps(s) - before, 1, FEW_STEPS);
    assert_int_equal(find(s->a, "Guest"), 0);
    assert_int_equal(holder_of(s->a, "Guest's", SYN_TRANSFORM), 0);
    assert_int_not_equal(holder_of(s->a, "0's", SYN_TRANSFORM), 0);
}

static void a_session_whose_grace_runs_out(void **state) {
    studio *s = *state;
    fill(s);
    rig_peer *guest = join_runner(s);
    make_carrier(guest, "Guest");
    assert_ok(flush(guest));
    uint64_t before = steps(s);
    guest->is_away = true;
    rig_cut(guest);
    rig_pass_time(&s->rig, s->rig.config.limits.grace_ms + 1000);
    assert_in_range(steps(s) - before, 1, FEW_STEPS);
    assert_int_equal(find(s->a, "Guest"), 0);
    assert_int_equal(holder_of(s->a, "Guest's", SYN_TRANSFORM), 0);
}

static void a_carrier_that_moves(void **state) {
    studio *s = *state;
    rig_peer *owner = fill(s);
    syn_component transform = component_of(owner, "7", SYN_TRANSFORM);
    uint64_t before = steps(s);
    assert_ok(
        syn_set_vector(owner->world, transform, SYN_TRANSFORM_POSITION, (float[]){1, 2, 3}, 3));
    assert_ok(flush(owner));
    assert_in_range(steps(s) - before, 1, FEW_STEPS);
}

static void a_new_script_looks_at_no_other_session(void **state) {
    studio *s = *state;
    join_runner(s);
    uint64_t before = steps(s);
    add(s->a, make(s->a, "Robot", SYN_LIFETIME_PERSISTENT), SYN_SCRIPT);
    assert_ok(flush(s->a));
    assert_in_range(steps(s) - before, 1, s->rig.space->sessions.live.count - 1);
}

static void what_a_session_no_longer_has_is_forgotten(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    for (uint32_t round = 0; round < MANY; round++) {
        syn_entity spark = make(s->a, "Spark", SYN_LIFETIME_SESSION);
        assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_CLAIM, "Lamp", SYN_TRANSFORM, NULL)));
        assert_ok(syn_entity_destroy(s->a->world, spark));
        assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_RELEASE, "Lamp", SYN_TRANSFORM, NULL)));
    }
    const syn_session *session = s->a->wire->link->session;
    assert_in_range(session->entities.capacity, 1, FEW_STEPS);
    assert_in_range(session->holds.capacity, 1, FEW_STEPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_session_that_leaves),
        studio_test(a_session_whose_grace_runs_out),
        studio_test(a_carrier_that_moves),
        studio_test(a_new_script_looks_at_no_other_session),
        studio_test(what_a_session_no_longer_has_is_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
