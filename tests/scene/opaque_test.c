/* Values whose type is of a later version, in scenes and in what is built on them. */
#include "base/buffer.h"
#include "scene/scene.h"
#include "support/schema_text.h"
#include "support/testing.h"

static const char lamp[] = "{'typeId': 7, 'name': 'Lamp', 'properties': ["
                           "{'key': 0, 'name': 'power', 'type': 'float', 'defaultValue': 0}]}";

/* The first has a NUL and is not UTF-8. */
#define BYTES "{'key': 5, 'type': 9, 'value': '00ff80c3'}"
#define EMPTY "{'key': 6, 'type': 65535, 'value': ''}"
#define FOREIGN "{'key': 0, 'type': 300, 'value': '0a'}"

static const char room[] =
    "{'format': 'syntity-scene', 'version': 1, 'entities': ["
    "{'id': '00000000000000000000000000000001', 'name': 'Bulb', 'components': ["
    "{'typeId': 7, 'properties': [" BYTES ", " EMPTY "]},"
    "{'typeId': 99, 'properties': [" FOREIGN "]}]}]}";

typedef struct fixture {
    char *room;
    syn_world *world; /* Holds the room. */
    syn_world *other; /* Is empty. */
    syn_entity bulb;
} fixture;

static int set_up(void **state) {
    fixture *self = malloc(sizeof *self);
    *self = (fixture){with_quotes(room), scene_world(lamp), scene_world(lamp), 0};
    *state = self;
    assert_int_equal(scene_load_text(self->world, self->room), SYN_OK);
    return syn_world_find_entity(self->world, SYN_TEXT("Bulb"), &self->bulb);
}

static int tear_down(void **state) {
    fixture *self = *state;
    syn_world_destroy(self->world);
    syn_world_destroy(self->other);
    free(self->room);
    free(self);
    return 0;
}

static void assert_saves(syn_world *world, syn_entity root, const char *property) {
    char *scene = scene_of(world, root);
    char *wanted = with_quotes(property);
    assert_mentions(scene, wanted);
    free(wanted);
    free(scene);
}

static void assert_intact(syn_world *world, syn_entity root) {
    assert_saves(world, root, BYTES);
    assert_saves(world, root, EMPTY);
    assert_saves(world, root, FOREIGN);
}

static syn_status load_changed(const fixture *self, syn_world *world, const char *from,
                               const char *to) {
    char *text = with_change(self->room, from, to);
    syn_status status = scene_load_text(world, text);
    free(text);
    return status;
}

static void a_scene_reads_back_as_the_same_text(void **state) {
    fixture *self = *state;
    assert_intact(self->world, 0);
    char *saved = scene_of(self->world, 0);
    assert_int_equal(scene_load_text(self->other, saved), SYN_OK);
    assert_scene_is(self->other, saved);
    assert_int_equal(load_changed(self, self->other, "00ff80c3", "00FF80C3"), SYN_OK);
    assert_scene_is(self->other, saved);
    free(saved);
}

static void clones_prefabs_and_moves_keep_them(void **state) {
    fixture *self = *state;
    syn_entity copy = 0;
    assert_int_equal(syn_entity_clone(self->world, self->bulb, &copy), SYN_OK);
    assert_int_equal(syn_entity_destroy(self->world, self->bulb), SYN_OK);
    assert_intact(self->world, copy);
    assert_int_equal(syn_entity_move(self->world, copy, self->other, 0, &copy), SYN_OK);
    assert_intact(self->other, copy);
    assert_int_equal(syn_scene_instantiate(self->world, (const uint8_t *)self->room,
                                           (uint32_t)strlen(self->room), 0, &copy),
                     SYN_OK);
    assert_intact(self->world, copy);
}

static void an_abort_brings_them_back(void **state) {
    fixture *self = *state;
    assert_int_equal(syn_transaction_begin(self->world), SYN_OK);
    assert_int_equal(load_changed(self, self->world, "00ff80c3", "00ff80c4"), SYN_OK);
    assert_saves(self->world, 0, "'00ff80c4'");
    assert_int_equal(syn_entity_destroy(self->world, self->bulb), SYN_OK);
    assert_int_equal(syn_transaction_abort(self->world), SYN_OK);
    assert_intact(self->world, self->bulb);
}

