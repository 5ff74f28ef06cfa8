/* Lists whose conversion runs the script's own code. */
#include <stdlib.h>

#include "support/schema_text.h"
#include "support/testing.h"

enum { INVENTORY = 3100, HELD = 8 };

/* Runs a script that has `bag`, and compares the JSON of the `held` that it leaves. */
static void assert_leaves(const char *source, const char *wanted) {
    char *schema = source_file("tests/support/inventory.json");
    syn_world *world = scene_world(schema);
    syn_component made[2];
    syn_text json;
    assert_int_equal(syn_bulk_create(world, 1, (syn_type_id[]){INVENTORY, SYN_SCRIPT}, 2,
                                     SYN_LIFETIME_PERSISTENT, NULL, made),
                     SYN_OK);
    assert_int_equal(syn_set_string(world, made[1], SYN_SCRIPT_SOURCE, SYN_TEXT(source)), SYN_OK);
    assert_int_equal(syn_world_tick(world, 0), SYN_OK);
    assert_int_equal(syn_component_format_value(world, made[0], HELD, SYN_VALUE_STRING_LIST, &json),
                     SYN_OK);
    assert_string_equal(json.data, wanted);
    syn_world_destroy(world);
    free(schema);
}

#define BAG "var bag = ThisEntity.getInventoryComponents()[0];"

static void a_setter_may_write_the_list_that_is_being_read(void **state) {
    (void)state;
    assert_leaves(BAG "bag.held = ['a', 'b', 'c'];"
                      "Object.defineProperty(Array.prototype, '0', {configurable: true,"
                      "  set: function () { bag.held = []; }});"
                      "var read = bag.held; delete Array.prototype[0];"
                      "bag.held = [read[1], read[2]];",
                  "[\"b\", \"c\"]");
}

static void items_from_getters_last_until_the_write(void **state) {
    (void)state;
    assert_leaves(
        BAG "var items = [];"
            "[0, 1].forEach(function (index) { Object.defineProperty(items, index, {"
            "  get: function () { return '\\ud83c\\udfb8'.slice(index * 2) + index + index; }});"
            "});"
            "bag.held = items;",
        "[\"\xF0\x9F\x8E\xB8"
        "00\", \"11\"]");
}

static void a_prefab_takes_lists_and_bytes_as_overrides(void **state) {
    (void)state;
    assert_leaves(
        BAG "var prefab = {format: 'syntity-scene', version: 1, entities: [{"
            "  id: '00000000000000000000000000000001', components: [{typeId: 3100}]}]};"
            "var made = TheEntitySystem.instantiate(prefab, {overrides: {"
            "  'Inventory.times': [0.1, 0.2], 'Inventory.tags': ['x' + 1],"
            "  'Inventory.icon': new Uint8Array([7, 8]).buffer}}).getInventoryComponents()[0];"
            "bag.held = [made.times.join(), made.tags[0], String(made.icon[1])];",
        "[\"0.1,0.2\", \"x1\", \"8\"]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setter_may_write_the_list_that_is_being_read),
        cmocka_unit_test(items_from_getters_last_until_the_write),
        cmocka_unit_test(a_prefab_takes_lists_and_bytes_as_overrides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
