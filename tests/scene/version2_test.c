/* What version 2 adds: names, defaults, types of its own, the order of siblings, and streams. */
#include "scene/backup.h"
#include "support/allocation.h"
#include "support/schema_text.h"
#include "support/testing.h"

#define LAMP(name, power, default_power, more)                                                     \
    "{'typeId': 7, 'name': '" name "', 'properties': [{'key': 0, 'name': '" power "', "            \
    "'type': 'float', 'defaultValue': " #default_power "}" more "]}"
#define TAGS ", {'key': 1, 'name': 'tags', 'type': 'string[]', 'defaultValue': ['new']}"
#define SCENE(types, entities)                                                                     \
    "{'format': 'syntity-scene', 'version': 2, 'types': [" types "], 'entities': [" entities "]}"
#define ID(digit) "'0000000000000000000000000000000" #digit "'"
#define WITH(components) "{'id': " ID(1) ", 'name': 'A', 'components': {" components "}}"
#define CHILD(digit, parent) "{'id': " ID(digit) ", 'name': '" #digit "', 'parent': " parent "}"

static const char lamp[] = LAMP("Lamp", "power", 1, "");

static syn_status try_load(syn_world *world, const char *scene) {
    char *text = with_quotes(scene);
    syn_status status = scene_load_text(world, text);
    free(text);
    return status;
}

static void load(syn_world *world, const char *scene) {
    if (try_load(world, scene) != SYN_OK) {
        fail_msg("%s", scene_error(world));
    }
}

static void assert_saves(syn_world *world, const char *part) {
    char *text = scene_of(world, 0);
    char *wanted = with_quotes(part);
    assert_mentions(text, wanted);
    free(text);
    free(wanted);
}

static syn_entity named(syn_world *world, const char *name) {
    syn_entity entity = 0;
    assert_int_equal(syn_world_find_entity(world, SYN_TEXT(name), &entity), SYN_OK);
    return entity;
}

static void an_absent_value_has_the_scenes_default_and_names_are_the_scenes(void **state) {
    (void)state;
    syn_world *world = scene_world(LAMP("Light", "watts", 5, TAGS));
    load(world, SCENE(LAMP("Lamp", "power", 1, ""), WITH("'Lamp': {}")));
    assert_saves(world, "'Light': {'watts': 1}");
    load(world, SCENE("", WITH("'Light': {'watts': 3}")));
    load(world, SCENE("", WITH("'Light': {'tags': ['a']}")));
    assert_saves(world, "'Light': {'watts': 3, 'tags': ['a']}");
    load(world, SCENE(LAMP("Lamp", "power", 5, ""), WITH("'Lamp': {}")));
    assert_saves(world, "'Light': {'tags': ['a']}");
    syn_world_destroy(world);
}

static void a_world_gains_the_types_of_a_scene_only_if_it_loads(void **state) {
    (void)state;
    static const char types[] =
        "[{'interface': 'Lit', 'properties': [{'name': 'power', 'type': 'float'}]},"
        "{'typeId': 7, 'name': 'Lamp', 'implements': ['Lit'], 'replicate': false, 'properties': ["
        "{'key': 0, 'name': 'power', 'type': 'float', 'defaultValue': 0,"
        " 'range': {'min': 0, 'max': 1}}, {'key': 1, 'reserved': true},"
        "{'key': 2, 'name': '', 'type': 'bytes', 'defaultValue': ''}]}]";
    syn_world *maker = scene_world(types);
    syn_world *bare = scene_world(NULL);
    load(maker, SCENE("", WITH("'Lamp': {'power': 2, '$properties': "
                               "[{'key': 2, 'type': 'bytes', 'value': 'AP8='}]}")));
    char *scene = scene_of(maker, 0);
    char *faulty = with_change(scene, "'parent': null", "'parent': " ID(9));
    assert_int_equal(scene_load_text(bare, faulty), SYN_ERR_SCENE);
    assert_null(syn_schema_type(bare->engine, 7));
    free(faulty);
    faulty = with_change(scene, "'max': 1", "'max': -1");
    assert_int_equal(scene_load_text(bare, faulty), SYN_ERR_SCENE);
    assert_mentions(scene_error(bare), "line 17, column ");
    assert_mentions(scene_error(bare), "(at types[1].properties[0].range)");
    syn_entity entity = 0;
    syn_component component = 0;
    assert_int_equal(
        syn_scene_instantiate(bare, (uint8_t *)scene, (uint32_t)strlen(scene), 0, &entity), SYN_OK);
    assert_int_equal(syn_entity_get_component(bare, entity, 7, &component), SYN_OK);
    assert_int_equal(syn_set_float(bare, component, 0, 3), SYN_ERR_RANGE);
    assert_false(syn_find_pool(bare, 7)->replicate);
    assert_saves(bare, "'Lamp': {'power': 2, '$properties': [{'key': 2, 'type': 'bytes', ");
    assert_saves(bare, "'implements': ['Lit']");
    free(faulty);
    free(scene);
    syn_world_destroy(maker);
    syn_world_destroy(bare);
}

