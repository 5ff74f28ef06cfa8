/* Every limit stops its offender alone. The offenders also run in WebAssembly. */
#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/allocation.h"
#include "support/script_world.h"

#define COUNTER                                                                                    \
    "var lamp = ThisEntity.getLampComponents()[0];"                                                \
    "ThisEntity.subscribeToMessage('entityTick', function () { lamp.count++; });"

static syn_script_limits limits_of(script_world *fixture) {
    syn_script_limits limits = {.size = sizeof limits};
    assert_int_equal(syn_world_get_script_limits(fixture->world, &limits), SYN_OK);
    return limits;
}

static void set_limits(script_world *fixture, syn_script_limits limits) {
    assert_int_equal(syn_world_set_script_limits(fixture->world, &limits), SYN_OK);
}

static int64_t count_of(script_world *fixture, syn_component lamp) {
    int64_t count = 0;
    assert_int_equal(syn_get_int(fixture->world, lamp, LAMP_COUNT, &count), SYN_OK);
    return count;
}

static cJSON *read_offenders(void) {
    static char text[1 << 15];
    FILE *file = fopen(SYN_SOURCE_DIR "/tests/script/offenders.json", "rb");
    assert_non_null(file);
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    return cJSON_ParseWithLength(text, length);
}

static const char *member(const cJSON *offender, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(offender, name));
}

static void run_offender(script_world *fixture, const cJSON *offender) {
    const char *limit = member(offender, "limit");
    syn_script_limits limits = limits_of(fixture);
    /* Only the limit under test is near, so that a slow machine changes no outcome. */
    limits.call_ms = strcmp(limit, "call_ms") == 0 ? 40 : 60000;
    limits.tick_ms = strcmp(limit, "tick_ms") == 0 ? 40 : 60000;
    limits.total_ms = 60000;
    limits.memory_bytes = strcmp(limit, "call_ms") == 0 ? 1U << 30 : 2U << 20;
    limits.creations = 500;
    set_limits(fixture, limits);
    script_set(fixture, fixture->entity, COUNTER);
    syn_entity entity = script_entity(fixture, "Offender", 0);
    script_set(fixture, entity, member(offender, "source"));
    assert_int_equal(
        syn_world_set_event_mask(fixture->world, SYN_EVENT_BIT(SYN_EVENT_SCRIPT_ERROR)), SYN_OK);
    enum { TICKS = 14 };
    for (int tick = 0; tick < TICKS; tick++) {
        script_tick(fixture);
    }
    syn_event event = {.size = sizeof event};
    if (syn_world_next_event(fixture->world, &event) != SYN_OK || event.status != SYN_ERR_LIMIT ||
        event.entity != entity || !strstr(event.text.data, limit)) {
        fail_msg("%s was not stopped by %s: %s", member(offender, "name"), limit, fixture->log);
    }
    assert_int_equal(syn_world_next_event(fixture->world, &event), SYN_DONE);
    assert_int_equal(count_of(fixture, fixture->lamp), TICKS);
}

static void each_offender_is_stopped_and_its_neighbour_goes_on(void **state) {
    cJSON *offenders = read_offenders();
    assert_true(cJSON_GetArraySize(offenders) > 0);
    const cJSON *offender = NULL;
    cJSON_ArrayForEach(offender, offenders) {
        assert_int_equal(script_world_setup(state), 0);
        run_offender(*state, offender);
        assert_int_equal(script_world_teardown(state), 0);
    }
    cJSON_Delete(offenders);
}

static void deep_input_never_overflows_the_stack(void **state) {
    static const char *const sources[] = {
        "eval('('.repeat(1e5))",
        "eval('function f() {'.repeat(1e4))",
        "JSON.parse('['.repeat(1e5))",
        "new RegExp('('.repeat(1e5))",
        "/(?:a|b)*c/.test('a'.repeat(1e5))",
        "var a = []; for (var i = 0; i < 1e4; i++) { a = [a]; } JSON.stringify(a)",
        "var a = []; for (var i = 0; i < 1e4; i++) { a = [a]; } String(a)",
    };
    for (size_t index = 0; index < sizeof sources / sizeof *sources; index++) {
        assert_contains(script_run(*state, sources[index]), "script of entity \"Amp\", line 1: ");
    }
}

static void the_stack_and_the_depth_are_configurable(void **state) {
    script_world *fixture = *state;
    syn_script_limits limits = limits_of(fixture);
    assert_string_equal(script_run(fixture, "function f(n) { if (n) { [n - 1].forEach(f); } }"
                                            "f(20); CSP.Log('fits')"),
                        "fits");
    limits.stack_bytes = 12 << 10;
    set_limits(fixture, limits);
    assert_contains(script_run(fixture, "function f(n) { if (n) { [n - 1].forEach(f); } } f(60)"),
                    "stopped, as it needed more than 12288 bytes of stack (the limit stack_bytes)");
    limits.stack_bytes = 256 << 10;
    limits.call_depth = 10;
    set_limits(fixture, limits);
    assert_contains(script_run(fixture, "function f(n) {\nif (n) { f(n - 1); } } f(20)"),
                    "line 2: stopped, as it nested more than 10 calls (the limit call_depth)");
}

