/* When scripts start, what wakes them, and how their errors are told. */
#include "support/script_world.h"

#define WITH_LAMP "var lamp = ThisEntity.getLampComponents()[0];"
#define WITH_SHOW "function show(message, params) { CSP.Log(message, params); }"

static bool needs_tick(script_world *fixture) {
    bool needed = false;
    assert_int_equal(syn_world_needs_tick(fixture->world, &needed), SYN_OK);
    return needed;
}

static void post(script_world *fixture, syn_entity entity, const char *name, const char *text) {
    assert_int_equal(
        syn_post_message(fixture->world, entity, SYN_TO_RUNNER, SYN_TEXT(name), SYN_TEXT(text)),
        SYN_OK);
}

static void ticks_carry_their_time(void **state) {
    script_world *fixture = *state;
    assert_string_equal(
        script_run(fixture, WITH_SHOW "ThisEntity.subscribeToMessage('entityTick', 'show')"),
        "entityTick {\"deltaTimeMS\": 16}");
    fixture->log[0] = '\0';
    assert_int_equal(syn_world_tick(fixture->world, 1.0 / 60), SYN_OK);
    assert_int_equal(syn_world_tick(fixture->world, 0), SYN_OK);
    assert_int_equal(syn_world_tick(fixture->world, 0.1), SYN_OK);
    assert_string_equal(fixture->log,
                        "entityTick {\"deltaTimeMS\": 16.667}|entityTick {\"deltaTimeMS\": 0}|"
                        "entityTick {\"deltaTimeMS\": 100}");
}

static void entities_loaded_follows_every_start(void **state) {
    script_world *fixture = *state;
    const char *source = "OKO.Log('start', ThisEntity.name); ThisEntity.subscribeToMessage("
                         "'entitiesLoaded', function (m, p) { CSP.Log(m, p.length); })";
    script_set(fixture, fixture->entity, source);
    script_set(fixture, script_entity(fixture, "B", 0), source);
    assert_string_equal(script_tick_log(fixture),
                        "start Amp|start B|entitiesLoaded 0|entitiesLoaded 0");
    assert_string_equal(script_tick_log(fixture), "");
}

static void a_new_source_restarts_and_a_removal_ends(void **state) {
    script_world *fixture = *state;
    script_run(fixture, "var kept = 1; setInterval(function () { CSP.Log('old'); })");
    assert_string_equal(script_run(fixture, "CSP.Log(typeof kept); setInterval(CSP.Log, 0, 'new')"),
                        "undefined");
    syn_component script = script_component(fixture, fixture->entity, SYN_SCRIPT);
    assert_int_equal(syn_set_int(fixture->world, script, SYN_SCRIPT_OWNER_ID, 4), SYN_OK);
    assert_string_equal(script_tick_log(fixture), "new");
    assert_int_equal(syn_component_remove(fixture->world, script), SYN_OK);
    assert_string_equal(script_tick_log(fixture), "");
    assert_false(needs_tick(fixture));
}

static void an_idle_script_needs_no_tick(void **state) {
    script_world *fixture = *state;
    script_set(fixture, fixture->entity,
               WITH_LAMP
               "lamp.subscribeToPropertyChange('on', CSP.Log);"
               "ThisEntity.subscribeToMessage('m', function () { setTimeout(CSP.Log); })");
    assert_true(needs_tick(fixture));
    script_tick(fixture);
    assert_false(needs_tick(fixture));
    assert_int_equal(syn_set_float(fixture->world, fixture->lamp, LAMP_GLOW, 1), SYN_OK);
    assert_false(needs_tick(fixture));
    assert_int_equal(syn_set_bool(fixture->world, fixture->lamp, LAMP_ON, true), SYN_OK);
    assert_true(needs_tick(fixture));
    post(fixture, fixture->entity, "m", "");
    script_tick(fixture);
    assert_true(needs_tick(fixture));
    script_tick(fixture);
    assert_false(needs_tick(fixture));
}

