/* What scripts see of entities, components and values. */
#include <stdio.h>

#include "support/script_world.h"

#define WITH_LAMP "var lamp = ThisEntity.getLampComponents()[0];"

static uint32_t entity_count(script_world *fixture) {
    uint32_t count = 0;
    assert_int_equal(syn_world_get_entities(fixture->world, NULL, 0, &count), SYN_OK);
    return count;
}

static void every_type_is_written_and_read(void **state) {
    script_world *fixture = *state;
    assert_string_equal(
        script_run(fixture, WITH_LAMP
                   "lamp.glow = 0.25; lamp.count = -9007199254740991; lamp.on = true;"
                   "lamp.label = 'hi'; lamp.size = [3, 4]; lamp.turn = [1, 0, 0, 0];"
                   "lamp.color = new Float32Array([5, 6, 7]); lamp.tags = {b: '2', a: '1'};"
                   "CSP.Log(lamp)"),
        "{\"glow\":0.25,\"count\":-9007199254740991,\"on\":true,\"label\":\"hi\",\"size\":[3,4],"
        "\"color\":[5,6,7],\"turn\":[1,0,0,0],\"tags\":{\"a\":\"1\",\"b\":\"2\"},\"mode\":0}");
    float glow = 0;
    assert_int_equal(syn_get_float(fixture->world, fixture->lamp, LAMP_GLOW, &glow), SYN_OK);
    assert_true(glow == 0.25F);
}

