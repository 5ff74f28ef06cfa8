/* Doubles, bytes and lists: in schemas, properties, bulk calls and scenes. */
#include "base/text.h"
#include "schema/list.h"
#include "support/schema_text.h"
#include "support/testing.h"

enum { INVENTORY = 3100 };
enum { LONGITUDE, ICON, TAGS, SLOTS, PATH, FLAGS, WEIGHTS, TIMES, HELD, SIZES, PAYLOAD = 13 };

#define INT(number)                                                                                \
    { .type = SYN_VALUE_INT, .as.integer = (number) }
#define REAL(number)                                                                               \
    { .type = SYN_VALUE_DOUBLE, .as.real = (number) }
#define TEXT(words)                                                                                \
    {                                                                                              \
        .type = SYN_VALUE_STRING, .as.text = { words, sizeof(words) - 1 }                          \
    }
#define SET(key, ...)                                                                              \
    syn_set_list(self->world, self->bag, key, (syn_value[]){__VA_ARGS__},                          \
                 sizeof((syn_value[]){__VA_ARGS__}) / sizeof(syn_value))

typedef struct fixture {
    syn_world *world;
    syn_world *other; /* Is empty. */
    syn_entity entity;
    syn_component bag;
} fixture;

static int set_up(void **state) {
    char *schema = source_file("tests/support/inventory.json");
    fixture *self = malloc(sizeof *self);
    *self = (fixture){scene_world(schema), scene_world(schema), 0, 0};
    *state = self;
    free(schema);
    return syn_bulk_create(self->world, 1, &(syn_type_id){INVENTORY}, 1, SYN_LIFETIME_PERSISTENT,
                           &self->entity, &self->bag);
}

static int tear_down(void **state) {
    fixture *self = *state;
    syn_world_destroy(self->world);
    syn_world_destroy(self->other);
    free(self);
    return 0;
}

static void assert_holds(const fixture *self, uint32_t key, const char *wanted) {
    syn_value value;
    syn_text json;
    assert_int_equal(syn_get_property(self->world, self->bag, key, &value), SYN_OK);
    assert_int_equal(syn_component_format_value(self->world, self->bag, key, value.type, &json),
                     SYN_OK);
    assert_string_equal(json.data, wanted);
}

static void assert_refused(const fixture *self, syn_status status, syn_status wanted,
                           const char *part) {
    assert_int_equal(status, wanted);
    assert_mentions(scene_error(self->world), part);
}

static void a_double_keeps_all_its_digits(void **state) {
    fixture *self = *state;
    double number = 0;
    assert_holds(self, LONGITUDE, "0.1");
    assert_int_equal(syn_set_double(self->world, self->bag, LONGITUDE, -0.127758312345), SYN_OK);
    assert_refused(self, syn_set_number(self->world, self->bag, LONGITUDE, 180.0000000001),
                   SYN_ERR_RANGE, "180.0000000001 is outside the range -180 to 180");
    assert_refused(self, syn_set_double(self->world, self->bag, LONGITUDE, NAN), SYN_ERR_VALUE,
                   "NaN is not finite");
    assert_int_equal(syn_get_double(self->world, self->bag, LONGITUDE, &number), SYN_OK);
    assert_true(number == -0.127758312345);
    assert_int_equal(syn_set_int(self->world, self->bag, LONGITUDE, 7), SYN_OK);
    assert_holds(self, LONGITUDE, "7");
}

static syn_status write_longitude(const fixture *self, double number) {
    return syn_bulk_write(self->world, &self->bag, 1, SYN_TEXT("longitude"), SYN_VALUE_DOUBLE,
                          (const uint8_t *)&number, sizeof number);
}

static void bulk_calls_take_doubles(void **state) {
    fixture *self = *state;
    double number = 0;
    assert_int_equal(write_longitude(self, 51.123456789012), SYN_OK);
    assert_refused(self, write_longitude(self, 181), SYN_ERR_RANGE, "row 0");
    assert_int_equal(syn_bulk_read(self->world, &self->bag, 1, SYN_TEXT("longitude"),
                                   SYN_VALUE_DOUBLE, (uint8_t *)&number, sizeof number),
                     SYN_OK);
    assert_true(number == 51.123456789012);
}

