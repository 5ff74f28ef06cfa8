/* Two peers make, remove and write the same two Lamps at random, or rearrange the same few
 * entities, while their traffic is held up. The simulator spreads its edits too widely to meet
 * these orders often. */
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

static void edit_lamps(const studio *s, rig_peer *peer) {
    const char *name = names[draw(3) == 0];
    if (draw(peer == s->a ? 24 : 3) == 0) {
        change_structure(peer, name);
    } else {
        assert_ok(syn_set_int(peer->world, ensure_lamp(peer->world, name), COUNT, draw(3)));
    }
}

static syn_entity any_entity(syn_world *world) {
    syn_entity entities[8] = {0};
    uint32_t count = 0;
    assert_ok(syn_world_get_entities(world, entities, SYN_COUNT_OF(entities), &count));
    return entities[draw(count < SYN_COUNT_OF(entities) ? count + 1 : SYN_COUNT_OF(entities))];
}

/* Many of these are refused, here or by the server. */
static void edit_tree(const studio *s, rig_peer *peer) {
    (void)s;
    syn_world *world = peer->world;
    syn_entity entity = any_entity(world);
    syn_entity other = any_entity(world);
    const char *name = names[draw(2)];
    syn_lifetime lifetime = draw(6) ? SYN_LIFETIME_PERSISTENT : (syn_lifetime)draw(3);
    syn_ticket ticket = 0;
    switch (draw(world->entities.visible_count < 5 ? 9 : 7)) {
    case 0:
        syn_entity_destroy(world, entity);
        break;
    case 1:
    case 2:
        syn_entity_set_parent(world, entity, other);
        break;
    case 3:
        syn_entity_set_name(world, entity, SYN_TEXT(name));
        break;
    case 4:
        syn_component_ensure(world, entity, draw(2) ? LAMP : SYN_TRANSFORM, NULL, 0, &other);
        break;
    case 5:
        syn_entity_get_component(world, entity, LAMP, &other);
        (void)(draw(2) ? syn_component_remove(world, other)
                       : syn_set_int(world, other, COUNT, draw(3)));
        break;
    case 6:
        if (syn_client_request_authority(peer->client, (syn_authority_action)draw(2), entity,
                                         draw(2) ? LAMP : SYN_TRANSFORM, 0, &ticket) == SYN_OK) {
            syn_client_ticket_discard(peer->client, ticket);
        }
        break;
    default:
        (draw(2) ? syn_entity_create : syn_entity_ensure)(world, SYN_TEXT(name), other, lifetime,
                                                          &entity);
    }
}

typedef void (*editor)(const studio *s, rig_peer *peer);

static void take_step(studio *s, editor edit) {
    rig_peer *peer = draw(2) ? s->a : s->b;
    uint32_t step = draw(7);
    if (step < 2) {
        edit(s, peer);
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

static void contend(studio *s, editor edit) {
    /* Each round loads the space from its disk, so the log must stay short. */
    s->rig.config.limits.min_log_bytes = 4000;
    studio_restart(s);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t steps = 5 + draw(40); steps > 0; steps--) {
            take_step(s, edit);
        }
        rig_verify(&s->rig, false);
        studio_quiet(s);
    }
}

static void peers_that_contend_for_a_component_end_up_agreeing(void **state) {
    contend(*state, edit_lamps);
}

static void peers_that_contend_for_a_tree_end_up_agreeing(void **state) {
    contend(*state, edit_tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(peers_that_contend_for_a_component_end_up_agreeing),
        studio_test(peers_that_contend_for_a_tree_end_up_agreeing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
