#include "scene/backup.h"

#include "support/allocation.h"
#include "support/schema_text.h"
#include "support/testing.h"
#include "world/world.h"

#define LAMP(first, second)                                                                        \
    "{'typeId': 7, 'name': 'Lamp', 'properties': ["                                                \
    "{'key': 0, 'name': '" first "', 'type': 'float', 'defaultValue': 0,"                          \
    " 'range': {'min': 0, 'max': 1}},"                                                             \
    "{'key': 1, 'name': '" second "', 'type': 'string', 'defaultValue': '', 'format': 'entity'}]}"
#define ID(digit) "'0000000000000000000000000000000" #digit "'"
#define SCENE(entities) "{'format': 'syntity-scene', 'version': 1, 'entities': [" entities "]}"

static const char lamp[] = LAMP("power", "target");

/* Version 1. The power is out of range, and key 5 and type 99 are unknown. */
static const char room_text[] =
    "{\n"
    "  'format': 'syntity-scene',\n"
    "  'version': 1,\n"
    "  'types': [\n"
    "    {'typeId': 7, 'name': 'Lamp', 'keys': {'power': 0, 'target': 1}}\n"
    "  ],\n"
    "  'entities': [\n"
    "    {\n"
    "      'id': " ID(
        1) ",\n"
           "      'name': 'Bulb',\n"
           "      'parent': " ID(
               2) ",\n"
                  "      'components': [\n"
                  "        {\n"
                  "          'typeId': 7,\n"
                  "          'type': 'Lamp',\n"
                  "          'name': 'left',\n"
                  "          'id': 300,\n"
                  "          'number': 4,\n"
                  "          'properties': [\n"
                  "            {'key': 0, 'name': 'power', 'type': 'float', 'value': 2.5},\n"
                  "            {'key': 1, 'name': 'target', 'type': 'string', 'value': " ID(
                      2) "},\n"
                         "            {'key': 5, 'type': 'int', 'value': -9223372036854775808}\n"
                         "          ]\n"
                         "        }\n"
                         "      ]\n"
                         "    },\n"
                         "    {\n"
                         "      'id': " ID(
                             2) ",\n"
                                "      'name': 'Room',\n"
                                "      'parent': null,\n"
                                "      'components': [\n"
                                "        {\n"
                                "          'typeId': 99,\n"
                                "          'number': 0,\n"
                                "          'properties': [\n"
                                "            {'key': 2, 'type': 'stringToStringMap', 'value': "
                                "{'a': '\\n', 'b': ''}},\n"
                                "            {'key': 3, 'type': 'vec2', 'value': [-0, 1e-7]}\n"
                                "          ]\n"
                                "        }\n"
                                "      ]\n"
                                "    }\n"
                                "  ]\n"
                                "}\n";

typedef struct fixture {
    char *old_room;   /* The text above. */
    char *room;       /* As it is saved now. */
    syn_world *world; /* Holds the room. */
    syn_world *other; /* Is empty. */
} fixture;

static int set_up(void **state) {
    fixture *self = malloc(sizeof *self);
    *self = (fixture){with_quotes(room_text), NULL, scene_world(lamp), scene_world(lamp)};
    *state = self;
    assert_int_equal(scene_load_text(self->world, self->old_room), SYN_OK);
    self->room = scene_of(self->world, 0);
    return 0;
}

static int tear_down(void **state) {
    fixture *self = *state;
    syn_world_destroy(self->world);
    syn_world_destroy(self->other);
    free(self->old_room);
    free(self->room);
    free(self);
    return 0;
}

static syn_entity named(syn_world *world, const char *name) {
    syn_entity entity = 0;
    assert_int_equal(syn_world_find_entity(world, SYN_TEXT(name), &entity), SYN_OK);
    assert_true(entity != 0);
    return entity;
}

