#include "schema/schema.h"

#include <cJSON.h>
#include <math.h>

#include "base/buffer.h"
#include "schema/validate.h"
#include "support/allocation.h"
#include "support/schema_text.h"
#include "support/testing.h"

#define TYPE(members) "{'typeId': 7, 'name': 'Buoy', " members "}"
#define PROPERTIES(list) TYPE("'properties': [" list "]")
#define PROPERTY(members) PROPERTIES("{'key': 0, 'name': 'depth', " members "}")
#define FLOAT "'type': 'float', 'defaultValue': 0"
#define GLOWS "{'interface': 'Glows', 'properties': [{'name': 'depth', 'type': 'float'}]}"

static const char rich[] =
    "[{'typeId': 9, 'reserved': true},"
    " {'typeId': 7, 'name': 'Buoy', 'id': 'org.sea/Buoy', 'description': 'Floats.',"
    "  'implements': ['Glows'], 'replicate': false, 'x-b': {'z': 1e400, 'a': [null]}, 'tab': true,"
    "  'properties': ["
    "   {'key': 9, 'name': 'tags', 'type': 'stringToStringMap', 'maxBytes': 16,"
    "    'defaultValue': {'b': '2', 'a': '1'}, 'scriptable': false},"
    "   {'key': 2, 'reserved': true},"
    "   {'key': 4, 'name': 'count', 'type': 'int', 'defaultValue': 9223372036854775807,"
    "    'options': [{'name': 'Few', 'value': 3, 'description': 'Three.', 'x-icon': 'few'},"
    "                {'name': 'All', 'value': 9223372036854775807}]},"
    "   {'key': 5, 'name': 'tint', 'type': 'vec3', 'format': 'color', 'defaultValue': [1, 0.1, 0]},"
    "   {'key': 1, 'name': 'depth', 'type': 'float', 'defaultValue': 0.7,"
    "    'range': {'min': 0.1, 'max': 0.7, 'x-step': 0.1}}]}," GLOWS "]";

static void assert_export_is_stable(const syn_engine *engine) {
    syn_text exported;
    syn_text again;
    syn_engine_to_json(engine, &exported);
    loaded_schemas loaded = schemas_load_exact(exported.data, NULL, false);
    assert_int_equal(loaded.status, SYN_OK);
    syn_engine_to_json(loaded.engine, &again);
    assert_string_equal(exported.data, again.data);
    schemas_free(loaded);
}

static const char *case_text(const cJSON *entry, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(entry, name));
}

static void assert_survivors(const cJSON *entry) {
    const cJSON *survivors = cJSON_GetObjectItem(entry, "survivors");
    loaded_schemas loaded =
        schemas_load_exact(case_text(entry, "base"), case_text(entry, "document"), true);
    assert_int_equal(loaded.status, SYN_OK);
    if (survivors) {
        assert_int_equal(loaded.engine->component_type_count, 4 + cJSON_GetArraySize(survivors));
        for (const cJSON *id = survivors->child; id; id = id->next) {
            assert_non_null(syn_schema_type(loaded.engine, (syn_type_id)id->valuedouble));
        }
    }
    assert_export_is_stable(loaded.engine);
    schemas_free(loaded);
}

static void every_case_gets_its_verdict(void **state) {
    (void)state;
    char *text = source_file("tests/schema/schema-cases.json");
    cJSON *cases = cJSON_Parse(text);
    assert_int_equal(cJSON_GetArraySize(cases), 74);
    for (const cJSON *entry = cases->child; entry; entry = entry->next) {
        loaded_schemas loaded =
            schemas_load_exact(case_text(entry, "base"), case_text(entry, "document"), false);
        bool accepted = strcmp(case_text(entry, "expect"), "accept") == 0;
        if (loaded.status != (accepted ? SYN_OK : SYN_ERR_SCHEMA)) {
            fail_msg("%s: %s", case_text(entry, "name"), loaded.findings);
        }
        assert_true(accepted || syn_report_get_count(loaded.report) > 0);
        for (uint32_t index = 0; index < syn_report_get_count(loaded.report); index++) {
            syn_diagnostic finding = {.size = sizeof finding};
            assert_int_equal(syn_report_get_diagnostic_at(loaded.report, index, &finding), SYN_OK);
            assert_string_equal(finding.file.data, "b.json");
            assert_true(finding.line == 1 && finding.column > 0);
            assert_mentions(finding.message.data, "; ");
        }
        schemas_free(loaded);
        assert_survivors(entry);
    }
    cJSON_Delete(cases);
    free(text);
}

