/* Two peers make, remove and write the same two Lamps at random, while their traffic is held up.
 * The simulator spreads its edits too widely to meet these orders often. */
#include "base/hash.h"
#include "rig/studio.h"

enum { ROUNDS = 6000 };

static const char *const names[] = {"a", "b"};
static uint64_t random_state = 1;

static uint32_t draw(uint32_t count) {
    return (uint32_t)(syn_random_next(&random_state) % count);
}

static syn_entity ensure(syn_world *world, const char *name) {
    syn_entity entity = 0;
    assert_ok(syn_entity_ensure(world, SYN_TEXT(name), 0, SYN_LIFETIME_PERSISTENT, &entity));
    return entity;
}

static syn_component ensure_lamp(syn_world *world, const char *name) {
    syn_component lamp = 0;
    assert_ok(syn_component_ensure(world, ensure(world, name), LAMP, NULL, 0, &lamp));
    return lamp;
}

static void change_structure(rig_peer *peer, const char *name) {
    syn_world *world = peer->world;
    uint32_t way = draw(24);
    assert_ok(syn_transaction_begin(world));
    if (way == 0) {
        assert_ok(syn_client_begin_restore(peer->client));
    } else if (way < 5) {
        assert_ok(syn_entity_destroy(world, ensure(world, name)));
    } else {
        assert_ok(syn_component_remove(world, ensure_lamp(world, name)));
    }
    assert_ok(syn_transaction_commit(world));
    if (draw(3)) {
        ensure_lamp(world, name);
    }
}

static void take_step(studio *s) {
    rig_peer *peer = draw(2) ? s->a : s->b;
    const char *name = names[draw(3) == 0];
    uint32_t step = draw(7);
    if (step < 2 && draw(peer == s->a ? 24 : 3) == 0) {
        change_structure(peer, name);
    } else if (step < 2) {
        assert_ok(syn_set_int(peer->world, ensure_lamp(peer->world, name), COUNT, draw(3)));
    } else if (step == 2) {
        s->rig.now += 60;
        rig_poll(peer);
    } else if (step == 3) {
        rig_carry_up(&s->rig, peer->wire, draw(2) ? RIG_ALL : draw(80));
        rig_update(&s->rig);
    } else if (step == 4) {
        rig_carry_down(&s->rig, peer->wire, draw(2) ? RIG_ALL : draw(60));
        rig_poll(peer);
    } else {
        peer->holds_up = draw(2);
        peer->holds_down = draw(2);
        rig_settle(&s->rig);
    }
}

static void peers_that_contend_for_a_component_end_up_agreeing(void **state) {
    studio *s = *state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t steps = 5 + draw(40); steps > 0; steps--) {
            take_step(s);
        }
        rig_verify(&s->rig, false);
        studio_quiet(s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(peers_that_contend_for_a_component_end_up_agreeing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
