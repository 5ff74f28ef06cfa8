/* The member `formerNames`. */
#include "support/schema_text.h"
#include "support/workshop.h"

#define CORK(members, properties)                                                                  \
    "{'typeId': 700, 'name': 'Cork', " members "'properties': [" properties "]}"
#define INT(key, name, members)                                                                    \
    "{'key': " #key ", 'name': '" name "', 'type': 'int', 'defaultValue': 0" members "}"

static void assert_answers_to(const syn_engine *engine, uint32_t key, const char *only) {
    syn_text name;
    assert_ok(syn_engine_get_former_name_at(engine, 700, key, 0, &name));
    assert_string_equal(name.data, only);
    assert_int_equal(syn_engine_get_former_name_at(engine, 700, key, 1, &name), SYN_DONE);
}

static void a_current_name_comes_before_a_former_one(void **unused) {
    (void)unused;
    const char *first =
        CORK("'formerNames': ['Raft', 'Buoy', 'Buoy'], ",
             INT(0, "depth", ", 'formerNames': ['mass', 'level']") "," INT(1, "mass", ""));
    /* The type is declared again without them, and inherits them. */
    const char *second = "[{'typeId': 701, 'name': 'Raft', 'properties': []}," CORK(
        "", INT(0, "depth", "") "," INT(1, "mass", "")) "]";
    loaded_schemas loaded = schemas_load(first, second, false);
    assert_string_equal(loaded.findings, "");
    syn_text json;
    assert_ok(syn_engine_to_json(loaded.engine, &json));
    loaded_schemas again = schemas_load_exact(json.data, NULL, false);
    syn_type_id type_id = 0;
    assert_ok(syn_engine_find_type(again.engine, SYN_TEXT("Raft"), &type_id));
    assert_int_equal(type_id, 701);
    assert_ok(syn_engine_find_type(again.engine, SYN_TEXT("Buoy"), &type_id));
    assert_int_equal(type_id, 700);
    assert_answers_to(again.engine, SYN_ANY_KEY, "Buoy");
    assert_answers_to(again.engine, 0, "level");
    syn_text name;
    assert_int_equal(syn_engine_get_former_name_at(again.engine, 700, 9, 0, &name),
                     SYN_ERR_NOT_FOUND);
    schemas_free(again);
    schemas_free(loaded);
}

static void mistakes_are_named(void **unused) {
    (void)unused;
    const char *cases[][2] = {
        {CORK("'formerNames': 'Buoy', ", ""), "an array of names"},
        {CORK("'formerNames': [''], ", ""), "the name is empty"},
        {CORK("", INT(0, "depth", ", 'formerNames': [3]")), "formerNames[0]"},
        {CORK("'former_names': [], ", ""), "write \"formerNames\""},
        {"{'interface': 'Level', 'formerNames': [], 'properties': []}", "belongs in a component"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        loaded_schemas loaded = schemas_load(cases[index][0], NULL, false);
        assert_int_equal(loaded.status, SYN_ERR_SCHEMA);
        assert_mentions(loaded.findings, cases[index][1]);
        schemas_free(loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_current_name_comes_before_a_former_one),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