static void a_zero_limit_is_refused(void **state) {
    script_world *fixture = *state;
    syn_script_limits limits = limits_of(fixture);
    limits.call_ms = 1;
    limits.messages = 0;
    assert_int_equal(syn_world_set_script_limits(fixture->world, &limits), SYN_ERR_ARGUMENT);
    assert_int_equal(limits_of(fixture).call_ms, 250);
}

static void a_stopped_script_waits_for_a_touch(void **state) {
    script_world *fixture = *state;
    syn_component script =
        script_set(fixture, fixture->entity, COUNTER "(function f() { f(); })()");
    assert_contains(script_tick_log(fixture), "stopped");
    assert_string_equal(script_tick_log(fixture), "");
    assert_int_equal(count_of(fixture, fixture->lamp), 0);
    assert_int_equal(syn_touch(fixture->world, script, SYN_SCRIPT_SOURCE), SYN_OK);
    assert_contains(script_tick_log(fixture), "stopped");
}

static void garbage_and_what_was_destroyed_do_not_count(void **state) {
    script_world *fixture = *state;
    syn_script_limits limits = limits_of(fixture);
    limits.call_ms = limits.tick_ms = 60000;
    limits.memory_bytes = 300 << 10;
    limits.creations = 5;
    set_limits(fixture, limits);
    assert_string_equal(
        script_run(fixture, "for (var i = 0; i < 500; i++) {"
                            "  var cycle = {bytes: new Uint8Array(1e4)}; cycle.self = cycle;"
                            "  var e = TheEntitySystem.createEntity();"
                            "  e.addComponent('Lamp').label = 'x'.repeat(1e4); e.destroy(); }"
                            "CSP.Log('done')"),
        "done");
}

static void scripts_take_turns_when_the_tick_is_used_up(void **state) {
    enum { SCRIPTS = 4 };
    script_world *fixture = *state;
    syn_component lamps[SCRIPTS];
    for (int index = 0; index < SCRIPTS; index++) {
        syn_entity entity = script_entity(fixture, "", 0);
        lamps[index] = script_component(fixture, entity, LAMP);
        script_set(fixture, entity,
                   "var lamp = ThisEntity.getLampComponents()[0];"
                   "ThisEntity.subscribeToMessage('entityTick', function (m, p) {"
                   "  for (var i = 0; lamp.on && i < 5e5; i++) {}"
                   "  lamp.count = JSON.parse(p).deltaTimeMS; });");
    }
    syn_script_limits limits = limits_of(fixture);
    limits.call_ms = limits.tick_ms = 60000;
    set_limits(fixture, limits);
    script_tick(fixture);
    limits.total_ms = 1;
    set_limits(fixture, limits);
    for (int index = 0; index < SCRIPTS; index++) {
        assert_int_equal(syn_set_bool(fixture->world, lamps[index], LAMP_ON, true), SYN_OK);
    }
    for (int index = 0; index < SCRIPTS; index++) {
        assert_string_equal(script_tick_log(fixture), "");
        assert_int_equal(count_of(fixture, lamps[index]), 16 * (index + 1));
    }
}

static void a_flood_does_not_stop_its_target(void **state) {
    script_world *fixture = *state;
    script_run(fixture, "var lamp = ThisEntity.getLampComponents()[0];"
                        "ThisEntity.subscribeToMessage('m', function () { lamp.count++; })");
    for (int index = 0; index < 5000; index++) {
        assert_int_equal(syn_post_message(fixture->world, fixture->entity, SYN_TO_RUNNER,
                                          SYN_TEXT("m"), NULL, 0),
                         SYN_OK);
    }
    assert_string_equal(
        fixture->log,
        "the script of entity \"Amp\" has no room for more messages, and misses some");
    for (bool needed = true; needed; syn_world_needs_tick(fixture->world, &needed)) {
        assert_string_equal(script_tick_log(fixture), "");
    }
    assert_int_equal(count_of(fixture, fixture->lamp), 4096);
}

static void a_flood_of_lines_is_cut(void **state) {
    const char *log = script_run(*state, "for (var i = 1; i <= 1500; i++) { CSP.Log(i); }");
    assert_contains(log, "|1000|script of entity \"Amp\": its lines after the first 1000");
    assert_null(strstr(log, "1001"));
}