static syn_entity create(syn_world *world, const char *name, syn_entity parent,
                         syn_lifetime lifetime) {
    syn_entity entity = 0;
    assert_int_equal(syn_entity_create(world, SYN_TEXT(name), parent, lifetime, &entity), SYN_OK);
    return entity;
}

static syn_entity parent_of(syn_world *world, syn_entity entity) {
    assert_int_equal(syn_entity_get_parent(world, entity, &entity), SYN_OK);
    return entity;
}

static void merge(syn_world *world, const char *scene) {
    char *text = with_quotes(scene);
    if (scene_load_text(world, text) != SYN_OK) {
        fail_msg("%s", scene_error(world));
    }
    free(text);
}

static void assert_saved_mentions(syn_world *world, syn_entity root, const char *part) {
    char *text = scene_of(world, root);
    char *wanted = with_quotes(part);
    assert_mentions(text, wanted);
    free(text);
    free(wanted);
}

static void equal_state_gives_equal_text(void **state) {
    fixture *self = *state;
    assert_saved_mentions(
        self->world, 0,
        "  'entities': [\n"
        "    {'id': '00000000000000000000000000000002', 'name': 'Room', 'parent': null, "
        "'components': {\n"
        "      '99': {'$properties': [{'key': 2, 'type': 'stringToStringMap', 'value': {'a': "
        "'\\n', 'b': ''}}, {'key': 3, 'type': 'vec2', 'value': [-0, 1e-7]}]}\n"
        "    }},\n"
        "    {'id': '00000000000000000000000000000001', 'name': 'Bulb', 'parent': "
        "'00000000000000000000000000000002', 'components': {\n"
        "      'Lamp': {'$name': 'left', '$id': 300, '$number': 4, 'power': 2.5, 'target': "
        "'00000000000000000000000000000002', '$properties': [{'key': 5, 'type': 'int', 'value': "
        "-9223372036854775808}]}\n"
        "    }}\n  ]\n}\n");
    merge(self->other,
          "{'entities': [{'components': [{'properties': ["
          "  {'value': [-0.0, 0.0000001], 'type': 'vec2', 'key': 3},"
          "  {'key': 2, 'type': 'stringToStringMap', 'value': {'b': '', 'a': '\\u000a'}}],"
          " 'typeId': 99}], 'x-note': [{}], 'id': " ID(
              2) "}],"
                 " 'version': 1, 'format': 'syntity-scene'}");
    assert_saved_mentions(self->other, 0, "{'a': '\\n', 'b': ''}}, {'key': 3");
    merge(self->other, room_text);
    assert_scene_is(self->other, self->room);
}

static void data_survives_an_engine_that_lacks_its_schema(void **state) {
    fixture *self = *state;
    syn_world *bare = scene_world(NULL);
    merge(bare, room_text);
    char *relayed = scene_of(bare, 0);
    assert_int_equal(scene_load_text(self->other, relayed), SYN_OK);
    assert_scene_is(self->other, self->room);
    free(relayed);
    syn_world_destroy(bare);
}

static void a_renamed_schema_still_loads_by_key(void **state) {
    (void)state;
    syn_world *swapped = scene_world(LAMP("target", "power"));
    syn_world_keep_log(swapped, SYN_LOG_WARNING);
    merge(swapped, room_text);
    assert_saved_mentions(swapped, 0, "'target': 2.5");
    syn_log_level level;
    syn_text line;
    assert_int_equal(syn_world_next_log(swapped, &level, &line), SYN_OK);
    assert_mentions(line.data,
                    "\"power\" of \"Lamp\" is key 0 in the scene and key 1 in the schema");
    syn_world_destroy(swapped);
}