static void bytes_hold_anything_and_are_spelt_in_base64(void **state) {
    fixture *self = *state;
    static const char *const spelt[] = {"\"\"", "\"Zg==\"", "\"Zm8=\"", "\"Zm9v\"", "\"Zm9vYg==\""};
    syn_text data;
    assert_int_equal(syn_get_bytes(self->world, self->bag, ICON, &data), SYN_OK);
    assert_true(syn_text_equal(data, (syn_text){"\0\xff", 2}));
    const uint8_t *bytes = (const uint8_t *)"foobarbaz";
    for (uint32_t count = 0; count < SYN_COUNT_OF(spelt); count++) {
        assert_int_equal(syn_set_bytes(self->world, self->bag, ICON, bytes, count), SYN_OK);
        assert_holds(self, ICON, spelt[count]);
    }
    assert_refused(self, syn_set_bytes(self->world, self->bag, ICON, bytes, 9), SYN_ERR_VALUE,
                   "9 bytes, over its maxBytes of 8");
    assert_int_equal(syn_set_string(self->world, self->bag, ICON, SYN_TEXT("a")), SYN_ERR_TYPE);
}

static void items_take_the_type_of_their_list(void **state) {
    fixture *self = *state;
    assert_int_equal(SET(TAGS, TEXT(""), TEXT("b")), SYN_OK);
    assert_holds(self, TAGS, "[\"\", \"b\"]");
    assert_int_equal(SET(SLOTS, INT(3), REAL(4)), SYN_OK);
    assert_holds(self, SLOTS, "[3, 4]");
    assert_int_equal(SET(WEIGHTS, INT(1), REAL(0.123456789012)), SYN_OK);
    assert_holds(self, WEIGHTS, "[1, 0.12345679]");
    assert_int_equal(SET(TIMES, INT(1), REAL(0.123456789012)), SYN_OK);
    assert_holds(self, TIMES, "[1, 0.123456789012]");
    syn_value lanes[] = {INT(4), REAL(5.5), INT(6)};
    assert_int_equal(SET(PATH, {SYN_VALUE_VEC3, 0, {.vector = {1, 2, 3}}},
                         {SYN_VALUE_ITEMS, 3, {.items = lanes}}),
                     SYN_OK);
    assert_holds(self, PATH, "[[1, 2, 3], [4, 5.5, 6]]");
    assert_int_equal(syn_set_list(self->world, self->bag, PATH, NULL, 0), SYN_OK);
    assert_holds(self, PATH, "[]");
}

static void a_refusal_names_the_item_and_changes_nothing(void **state) {
    fixture *self = *state;
    assert_refused(self, SET(SLOTS, INT(3), INT(10)), SYN_ERR_RANGE,
                   "Inventory.slots: item 1: 10 is outside the range 0 to 9");
    assert_refused(self, SET(SLOTS, REAL(0.5)), SYN_ERR_TYPE, "item 0: 0.5 is not of type int");
    assert_refused(self, SET(SIZES, INT(2)), SYN_ERR_OPTION, "item 0: 2 is not one of the options");
    assert_refused(self, SET(TAGS, TEXT("a"), TEXT("b"), TEXT("c"), TEXT("d")), SYN_ERR_VALUE,
                   "4 items, over its maxItems of 3");
    assert_refused(self, SET(TAGS, TEXT("123456789")), SYN_ERR_VALUE, "over its maxBytes of 8");
    assert_refused(self, SET(TAGS, TEXT("a\0b")), SYN_ERR_VALUE, "item 0");
    assert_refused(self, SET(TIMES, REAL((double)INFINITY)), SYN_ERR_VALUE, "is not finite");
    assert_refused(self, SET(WEIGHTS, REAL(1e39)), SYN_ERR_VALUE, "too large for a 32-bit float");
    assert_refused(self, SET(LONGITUDE, INT(1)), SYN_ERR_TYPE, "double, which is not a list");
    assert_int_equal(syn_set_list(self->world, self->bag, TAGS, NULL, 1), SYN_ERR_ARGUMENT);
    static const struct {
        uint32_t key;
        syn_value value;
    } malformed[] = {{FLAGS, {SYN_VALUE_BOOL_LIST, 1, {.text = {"\2", 1}}}},
                     {FLAGS, {SYN_VALUE_BOOL_LIST, 2, {.text = {"\1", 1}}}},
                     {SLOTS, {SYN_VALUE_INT_LIST, 1, {.text = {"\1\0\0", 3}}}},
                     {TAGS, {SYN_VALUE_STRING_LIST, 1, {.text = {"a", 1}}}}};
    for (uint32_t index = 0; index < SYN_COUNT_OF(malformed); index++) {
        assert_refused(
            self,
            syn_set_property(self->world, self->bag, malformed[index].key, &malformed[index].value),
            SYN_ERR_VALUE, "packed items");
    }
    assert_holds(self, SLOTS, "[1, 2]");
    assert_holds(self, TAGS, "[\"new\"]");
}

