/* Reading components with no regard to their schemas. */
#include "support/schema_text.h"
#include "support/testing.h"

#include <stdlib.h>

static const char lamp[] = "{'typeId': 7, 'name': 'Lamp', 'properties': ["
                           "{'key': 0, 'name': 'power', 'type': 'float', 'defaultValue': 0.5}]}";

static const char room[] =
    "{'format': 'syntity-scene', 'version': 1, 'entities': ["
    "{'id': '00000000000000000000000000000001', 'name': 'Bulb', 'components': ["
    "{'typeId': 7, 'properties': [{'key': 0, 'type': 'string', 'value': 'on', 'disputed': true}]},"
    "{'typeId': 99, 'properties': [{'key': 4, 'type': 300, 'value': '00ff'}]},"
    "{'typeId': 99, 'id': 1}]}]}";

typedef struct fixture {
    syn_world *world;
    syn_component components[3];
} fixture;

static int set_up(void **state) {
    fixture *self = *state = calloc(1, sizeof *self);
    char *text = with_quotes(room);
    syn_entity bulb = 0;
    uint32_t count = 0;
    self->world = scene_world(lamp);
    assert_int_equal(scene_load_text(self->world, text), SYN_OK);
    free(text);
    assert_int_equal(syn_world_find_entity(self->world, SYN_TEXT("Bulb"), &bulb), SYN_OK);
    assert_int_equal(syn_entity_get_all_components(self->world, bulb, self->components, 3, &count),
                     SYN_OK);
    assert_int_equal(count, 3);
    return 0;
}

static int tear_down(void **state) {
    fixture *self = *state;
    syn_world_destroy(self->world);
    free(self);
    return 0;
}

static syn_value_info next_value(syn_world *world, syn_component component, uint32_t *cursor,
                                 const char *expected_json) {
    syn_value_info info = {.size = sizeof info};
    syn_text json;
    assert_int_equal(syn_component_next_value(world, component, cursor, &info), SYN_OK);
    assert_int_equal(syn_component_format_value(world, component, info.key, info.value.type, &json),
                     SYN_OK);
    assert_string_equal(json.data, expected_json);
    return info;
}

static void a_key_has_its_known_value_and_then_its_disputed_one(void **state) {
    const fixture *self = *state;
    uint32_t cursor = 0;
    syn_value_info info = next_value(self->world, self->components[0], &cursor, "0.5");
    assert_true(info.known && !info.disputed);
    assert_string_equal(info.name.data, "power");
    info = next_value(self->world, self->components[0], &cursor, "\"on\"");
    assert_true(!info.known && info.disputed && info.key == 0 && info.name.length == 0);
    assert_int_equal(syn_component_next_value(self->world, self->components[0], &cursor, &info),
                     SYN_DONE);
}

static void a_component_has_only_its_own_values(void **state) {
    const fixture *self = *state;
    uint32_t cursor = 0;
    syn_value_info info = next_value(self->world, self->components[1], &cursor, "\"00ff\"");
    assert_true(!info.known && !info.disputed && info.key == 4 && info.value.as.text.length == 2);
    assert_memory_equal(info.value.as.text.data, "\0\xff", 2);
    syn_text json;
    assert_int_equal(
        syn_component_format_value(self->world, self->components[2], 4, info.value.type, &json),
        SYN_ERR_NOT_FOUND);
    cursor = 0;
    assert_int_equal(syn_component_next_value(self->world, self->components[2], &cursor, &info),
                     SYN_DONE);
}

static void other_calls_take_the_handle_of_an_unknown_type_safely(void **state) {
    const fixture *self = *state;
    syn_world *world = self->world;
    syn_component odd = self->components[1];
    syn_value value;
    uint32_t key = 0;
    bool changed = false;
    float number = 0;
    assert_int_equal(syn_get_property(world, odd, 4, &value), SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_set_float(world, odd, 4, 1), SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_find_property(world, odd, SYN_TEXT("4"), &key), SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_bulk_read(world, &odd, 1, SYN_TEXT("4"), SYN_VALUE_FLOAT,
                                   (uint8_t *)&number, sizeof number),
                     SYN_ERR_NOT_FOUND);
    assert_true(syn_has_changed(world, odd, SYN_ANY_KEY, &changed) < 0);
    assert_int_equal(syn_touch(world, odd, SYN_ANY_KEY), SYN_OK);
    assert_int_equal(syn_touch_transient(world, odd, SYN_ANY_KEY), SYN_OK);
    assert_int_equal(syn_world_tick(world, 0), SYN_OK);
    assert_int_equal(syn_component_remove(world, odd), SYN_OK);
    syn_value_info info = {.size = sizeof info};
    assert_int_equal(syn_component_next_value(world, odd, &key, &info), SYN_ERR_HANDLE);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_key_has_its_known_value_and_then_its_disputed_one),
        TEST(a_component_has_only_its_own_values),
        TEST(other_calls_take_the_handle_of_an_unknown_type_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