static void a_hand_edited_scene_is_refused_with_the_cause(void **state) {
    fixture *self = *state;
    static const char *const edits[][3] = {
        {"'version': 1", "'later': [], 'version': 3", "version 3, which is newer"},
        {"'version': 1,", "", "has no valid version"},
        {"syntity-scene", "gltf", "line 1, column 1 of the scene: this is not a scene"},
        {"'name': 'power'", "'name': 'target'",
         "line 20, column 13 of the scene: \"target\" is key 1, but stands beside key 0; correct "
         "the "
         "one that is wrong (at entities[0].components[0].properties[0])"},
        {"'name': 'power'", "'name': 'watts'", "key 0 is \"power\", but stands beside \"watts\""},
        {"{'key': 0,", "{'key': 8,", "\"power\" is key 0, but stands beside key 8"},
        {"'type': 'Lamp'", "'type': 'Transform'", "\"Transform\" is typeId 1"},
        {"'typeId': 7,\n", "'typeId': 8,\n", "\"Lamp\" is typeId 7, but stands beside typeId 8"},
        {"2.5", "'2.5'", "line 20, column 67 of the scene: found a string; write a number"},
        {"2.5", "1e99", "too large for a 32-bit float"},
        {"'float', 'value': 2.5", "'int', 'value': 2", "Lamp.power is of type float in the schema"},
        {", 'value': 2.5", "", "a property needs \"value\""},
        {"{'key': 5, 'type': 'int'", "{'key': 0, 'type': 'float'", "key 0 is listed twice"},
        {"'number': 4", "'number': 4.5", "found 4.5; write a whole number from 0 to 65535"},
        {"'parent': null", "'parnet': null", "did you mean \"parent\"?"},
        {"'parent': null", "'parent': " ID(1), "makes a cycle"},
        {"'parent': null", "'parent': " ID(3),
         "neither the scene nor the world; add it, or write "
         "null (at entities[1].parent)"},
        {"'parent': null", "'lifetime': 'local'", "its children must be local too"},
        {"'parent': null", "'lifetime': 'long'", "not a lifetime"},
        {"'id': " ID(1), "'id': " ID(2), "entities[0] has the id"},
        {"'id': " ID(1), "'id': " ID(0), "is not an entity's id"},
        {"'typeId': 99,", "'typeId': 99}, {'typeId': 99,", "of typeId 99 twice"},
        {"\n  ]\n}", "\n  ]\n}}", "expected the end of the document"}};
    for (size_t index = 0; index < SYN_COUNT_OF(edits); index++) {
        char *edited = with_change(self->old_room, edits[index][0], edits[index][1]);
        assert_int_equal(scene_load_text(self->other, edited), SYN_ERR_SCENE);
        assert_mentions(scene_error(self->other), edits[index][2]);
        assert_int_equal(self->other->entities.visible_count, 0);
        free(edited);
    }
}

static void a_scene_cut_anywhere_loads_nothing(void **state) {
    fixture *self = *state;
    for (uint32_t length = 1; self->room[length + 1]; length++) {
        assert_int_equal(syn_scene_load(self->other, (uint8_t *)self->room, length), SYN_ERR_SCENE);
        assert_mentions(scene_error(self->other), "truncated");
        assert_int_equal(self->other->entities.visible_count, 0);
    }
}

static void loading_changes_only_what_the_scene_mentions(void **state) {
    fixture *self = *state;
    syn_entity bulb = named(self->world, "Bulb");
    syn_component handle = 0;
    syn_entity_get_component(self->world, bulb, 7, &handle);
    merge(self->world, SCENE("{'id': " ID(1) ", 'components': [{'typeId': 7, 'id': 300, 'name': "
                                             "'right', 'number': 4}]}"));
    char *renamed = with_change(self->room, "left", "right");
    assert_scene_is(self->world, renamed);
    assert_true(syn_component_is_alive(self->world, handle));
    merge(self->world,
          SCENE("{'id': " ID(2) ", 'parent': " ID(1) "}, {'id': " ID(1) ", 'parent': null}"));
    assert_int_equal(parent_of(self->world, named(self->world, "Room")), bulb);
    merge(self->world, room_text);
    assert_scene_is(self->world, self->room);
    char *subtree = scene_of(self->world, bulb);
    assert_int_equal(scene_load_text(self->world, subtree), SYN_OK);
    assert_scene_is(self->world, self->room);
    assert_int_equal(scene_load_text(self->other, subtree), SYN_OK);
    assert_int_equal(parent_of(self->other, named(self->other, "Bulb")), 0);
    free(renamed);
    free(subtree);
}