static void slices_join_into_a_list(void **state) {
    fixture *self = *state;
    assert_int_equal(SET(TAGS, TEXT("a"), TEXT("bb"), TEXT("")), SYN_OK);
    assert_int_equal(SET(SLOTS, INT(1), INT(2), INT(3)), SYN_OK);
    for (uint32_t key = TAGS; key <= SLOTS; key++) {
        syn_value list;
        assert_int_equal(syn_get_list(self->world, self->bag, key, &list), SYN_OK);
        syn_value parts[] = {syn_list_slice(&list, 0, 1), syn_list_slice(&list, 2, 3),
                             syn_list_at(&list, 1)};
        syn_buffer packed = {0};
        for (uint32_t index = 0; index < SYN_COUNT_OF(parts); index++) {
            syn_list_append(&packed, &parts[index]);
        }
        list.as.text = syn_buffer_text(&packed);
        assert_int_equal(syn_set_property(self->world, self->bag, key, &list), SYN_OK);
        syn_buffer_free(&packed);
    }
    assert_holds(self, TAGS, "[\"a\", \"\", \"bb\"]");
    assert_holds(self, SLOTS, "[1, 3, 2]");
}

static syn_value id_of(syn_world *world, syn_entity entity, char digits[33]) {
    syn_id id;
    syn_text text;
    assert_int_equal(syn_entity_get_id(world, entity, &id), SYN_OK);
    assert_int_equal(syn_world_format_id(world, &id, &text), SYN_OK);
    return (syn_value){SYN_VALUE_STRING, 0, {.text = {memcpy(digits, text.data, 33), 32}}};
}

static void a_clone_remaps_the_ids_in_a_list(void **state) {
    fixture *self = *state;
    char own[33];
    char remapped[33];
    syn_entity copy = 0;
    syn_value id = id_of(self->world, self->entity, own);
    assert_int_equal(SET(HELD, TEXT("000000000000000000000000000000ab"), id, TEXT("")), SYN_OK);
    assert_int_equal(syn_entity_clone(self->world, self->entity, &copy), SYN_OK);
    assert_int_equal(syn_entity_get_component(self->world, copy, INVENTORY, &self->bag), SYN_OK);
    syn_buffer wanted = {0};
    syn_buffer_format(&wanted, "[\"000000000000000000000000000000ab\", \"%s\", \"\"]",
                      id_of(self->world, copy, remapped).as.text.data);
    assert_holds(self, HELD, syn_buffer_text(&wanted).data);
    syn_buffer_free(&wanted);
}