static void the_csp_components_load_beside_the_spatial_pack(void **state) {
    (void)state;
    char *csp = source_file("../shared/data/csp-components.json");
    if (!csp) {
        skip();
    }
    char *spatial = source_file("schemas/spatial.json");
    loaded_schemas loaded = schemas_load_exact(csp, spatial, false);
    assert_int_equal(loaded.status, SYN_OK);
    assert_int_equal(loaded.engine->component_type_count, 3 + 25 + 8);
    uint32_t properties = 0;
    for (const syn_type *type = loaded.engine->types + 1; type->type_id < 60000; type++) {
        for (uint32_t index = 0; index < type->property_count; index++, properties++) {
            const syn_property *property = &type->properties[index];
            assert_ptr_equal(syn_schema_property(type, property->key), property);
            assert_ptr_equal(syn_schema_property_named(type, property->name),
                             property->name.length ? property : NULL);
        }
    }
    assert_int_equal(properties, 256);
    assert_export_is_stable(loaded.engine);
    schemas_free(loaded);
    free(csp);
    free(spatial);
}

static void every_error_is_reported_at_once_in_order(void **state) {
    (void)state;
    loaded_schemas loaded = schemas_load(
        "[{'typeId': 7, 'name': 'Buoy', 'properties': [\r\n"
        "  {'defaultValue': 2, 'range': {'min': 0, 'max': 1}, 'key': -1, 'name': 'a',\r\n"
        "   'type': 'int', 'rnage': 1}]},\r\n"
        " {'typeId': 7, 'name': 'Reef', 'properties': []}]",
        "[1,]", false);
    assert_null(loaded.engine);
    assert_string_equal(
        loaded.findings,
        "a.json:2:20: error: invalid \"defaultValue\": 2 is outside the range 0 to 1; change the "
        "default or the rule (at [0].properties[0].defaultValue)\n"
        "a.json:2:61: error: invalid \"key\": -1 is out of bounds; write a whole number from 0 to "
        "64510 (at [0].properties[0].key)\n"
        "a.json:3:19: warning: the unknown member \"rnage\" has no effect; did you mean \"range\"? "
        "(at [0].properties[0].rnage)\n"
        "a.json:4:13: error: typeId 7 is taken by \"Buoy\" in this document; pick an unused typeId "
        "(at [1].typeId)\n"
        "b.json:1:3: error: JSON has no trailing commas; remove this comma\n");
    schemas_free(loaded);
}