static void a_refused_assignment_throws_and_changes_nothing(void **state) {
    static const char *const cases[][2] = {
        {"glow = 2", "range: Lamp.glow: 2 is outside"},
        {"mode = 5", "option: Lamp.mode: 5"},
        {"glow = NaN", "value: Lamp.glow"},
        {"glow = Infinity", "value: Lamp.glow"},
        {"glow = 1e39", "value: Lamp.glow"},
        {"glow = '0.1'", "type: Lamp.glow"},
        {"glow = new Number(0.1)", "type: Lamp.glow: an object"},
        {"glow = null", "type: Lamp.glow: null"},
        {"count = 1.5", "type: Lamp.count"},
        {"count = 1e16", "value: Lamp.count"},
        {"on = 1", "type: Lamp.on"},
        {"label = 5", "type: Lamp.label"},
        {"label = undefined", "type: Lamp.label: undefined"},
        {"label = Symbol('s')", "type: Lamp.label: a symbol"},
        {"label = 'a\\0b'", "value: Lamp.label"},
        {"label = '\\ud83d'", "lone surrogate"},
        {"color = [1, 2]", "type: Lamp.color"},
        {"color = [1, 2, 3, 4, 5]", "type: Lamp.color: an array of length 5"},
        {"color = ['2', 2, 3]", "type: Lamp.color: an array with a string"},
        {"color = [1, '2', 3]", "type: Lamp.color: an array with a string"},
        {"color = [1, 2, '2']", "type: Lamp.color: an array with a string"},
        {"color = [NaN, 2, 3]", "value: Lamp.color"},
        {"color = [1, NaN, 3]", "value: Lamp.color"},
        {"color = [1, 2, NaN]", "value: Lamp.color"},
        {"color = [Infinity, 2, 3]", "value: Lamp.color"},
        {"color = [1, Infinity, 3]", "value: Lamp.color"},
        {"color = [1, 2, Infinity]", "value: Lamp.color"},
        {"color = [1e39, 2, 3]", "value: Lamp.color"},
        {"color = [1, 1e39, 3]", "value: Lamp.color"},
        {"color = [1, 2, 1e39]", "value: Lamp.color"},
        {"color = {0: 1, 1: 2, 2: 3, length: 3}", "type: Lamp.color: an object"},
        {"tags = {a: 1}", "type: Lamp.tags: an object with a number"},
        {"tags = {a: 'x\\0y'}", "value: a value of the map"},
        {"tags = new Date()", "type: Lamp.tags"},
        {"glwo = 1", "not_found: Lamp has no property \"glwo\"; did you mean \"glow\"?"},
        {"anything = 1", "not_found: Lamp has no property \"anything\""},
        {"colour", "did you mean \"color\"?"},
        {"secret = 1", "access: Lamp.secret is not scriptable"},
        {"id = 1", "type: \"id\" is read-only"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        char source[256];
        snprintf(source, sizeof source,
                 WITH_LAMP "var before = JSON.stringify(lamp); attempt(function () { lamp.%s; });"
                           "CSP.Log(JSON.stringify(lamp) === before ? 'same' : 'changed')",
                 cases[index][0]);
        const char *log = script_run(*state, source);
        assert_contains(log, cases[index][1]);
        assert_contains(log, "|same");
    }
}

static void a_string_is_refused_in_every_lane(void **state) {
    const char *source = WITH_LAMP "var before = JSON.stringify(lamp);"
                                   "['size', 'color', 'turn'].forEach(function (name) {"
                                   "  lamp[name].forEach(function (_, lane) {"
                                   "    var lanes = lamp[name]; lanes[lane] = '0.5';"
                                   "    try { lamp[name] = lanes; }"
                                   "    catch (e) { CSP.Log(name, lane, e.status); } }); });"
                                   "CSP.Log(JSON.stringify(lamp) === before)";
    assert_string_equal(script_run(*state, source),
                        "size 0 type|size 1 type|color 0 type|color 1 type|color 2 type|"
                        "turn 0 type|turn 1 type|turn 2 type|turn 3 type|true");
}

static void an_inexact_int_throws_when_read(void **state) {
    script_world *fixture = *state;
    assert_int_equal(syn_set_int(fixture->world, fixture->lamp, LAMP_COUNT, (INT64_C(1) << 53) + 1),
                     SYN_OK);
    assert_string_equal(
        script_run(fixture, WITH_LAMP "attempt(function () { lamp.count; })"),
        "value: Lamp.count: a script's number cannot hold 9007199254740993 exactly");
}

static void vectors_and_maps_are_copies(void **state) {
    assert_string_equal(script_run(*state,
                                   WITH_LAMP "lamp.color[0] = 9; lamp.tags.a = 'b';"
                                             "CSP.Log(lamp.color, lamp.tags);"
                                             "lamp.tags = JSON.parse('{\"toString\": \"x\"}');"
                                             "CSP.Log(lamp.tags.toString)"),
                        "[1,1,1] {}|x");
}

static void emoji_cross_both_ways(void **state) {
    script_world *fixture = *state;
    assert_int_equal(syn_set_string(fixture->world, fixture->lamp, LAMP_LABEL, SYN_TEXT("a🎸")),
                     SYN_OK);
    script_entity(fixture, "🥁", 0);
    assert_string_equal(
        script_run(
            fixture, WITH_LAMP
            "CSP.Log(lamp.label.length, lamp.label === 'a🎸', lamp.label === 'a\\ud83c\\udfb8',"
            "        TheEntitySystem.getEntityByName('🥁').name, '\\ud83c', "
            "/🎸/.test(lamp.label));"
            "lamp.tags = {'🎹': '🎺'}; CSP.Log(lamp.tags['🎹']); lamp.label += '🎻한'"),
        "3 true true 🥁 \xEF\xBF\xBD true|🎺");
    syn_text label;
    assert_int_equal(syn_get_string(fixture->world, fixture->lamp, LAMP_LABEL, &label), SYN_OK);
    assert_string_equal(label.data, "a🎸🎻한");
}

static void both_scriptable_flags_hold(void **state) {
    script_world *fixture = *state;
    script_component(fixture, fixture->entity, VAULT);
    script_component(fixture, fixture->entity, MARKER);
    assert_string_equal(
        script_run(
            fixture, WITH_LAMP
            "CSP.Log(typeof ThisEntity.getVaultComponents, typeof ThisEntity.getMarkerComponents,"
            "        typeof ThisEntity.getScriptComponents, lamp.secret, 'secret' in lamp,"
            "        ThisEntity.getComponents().map(function (c) { return c.type; }));"
            "attempt(function () { ThisEntity.getComponents('Vault'); });"
            "attempt(function () { ThisEntity.addComponent(13); });"
            "attempt(function () { lamp.subscribeToPropertyChange(8, 'm'); });"
            "var get = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(lamp), 'glow').get;"
            "attempt(function () { get.call(ThisEntity.getComponent('Marker')); });"
            "attempt(function () { get.call({}); }); attempt(function () { get.call(ThisEntity); "
            "})"),
        "undefined undefined undefined undefined false [900,902]|access: Vault is not scriptable|"
        "access: Script is not scriptable|access: Lamp.secret is not scriptable|"
        "type: this accessor belongs to another type|type: this is not a component|"
        "type: this is not a component");
}

static void components_share_a_prototype_and_keep_their_identity(void **state) {
    script_world *fixture = *state;
    syn_component second = 0;
    assert_int_equal(
        syn_component_add(fixture->world, fixture->entity, LAMP, SYN_TEXT("left"), &second),
        SYN_OK);
    script_component(fixture, fixture->entity, SPARKLE);
    assert_string_equal(
        script_run(
            fixture,
            "var lamps = ThisEntity.getLampComponents(), keys = [];"
            "for (var key in lamps[0]) { keys.push(key); }"
            "CSP.Log(keys.join(), lamps[1].id - lamps[0].id, lamps[1].type, lamps[1].name,"
            "  Object.getPrototypeOf(lamps[0]) === Object.getPrototypeOf(lamps[1]),"
            "  ThisEntity.getComponents('Glowing')[1] === lamps[1], lamps[0].entity === ThisEntity,"
            "  ThisEntity.getSparkleComponents()[0].name, ThisEntity.getTransformComponents(),"
            "  ThisEntity.getComponent('Transform'))"),
        "glow,count,on,label,size,color,turn,tags,mode 1 900 left true true true own [] null");
}

static void a_kept_reference_to_what_is_gone_throws(void **state) {
    script_world *fixture = *state;
    syn_entity other = script_entity(fixture, "Other", 0);
    script_run(fixture, WITH_LAMP "var other = TheEntitySystem.getEntityByName('Other');"
                                  "setTimeout(function () { CSP.Log(lamp.isAlive, other.isAlive);"
                                  "  attempt(function () { lamp.glow; });"
                                  "  attempt(function () { lamp.glow = 1; });"
                                  "  attempt(function () { other.position; }); })");
    assert_int_equal(syn_component_remove(fixture->world, fixture->lamp), SYN_OK);
    assert_int_equal(syn_entity_destroy(fixture->world, other), SYN_OK);
    script_component(fixture, fixture->entity, LAMP);
    assert_string_equal(script_tick_log(fixture),
                        "false false|handle: this Lamp has been removed|handle: this Lamp has been "
                        "removed|handle: this entity has been destroyed");
}

static void a_component_may_go_while_its_value_is_read(void **state) {
    assert_contains(script_run(*state, WITH_LAMP "attempt(function () { lamp.tags = "
                                                 "{get a() { lamp.remove(); return 'b'; }}; })"),
                    "handle: ");
}

static void the_pose_is_the_identity_until_written(void **state) {
    assert_string_equal(
        script_run(*state,
                   "var e = ThisEntity; CSP.Log(e.position, e.rotation, e.scale);"
                   "try { e.position = [1, NaN, 3]; } catch (error) { CSP.Log(e.getComponent(1)); }"
                   "e.position = [1, 2, 3]; e.scale = [2, 2, 2];"
                   "var child = TheEntitySystem.createEntity('Child', {parent: e});"
                   "child.position = [1, 0, 0];"
                   "CSP.Log(e.getTransformComponents().length, child.globalPosition,"
                   "        child.globalRotation, child.globalScale);"
                   "attempt(function () { e.postion = [0, 0, 0]; })"),
        "[0,0,0] [0,0,0,1] [1,1,1]|null|1 [3,2,3] [0,0,0,1] [2,2,2]|"
        "not_found: an entity has no property \"postion\"; did you mean \"position\"?");
}

static void parents_are_set_by_id(void **state) {
    const char *log = script_run(
        *state,
        "var e = ThisEntity, p = TheEntitySystem.createEntity('P');"
        "CSP.Log(e.parentId, e.parentEntity, /^[0-9a-f]{32}$/.test(e.id));"
        "e.parentId = p.id; CSP.Log(e.parentId === p.id, e.parentEntity.name, p.getChildren()[0] "
        "=== e);"
        "attempt(function () { p.parentId = e.id; }); attempt(function () { e.parentId = 'x'; });"
        "attempt(function () { e.parentId = 7; }); e.removeParentEntity(); CSP.Log(e.parentId)");
    assert_contains(log, "null null true|true P true|hierarchy: ");
    assert_contains(log, "|not_found: parentId: there is no entity with the id \"x\"|"
                         "type: an entity's id must be a string|null");
}

static void the_entity_system_lists_and_finds(void **state) {
    assert_string_equal(
        script_run(
            *state,
            "var s = TheEntitySystem, me = s.createEntity('Me', {lifetime: 'session'});"
            "s.createEntity('Hat', {lifetime: 'local', parent: me});"
            "function names(list) { return list.map(function (e) { return e.name; }).join(); }"
            "CSP.Log(names(s.getEntities()), names(s.getObjects()), names(s.getAvatars()),"
            "  names(s.getRootHierarchyEntities()), s.getEntityById(me.id) === me,"
            "  s.getIndexOfEntity(me.id), s.getIndexOfEntity('0'), s.getEntityById('0'),"
            "  s.getEntityByName('Nobody'));"
            "attempt(function () { s.createEntity('X', {parnet: me}); });"
            "attempt(function () { s.createEntity('X', me); })"),
        "Amp,Me,Hat Amp Me Amp,Me true 1 -1 null null|"
        "argument: there is no option \"parnet\"; did you mean \"parent\"?|"
        "type: options must be a plain object, such as {parent: ...}");
}

static void a_keyed_create_survives_a_restart(void **state) {
    script_world *fixture = *state;
    const char *source = "var e = TheEntitySystem.ensureEntity('door');"
                         "CSP.Log(++e.ensureComponent('Lamp').count, e.getComponents().length)";
    assert_string_equal(script_run(fixture, source), "1 1");
    script_run(fixture, "");
    assert_string_equal(script_run(fixture, source), "2 1");
    assert_int_equal(entity_count(fixture), 2);
}

static void values_given_to_an_ensure_are_initial(void **state) {
    script_world *fixture = *state;
    assert_string_equal(script_run(fixture,
                                   "var e = TheEntitySystem.ensureEntity('door');"
                                   "e.ensureComponent('Lamp', '', {count: 5}).count++;"
                                   "CSP.Log(e.ensureComponent('Lamp', '', {count: 5}).count,"
                                   "        e.addComponent('Lamp', 'second', {count: 2}).count);"
                                   "try { e.addComponent('Lamp', '', {cuont: 1}); } catch (error) {"
                                   "  CSP.Log(error.status, e.getComponents().length); }"),
                        "6 2|not_found 2");
}

static void a_script_may_destroy_its_own_entity_alone(void **state) {
    script_world *fixture = *state;
    script_set(fixture, script_entity(fixture, "Other", 0), "var idle");
    const char *log = script_run(
        fixture, "ThisEntity.subscribeToMessage('entityTick', function () { CSP.Log('ticked'); });"
                 "attempt(function () { TheEntitySystem.getEntityByName('Other').destroy(); });"
                 "attempt(function () { ThisEntity.clone(); });"
                 "ThisEntity.destroy(); CSP.Log(ThisEntity.isAlive)");
    assert_string_equal(log,
                        "access: a script may not destroy entity \"Other\", which has a Script "
                        "of its own|access: a script may not add, change or remove a Script|false");
    assert_string_equal(script_tick_log(fixture), "");
    assert_int_equal(entity_count(fixture), 1);
}

static void store_as_prefab(script_world *fixture, syn_entity root) {
    syn_text scene;
    assert_int_equal(syn_scene_save(fixture->world, root, &scene), SYN_OK);
    assert_int_equal(
        syn_set_string(fixture->world, fixture->lamp, LAMP_LABEL, scene.data, scene.length),
        SYN_OK);
    assert_int_equal(syn_entity_destroy(fixture->world, root), SYN_OK);
}

static void a_prefab_is_made_whole_or_not_at_all(void **state) {
    script_world *fixture = *state;
    syn_entity root = script_entity(fixture, "Post", 0);
    script_component(fixture, script_entity(fixture, "Bulb", root), LAMP);
    store_as_prefab(fixture, root);
    const char *log = script_run(
        fixture, WITH_LAMP
        "function make(overrides) { return TheEntitySystem.instantiate(JSON.parse(lamp.label),"
        "                              {parent: ThisEntity, overrides: overrides}); }"
        "var post = make({'Bulb/Lamp.glow': 1});"
        "CSP.Log(post.name, post.parentEntity.name, "
        "post.getChildren()[0].getComponent('Lamp').glow);"
        "attempt(function () { make({'Bulb/Lamp.secret': 2}); });"
        "attempt(function () { make({'Bulb/Lamp.glow': 2}); })");
    assert_contains(log, "Post Amp 1|access: Lamp.secret is not scriptable (in the override "
                         "\"Bulb/Lamp.secret\")|range: Lamp.glow");
    assert_int_equal(entity_count(fixture), 3);
}

static void overrides_of_every_kind_are_converted(void **state) {
    script_world *fixture = *state;
    syn_entity root = script_entity(fixture, "Post", 0);
    script_component(fixture, root, LAMP);
    script_component(fixture, root, SYN_TRANSFORM);
    for (int child = 0; child < 100; child++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", child);
        script_component(fixture, script_entity(fixture, name, root), SYN_TRANSFORM);
    }
    store_as_prefab(fixture, root);
    const char *log = script_run(
        fixture, WITH_LAMP
        "function make(overrides) { return TheEntitySystem.instantiate(lamp.label,"
        "                                                             {overrides: overrides}); }"
        "var all = {'Lamp.label': 'a\\ud83d\\ude00', 'Lamp.tags': {k: 'v'}};"
        "for (var n = 0; n < 100; n++) { all[n + '/Transform.position'] = [n, 1, 2]; }"
        "var post = make(all), made = post.getComponent('Lamp'), sum = 0;"
        "post.getChildren().forEach(function (child) {"
        "    sum += child.getComponent('Transform').position[0]; });"
        "CSP.Log(made.label.length, made.tags.k, sum);"
        "attempt(function () { make({'Lamp.glow': null}); });"
        "attempt(function () { make({'Transform.scale': [1, 'a', 3]}); })");
    assert_contains(log, "3 v 4950|type: Lamp.glow: null is not of type float (in the override");
    assert_contains(log, "Transform.scale: a list that holds \"a\" is not of type vec3");
}

static void a_prefab_cannot_bring_a_script(void **state) {
    script_world *fixture = *state;
    syn_entity root = script_entity(fixture, "Horse", 0);
    script_set(fixture, root, "CSP.Log('inside')");
    store_as_prefab(fixture, root);
    assert_contains(script_run(fixture, WITH_LAMP
                               "attempt(function () { TheEntitySystem.instantiate(lamp.label); })"),
                    "a script may not add, change or remove a Script");
    assert_int_equal(entity_count(fixture), 1);
}

static void a_prefab_brings_only_what_the_script_could_write(void **state) {
    static const char *const cases[][2] = {
        {"900, {key: 0, type: 'float', value: 2}", "range: Lamp.glow: 2 is outside"},
        {"900, {key: 9, type: 'int', value: 5}", "option: Lamp.mode: 5"},
        {"900, {key: 8, type: 'int', value: 1}", "access: Lamp.secret is not scriptable"},
        {"901", "access: Vault is not scriptable"},
        {"4000", "not_found: no schema has the typeId 4000"},
        {"900, {key: 50, type: 'int', value: 1}", "not_found: Lamp has no property of key 50"},
        {"900, {key: 0, type: 'int', value: 9, disputed: true}", "no property of key 0 and type"},
        {"900, {key: 8, type: 'int', value: 7}, {key: 0, type: 'float', value: 1}", "made 1"},
    };
    script_world *fixture = *state;
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        char source[1024];
        (void)snprintf(source, sizeof source,
                       "function make(typeId) { var values = [].slice.call(arguments, 1);"
                       "  return TheEntitySystem.instantiate({format: 'syntity-scene', version: 1,"
                       "    entities: [{id: ThisEntity.id,"
                       "                components: [{typeId: typeId, properties: values}]}]}); }"
                       "attempt(function () { CSP.Log('made', make(%s).getComponent(900).glow); })",
                       cases[index][0]);
        assert_int_equal(entity_count(fixture), 1);
        assert_contains(script_run(fixture, source), cases[index][1]);
    }
    assert_int_equal(entity_count(fixture), 2);
}