static void session_entities_are_marked_and_local_ones_left_out(void **state) {
    fixture *self = *state;
    syn_entity room = named(self->world, "Room");
    syn_entity gizmo = create(self->world, "Gizmo", room, SYN_LIFETIME_LOCAL);
    char *subtree = scene_of(self->world, room);
    assert_string_equal(subtree, self->room);
    assert_saved_mentions(self->world, gizmo, "'lifetime': 'local'");
    create(self->world, "Guest", room, SYN_LIFETIME_SESSION);
    char *visited = scene_of(self->world, 0);
    assert_mentions(visited, "\"lifetime\": \"session\"");
    assert_int_equal(scene_load_text(self->other, visited), SYN_OK);
    assert_scene_is(self->other, visited);
    free(subtree);
    free(visited);
}

static void a_disputed_column_gives_way_to_the_value_of_the_space(void **state) {
    fixture *self = *state;
    syn_pool_known_column(syn_find_pool(self->world, 7), 0)->shadowed = true;
    merge(self->world, SCENE("{'id': " ID(
                           1) ", 'components': [{'typeId': 7, 'id': 300, 'name': "
                              "'left', 'properties': [{'key': 0, 'type': 'int', 'value': 3}]}]}"));
    assert_saved_mentions(self->world, 0,
                          "[{'key': 0, 'disputed': true, 'type': 'int', 'value': 3}, "
                          "{'key': 1, 'type': 'string', 'value': " ID(2));
    char *expected = scene_of(self->world, 0);
    assert_int_equal(scene_load_text(self->other, expected), SYN_OK);
    assert_saved_mentions(self->other, 0, "'disputed': true, 'type': 'int', 'value': 3");
    free(expected);
}

static void assert_is_a_new_room(syn_world *world, syn_entity room) {
    syn_id id;
    syn_text digits;
    syn_text target;
    syn_component component = 0;
    uint32_t key = 0;
    assert_int_equal(syn_entity_get_id(world, room, &id), SYN_OK);
    assert_true(id.high != 0);
    syn_world_format_id(world, &id, &digits);
    assert_int_equal(
        syn_entity_find_property(world, room, SYN_TEXT("Bulb/Lamp.target"), &component, &key),
        SYN_OK);
    assert_int_equal(syn_get_string(world, component, key, &target), SYN_OK);
    assert_string_equal(target.data, digits.data);
    assert_saved_mentions(world, room, "'power': 2.5");
    assert_saved_mentions(world, room, "'value': [-0, 1e-7]");
}

static syn_status instantiate(syn_world *world, const char *text, syn_entity parent,
                              syn_entity *out_entity) {
    return syn_scene_instantiate(world, (const uint8_t *)text, (uint32_t)strlen(text), parent,
                                 out_entity);
}

static void copies_get_new_ids_and_references(void **state) {
    fixture *self = *state;
    syn_entity room = named(self->world, "Room");
    syn_entity copy = 0;
    assert_int_equal(syn_entity_clone(self->world, named(self->world, "Bulb"), &copy), SYN_OK);
    assert_int_equal(parent_of(self->world, copy), room);
    assert_saved_mentions(self->world, copy, "'target': " ID(2));
    assert_int_equal(syn_entity_clone(self->world, room, &copy), SYN_OK);
    assert_is_a_new_room(self->world, copy);
    syn_entity preview = create(self->other, "Preview", 0, SYN_LIFETIME_LOCAL);
    assert_int_equal(instantiate(self->other, self->room, preview, &copy), SYN_OK);
    assert_int_equal(parent_of(self->other, copy), preview);
    assert_is_a_new_room(self->other, copy);
    char *two_roots = with_change(self->room, "'parent': " ID(2), "'parent': null");
    assert_int_equal(instantiate(self->other, two_roots, 0, &copy), SYN_OK);
    uint32_t count = 0;
    syn_entity_get_children(self->other, copy, NULL, 0, &count);
    assert_int_equal(count, 2);
    free(two_roots);
}

