/* Transactions, the order of events, messages, and bulk calls. */
#include <math.h>

#include "support/workshop.h"
#include "world/world.h"

static void events_come_in_an_order_that_a_host_can_follow(void **state) {
    syn_world *world = *state;
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    syn_entity parent = workshop_entity(world, "parent", 0);
    syn_entity child = workshop_entity(world, "child", parent);
    syn_component lamp = workshop_add(world, child, LAMP);
    syn_id id;
    assert_ok(syn_entity_get_id(world, child, &id));
    assert_ok(syn_set_float(world, lamp, LAMP_FAR, 1));
    assert_ok(syn_set_float(world, lamp, LAMP_FAR, 1));
    assert_ok(syn_entity_destroy(world, parent));
    assert_int_equal(workshop_expect(world, SYN_EVENT_ENTITY_CREATED).entity, parent);
    assert_int_equal(workshop_expect(world, SYN_EVENT_ENTITY_CREATED).entity, child);
    assert_int_equal(workshop_expect(world, SYN_EVENT_PARENT_CHANGED).entity, child);
    assert_int_equal(workshop_expect(world, SYN_EVENT_COMPONENT_ADDED).component, lamp);
    assert_int_equal(workshop_expect(world, SYN_EVENT_PROPERTY_CHANGED).key, LAMP_FAR);
    assert_int_equal(workshop_expect(world, SYN_EVENT_COMPONENT_REMOVED).type_id, LAMP);
    assert_int_equal(workshop_expect(world, SYN_EVENT_ENTITY_DESTROYED).entity_id.low, id.low);
    assert_int_equal(workshop_expect(world, SYN_EVENT_ENTITY_DESTROYED).entity, parent);
    workshop_expect_no_event(world);
}

static void unread_events_overflow_once(void **state) {
    (void)state;
    syn_engine *engine = workshop_engine();
    syn_world_options options;
    syn_world *world = NULL;
    syn_world_options_init(&options, sizeof options);
    options.max_events = 2;
    assert_ok(syn_world_create(engine, &options, &world));
    syn_engine_destroy(engine);
    assert_ok(syn_world_set_event_mask(world, SYN_EVENT_BIT(SYN_EVENT_ENTITY_CREATED)));
    for (int made = 0; made < 5; made++) {
        workshop_add(world, workshop_entity(world, "", 0), LAMP);
    }
    workshop_expect(world, SYN_EVENT_ENTITY_CREATED);
    workshop_expect(world, SYN_EVENT_ENTITY_CREATED);
    workshop_expect(world, SYN_EVENT_OVERFLOW);
    workshop_entity(world, "", 0);
    workshop_expect(world, SYN_EVENT_ENTITY_CREATED);
    workshop_expect_no_event(world);
    assert_ok(syn_world_destroy(world));
}

static void a_refused_edit_fails_its_own_transaction_alone(void **state) {
    syn_world *world = *state;
    syn_component lamp = workshop_add(world, workshop_entity(world, "", 0), LAMP);
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_set_float(world, lamp, LAMP_LEVEL, 1));
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_set_float(world, lamp, LAMP_LEVEL, 2));
    assert_int_equal(syn_set_float(world, lamp, LAMP_LEVEL, -1), SYN_ERR_RANGE);
    assert_refused(world, syn_transaction_commit(world), SYN_ERR_RANGE, "undone: Lamp.level: -1");
    assert_refused(world, syn_world_tick(world, 0), SYN_ERR_STATE, "inside a transaction");
    assert_ok(syn_transaction_commit(world));
    assert_true(workshop_float(world, lamp, LAMP_LEVEL) == 1);
    assert_refused(world, syn_transaction_abort(world), SYN_ERR_STATE, "no transaction");
}

static void transactions_nest_to_a_limit_and_may_be_left_open(void **state) {
    syn_world *world = *state;
    for (int depth = 0; depth < 32; depth++) {
        assert_ok(syn_transaction_begin(world));
        workshop_add(world, workshop_entity(world, "nested", 0), BELL);
    }
    assert_refused(world, syn_transaction_begin(world), SYN_ERR_LIMIT, "32 deep");
}

static void a_component_made_again_in_a_transaction_starts_from_its_defaults(void **state) {
    syn_world *world = *state;
    syn_entity entity = workshop_entity(world, "", 0);
    syn_component lamp = 0;
    syn_component again = 0;
    assert_ok(syn_component_ensure(world, entity, LAMP, NULL, 0, &lamp));
    assert_ok(syn_set_float(world, lamp, LAMP_LEVEL, 7));
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_component_remove(world, lamp));
    assert_ok(syn_component_ensure(world, entity, LAMP, NULL, 0, &again));
    assert_ok(syn_transaction_commit(world));
    assert_int_equal(again, lamp);
    assert_true(workshop_float(world, lamp, LAMP_LEVEL) == 0.5F);
    assert_int_equal(workshop_expect(world, SYN_EVENT_PROPERTY_CHANGED).key, LAMP_LEVEL);
    workshop_expect_no_event(world);
}