#define LAMP_OF(maker) "{'typeId': 7, 'name': 'Lamp', 'id': '" maker "/Lamp', 'properties': []}"

static void a_type_with_another_id_is_refused(void **state) {
    (void)state;
    syn_world *world = scene_world(LAMP_OF("ours"));
    assert_int_equal(try_load(world, SCENE(LAMP_OF("theirs"), WITH("'Lamp': {}"))), SYN_ERR_SCENE);
    assert_mentions(scene_error(world), "7 is \"ours/Lamp\" in the schema, but \"theirs/Lamp\"");
    assert_int_equal(world->entities.visible_count, 0);
    load(world, SCENE(LAMP_OF("theirs"), WITH("")));
    load(world, SCENE(LAMP_OF("ours"), WITH("'Lamp': {}")));
    load(world, SCENE(LAMP("Lamp", "power", 1, ""), WITH("'Lamp': {}")));
    syn_world_destroy(world);
}

static void a_name_under_another_number_gets_a_warning(void **state) {
    (void)state;
    static const char *const scenes[][2] = {
        {SCENE(LAMP("Old", "tags", 1, ""), ""), "is key 0 in the scene and key 1 in the schema"},
        {SCENE(LAMP("Script", "watts", 1, ""), ""), "is typeId 7 in the scene and typeId 13 in"}};
    syn_world *world = scene_world(LAMP("Lamp", "power", 1, TAGS));
    syn_world_keep_log(world, SYN_LOG_WARNING);
    for (size_t index = 0; index < SYN_COUNT_OF(scenes); index++) {
        syn_log_level level;
        syn_text line;
        load(world, scenes[index][0]);
        assert_int_equal(syn_world_next_log(world, &level, &line), SYN_OK);
        assert_mentions(line.data, scenes[index][1]);
        assert_int_equal(syn_world_next_log(world, &level, &line), SYN_DONE);
    }
    syn_world_destroy(world);
}

static void numbers_do_not_depend_on_the_order_of_members(void **state) {
    (void)state;
    syn_world *world = scene_world(lamp);
    load(world, SCENE("", WITH("'Lamp': [{'$name': 'a'}, {'$id': 2, '$number': 5}, {}],"
                               "'x-note': [1], 'Transform': {'x-note': {}}")));
    assert_saves(world, "'Transform': {},\n      'Lamp': [\n        {'$name': 'a'},\n"
                        "        {'$id': 2, '$number': 5},\n        {}\n      ]\n    }}");
    syn_ref component = syn_first_component(world, 1);
    static const uint32_t numbers[] = {0, 1, 5, 6};
    for (uint32_t index = 0; index < SYN_COUNT_OF(numbers); index++) {
        assert_int_equal(syn_row_of(component)->number, numbers[index]);
        component = syn_next_component(world, component);
    }
    syn_world_destroy(world);
}

static void a_slip_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const slips[][2] = {
        {SCENE("", WITH("'Lmap': {}")), "no component type is named \"Lmap\"; did you mean \"Lamp"},
        {SCENE("", WITH("'Lamp': {'powr': 1}")), "did you mean \"power\"? (at entities[0].compo"},
        {SCENE("", WITH("'Lamp': {'$nmae': ''}")), "did you mean \"$name\"?"},
        {SCENE("", WITH("'Lamp': {'power': 'high'}")), "found a string; write a number"},
        {SCENE("", WITH("'Lamp': 3")), "write a component as an object"},
        {SCENE("", WITH("'Pose': {}")), "no component type is named \"Pose\""},
        {SCENE("", WITH("'Lamp': [{}, {}]")), "give it another \"$name\" or \"$id\""},
        {SCENE("", WITH("'Lamp': {}, '7': {}")), "of typeId 7 twice"},
        {SCENE("", WITH("'99': {'power': 1}")), "add it to the scene's \"types\""},
        {SCENE("", WITH("'Lamp': {'power': 1, '$properties': "
                        "[{'key': 0, 'type': 'float', 'value': 2}]}")),
         "key 0 is listed twice"},
        {SCENE("{'typeId': 7, 'name': 'Lamp', 'properties': [{'key': 0, 'name': 'power', "
               "'type': 'int', 'defaultValue': 0}]}",
               WITH("'Lamp': {}")),
         "Lamp.power is of type float in the schema, but int here"},
        {SCENE("{'typeId': 7, 'name': 'Lamp'}", ""),
         "a type needs \"properties\"; add it (at types"},
        {SCENE(LAMP("A", "a", 1, "") "," LAMP("B", "a", 1, ""), ""), "typeId 7 is listed twice"},
        {SCENE(LAMP("A", "tags", 1, TAGS), ""), "give each property its own"}};
    syn_world *world = scene_world(lamp);
    for (size_t index = 0; index < SYN_COUNT_OF(slips); index++) {
        assert_int_equal(try_load(world, slips[index][0]), SYN_ERR_SCENE);
        assert_mentions(scene_error(world), slips[index][1]);
        assert_int_equal(world->entities.visible_count, 0);
    }
    syn_world_destroy(world);
}

