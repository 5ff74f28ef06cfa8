/* Instances that differ from their prefab. */
#include <math.h>

#include "support/allocation.h"
#include "support/workshop.h"

#define TEXT(literal)                                                                              \
    { literal, sizeof(literal) - 1 }

/* A "Post" with a "Bulb", whose Lamp has this level. */
static const char *prefab(syn_world *world, const char *level) {
    static char json[2048];
    syn_entity post = workshop_entity(world, "Post", 0);
    syn_entity bulb = workshop_entity(world, "Bulb", post);
    assert_ok(syn_set_float(world, workshop_add(world, bulb, LAMP), LAMP_LEVEL, 77.5F));
    workshop_add(world, bulb, BELL);
    syn_text saved;
    assert_ok(syn_scene_save(world, post, &saved));
    assert_true(saved.length < sizeof json && strlen(level) == 4);
    memcpy(json, saved.data, saved.length + 1);
    memcpy(strstr(json, "77.5"), level, 4);
    assert_ok(syn_entity_destroy(world, post));
    return json;
}

static syn_status make(syn_world *world, const char *json, const syn_text *name,
                       const syn_override *overrides, uint32_t count, syn_entity *out_root) {
    return syn_scene_instantiate_with(world, (const uint8_t *)json, (uint32_t)strlen(json), 0, name,
                                      overrides, count, out_root);
}

static syn_value value_at(syn_world *world, syn_entity root, const char *path) {
    syn_component component = 0;
    uint32_t key = 0;
    syn_value value;
    assert_ok(syn_entity_find_property(world, root, SYN_TEXT(path), &component, &key));
    assert_ok(syn_get_property(world, component, key, &value));
    return value;
}

static const syn_override several[] = {
    {.path = TEXT("Bulb/Lamp.level"), .number = 1},
    {.path = TEXT("Bulb/Lamp.count"), .number = 3},
    {.path = TEXT("Bulb/Bell.tune"), .value = {.type = SYN_VALUE_STRING, .as.text = TEXT("ding")}},
    {.path = TEXT("Bulb/Level.level"), .value = {.type = SYN_VALUE_INT, .as.integer = 2}},
};

static void overrides_are_written_in_order_as_part_of_the_creation(void **state) {
    syn_world *world = *state;
    const char *json = prefab(world, "77.5");
    assert_ok(syn_world_set_event_mask(world, SYN_EVENT_BIT(SYN_EVENT_PROPERTY_CHANGED) |
                                                  SYN_EVENT_BIT(SYN_EVENT_NAME_CHANGED)));
    syn_entity root = 0;
    assert_ok(make(world, json, &(syn_text)TEXT("Spare"), several, 4, &root));
    workshop_expect_no_event(world);
    assert_true(value_at(world, root, "Bulb/Lamp.level").as.number == 2);
    assert_int_equal(value_at(world, root, "Bulb/Lamp.count").as.integer, 3);
    assert_string_equal(value_at(world, root, "Bulb/Bell.tune").as.text.data, "ding");
    syn_text name;
    assert_ok(syn_entity_get_name(world, root, &name));
    assert_string_equal(name.data, "Spare");
    assert_ok(make(world, json, NULL, NULL, 0, &root));
    assert_ok(syn_entity_get_name(world, root, &name));
    assert_string_equal(name.data, "Post");
}