static void a_clone_keeps_what_the_script_could_not_write(void **state) {
    script_world *fixture = *state;
    syn_entity safe = script_entity(fixture, "Safe", 0);
    assert_int_equal(syn_set_int(fixture->world, script_component(fixture, safe, VAULT), 0, 1234),
                     SYN_OK);
    assert_string_equal(script_run(fixture, "var safe = TheEntitySystem.getEntityByName('Safe');"
                                            "safe.clone().parentId = ThisEntity.id;"),
                        "");
    syn_component vault = 0;
    uint32_t key = 0;
    int64_t code = 0;
    assert_int_equal(syn_entity_find_property(fixture->world, fixture->entity,
                                              SYN_TEXT("Safe/Vault.code"), &vault, &key),
                     SYN_OK);
    assert_int_equal(syn_get_int(fixture->world, vault, key, &code), SYN_OK);
    assert_int_equal(code, 1234);
}

static void local_scope_writes_no_replicated_state(void **state) {
    script_world *fixture = *state;
    syn_component script = script_set(fixture, fixture->entity, "");
    assert_int_equal(syn_set_int(fixture->world, script, SYN_SCRIPT_SCOPE, 0), SYN_OK);
    assert_string_equal(
        script_run(
            fixture, WITH_LAMP
            "CSP.Log([function () { lamp.glow = 1; }, function () { lamp.on = true; },"
            "  function () { lamp.remove(); }, function () { ThisEntity.position = [1, 1, 1]; },"
            "  function () { ThisEntity.destroy(); },"
            "  function () { TheEntitySystem.createEntity('', {lifetime: 'session'}); },"
            "  function () { ThisEntity.addComponent('Sparkle').rate = 2; },"
            "  function () { TheEntitySystem.createEntity('', {parent: ThisEntity}).position = [1, "
            "1, 1]; },"
            "  function () { ThisEntity.postMessage('m', 1, 'all'); }"
            "].map(function (f) { try { f(); return 'ok'; } catch (e) { return e.status; } "
            "}).join())"),
        "access,access,access,access,access,access,ok,ok,ok");
    assert_int_equal(syn_set_float(fixture->world, fixture->lamp, LAMP_GLOW, 1), SYN_OK);
}