static void messages_and_actions_keep_their_place_and_share_a_transactions_fate(void **state) {
    syn_world *world = *state;
    syn_entity entity = workshop_entity(world, "", 0);
    syn_component lamp = workshop_add(world, entity, LAMP);
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    for (int round = 0; round < 2; round++) {
        assert_ok(syn_transaction_begin(world));
        assert_ok(syn_post_message(world, entity, SYN_TO_RUNNER, SYN_TEXT("ring"), SYN_TEXT("{}")));
        assert_ok(syn_set_bool(world, lamp, LAMP_LIT, true));
        assert_ok(syn_invoke_action(world, lamp, SYN_TEXT("flash"), NULL, 0));
        workshop_expect_no_event(world);
        assert_ok(round ? syn_transaction_commit(world) : syn_transaction_abort(world));
    }
    assert_string_equal(workshop_expect(world, SYN_EVENT_MESSAGE).name.data, "ring");
    workshop_expect(world, SYN_EVENT_PROPERTY_CHANGED);
    assert_string_equal(workshop_expect(world, SYN_EVENT_ACTION).name.data, "flash");
    workshop_expect_no_event(world);
    assert_refused(world, syn_post_message(world, 0, 7, SYN_TEXT("ring"), NULL, 0),
                   SYN_ERR_NOT_FOUND, "peer 7");
    assert_refused(world, syn_post_message(world, 0, SYN_TO_ALL, "a\0b", 3, NULL, 0), SYN_ERR_VALUE,
                   "NUL");
}

static void bulk_calls_are_all_or_nothing(void **state) {
    syn_world *world = *state;
    uint64_t entities[3];
    uint64_t components[6];
    float levels[6];
    assert_ok(syn_bulk_create(world, 3, (uint64_t[]){LAMP, BELL}, 2, SYN_LIFETIME_PERSISTENT,
                              entities, components));
    assert_refused(
        world,
        syn_bulk_create(world, 3, (uint64_t[]){LAMP, 7}, 2, SYN_LIFETIME_PERSISTENT, NULL, NULL),
        SYN_ERR_NOT_FOUND, "type 7");
    assert_int_equal(workshop_entity_count(world), 3);
    for (uint32_t observed = 0; observed < 2; observed++) {
        const float good[6] = {1, 2, 3, 4, 5, 6.0F + (float)observed};
        const float bad[6] = {9, 9, 9, 9, NAN, 9};
        assert_ok(syn_world_set_event_mask(world, observed ? SYN_ALL_EVENTS : 0));
        assert_ok(syn_bulk_write(world, components, 6, SYN_TEXT("level"), SYN_VALUE_FLOAT,
                                 (const uint8_t *)good, sizeof good));
        assert_refused(world,
                       syn_bulk_write(world, components, 6, SYN_TEXT("level"), SYN_VALUE_FLOAT,
                                      (const uint8_t *)bad, sizeof bad),
                       SYN_ERR_VALUE, "row 4: Bell.level");
        assert_ok(syn_bulk_read(world, components, 6, SYN_TEXT("level"), SYN_VALUE_FLOAT,
                                (uint8_t *)levels, sizeof levels));
        assert_memory_equal(levels, good, sizeof good);
    }
    assert_int_equal(workshop_expect(world, SYN_EVENT_PROPERTY_CHANGED).entity, entities[2]);
    workshop_expect_no_event(world);
    assert_refused(world,
                   syn_bulk_read(world, components, 6, SYN_TEXT("far"), SYN_VALUE_FLOAT,
                                 (uint8_t *)levels, sizeof levels),
                   SYN_ERR_NOT_FOUND, "row 3: Bell has no property");
    assert_refused(world,
                   syn_bulk_read(world, components, 6, SYN_TEXT("level"), SYN_VALUE_FLOAT,
                                 (uint8_t *)levels, 20),
                   SYN_ERR_ARGUMENT, "take 24 bytes");
}

static void an_event_holds_no_byte_of_what_its_place_held_before(void **state) {
    syn_world *world = *state;
    syn_event events[2];
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    syn_component lamp = workshop_add(world, workshop_entity(world, "", 0), LAMP);
    for (int round = 0; round < 2; round++) {
        events[round] = (syn_event){.size = sizeof(syn_event)};
        while (syn_world_next_event(world, &events[round]) == SYN_OK) {
        }
        memset(world->events.held.items, round ? 0xFF : 0,
               world->events.held.capacity * sizeof(syn_held_event));
        assert_ok(syn_set_int(world, lamp, LAMP_COUNT, round + 2));
        assert_ok(syn_world_next_event(world, &events[round]));
    }
    assert_memory_equal(&events[0], &events[1], offsetof(syn_event, name));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(events_come_in_an_order_that_a_host_can_follow),
        workshop_test(an_event_holds_no_byte_of_what_its_place_held_before),
        cmocka_unit_test(unread_events_overflow_once),
        workshop_test(a_refused_edit_fails_its_own_transaction_alone),
        workshop_test(transactions_nest_to_a_limit_and_may_be_left_open),
        workshop_test(a_component_made_again_in_a_transaction_starts_from_its_defaults),
        workshop_test(messages_and_actions_keep_their_place_and_share_a_transactions_fate),
        workshop_test(bulk_calls_are_all_or_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