static void a_refused_override_makes_nothing_and_is_named(void **state) {
    syn_world *world = *state;
    const struct {
        syn_override override;
        syn_status status;
        const char *words;
    } cases[] = {
        {{.path = TEXT("Bulb/Lamp.level"), .number = 101},
         SYN_ERR_RANGE,
         "outside the range 0 to 100 (in the override \"Bulb/Lamp.level\")"},
        {{.path = TEXT("Bulb/Lamp.level"), .value = {.type = SYN_VALUE_FLOAT, .as.number = -1}},
         SYN_ERR_RANGE,
         "-1 is outside"},
        {{.path = TEXT("Bulb/Lamp.level"), .number = NAN}, SYN_ERR_VALUE, "not finite"},
        {{.path = TEXT("Bulb/Lamp.count"), .number = 0.5}, SYN_ERR_TYPE, "0.5 is not of type int"},
        {{.path = TEXT("Bulb/Lamp.lit"), .value.as.text = TEXT("nil")},
         SYN_ERR_TYPE,
         "nil is not of type bool"},
        {{.path = TEXT("Blub/Lamp.level")}, SYN_ERR_NOT_FOUND, "override \"Blub/Lamp.level\""},
        {{.path = {NULL, 3}}, SYN_ERR_ARGUMENT, "path"},
        {{.path = TEXT("Bulb/Bell.tune"), .value = {.type = SYN_VALUE_STRING, .as.text = {0, 3}}},
         SYN_ERR_ARGUMENT,
         "NULL"},
    };
    const char *json = prefab(world, "77.5");
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    syn_entity root = 0;
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        syn_override overrides[] = {several[0], cases[index].override, several[1]};
        assert_refused(world, make(world, json, NULL, overrides, 3, &root), cases[index].status,
                       cases[index].words);
    }
    assert_int_equal(make(world, json, &(syn_text)TEXT("\xFF"), NULL, 0, &root), SYN_ERR_VALUE);
    assert_int_equal(make(world, json, &(syn_text){NULL, 1}, NULL, 0, &root), SYN_ERR_ARGUMENT);
    assert_int_equal(make(world, json, NULL, NULL, 1, &root), SYN_ERR_ARGUMENT);
    assert_int_equal(root, 0);
    assert_int_equal(workshop_entity_count(world), 0);
    workshop_expect_no_event(world);
}

static void a_prefab_keeps_a_value_that_no_override_may_have(void **state) {
    syn_world *world = *state;
    const char *json = prefab(world, "5000");
    syn_entity root = 0;
    assert_ok(make(world, json, NULL, &several[1], 1, &root));
    assert_true(value_at(world, root, "Bulb/Lamp.level").as.number == 5000);
    syn_override same = {.path = TEXT("Bulb/Lamp.level"), .number = 5000};
    assert_int_equal(make(world, json, NULL, &same, 1, &root), SYN_ERR_RANGE);
}

static void a_refusal_fails_the_open_transaction(void **state) {
    syn_world *world = *state;
    const char *json = prefab(world, "77.5");
    syn_entity root = 0;
    assert_ok(syn_transaction_begin(world));
    assert_ok(make(world, json, NULL, several, 4, &root));
    assert_int_equal(make(world, json, NULL, &(syn_override){.path = TEXT("No/A.b")}, 1, &root),
                     SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_transaction_commit(world), SYN_ERR_NOT_FOUND);
    assert_int_equal(workshop_entity_count(world), 0);
}

static void running_out_of_memory_makes_nothing(void **state) {
    syn_world *world = *state;
    const char *json = prefab(world, "77.5");
    syn_entity root = 0;
    syn_status status = SYN_ERR_MEMORY;
    for (uint64_t successes = 0; status != SYN_OK; successes++) {
        assert_int_equal(status, SYN_ERR_MEMORY);
        assert_int_equal(workshop_entity_count(world), 0);
        allocation_fail_after(successes);
        status = make(world, json, &(syn_text)TEXT("Spare"), several, 4, &root);
        allocation_restore();
    }
    assert_string_equal(value_at(world, root, "Bulb/Bell.tune").as.text.data, "ding");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(overrides_are_written_in_order_as_part_of_the_creation),
        workshop_test(a_refused_override_makes_nothing_and_is_named),
        workshop_test(a_prefab_keeps_a_value_that_no_override_may_have),
        workshop_test(a_refusal_fails_the_open_transaction),
        workshop_test(running_out_of_memory_makes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