static void a_move_keeps_ids_or_changes_neither_world(void **state) {
    fixture *self = *state;
    syn_entity room = named(self->world, "Room");
    syn_entity moved = 0;
    syn_world *retyped = scene_world("{'typeId': 7, 'name': 'Lamp', 'properties': [{'key': 1, "
                                     "'name': 'target', 'type': 'int', 'defaultValue': 0}]}");
    assert_int_equal(syn_entity_move(self->world, room, retyped, 0, &moved), SYN_ERR_TYPE);
    assert_mentions(scene_error(self->world), "in the destination, Lamp.target is of type int");
    assert_int_equal(retyped->entities.visible_count, 0);
    syn_world_destroy(retyped);
    syn_transaction_begin(self->other);
    assert_int_equal(syn_entity_move(self->world, room, self->other, 0, &moved), SYN_ERR_STATE);
    syn_transaction_abort(self->other);
    assert_scene_is(self->world, self->room);
    assert_int_equal(syn_entity_move(self->world, room, self->other, 0, &moved), SYN_OK);
    assert_int_equal(moved, named(self->other, "Room"));
    assert_int_equal(self->world->entities.visible_count, 0);
    assert_scene_is(self->other, self->room);
    merge(self->world, room_text);
    assert_int_equal(syn_entity_move(self->other, moved, self->world, 0, &moved), SYN_ERR_STATE);
    assert_scene_is(self->other, self->room);
}

static void replacing_restores_the_scene_exactly(void **state) {
    fixture *self = *state;
    merge(self->world,
          SCENE("{'id': " ID(3) "}, {'id': " ID(2) ", 'parent': " ID(
              3) ", 'components': [{'typeId': 1},"
                 "{'typeId': 99, 'properties': [{'key': 9, 'type': 'bool', 'value': true}]}]}"));
    char *backup = with_change(self->room, "'entities': [",
                               "'entities': [{'id': " ID(4) ", 'lifetime': 'session'},");
    syn_scene_reader reader = {.world = self->world};
    syn_import import = {.reader = &reader, .author = &syn_host, .replace = true};
    syn_json_stream_open_whole(&reader.input, (uint8_t *)backup, (uint32_t)strlen(backup),
                               UINT32_MAX);
    assert_int_equal(syn_scene_read_heading(&reader), SYN_OK);
    syn_edit_begin(self->world, SYN_EDIT_GROUP);
    assert_int_equal(syn_edit_end(self->world, syn_import_run(&import)), SYN_OK);
    syn_import_summary expected = {.changed = 1, .unchanged = 1, .destroyed = 1, .skipped = 1};
    assert_memory_equal(&import.summary, &expected, sizeof expected);
    assert_scene_is(self->world, self->room);
    syn_import_free(&import);
    syn_scene_reader_free(&reader);
    free(backup);
}

static void a_hundred_thousand_levels_need_no_stack(void **state) {
    enum { DEPTH = 100000 };
    fixture *self = *state;
    syn_entity top = create(self->other, "", 0, SYN_LIFETIME_PERSISTENT);
    for (int level = 1; level < DEPTH; level++) {
        syn_entity below = top;
        top = create(self->other, "", 0, SYN_LIFETIME_PERSISTENT);
        syn_entity_set_parent(self->other, below, top);
    }
    char *chain = scene_of(self->other, top);
    syn_world *third = scene_world(NULL);
    assert_int_equal(scene_load_text(third, chain), SYN_OK);
    assert_scene_is(third, chain);
    assert_int_equal(syn_entity_clone(self->other, top, &top), SYN_OK);
    assert_int_equal(syn_entity_move(self->other, top, third, 0, &top), SYN_OK);
    assert_int_equal(third->entities.visible_count, 2 * DEPTH);
    syn_world_destroy(third);
    free(chain);
}