static void messages_arrive_in_order_and_unevaluated(void **state) {
    script_world *fixture = *state;
    script_set(fixture, fixture->entity,
               WITH_SHOW "ThisEntity.subscribeToMessage('entityClick', 'show');"
                         "ThisEntity.subscribeToMessage('entityClick', 'show')");
    post(fixture, fixture->entity, "entityClick", "'); CSP.Log('evaluated'); ('🎸");
    post(fixture, fixture->entity, "other", "");
    post(fixture, script_entity(fixture, "B", 0), "entityClick", "not ours");
    post(fixture, fixture->entity, "entityClick", "2");
    assert_string_equal(script_tick_log(fixture),
                        "entityClick '); CSP.Log('evaluated'); ('🎸|entityClick 2");
}

static void scripts_talk_across_entities_on_the_next_tick(void **state) {
    script_world *fixture = *state;
    syn_entity button = script_entity(fixture, "Button", 0);
    script_set(fixture, script_entity(fixture, "B", 0),
               WITH_SHOW "ThisEntity.subscribeToMessage('ping', show)");
    assert_string_equal(
        script_run(
            fixture, WITH_SHOW
            "TheEntitySystem.getEntityByName('B').postMessage('ping', {n: [1]});"
            "TheEntitySystem.getEntityByName('Button').subscribeToMessage('entityClick', show)"),
        "");
    assert_string_equal(script_tick_log(fixture), "ping {\"n\":[1]}");
    post(fixture, button, "entityClick", "{}");
    assert_string_equal(script_tick_log(fixture), "entityClick {}");
}

static void unsubscribing_holds_from_inside_a_callback(void **state) {
    script_world *fixture = *state;
    assert_string_equal(
        script_run(
            fixture,
            "function first() { CSP.Log(1); ThisEntity.unsubscribeFromMessage('entityTick', "
            "'second');"
            "  ThisEntity.unsubscribeFromMessage('entityTick', first);"
            "  ThisEntity.subscribeToMessage('entityTick', third); }"
            "function second() { CSP.Log(2); }"
            "function third() { CSP.Log(3); ThisEntity.unsubscribeFromMessage('entityTick'); }"
            "ThisEntity.subscribeToMessage('entityTick', first);"
            "ThisEntity.subscribeToMessage('entityTick', 'second')"),
        "1");
    assert_string_equal(script_tick_log(fixture), "3");
    assert_false(needs_tick(fixture));
}

static void a_subscribed_property_reports_each_later_change_once(void **state) {
    script_world *fixture = *state;
    script_run(fixture, WITH_LAMP WITH_SHOW
               "lamp.glow = 0.1; ThisEntity.subscribeToMessage('dimmed', 'show');"
               "ThisEntity.subscribeToPropertyChange(lamp.id, 0, 'dimmed');"
               "lamp.subscribeToPropertyChange('count', function (name) { CSP.Log(name);"
               "  lamp.unsubscribeFromPropertyChange('count'); lamp.count++; })");
    assert_string_equal(script_tick_log(fixture), "");
    assert_int_equal(syn_set_float(fixture->world, fixture->lamp, LAMP_GLOW, 0.2F), SYN_OK);
    assert_int_equal(syn_set_float(fixture->world, fixture->lamp, LAMP_GLOW, 0.3F), SYN_OK);
    assert_int_equal(syn_set_int(fixture->world, fixture->lamp, LAMP_COUNT, 1), SYN_OK);
    assert_string_equal(script_tick_log(fixture), "dimmed {\"id\": 0, \"key\": 0}|count");
    assert_string_equal(script_tick_log(fixture), "");
}

static void timers_follow_the_ticks(void **state) {
    script_world *fixture = *state;
    assert_string_equal(
        script_run(fixture,
                   "setTimeout(CSP.Log, 32, 'late', 2); setTimeout(CSP.Log, 0, 'a');"
                   "setTimeout(CSP.Log, 0, 'b'); clearTimeout(setTimeout(CSP.Log, 0, 'no'));"
                   "var n = 0, id = setInterval(function () { CSP.Log('again');"
                   "  if (++n === 3) { clearInterval(id); } }, 5);"
                   "queueMicrotask(function () { CSP.Log('micro'); }); CSP.Log('first')"),
        "first|micro");
    assert_string_equal(script_tick_log(fixture), "a|b|again");
    assert_string_equal(script_tick_log(fixture), "again|late 2");
    assert_string_equal(script_tick_log(fixture), "again");
    assert_false(needs_tick(fixture));
}