static void assert_children(syn_world *world, syn_entity parent, const char *expected) {
    syn_entity children[7];
    char names[8] = "";
    uint32_t count = 0;
    assert_int_equal(syn_entity_get_children(world, parent, children, 7, &count), SYN_OK);
    for (uint32_t index = 0; index < count; index++) {
        syn_text name;
        syn_entity_get_name(world, children[index], &name);
        names[index] = name.data[0];
    }
    assert_string_equal(names, expected);
}

static void siblings_have_the_order_of_the_text(void **state) {
    (void)state;
    syn_world *world = scene_world(NULL);
    load(world, SCENE("", CHILD(6, ID(3)) "," CHILD(5, ID(1)) "," CHILD(1, "null") "," CHILD(
                              3, ID(1)) "," CHILD(4, ID(1))));
    syn_entity menu = named(world, "1");
    assert_children(world, menu, "534");
    char *scene = scene_of(world, 0);
    load(world, SCENE("", CHILD(4, ID(1)) "," CHILD(2, ID(1)) "," CHILD(5, ID(1))));
    assert_children(world, menu, "3425");
    assert_int_equal(scene_load_text(world, scene), SYN_OK);
    assert_children(world, menu, "2534");
    syn_entity copy = 0;
    assert_int_equal(syn_entity_clone(world, menu, &copy), SYN_OK);
    assert_children(world, copy, "2534");
    assert_int_equal(
        syn_scene_instantiate(world, (uint8_t *)scene, (uint32_t)strlen(scene), 0, &copy), SYN_OK);
    assert_children(world, copy, "534");
    free(scene);
    syn_world_destroy(world);
}

static void an_entity_with_the_sample_effect_takes_at_most_260_bytes(void **state) {
    (void)state;
    char *effects = source_file("samples/effects.json");
    syn_world *world = scene_world(effects);
    syn_entity parent = 0;
    size_t sizes[2];
    for (uint32_t index = 0; index < 2; index++) {
        syn_component transform = 0;
        syn_component effect = 0;
        syn_entity_create(world, SYN_TEXT("Amp"), parent, SYN_LIFETIME_PERSISTENT, &parent);
        syn_component_add(world, parent, SYN_TRANSFORM, NULL, 0, &transform);
        syn_component_add(world, parent, 808, NULL, 0, &effect);
        syn_set_vector(world, transform, 0, (float[]){142857.14F, 1.5F, -333333.34F}, 3);
        assert_int_equal(syn_set_float(world, effect, 0, 0.9990234F), SYN_OK);
        char *scene = scene_of(world, 0);
        sizes[index] = strlen(scene);
        free(scene);
    }
    assert_in_range(sizes[1] - sizes[0], 1, 260);
    free(effects);
    syn_world_destroy(world);
}

/* Streams. */

static syn_status import_in_pieces(syn_world *world, syn_text scene, uint32_t piece) {
    syn_scene_reader reader = {.world = world};
    syn_import import = {.reader = &reader, .author = &syn_host};
    syn_json_stream_open(&reader.input);
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = SYN_PENDING;
    while (status == SYN_PENDING) {
        uint32_t left = scene.length - (uint32_t)reader.input.supplied;
        syn_text bytes = {scene.data + reader.input.supplied, piece < left ? piece : left};
        syn_json_stream_supply(&reader.input, bytes, left <= piece);
        status = syn_scene_read_heading(&reader);
        status = status == SYN_OK ? syn_import_run(&import) : status;
    }
    syn_import_free(&import);
    syn_scene_reader_free(&reader);
    return syn_edit_end(world, status);
}