enum { SAVE, LOAD, INSTANTIATE, CLONE, MOVE, OPERATION_COUNT };

static syn_status perform(const fixture *self, int operation, syn_entity room) {
    syn_text text;
    switch (operation) {
    case SAVE:
        return syn_scene_save(self->world, 0, &text);
    case LOAD:
        return scene_load_text(self->other, self->room);
    case INSTANTIATE:
        return instantiate(self->world, self->room, room, &room);
    case CLONE:
        return syn_entity_clone(self->world, room, &room);
    default:
        return syn_entity_move(self->world, room, self->other, 0, &room);
    }
}

static bool perform_until(int operation, uint64_t successes) {
    void *state = NULL;
    assert_int_equal(set_up(&state), SYN_OK);
    fixture *self = state;
    syn_entity room = named(self->world, "Room");
    allocation_fail_after(successes);
    syn_status status = perform(self, operation, room);
    bool failed = allocation_restore();
    if (status != SYN_OK) {
        assert_true(failed && status == SYN_ERR_MEMORY);
        assert_scene_is(self->world, self->room);
        assert_int_equal(self->other->entities.visible_count, 0);
    } else if (operation == LOAD || operation == MOVE) {
        assert_scene_is(self->other, self->room);
    } else {
        assert_int_equal(self->world->entities.visible_count, operation == SAVE ? 2 : 4);
    }
    tear_down(&state);
    return failed;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    for (int operation = 0; operation < OPERATION_COUNT; operation++) {
        uint64_t successes = 0;
        while (perform_until(operation, successes)) {
            successes++;
        }
        assert_true(successes > 0);
    }
}

/* The first JSON example of a page. The caller frees it. */
static char *example_in(const char *page) {
    char *text = source_file(page);
    const char *start = strstr(text, "```json\n") + strlen("```json\n");
    char *example = strndup(start, (size_t)(strstr(start, "```") - start));
    free(text);
    return example;
}

static void the_examples_in_the_manual_are_true(void **state) {
    (void)state;
    char *schemas = example_in("docs/schemas.md");
    char *scene = example_in("docs/scenes.md");
    syn_world *world = scene_world(schemas);
    assert_int_equal(scene_load_text(world, scene), SYN_OK);
    char *saved = scene_of(world, 0);
    assert_string_equal(strstr(saved, "\"entities\""), strstr(scene, "\"entities\""));
    syn_world_destroy(world);
    free(saved);
    free(schemas);
    free(scene);
}

#define WITH_ROOM(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ROOM(equal_state_gives_equal_text),
        WITH_ROOM(data_survives_an_engine_that_lacks_its_schema),
        cmocka_unit_test(a_renamed_schema_still_loads_by_key),
        WITH_ROOM(a_hand_edited_scene_is_refused_with_the_cause),
        WITH_ROOM(a_scene_cut_anywhere_loads_nothing),
        WITH_ROOM(loading_changes_only_what_the_scene_mentions),
        WITH_ROOM(session_entities_are_marked_and_local_ones_left_out),
        WITH_ROOM(a_disputed_column_gives_way_to_the_value_of_the_space),
        WITH_ROOM(copies_get_new_ids_and_references),
        WITH_ROOM(a_move_keeps_ids_or_changes_neither_world),
        WITH_ROOM(replacing_restores_the_scene_exactly),
        WITH_ROOM(a_hundred_thousand_levels_need_no_stack),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(the_examples_in_the_manual_are_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