static void a_system_gets_its_rows_in_its_stage(void **state) {
    script_world *fixture = *state;
    script_component(fixture, script_entity(fixture, "B", 0), LAMP);
    script_component(fixture, fixture->entity, SPARKLE);
    script_run(fixture,
               "setInterval(CSP.Log, 0, 'update');"
               "var system = TheEntitySystem.addSystem(function (step) {"
               "  step.rows.forEach(function (row) { row.Glowing.glow = 1;"
               "    CSP.Log(row.entity.name, row.Sparkle !== null, step.dt); });"
               "  attempt(function () { step.queries.sparkles[0].Sparkle.rate = 1; });"
               "  system.enabled = false; },"
               "  {stage: 'pre_update', query: {write: ['Glowing'], optional: ['Sparkle']},"
               "   queries: {sparkles: {read: [903]}}})");
    const char *log = script_tick_log(fixture);
    assert_contains(log, "Amp true 0.016|B false 0.016|access: system \"script\" may not write");
    assert_contains(log, "queries|update");
    assert_string_equal(script_tick_log(fixture), "update");
}

static void a_system_sees_changes_and_ends_with_its_script(void **state) {
    script_world *fixture = *state;
    script_run(fixture, "TheEntitySystem.addSystem(function (step) { CSP.Log(step.rows.length); },"
                        "  {stage: 'pre_update', query: {changed: ['Lamp.glow']}});"
                        "var once = TheEntitySystem.addSystem(function () { once.remove();"
                        "  CSP.Log('once'); })");
    assert_string_equal(script_tick_log(fixture), "1|once");
    assert_string_equal(script_tick_log(fixture), "0");
    assert_int_equal(syn_set_float(fixture->world, fixture->lamp, LAMP_GLOW, 1), SYN_OK);
    assert_string_equal(script_tick_log(fixture), "1");
    assert_string_equal(script_run(fixture, ""), "");
}

static void a_bad_system_leaves_nothing(void **state) {
    script_world *fixture = *state;
    const char *log = script_run(
        fixture,
        "[{stage: 'later'}, {query: {read: ['Vault']}}, {query: {changed: ['Lamp.secret']}},"
        " {query: {raed: []}}, {priority: 0.5}].forEach(function (options) {"
        "  try { TheEntitySystem.addSystem(CSP.Log, options); } catch (e) { CSP.Log(e.status); } "
        "})");
    assert_string_equal(log, "not_found|access|access|argument|value");
    assert_string_equal(script_tick_log(fixture), "");
}

static void an_error_names_its_entity_line_and_stack_and_stops_nothing(void **state) {
    script_world *fixture = *state;
    assert_int_equal(
        syn_world_set_event_mask(fixture->world, SYN_EVENT_BIT(SYN_EVENT_SCRIPT_ERROR)), SYN_OK);
    syn_component script = script_set(
        fixture, fixture->entity,
        "function inner() {\n  undeclared = 1;\n}\nfunction outer() {\n  inner();\n}\n"
        "ThisEntity.subscribeToMessage('entityTick', outer);\nsetInterval(CSP.Log, 0, 'alive')");
    const char *expected = "script of entity \"Amp\", line 2: ReferenceError: identifier "
                           "'undeclared' undefined\n    at inner (line 2)\n    at outer (line 5)";
    assert_string_equal(script_tick_log(fixture), expected);
    syn_event event = {.size = sizeof event};
    assert_int_equal(syn_world_next_event(fixture->world, &event), SYN_OK);
    assert_int_equal(event.status, SYN_ERR_SCRIPT);
    assert_int_equal(event.entity, fixture->entity);
    assert_int_equal(event.component, script);
    assert_string_equal(event.text.data, expected);
    assert_contains(script_tick_log(fixture), "alive|script of");
}