static void running_out_of_memory_anywhere_is_reported(void **state) {
    script_world *fixture = *state;
    bool failed = true;
    for (uint64_t successes = 0; failed; successes += 7) {
        script_run(fixture, "");
        script_set(fixture, fixture->entity,
                   COUNTER "lamp.subscribeToPropertyChange('on', 'm'); lamp.tags = {a: '🎸'};"
                           "setTimeout(CSP.Log); ThisEntity.postMessage('m', [1]);"
                           "TheEntitySystem.addSystem(CSP.Log, {query: {read: ['Lamp']}});"
                           "TheEntitySystem.createEntity().destroy(); CSP.Log('done')");
        fixture->log[0] = '\0';
        allocation_exhaust_after(successes);
        syn_status status = syn_world_tick(fixture->world, 0.016);
        failed = allocation_restore();
        assert_true(status == SYN_OK || status == SYN_ERR_MEMORY);
        if (status == SYN_OK && !strstr(fixture->log, "done")) {
            assert_contains(fixture->log, "memory");
        }
    }
    assert_string_equal(fixture->log, "done");
}

/* Calls every member of the API on every kind of `this`, with arguments that edit as they are read.
 */
static const char misuse[] =
    "var seed = %d, calls = 0, refusals = 0;"
    "function pick(list) { seed = seed * 16807 %% 2147483647; return list[seed %% list.length]; }"
    "var pool = [ThisEntity, TheEntitySystem, ThisEntity.getComponent('Lamp'),"
    "            TheEntitySystem.addSystem(step)], members = [];"
    "pool.concat(console).forEach(function (object) {"
    "  for (; object !== Object.prototype; object = Object.getPrototypeOf(object)) {"
    "    Object.getOwnPropertyNames(object).forEach(function (name) {"
    "      var d = Object.getOwnPropertyDescriptor(object, name);"
    "      members = members.concat([d.value, d.get, d.set].filter(Boolean)); }); } });"
    "members.push(setTimeout, clearTimeout, queueMicrotask);"
    "var sly = Object.defineProperty([1, 2, 3], 1, {get: function () { step(); return 2; }});"
    "var values = [undefined, null, 0, 1, 900, -1, NaN, true, '', 'Lamp', 'glow', 'on', 'all', '🎸',"
    "  'entityTick', Symbol('s'), [1, 2, 3], sly, {a: 'b'}, {get parent() { step(); }}, step,"
    "  {toJSON: step}, {query: {write: ['Lamp'], changed: ['Lamp.on']}}, new Proxy({}, {})];"
    "function step() {"
    "  if (++calls > 4000) { return; }"
    "  var self = pick(pool), member = pick(members), from = pick([values, values, pool]);"
    "  if (self === ThisEntity && member === ThisEntity.destroy) { return; }"
    "  try { var result = member.call(self, pick(from), pick(values), pick(values));"
    "        if (result && result.isAlive) { pool.push(result); } } catch (e) { refusals++; } }"
    "ThisEntity.getComponent('Lamp').remove(); pool.push(ThisEntity.addComponent('Lamp'));"
    "(function round() { setTimeout(round); for (var i = 0; i < 400; i++) { step(); }"
    "  if (refusals > 100 && refusals < calls) { TheEntitySystem.ensureEntity('Reached'); } })()";

static void random_misuse_of_the_api_only_throws(void **state) {
    for (int seed = 1; seed <= 12; seed++) {
        assert_int_equal(script_world_setup(state), 0);
        script_world *fixture = *state;
        syn_script_limits limits = limits_of(fixture);
        limits.call_ms = limits.tick_ms = limits.total_ms = 60000;
        set_limits(fixture, limits);
        char source[sizeof misuse + 16];
        snprintf(source, sizeof source, misuse, seed);
        script_set(fixture, fixture->entity, source);
        script_tick(fixture);
        syn_entity reached = 0;
        assert_int_equal(syn_world_find_entity(fixture->world, SYN_TEXT("Reached"), &reached),
                         SYN_OK);
        assert_int_not_equal(reached, 0);
        for (int tick = 0; tick < 10; tick++) {
            assert_null(strstr(script_tick_log(fixture), "stopped"));
        }
        assert_int_equal(script_world_teardown(state), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_offender_is_stopped_and_its_neighbour_goes_on),
        cmocka_unit_test(random_misuse_of_the_api_only_throws),
        SCRIPT_TEST(deep_input_never_overflows_the_stack),
        SCRIPT_TEST(the_stack_and_the_depth_are_configurable),
        SCRIPT_TEST(a_zero_limit_is_refused),
        SCRIPT_TEST(a_stopped_script_waits_for_a_touch),
        SCRIPT_TEST(garbage_and_what_was_destroyed_do_not_count),
        SCRIPT_TEST(scripts_take_turns_when_the_tick_is_used_up),
        SCRIPT_TEST(a_flood_does_not_stop_its_target),
        SCRIPT_TEST(a_flood_of_lines_is_cut),
        SCRIPT_TEST(running_out_of_memory_anywhere_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
