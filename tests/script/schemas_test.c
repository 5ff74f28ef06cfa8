/* Running scripts follow the world's types. */
#include "support/live_schemas.h"
#include "support/script_world.h"

#define BUOY(name, members, properties)                                                            \
    "{'typeId': 700, 'name': '" name "', " members "'properties': [" properties "]}"
#define FLOAT(key, name, members)                                                                  \
    "{'key': " #key ", 'name': '" name "', 'type': 'float', 'defaultValue': 2" members "}"
#define FIRST BUOY("Buoy", "", FLOAT(4, "level", ""))
#define RENAMED                                                                                    \
    BUOY("Cork", "'formerNames': ['Buoy'], ",                                                      \
         FLOAT(0, "mass", "") "," FLOAT(4, "depth", ", 'formerNames': ['level']"))
#define EACH_TICK(body) "ThisEntity.subscribeToMessage('entityTick', function () {" body "});"

static void held_objects_get_new_properties_and_types(void **state) {
    script_world *fixture = *state;
    live_add_unknown(fixture->world, fixture->entity, 700);
    const char *source =
        "var lamp = ThisEntity.getComponent('Lamp');"
        "Object.getPrototypeOf(lamp).mine = 'kept'; "
        "Object.freeze(Object.getPrototypeOf(lamp));" EACH_TICK(
            "console.log(lamp.wattage, lamp.glow, lamp.mine,"
            "  ThisEntity.getBuoyComponents && ThisEntity.getBuoyComponents()[0].level);");
    assert_string_equal(script_run(fixture, source), "undefined 0.5 kept undefined");
    live_set_space(fixture->world,
                   "[" FIRST ", {'typeId': 900, 'name': 'Lamp', 'properties': [" FLOAT(
                       20, "wattage", "") "]}]");
    assert_string_equal(script_tick_log(fixture), "2 0.5 kept 2");
}

static void a_running_script_survives_a_rename(void **state) {
    script_world *fixture = *state;
    live_set_space(fixture->world, FIRST);
    script_component(fixture, fixture->entity, 700);
    script_run(fixture, "var buoy = ThisEntity.getBuoyComponents()[0];"
                        "buoy.subscribeToPropertyChange('level', function (name) {"
                        "  console.log(name, buoy.level, buoy.depth, JSON.stringify(buoy)); });"
                        "TheEntitySystem.addSystem(function (step) { step.rows[0].Buoy.level++; },"
                        "  {stage: 'pre_update', query: {write: ['Buoy']}});");
    live_set_space(fixture->world, RENAMED);
    assert_string_equal(script_tick_log(fixture), "level 3 3 {\"mass\":2,\"depth\":3}");
}

static void a_stored_script_starts_after_a_rename(void **state) {
    script_world *fixture = *state;
    live_set_space(fixture->world, RENAMED);
    assert_string_equal(
        script_run(fixture, "var buoy = ThisEntity.addComponent('Buoy', '', {level: 5});"
                            "var keys = []; for (var key in buoy) keys.push(key);"
                            "console.log(ThisEntity.getBuoyComponents()[0].level, keys.join(),"
                            "  ThisEntity.getCorkComponents()[0] === buoy);"),
        "5 mass,depth true");
}

static void what_is_hidden_or_retired_is_out_of_reach_at_once(void **state) {
    script_world *fixture = *state;
    live_set_space(fixture->world, FIRST);
    script_component(fixture, fixture->entity, 700);
    const char *source =
        "var buoy = ThisEntity.getComponent('Buoy');"
        "var read = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(buoy), "
        "'level').get;" EACH_TICK("attempt(function () { buoy.level = 3; });"
                                  "attempt(function () { read.call(buoy); });"
                                  "console.log(ThisEntity.getBuoyComponents().length);");
    assert_string_equal(script_run(fixture, source), "done|done|1");
    live_set_space(fixture->world, BUOY("Buoy", "", FLOAT(4, "level", ", 'scriptable': false")));
    assert_string_equal(script_tick_log(fixture), "access: Buoy.level is not scriptable|"
                                                  "type: this accessor belongs to another type|1");
    live_set_space(fixture->world, BUOY("Buoy", "'scriptable': false, ", FLOAT(4, "level", "")));
    assert_string_equal(script_tick_log(fixture), "access: Buoy is no longer scriptable|"
                                                  "access: Buoy is no longer scriptable|0");
    live_set_space(fixture->world, "{'typeId': 700, 'reserved': true}");
    assert_string_equal(script_tick_log(fixture), "access: type 700 is no longer scriptable|"
                                                  "access: type 700 is no longer scriptable|0");
}

static void the_space_can_hide_a_property_of_the_engine(void **state) {
    script_world *fixture = *state;
    live_set_space(fixture->world, "{'typeId': 900, 'name': 'Lamp', 'properties': [" FLOAT(
                                       0, "glow", ", 'scriptable': false") "]}");
    assert_string_equal(
        script_run(fixture, "attempt(function () { ThisEntity.getComponent('Lamp').glow = 1; });"),
        "access: Lamp.glow is not scriptable");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(held_objects_get_new_properties_and_types),
        SCRIPT_TEST(a_running_script_survives_a_rename),
        SCRIPT_TEST(a_stored_script_starts_after_a_rename),
        SCRIPT_TEST(what_is_hidden_or_retired_is_out_of_reach_at_once),
        SCRIPT_TEST(the_space_can_hide_a_property_of_the_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