static void a_scene_reads_back_with_the_largest_bytes(void **state) {
    fixture *self = *state;
    uint8_t *bytes = malloc(SYN_MAX_VALUE_BYTES);
    for (uint32_t index = 0; index < SYN_MAX_VALUE_BYTES; index++) {
        bytes[index] = (uint8_t)(index * 7);
    }
    assert_int_equal(syn_set_bytes(self->world, self->bag, PAYLOAD, bytes, SYN_MAX_VALUE_BYTES),
                     SYN_OK);
    assert_int_equal(SET(FLAGS, {SYN_VALUE_BOOL, 0, {.boolean = true}}, {.type = SYN_VALUE_BOOL}),
                     SYN_OK);
    assert_int_equal(SET(TIMES, REAL(1e-300), REAL(0.1)), SYN_OK);
    assert_int_equal(SET(TAGS, TEXT("\"\n"), TEXT("")), SYN_OK);
    assert_int_equal(
        SET(PATH, {SYN_VALUE_VEC3, 0, {.vector = {1, 2, 4}}}, {.type = SYN_VALUE_VEC3}), SYN_OK);
    char *saved = scene_of(self->world, 0);
    assert_int_equal(scene_load_text(self->other, saved), SYN_OK);
    assert_scene_is(self->other, saved);
    free(saved);
    free(bytes);
}

/* Release 0.1.0 kept any bytes under each of these numbers. */
static void no_type_takes_a_number_that_stored_data_may_have(void **state) {
    (void)state;
    for (uint32_t type = 9; type <= 65535; type++) {
        assert_true(syn_is_opaque_type((syn_value_type)type));
    }
}

static void a_schema_is_checked_item_by_item(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'int[]', 'defaultValue': 1", "found a number; write an array of whole numbers"},
        {"'int[]', 'defaultValue': [1, 0.5]", "item 1: 0.5 has a fraction"},
        {"'string[]', 'defaultValue': [['a']]", "item 0: found an array; write a string"},
        {"'vec2[]', 'defaultValue': [[1, 2], [3]]", "item 1: found an array of 1"},
        {"'vec2[]', 'defaultValue': [[1, [2]]]", "item 0: found an array inside it"},
        {"'int[]', 'defaultValue': [1, 2], 'maxItems': 1", "over its maxItems of 1"},
        {"'int[]', 'defaultValue': [], 'max_items': 1", "write \"maxItems\""},
        {"'bool[]', 'defaultValue': [], 'range': {}", "for int, float and double only"},
        {"'bytes[]', 'defaultValue': []", "is not a type"},
        {"'bytes', 'defaultValue': 'abc'", "this is not base64"},
        {"'bytes', 'defaultValue': 'a==='", "this is not base64"},
        {"'bytes', 'defaultValue': [1]", "found an array; write a string in base64"},
        {"'double', 'defaultValue': 1e309", "too large for a double"},
        {"'string', 'defaultValue': '', 'maxItems': 1", "has no effect here"}};
    for (uint32_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        syn_buffer text = {0};
        syn_buffer_format(
            &text,
            "{'typeId': 7, 'name': 'A', 'properties': [{'key': 0, 'name': 'a', 'type': %s}]}",
            cases[index][0]);
        loaded_schemas loaded = schemas_load(syn_buffer_text(&text).data, NULL, false);
        assert_mentions(loaded.findings, cases[index][1]);
        /* The last is a document that 0.1.0 loaded. */
        assert_int_equal(loaded.status == SYN_OK, index + 1 == SYN_COUNT_OF(cases));
        schemas_free(loaded);
        syn_buffer_free(&text);
    }
}

#define WITH_BAG(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_BAG(a_double_keeps_all_its_digits),
        WITH_BAG(bulk_calls_take_doubles),
        WITH_BAG(bytes_hold_anything_and_are_spelt_in_base64),
        WITH_BAG(items_take_the_type_of_their_list),
        WITH_BAG(a_refusal_names_the_item_and_changes_nothing),
        WITH_BAG(slices_join_into_a_list),
        WITH_BAG(a_clone_remaps_the_ids_in_a_list),
        WITH_BAG(a_scene_reads_back_with_the_largest_bytes),
        cmocka_unit_test(no_type_takes_a_number_that_stored_data_may_have),
        cmocka_unit_test(a_schema_is_checked_item_by_item)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