static void any_thrown_value_has_a_line(void **state) {
    assert_contains(script_run(*state, "\n\nthrow 'plain 🎸'"), "line 3: plain 🎸");
    assert_contains(script_run(*state, "\nthrow {code: 4}"), "line 2: {\"code\":4}");
    assert_contains(script_run(*state, WITH_LAMP "\nlamp.glow = 2"),
                    "line 2: RangeError: Lamp.glow");
    assert_contains(script_run(*state, "var e = new Error('x');\nthrow e"), "line 1: Error: x");
    assert_contains(script_run(*state, "var o = Object.create(null); o.o = o;\nthrow o"),
                    "it threw a value that cannot be shown");
    assert_contains(script_run(*state, "ThisEntity.subscribeToMessage('entityTick', 'absent')"),
                    "\"absent\", which is no function on globalThis");
}

static void a_tick_brings_its_dt_in_seconds(void **state) {
    assert_string_equal(script_run(*state, "ThisEntity.subscribeToMessage('entityTick',"
                                           "function (message, params, dt) { CSP.Log(dt); })"),
                        "0.016");
}

static void a_component_can_be_named(void **state) {
    assert_string_equal(
        script_run(*state, "var made = ThisEntity.ensureComponent('Lamp', 'old'), id = made.id;"
                           "made.label = 'kept'; made.name = 'new';"
                           "attempt(function () { made.name = 'x'.repeat(1e5); });"
                           "CSP.Log(made.name, made.label, made.id === id, made.isAlive,"
                           "ThisEntity.ensureComponent('Lamp', 'new') === made,"
                           "ThisEntity.ensureComponent('Lamp', 'old') === made)"),
        "value: a component's name has 100000 bytes; the limit is 1024|new kept true true true "
        "true");
}

static void compiled_lines_are_mapped(void **state) {
    assert_string_equal(script_run(*state, "function helper() { throw new Error('x'); }\n"
                                           "function mine() { helper(); }\nmine();\n"
                                           "//# syntityLines=3:7 main.ts\n"
                                           "//# syntityLines=2:40,9:41 lib/my util.ts\n"),
                        "script of entity \"Amp\", lib/my util.ts:40: Error: x\n"
                        "    at mine (lib/my util.ts:40)\n    at main.ts:7");
}

static void a_system_that_throws_sees_its_changes_again(void **state) {
    assert_contains(script_run(*state, "var runs = 0; TheEntitySystem.addSystem(function (step) {"
                                       "  if (++runs === 1) { throw new Error('not yet'); }"
                                       "  CSP.Log(step.rows.length);"
                                       "}, {query: {changed: ['Lamp']}}); CSP.Log('added')"),
                    "added");
    assert_contains(script_tick_log(*state), "not yet");
    assert_string_equal(script_tick_log(*state), "1");
    assert_string_equal(script_tick_log(*state), "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(ticks_carry_their_time),
        SCRIPT_TEST(entities_loaded_follows_every_start),
        SCRIPT_TEST(a_new_source_restarts_and_a_removal_ends),
        SCRIPT_TEST(an_idle_script_needs_no_tick),
        SCRIPT_TEST(messages_arrive_in_order_and_unevaluated),
        SCRIPT_TEST(scripts_talk_across_entities_on_the_next_tick),
        SCRIPT_TEST(unsubscribing_holds_from_inside_a_callback),
        SCRIPT_TEST(a_subscribed_property_reports_each_later_change_once),
        SCRIPT_TEST(timers_follow_the_ticks),
        SCRIPT_TEST(a_system_gets_its_rows_in_its_stage),
        SCRIPT_TEST(a_system_sees_changes_and_ends_with_its_script),
        SCRIPT_TEST(a_bad_system_leaves_nothing),
        SCRIPT_TEST(an_error_names_its_entity_line_and_stack_and_stops_nothing),
        SCRIPT_TEST(any_thrown_value_has_a_line),
        SCRIPT_TEST(a_tick_brings_its_dt_in_seconds),
        SCRIPT_TEST(a_component_can_be_named),
        SCRIPT_TEST(compiled_lines_are_mapped),
        SCRIPT_TEST(a_system_that_throws_sees_its_changes_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
