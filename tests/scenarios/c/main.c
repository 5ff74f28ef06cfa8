/* Makes a cmocka test of each scenario in the files named on the command line. */
#include <stdlib.h>

#include "base/file.h"
#include "scenario.h"
#include "support/testing.h"

static void passes(void **state) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    const char *schema = SYN_SOURCE_DIR "/tests/scenarios/schema/components.json";
    assert_int_equal(syn_documents_create(&documents), SYN_OK);
    assert_int_equal(syn_documents_add_file(documents, SYN_TEXT(schema)), SYN_OK);
    assert_int_equal(syn_engine_create(documents, NULL, NULL, &engine), SYN_OK);
    syn_documents_destroy(documents);

    bool passed = run_scenario(engine, *state);
    syn_engine_destroy(engine);
    assert_true(passed);
}

static cJSON *read_scenarios(const char *path) {
    syn_buffer contents = {0};
    syn_error error;
    cJSON *scenarios = NULL;
    if (syn_file_read(path, UINT32_MAX / 2, &contents, &error) == SYN_OK) {
        scenarios = cJSON_ParseWithLength((const char *)contents.data, contents.length);
    }
    syn_buffer_free(&contents);
    return scenarios;
}

static bool run_file(const char *path) {
    cJSON *scenarios = read_scenarios(path);
    int count = cJSON_GetArraySize(scenarios);
    if (count == 0) {
        print_error("%s holds no scenarios\n", path);
        cJSON_Delete(scenarios);
        return false;
    }
    struct CMUnitTest *tests = calloc(count, sizeof *tests);
    for (int index = 0; index < count; index++) {
        cJSON *description = cJSON_GetArrayItem(scenarios, index);
        tests[index].name = text_member(description, "name");
        tests[index].test_func = passes;
        tests[index].initial_state = description;
    }
    int failures = _cmocka_run_group_tests(path, tests, count, NULL, NULL);
    free(tests);
    cJSON_Delete(scenarios);
    return failures == 0;
}

int main(int argument_count, char **arguments) {
    bool passed = argument_count > 1;
    for (int index = 1; index < argument_count; index++) {
        passed &= run_file(arguments[index]);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
