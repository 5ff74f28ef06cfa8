#include "support/script_world.h"

#include <stdio.h>
#include <stdlib.h>

static void keep_line(void *user, syn_log_level level, const char *text, uint32_t text_length) {
    script_world *fixture = user;
    size_t used = strlen(fixture->log);
    if (level >= SYN_LOG_INFO) {
        snprintf(fixture->log + used, sizeof fixture->log - used, "%s%.*s", used ? "|" : "",
                 (int)text_length, text);
    }
}

int script_world_setup(void **state) {
    script_world *fixture = calloc(1, sizeof *fixture);
    *state = fixture;
    if (!fixture) {
        return -1;
    }
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    assert_int_equal(syn_documents_create(&documents), SYN_OK);
    assert_int_equal(
        syn_documents_add_file(documents, SYN_TEXT(SYN_SOURCE_DIR "/tests/script/schemas.json")),
        SYN_OK);
    assert_int_equal(syn_engine_create(documents, NULL, NULL, &engine), SYN_OK);
    assert_int_equal(syn_world_create(engine, NULL, &fixture->world), SYN_OK);
    syn_documents_destroy(documents);
    syn_engine_destroy(engine);
    assert_int_equal(syn_world_set_log_callback(fixture->world, keep_line, fixture), SYN_OK);
    fixture->entity = script_entity(fixture, "Amp", 0);
    fixture->lamp = script_component(fixture, fixture->entity, LAMP);
    return 0;
}

int script_world_teardown(void **state) {
    script_world *fixture = *state;
    syn_status status = syn_world_destroy(fixture->world);
    free(fixture);
    return status;
}

syn_entity script_entity(script_world *fixture, const char *name, syn_entity parent) {
    syn_entity entity = 0;
    assert_int_equal(
        syn_entity_create(fixture->world, SYN_TEXT(name), parent, SYN_LIFETIME_PERSISTENT, &entity),
        SYN_OK);
    return entity;
}

syn_component script_component(script_world *fixture, syn_entity entity, syn_type_id type_id) {
    syn_component component = 0;
    assert_int_equal(syn_component_add(fixture->world, entity, type_id, NULL, 0, &component),
                     SYN_OK);
    return component;
}

syn_component script_set(script_world *fixture, syn_entity entity, const char *source) {
    syn_component script = script_component(fixture, entity, SYN_SCRIPT);
    assert_int_equal(syn_set_string(fixture->world, script, SYN_SCRIPT_SOURCE, SYN_TEXT(source)),
                     SYN_OK);
    return script;
}

void script_tick(script_world *fixture) {
    assert_int_equal(syn_world_tick(fixture->world, 0.016), SYN_OK);
}

const char *script_tick_log(script_world *fixture) {
    fixture->log[0] = '\0';
    script_tick(fixture);
    return fixture->log;
}

const char *script_run(script_world *fixture, const char *source) {
    char whole[8192];
    snprintf(whole, sizeof whole,
             "function attempt(f) { try { f(); CSP.Log('done'); } "
             "catch (e) { CSP.Log(e.status + ':', e.message); } } %s",
             source);
    script_set(fixture, fixture->entity, whole);
    return script_tick_log(fixture);
}

void script_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text, part);
        _fail(file, line);
    }
}