static void the_getters_and_setters_neither_give_nor_take_one(void **state) {
    fixture *self = *state;
    syn_component component = 0;
    assert_int_equal(syn_entity_get_component(self->world, self->bulb, 7, &component), SYN_OK);
    syn_value value = {.type = (syn_value_type)9, .as.text = {"x", 1}};
    assert_int_equal(syn_set_property(self->world, component, 0, &value), SYN_ERR_TYPE);
    assert_int_equal(syn_set_property(self->world, component, 5, &value), SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_get_property(self->world, component, 5, &value), SYN_ERR_NOT_FOUND);
    assert_intact(self->world, self->bulb);
}

static void a_faulty_one_is_refused_with_the_cause(void **state) {
    fixture *self = *state;
    static const char *const edits[][3] = {
        {"'00ff80c3'", "'00f'", "not a value of type 9 of a later version; write a string with"},
        {"'00ff80c3'", "'0g'", "two hexadecimal digits for each byte"},
        {"'00ff80c3'", "':0'", "two hexadecimal digits for each byte"},
        {"'00ff80c3'", "12", "(at entities[0].components[0].properties[0].value)"},
        {"'00ff80c3'", "{}", "two hexadecimal digits for each byte"},
        {"'00ff80c3'", "['00', 1]", "two hexadecimal digits for each byte"},
        {"'type': 9", "'type': 8", "from 9 on, go by number"},
        {"'type': 9", "'type': 0", "from 9 on, go by number"},
        {"'type': 9", "'type': 131072", "found 131072"},
        {"'type': 9", "'type': '9'", "\"9\" is not a type"},
        {"'key': 5", "'key': 0", "float in the schema, but type 9 of a later version here"}};
    for (uint32_t index = 0; index < SYN_COUNT_OF(edits); index++) {
        assert_int_equal(load_changed(self, self->other, edits[index][0], edits[index][1]),
                         SYN_ERR_SCENE);
        assert_mentions(scene_error(self->other), edits[index][2]);
    }
    assert_int_equal(load_changed(self, self->other, "'key': 5", "'key': 0, 'disputed': true"),
                     SYN_OK);
    assert_saves(self->other, 0, "{'key': 0, 'disputed': true, 'type': 9, 'value': '00ff80c3'}");
}

static void the_largest_one_reads_back(void **state) {
    fixture *self = *state;
    char *digits = calloc(SYN_MAX_VALUE_BYTES + 1, 1);
    memset(digits, 'e', SYN_MAX_VALUE_BYTES);
    syn_buffer value = {0};
    syn_buffer_format(&value, "['%s', '%s'", digits, digits);
    size_t full = value.length;
    syn_buffer_append_string(&value, ", '00']");
    assert_int_equal(load_changed(self, self->world, "'00ff80c3'", syn_buffer_text(&value).data),
                     SYN_ERR_SCENE);
    assert_mentions(scene_error(self->world), "4194305 bytes, over the limit");
    value.length = full;
    syn_buffer_append_byte(&value, ']');
    assert_int_equal(load_changed(self, self->world, "'00ff80c3'", syn_buffer_text(&value).data),
                     SYN_OK);
    char *saved = scene_of(self->world, 0);
    char *wanted = with_quotes(syn_buffer_text(&value).data);
    assert_memory_equal(strstr(saved, "[\"eeee"), wanted, value.length);
    assert_int_equal(scene_load_text(self->other, saved), SYN_OK);
    assert_scene_is(self->other, saved);
    syn_buffer_free(&value);
    free(wanted);
    free(saved);
    free(digits);
}

#define WITH_ROOM(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {WITH_ROOM(a_scene_reads_back_as_the_same_text),
                                       WITH_ROOM(clones_prefabs_and_moves_keep_them),
                                       WITH_ROOM(an_abort_brings_them_back),
                                       WITH_ROOM(the_getters_and_setters_neither_give_nor_take_one),
                                       WITH_ROOM(a_faulty_one_is_refused_with_the_cause),
                                       WITH_ROOM(the_largest_one_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