static void each_rule_has_its_message(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {PROPERTY("'type': 'Float', 'defaultValue': 0"), NULL, "did you mean \"float\"?"},
        {PROPERTY("'type': 'float', 'defaultValue': 1e39"), NULL, "too large for a 32-bit float"},
        {PROPERTY(FLOAT ", 'format': 'color'"), NULL, "for vec3 and vec4 only"},
        {PROPERTY(FLOAT ", 'format': 'colour'"), NULL, "did you mean \"color\"?"},
        {PROPERTY(FLOAT ", 'maxBytes': 4"), NULL, "string, stringToStringMap and bytes only"},
        {PROPERTY(FLOAT ", 'options': []"), NULL, "there are 0 options"},
        {PROPERTY(FLOAT ", 'options': [{'name': 'A', 'value': 1}]"), NULL, "the options 1 (A)"},
        {PROPERTY("'type': 'string', 'defaultValue': 'ab', 'maxBytes': 1"), NULL, "maxBytes of 1"},
        {PROPERTIES("{'key': 0, 'reserved': true}, {'key': 0, 'name': 'a', " FLOAT "}"), NULL,
         "key 0 is taken by a reserved stub"},
        {PROPERTIES("{'key': 0, 'name': 'a', " FLOAT "}, {'key': 1, 'name': 'a', " FLOAT "}"), NULL,
         "also named \"a\""},
        {TYPE("'id': 'Buoy', 'properties': []"), NULL, "not a namespaced id"},
        {"{'typeId': 60999, 'name': 'A', 'properties': []}", NULL, "kept for Syntity"},
        {"{'typeId': 1, 'name': 'A', 'properties': []}", NULL, "\"Transform\" in the built-ins"},
        {"{'typeId': 2, 'name': 'Pose', 'properties': []}", NULL, "names an interface"},
        {"{'components': []}", NULL, "no object around it"},
        {TYPE("'implements': ['Pos'], 'properties': []"), NULL, "did you mean \"Pose\"?"},
        {TYPE("'implements': ['Glows'], 'properties': []"), GLOWS, "needs the float property"},
        {TYPE("'implements': ['Glows'], 'properties': [{'key': 0, 'name': 'depth', 'type': 'int',"
              "'defaultValue': 0}]"),
         GLOWS, "needs \"depth\" to be of type float"},
        {GLOWS, "{'interface': 'Glows', 'properties': []}", "other properties in a.json"},
        {"{'typeId': 7, 'reserved': true}", PROPERTIES(""), "typeId 7 is reserved in a.json"},
        {PROPERTIES(""), "{'typeId': 7, 'reserved': true}", "in use by \"Buoy\" in a.json"},
        {PROPERTIES("{'key': 0, 'reserved': true}"), PROPERTY(FLOAT),
         "key 0 is reserved in a.json"},
        {PROPERTY(FLOAT), PROPERTIES(""), "\"depth\" (key 0) of a.json is left out"},
        {PROPERTY(FLOAT), PROPERTY(FLOAT ", 'range': {'min': 0, 'max': 1}"), "\"range\" differs"},
        {PROPERTIES(""), TYPE("'replicate': false, 'properties': []"), "\"replicate\": true in"},
        {TYPE("'id': 'a/B', 'properties': []"),
         "{'typeId': 8, 'name': 'C', 'id': 'a/B', 'properties': []}", "already names typeId 7"}};
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        loaded_schemas loaded = schemas_load(cases[index][0], cases[index][1], false);
        assert_mentions(loaded.findings, cases[index][2]);
        assert_int_equal(loaded.status, SYN_ERR_SCHEMA);
        assert_int_equal(syn_report_get_count(loaded.report), 1);
        schemas_free(loaded);
    }
}

static void a_rule_that_would_not_apply_is_an_error(void **state) {
    (void)state;
#define DEPTH(more) PROPERTY(FLOAT ", " more)
#define BUOY(more) "{'typeId': 7, 'name': 'Buoy', 'properties': [], " more "}"
    static const char *const cases[][2] = {
        {DEPTH("'replicate': false"),
         "error: \"replicate\" would have no effect on a component's property; \"replicate\" "
         "belongs in a component, so move it"},
        {DEPTH("'Range': {'min': 0, 'max': 1}"),
         "error: \"Range\" would have no effect; write \"range\""},
        {DEPTH("'max_bytes': 4"), "write \"maxBytes\""},
        {DEPTH("'min': 0"), "\"min\" belongs in a \"range\""},
        {DEPTH("'replicated': false"), "\"replicate\" belongs in a component"},
        {DEPTH("'scriptible': false"), "write \"scriptable\""},
        {DEPTH("'range': {'min': 0, 'max': 1, 'options': []}"), "no effect on a \"range\""},
        {DEPTH("'options': [{'name': 'A', 'value': 0, 'scriptable': false}]"), "on an option"},
        {BUOY("'Replicate': false"), "write \"replicate\""},
        {BUOY("'replicated': false"), "write \"replicate\""},
        {BUOY("'isReplicated': false"), "write \"replicate\""},
        {BUOY("'Replication': false"), "write \"replicate\""},
        {DEPTH("'is_replicated': false"), "\"replicate\" belongs in a component"},
        {BUOY("'maxBytes': 4"), "\"maxBytes\" belongs in a component's property"},
        {BUOY("'interface': 'Pose'"), "no effect on a component;"},
        {"{'interface': 'Wet', 'properties': [], 'replicate': false}", "on an interface;"},
        {"{'interface': 'Wet', 'properties': [{'name': 'a', 'type': 'int', 'range': {}}]}",
         "on an interface's property"},
        {"{'TypeId': 7, 'Name': 'Buoy', 'Properties': []}", "write \"typeId\""},
        {"{'replicate': false, 'components': []}", "with no object around it"},
    };
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        loaded_schemas loaded = schemas_load(cases[index][0], NULL, false);
        assert_int_equal(loaded.status, SYN_ERR_SCHEMA);
        assert_mentions(loaded.findings, cases[index][1]);
        schemas_free(loaded);
    }
    loaded_schemas own = schemas_load(
        DEPTH("'x-replicate': false, '_id': 1, 'ui': {'Range': 1, 'min': 0}"), NULL, false);
    assert_string_equal(own.findings, "");
    schemas_free(own);
}