static void scripts_see_nothing_of_each_other(void **state) {
    script_world *fixture = *state;
    script_run(fixture, WITH_LAMP "globalThis.mine = 1; Object.prototype.failed = 1;"
                                  "Array.prototype.map = null; CSP.Log = null;"
                                  "Object.getPrototypeOf(lamp).extra = 1;"
                                  "Object.getPrototypeOf(ThisEntity).getLampComponents = null");
    script_set(
        fixture, script_entity(fixture, "Other", 0),
        "CSP.Log(typeof mine, {}.failed, typeof [].map, typeof Duktape, typeof Buffer,"
        " typeof require, TheEntitySystem.getEntityByName('Amp').getLampComponents()[0].extra)");
    assert_string_equal(script_tick_log(fixture),
                        "undefined undefined function undefined undefined undefined undefined");
}

static void edits_have_a_script_origin(void **state) {
    script_world *fixture = *state;
    script_set(fixture, fixture->entity,
               WITH_LAMP "lamp.on = true; lamp.invokeAction('flash', {n: 2})");
    assert_int_equal(syn_world_set_event_mask(fixture->world, SYN_ALL_EVENTS), SYN_OK);
    script_tick(fixture);
    syn_event event = {.size = sizeof event};
    assert_int_equal(syn_world_next_event(fixture->world, &event), SYN_OK);
    assert_int_equal(event.kind, SYN_EVENT_PROPERTY_CHANGED);
    assert_int_equal(event.origin, SYN_ORIGIN_SCRIPT);
    assert_int_equal(syn_world_next_event(fixture->world, &event), SYN_OK);
    assert_int_equal(event.kind, SYN_EVENT_ACTION);
    assert_int_equal(event.component, fixture->lamp);
    assert_string_equal(event.name.data, "flash");
    assert_string_equal(event.text.data, "{\"n\":2}");
}