/* The outcome, the world and the message are those of the whole text. */
static void assert_pieces_make_no_difference(syn_text scene, syn_status expected) {
    syn_world *whole = scene_world(lamp);
    assert_int_equal(syn_scene_load(whole, (const uint8_t *)scene.data, scene.length), expected);
    char *loaded = scene_of(whole, 0);
    for (uint32_t piece = 1; piece < scene.length; piece += 1 + piece / 4) {
        syn_world *world = scene_world(lamp);
        assert_int_equal(import_in_pieces(world, scene, piece), expected);
        assert_string_equal(expected ? scene_error(world) : "", scene_error(whole));
        assert_scene_is(world, loaded);
        syn_world_destroy(world);
    }
    free(loaded);
    syn_world_destroy(whole);
}

static void to_utf16(syn_text text, bool big_endian, syn_buffer *out) {
    uint32_t code_point = 0xFEFF;
    for (uint32_t offset = 0; offset <= text.length;) {
        uint32_t units[] = {code_point, 0};
        if (code_point > 0xFFFF) {
            units[0] = 0xD800 + ((code_point - 0x10000) >> 10);
            units[1] = 0xDC00 + (code_point & 0x3FF);
        }
        for (uint32_t byte = 0; byte < 4 && units[byte / 2]; byte++) {
            syn_buffer_append_byte(out, (uint8_t)(units[byte / 2] >> (byte % 2 ^ big_endian) * 8));
        }
        offset += offset < text.length ? syn_utf8_decode(text, offset, &code_point) - 1 : 0;
        offset++;
    }
}

/* As a tool that sorts members leaves it, with the heading last. */
static const char sorted[] =
    "{'entities': [\r\n"
    " {'id': " ID(2) ", 'name': '\xEF\xBB\xBF\xF0\x9F\x8E\xB8 \\ud83c\\udfb8', 'parent': " ID(
        1) "},\r\n"
           " {'components': {'Old': {'watts': 0.625}}, 'id': " ID(
               1) "}\r\n"
                  "], 'format': 'syntity-scene', 'types': [" LAMP("Old", "watts", 2,
                                                                  "") "],\r\n"
                                                                      "'version': 2}\r\n";

static void a_stream_may_be_cut_anywhere(void **state) {
    (void)state;
    char *scene = with_quotes(sorted);
    assert_pieces_make_no_difference(syn_text_of(scene), SYN_OK);
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        syn_buffer wide = {0};
        to_utf16(syn_text_of(scene), big_endian, &wide);
        assert_pieces_make_no_difference(syn_buffer_text(&wide), SYN_OK);
        syn_buffer_free(&wide);
    }
    static const char *const slips[][2] = {{"0.625", "'x'"},
                                           {"0.625", "\xFF"},
                                           {"'version': 2", "'version': 21"},
                                           {"2}\r\n", "2"},
                                           {"2}\r\n", "2}                    x"},
                                           {"'parent': " ID(1), "'parent': " ID(3)},
                                           {"'defaultValue': 2", "'defaultValue': []"}};
    for (size_t index = 0; index < SYN_COUNT_OF(slips); index++) {
        char *faulty = with_change(scene, slips[index][0], slips[index][1]);
        assert_pieces_make_no_difference(syn_text_of(faulty), SYN_ERR_SCENE);
        free(faulty);
    }
    free(scene);
}

static void each_allocation_of_a_stream_or_of_new_types_may_fail(void **state) {
    (void)state;
    char *scene = with_quotes(sorted);
    for (int streams = 0; streams < 2; streams++) {
        bool failed = true;
        for (uint64_t successes = 0; failed; successes++) {
            syn_world *world = scene_world(NULL);
            allocation_fail_after(successes);
            syn_status status = streams ? import_in_pieces(world, syn_text_of(scene), 100)
                                        : scene_load_text(world, scene);
            failed = allocation_restore();
            assert_true(status == SYN_OK || (failed && status == SYN_ERR_MEMORY));
            assert_int_equal(world->entities.visible_count, status == SYN_OK ? 2 : 0);
            syn_world_destroy(world);
        }
    }
    free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_absent_value_has_the_scenes_default_and_names_are_the_scenes),
        cmocka_unit_test(a_world_gains_the_types_of_a_scene_only_if_it_loads),
        cmocka_unit_test(a_type_with_another_id_is_refused),
        cmocka_unit_test(a_name_under_another_number_gets_a_warning),
        cmocka_unit_test(numbers_do_not_depend_on_the_order_of_members),
        cmocka_unit_test(a_slip_is_refused_with_the_cause),
        cmocka_unit_test(siblings_have_the_order_of_the_text),
        cmocka_unit_test(an_entity_with_the_sample_effect_takes_at_most_260_bytes),
        cmocka_unit_test(a_stream_may_be_cut_anywhere),
        cmocka_unit_test(each_allocation_of_a_stream_or_of_new_types_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