static void warnings_do_not_fail(void **state) {
    (void)state;
    loaded_schemas loaded = schemas_load(
        PROPERTIES("{'key': 0, 'name': 'Depth', " FLOAT ", 'enum': 0, 'x-name': 1, 'unit': 'm'}"),
        NULL, false);
    assert_int_equal(loaded.status, SYN_OK);
    assert_int_equal(syn_report_get_count(loaded.report), 2);
    assert_mentions(loaded.findings, "warning: \"Depth\" is not camelCase");
    assert_mentions(loaded.findings, "\"enum\" has no effect; did you mean \"options\"?");
    schemas_free(loaded);
}

static void a_built_in_gains_a_property_and_keeps_the_rest(void **state) {
    (void)state;
    loaded_schemas loaded = schemas_load(
        "{'typeId': 1, 'name': 'Transform', 'properties': [{'key': 5, 'name': 'layer', " FLOAT "},"
        "{'key': 0, 'name': 'position', 'type': 'vec3', 'defaultValue': [0, 0, 0]},"
        "{'key': 1, 'name': 'rotation', 'type': 'vec4', 'defaultValue': [0, 0, 0, 1]},"
        "{'key': 2, 'name': 'scale', 'type': 'vec3', 'defaultValue': [1, 1, 1]}]}",
        "{'typeId': 1, 'name': 'Transform', 'properties': []}", true);
    const syn_type *type = syn_schema_type(loaded.engine, SYN_TRANSFORM);
    assert_int_equal(type->property_count, 4);
    assert_true(type->built_in && syn_schema_matches(type, loaded.engine->pose));
    assert_int_equal(syn_schema_property(type, 1)->format, SYN_FORMAT_QUATERNION);
    assert_null(syn_schema_property(type, 3));
    assert_export_is_stable(loaded.engine);
    schemas_free(loaded);
}