static void secure_random_values_fill_just_the_view(void **state) {
    assert_string_equal(
        script_run(*state, "var all = new Uint32Array(202), view = all.subarray(1, 201), seen = {};"
                           "var same = crypto.getRandomValues(view) === view;"
                           "for (var i = 0; i < 200; i++) { seen[view[i]] = true; }"
                           "CSP.Log(same, all[0], all[201], Object.keys(seen).length > 195)"),
        "true 0 0 true");
}

static void secure_random_values_need_a_small_array_of_integers(void **state) {
    assert_string_equal(
        script_run(*state, "CSP.Log([undefined, [1], new Float32Array(1), new ArrayBuffer(1),"
                           "  new Uint8Array(65537), new Int8Array(65536), new Int16Array(0)"
                           "].map(function (array) {"
                           "  try { return crypto.getRandomValues(array).length; }"
                           "  catch (error) { return error.status; } }).join(' '))"),
        "type type type type limit 65536 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(every_type_is_written_and_read),
        SCRIPT_TEST(a_refused_assignment_throws_and_changes_nothing),
        SCRIPT_TEST(a_string_is_refused_in_every_lane),
        SCRIPT_TEST(an_inexact_int_throws_when_read),
        SCRIPT_TEST(vectors_and_maps_are_copies),
        SCRIPT_TEST(emoji_cross_both_ways),
        SCRIPT_TEST(both_scriptable_flags_hold),
        SCRIPT_TEST(components_share_a_prototype_and_keep_their_identity),
        SCRIPT_TEST(a_kept_reference_to_what_is_gone_throws),
        SCRIPT_TEST(a_component_may_go_while_its_value_is_read),
        SCRIPT_TEST(the_pose_is_the_identity_until_written),
        SCRIPT_TEST(parents_are_set_by_id),
        SCRIPT_TEST(the_entity_system_lists_and_finds),
        SCRIPT_TEST(a_keyed_create_survives_a_restart),
        SCRIPT_TEST(values_given_to_an_ensure_are_initial),
        SCRIPT_TEST(a_script_may_destroy_its_own_entity_alone),
        SCRIPT_TEST(a_prefab_is_made_whole_or_not_at_all),
        SCRIPT_TEST(overrides_of_every_kind_are_converted),
        SCRIPT_TEST(a_prefab_cannot_bring_a_script),
        SCRIPT_TEST(a_prefab_brings_only_what_the_script_could_write),
        SCRIPT_TEST(a_clone_keeps_what_the_script_could_not_write),
        SCRIPT_TEST(local_scope_writes_no_replicated_state),
        SCRIPT_TEST(scripts_see_nothing_of_each_other),
        SCRIPT_TEST(edits_have_a_script_origin),
        SCRIPT_TEST(secure_random_values_fill_just_the_view),
        SCRIPT_TEST(secure_random_values_need_a_small_array_of_integers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
