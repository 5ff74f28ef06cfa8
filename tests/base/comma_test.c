#include <locale.h>
#include <stdlib.h>

#include "schema/validate.h"
#include "support/schema_text.h"
#include "support/testing.h"

static void numbers_ignore_a_decimal_comma(void **state) {
    (void)state;
    assert_int_equal(setenv("LOCPATH", SYN_LOCALES, 1), 0);
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    assert_string_equal(localeconv()->decimal_point, ",");
    syn_world *world = scene_world(
        "{'typeId': 7, 'name': 'Tide', 'properties': [{'key': 0, 'name': 'depth', 'type': 'float',"
        " 'defaultValue': 0.25000000000000000001, 'range': {'min': 1.5e-30, 'max': 0.75}}]}");
    syn_entity entity = 0;
    syn_component tide = 0;
    float depth = 0;
    syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_PERSISTENT, &entity);
    syn_component_add(world, entity, 7, NULL, 0, &tide);
    assert_int_equal(syn_set_float(world, tide, 0, 1.5F), SYN_ERR_RANGE);
    assert_mentions(scene_error(world), "1.5 is outside the range 1.5e-30 to 0.75");
    char *scene = scene_of(world, 0);
    char *changed = with_change(scene, "'defaultValue': 0.25,", "'defaultValue': 0.625,");
    assert_int_equal(scene_load_text(world, changed), SYN_OK);
    syn_get_float(world, tide, 0, &depth);
    assert_true(depth == 0.625F);
    assert_string_equal(syn_describe_double(1234.5).text, "1234.5");
    assert_string_equal(localeconv()->decimal_point, ",");
    free(scene);
    free(changed);
    syn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_ignore_a_decimal_comma)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