static void reflection_gives_everything(void **state) {
    (void)state;
    loaded_schemas loaded = schemas_load(rich, NULL, false);
    const syn_engine *engine = loaded.engine;
    assert_string_equal(loaded.findings, "");
    assert_int_equal(syn_engine_get_type_count(engine), 7);
    syn_type_id id = 0;
    syn_type_id listed = 0;
    assert_int_equal(syn_engine_find_type(engine, SYN_TEXT("org.sea/Buoy"), &id), SYN_OK);
    assert_int_equal(syn_engine_find_type(engine, NULL, 0, &listed), SYN_ERR_NOT_FOUND);
    syn_type_info type = {.size = sizeof type};
    assert_int_equal(syn_engine_get_type(engine, id, &type), SYN_OK);
    assert_true(type.property_count == 4 && !type.replicate && type.scriptable && !type.built_in);
    assert_string_equal(type.extras.data,
                        "{\"tab\": true, \"x-b\": {\"a\": [null], \"z\": 1e400}}");
    syn_property_info property = {.size = sizeof property};
    assert_int_equal(syn_engine_get_property_at(engine, 7, 0, &property), SYN_OK);
    assert_true(property.key == 1 && property.minimum.as.number == 0.1F);
    assert_int_equal(syn_engine_get_property_at(engine, 7, 2, &property), SYN_OK);
    assert_true(property.type == SYN_VALUE_VEC3 && property.element_type == SYN_VALUE_FLOAT);
    assert_true(property.lane_count == 3 && property.packed_size == 12);
    assert_int_equal(syn_engine_get_property_at(engine, 7, 3, &property), SYN_OK);
    assert_true(property.element_type == SYN_VALUE_MAP && property.packed_size == 0);
    assert_true(property.max_bytes == 16 && !property.scriptable);
    assert_memory_equal(property.default_value.as.text.data,
                        "a\0"
                        "1\0b\0"
                        "2\0",
                        9);
    assert_int_equal(syn_engine_get_property_at(engine, 7, 4, &property), SYN_DONE);
    syn_type_id past = 0;
    assert_int_equal(syn_engine_get_type_at(engine, syn_engine_get_type_count(engine), &past),
                     SYN_DONE);
    assert_int_equal(syn_engine_get_interface_at(engine, 7, 1, &past), SYN_DONE);
    syn_option_info option = {.size = sizeof option};
    assert_int_equal(syn_engine_get_option_at(engine, 7, 4, 1, &option), SYN_OK);
    assert_int_equal(option.value.as.integer, INT64_MAX);
    assert_int_equal(syn_engine_get_interface_at(engine, 7, 0, &id), SYN_OK);
    assert_int_equal(syn_engine_get_type_at(engine, 5, &listed), SYN_OK);
    assert_int_equal(id, listed);
    assert_int_equal(syn_engine_get_type(engine, id, &type), SYN_OK);
    assert_string_equal(type.name.data, "Glows");
    assert_int_equal(syn_engine_get_type(engine, 9, &type), SYN_ERR_NOT_FOUND);
    syn_text exported;
    syn_engine_to_json(engine, &exported);
    assert_mentions(exported.data, "{\"typeId\": 9, \"reserved\": true}");
    assert_mentions(exported.data, "{\"key\": 2, \"reserved\": true}");
    assert_mentions(exported.data, "{\"min\": 0.1, \"max\": 0.7, \"x-step\": 0.1}");
    assert_export_is_stable(engine);
    schemas_free(loaded);
}

static void malformed_values_are_refused(void **state) {
    (void)state;
    static char huge[SYN_MAX_VALUE_BYTES + 1];
    static const struct {
        syn_value value;
        const char *message;
    } cases[] = {{{SYN_VALUE_VEC2, 0, {.vector = {1, NAN}}}, "[1, NaN] is not finite"},
                 {{SYN_VALUE_STRING, 0, {.text = {"a\0b", 3}}}, "contains NUL (at byte 1)"},
                 {{SYN_VALUE_STRING, 0, {.text = {huge, sizeof huge}}}, "over the limit"},
                 {{SYN_VALUE_MAP, 1, {.text = {"a\0\xFF", 4}}}, "not valid UTF-8"},
                 {{SYN_VALUE_MAP, 1, {.text = {"a\0b", 3}}}, "is not packed"},
                 {{SYN_VALUE_MAP, 2, {.text = {"a\0b", 4}}}, "is not packed"}};
    syn_error error;
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        const syn_value *value = &cases[index].value;
        assert_int_equal(syn_check_type(value->type, value, &error), SYN_ERR_VALUE);
        assert_mentions(error.text, cases[index].message);
        assert_int_equal(syn_check_type(SYN_VALUE_INT, value, &error), SYN_ERR_TYPE);
    }
    char sorted[12];
    syn_value repeats = {SYN_VALUE_MAP, 3, {.text = {"b\0x\0a\0y\0b\0z", 12}}};
    assert_int_equal(syn_map_functions.sort(&repeats, sorted, &error), SYN_ERR_VALUE);
}

static void assert_limit(const char *start, const char *before, const char *after, const char *end,
                         int most, const char *message) {
    for (int count = most; count <= most + 1; count++) {
        syn_buffer text = {0};
        for (int index = 0; index < count; index++) {
            syn_buffer_format(&text, "%s%s%d%s", index ? "," : start, before, index + 100, after);
        }
        syn_buffer_append_string(&text, end);
        loaded_schemas loaded = schemas_load(syn_buffer_text(&text).data, NULL, false);
        assert_int_equal(strstr(loaded.findings, message) != NULL, count > most);
        schemas_free(loaded);
        syn_buffer_free(&text);
    }
}

