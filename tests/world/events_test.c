/* The events of lone writes, which wait in a short form, among the others. */
#include "support/workshop.h"

static syn_component watch_lamp(syn_world *world, syn_entity *out_entity) {
    *out_entity = workshop_entity(world, "Amp", 0);
    workshop_add(world, *out_entity, BELL);
    syn_component lamp = workshop_add(world, *out_entity, LAMP);
    assert_ok(syn_world_set_event_mask(world, UINT64_C(1) << SYN_EVENT_PROPERTY_CHANGED));
    return lamp;
}

static void a_write_names_its_entity_after_that_has_gone(void **state) {
    syn_world *world = *state;
    for (int stops_listening = 0; stops_listening < 2; stops_listening++) {
        syn_entity entity = 0;
        syn_component lamp = watch_lamp(world, &entity);
        syn_id id;
        assert_ok(syn_entity_get_id(world, entity, &id));
        assert_ok(syn_set_int(world, lamp, LAMP_COUNT, 2));
        assert_ok(stops_listening ? syn_world_set_event_mask(world, 0) : SYN_OK);
        assert_ok(syn_entity_destroy(world, entity));
        workshop_entity(world, "Heir", 0);
        syn_event event = workshop_expect(world, SYN_EVENT_PROPERTY_CHANGED);
        assert_int_equal(event.entity, entity);
        assert_memory_equal(&event.entity_id, &id, sizeof id);
        assert_int_equal(event.component, lamp);
        assert_true(event.type_id == LAMP && event.key == LAMP_COUNT && event.number == 1);
        workshop_expect_no_event(world);
    }
}

static void writes_count_towards_the_limit(void **state) {
    (void)state;
    syn_engine *engine = workshop_engine();
    syn_world_options options;
    syn_world_options_init(&options, sizeof options);
    options.max_events = 20;
    syn_world *world = NULL;
    assert_ok(syn_world_create(engine, &options, &world));
    syn_entity entity = 0;
    syn_component lamp = watch_lamp(world, &entity);
    for (int round = 0; round < 100; round++) {
        assert_ok(syn_set_int(world, lamp, LAMP_COUNT, 1 + round % 2));
        if (round >= 10 && round < 50) {
            workshop_expect(world, SYN_EVENT_PROPERTY_CHANGED);
        }
    }
    for (uint32_t index = 0; index < options.max_events; index++) {
        workshop_expect(world, SYN_EVENT_PROPERTY_CHANGED);
    }
    workshop_expect(world, SYN_EVENT_OVERFLOW);
    workshop_expect_no_event(world);
    syn_world_destroy(world);
    syn_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(a_write_names_its_entity_after_that_has_gone),
        cmocka_unit_test(writes_count_towards_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