static void limits_are_exact(void **state) {
    (void)state;
    assert_limit("[", "{'name': '', 'properties': [], 'typeId': ", "}", "]", SYN_MAX_TYPES - 5,
                 "at most 4000 types");
    assert_limit("{'typeId': 7, 'name': '', 'properties': [",
                 "{'name': '', " FLOAT ", 'key': ", "}", "]}", SYN_MAX_PROPERTIES,
                 "over the limit of 1024");
    assert_limit("[", "", "", "]", 1000, "error: 1 more");
    char *huge = calloc(SYN_MAX_DOCUMENT_BYTES + 2, 1);
    assert_non_null(huge);
    memset(huge, ' ', SYN_MAX_DOCUMENT_BYTES + 1);
    loaded_schemas loaded = schemas_load_exact(huge, NULL, false);
    assert_mentions(loaded.findings, "a.json: error: the document has 16777217 bytes");
    schemas_free(loaded);
    free(huge);
}

static void the_deepest_component_survives_its_export(void **state) {
    (void)state;
    char *text = with_quotes(TYPE("'properties': [], 'x-deep': [0]"));
    for (int depth = 2; depth <= 64; depth++) {
        loaded_schemas loaded = schemas_load_exact(text, NULL, true);
        assert_int_equal(syn_report_get_count(loaded.report), depth == 64);
        assert_export_is_stable(loaded.engine);
        schemas_free(loaded);
        char *deeper = with_change(text, "[0]", "[[0]]");
        free(text);
        text = deeper;
    }
    free(text);
}

static syn_status load_all(const char *text, syn_report *report, syn_engine **out_engine) {
    syn_engine_options options = {sizeof options, .skip_invalid = true};
    syn_documents *documents = NULL;
    SYN_TRY(syn_documents_create(&documents));
    syn_status status = SYN_OK;
    for (int copy = 0; copy < 2 && status == SYN_OK; copy++) {
        status =
            syn_documents_add(documents, NULL, 0, (const uint8_t *)text, (uint32_t)strlen(text));
    }
    const char *const files[] = {SYN_SOURCE_DIR "/schemas/spatial.json", SYN_SOURCE_DIR "/absent"};
    for (size_t index = 0; index < SYN_COUNT_OF(files) && status == SYN_OK; index++) {
        status = syn_documents_add_file(documents, SYN_TEXT(files[index]));
    }
    if (status == SYN_OK) {
        status = syn_engine_create(documents, &options, report, out_engine);
    }
    syn_documents_destroy(documents);
    return status;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    char *text = with_quotes(rich);
    syn_report *report = NULL;
    assert_int_equal(syn_report_create(&report), SYN_OK);
    bool failed = true;
    for (uint64_t successes = 0; failed; successes++) {
        syn_engine *engine = NULL;
        allocation_fail_after(successes);
        syn_status status = load_all(text, report, &engine);
        failed = allocation_restore();
        assert_int_equal(status, failed ? SYN_ERR_MEMORY : SYN_OK);
        assert_int_equal(syn_engine_get_type_count(engine), failed ? 0 : 15);
        syn_engine_destroy(engine);
    }
    syn_text findings;
    assert_int_equal(syn_report_get_text(report, &findings), SYN_OK);
    assert_string_equal(findings.data,
                        SYN_SOURCE_DIR "/absent: error: there is no such file; check the path\n");
    syn_report_destroy(report);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_gets_its_verdict),
        cmocka_unit_test(the_csp_components_load_beside_the_spatial_pack),
        cmocka_unit_test(every_error_is_reported_at_once_in_order),
        cmocka_unit_test(each_rule_has_its_message),
        cmocka_unit_test(a_rule_that_would_not_apply_is_an_error),
        cmocka_unit_test(warnings_do_not_fail),
        cmocka_unit_test(a_built_in_gains_a_property_and_keeps_the_rest),
        cmocka_unit_test(reflection_gives_everything),
        cmocka_unit_test(malformed_values_are_refused),
        cmocka_unit_test(limits_are_exact),
        cmocka_unit_test(the_deepest_component_survives_its_export),
        cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
