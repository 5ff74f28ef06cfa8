#include "support/workshop.h"

static const char schema[] =
    "[{'interface': 'Level', 'properties': [{'name': 'level', 'type': 'float'}]},"
    " {'typeId': 100, 'name': 'Lamp', 'id': 'com.example/Lamp', 'implements': ['Level'],"
    "  'properties': ["
    "  {'key': 0, 'name': 'level', 'type': 'float', 'defaultValue': 0.5,"
    "   'range': {'min': 0, 'max': 100}},"
    "  {'key': 1, 'name': 'count', 'type': 'int', 'defaultValue': 0},"
    "  {'key': 2, 'name': 'lit', 'type': 'bool', 'defaultValue': false},"
    "  {'key': 3, 'name': 'tags', 'type': 'stringToStringMap', 'defaultValue': {}},"
    "  {'key': 900, 'name': 'far', 'type': 'float', 'defaultValue': 9}]},"
    " {'typeId': 101, 'name': 'Bell', 'implements': ['Level'], 'properties': ["
    "  {'key': 0, 'name': 'tune', 'type': 'string', 'defaultValue': 'a'},"
    "  {'key': 5, 'name': 'level', 'type': 'float', 'defaultValue': 0.5,"
    "   'range': {'min': 0, 'max': 100}}]},"
    " {'typeId': 102, 'name': 'Rig', 'implements': ['Pose'], 'properties': ["
    "  {'key': 0, 'name': 'scale', 'type': 'vec3', 'defaultValue': [1, 1, 1]},"
    "  {'key': 1, 'name': 'position', 'type': 'vec3', 'defaultValue': [0, 0, 0]},"
    "  {'key': 2, 'name': 'rotation', 'type': 'vec4', 'defaultValue': [0, 0, 0, 1]}]},"
    " {'typeId': 103, 'name': 'Marker', 'replicate': false, 'properties': []}]";

syn_engine *workshop_engine(void) {
    uint8_t json[sizeof schema];
    for (size_t index = 0; index < sizeof schema; index++) {
        json[index] = (uint8_t)(schema[index] == '\'' ? '"' : schema[index]);
    }
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    assert_ok(syn_documents_create(&documents));
    assert_ok(syn_documents_add(documents, SYN_TEXT("workshop"), json, sizeof json - 1));
    assert_ok(syn_engine_create(documents, NULL, NULL, &engine));
    syn_documents_destroy(documents);
    return engine;
}

syn_world *workshop_world(void) {
    syn_engine *engine = workshop_engine();
    syn_world *world = NULL;
    assert_ok(syn_world_create(engine, NULL, &world));
    syn_engine_destroy(engine);
    return world;
}

int workshop_open(void **state) {
    *state = workshop_world();
    return 0;
}

int workshop_close(void **state) {
    return syn_world_destroy(*state);
}

void workshop_assert_message(syn_world *world, const char *words) {
    syn_text message;
    syn_world_get_error(world, &message);
    if (!strstr(message.data, words)) {
        fail_msg("expected \"%s\" in: %s", words, message.data);
    }
}

syn_entity workshop_entity(syn_world *world, const char *name, syn_entity parent) {
    syn_entity entity = 0;
    assert_ok(syn_entity_create(world, SYN_TEXT(name), parent, SYN_LIFETIME_PERSISTENT, &entity));
    return entity;
}

syn_component workshop_add(syn_world *world, syn_entity entity, syn_type_id type_id) {
    syn_component component = 0;
    assert_ok(syn_component_add(world, entity, type_id, NULL, 0, &component));
    return component;
}

float workshop_float(syn_world *world, syn_component component, uint32_t key) {
    float number = 0;
    assert_ok(syn_get_float(world, component, key, &number));
    return number;
}

uint32_t workshop_entity_count(syn_world *world) {
    uint32_t count = 0;
    assert_ok(syn_world_get_entities(world, NULL, 0, &count));
    return count;
}

syn_event workshop_expect(syn_world *world, syn_event_kind kind) {
    syn_event event = {.size = sizeof event};
    assert_ok(syn_world_next_event(world, &event));
    assert_int_equal(event.kind, kind);
    return event;
}

void workshop_expect_no_event(syn_world *world) {
    syn_event event = {.size = sizeof event};
    assert_int_equal(syn_world_next_event(world, &event), SYN_DONE);
}

syn_system workshop_system(syn_world *world, const char *stage, int32_t priority,
                           syn_system_callback callback, void *user) {
    syn_system system = 0;
    assert_ok(syn_system_add(world, SYN_TEXT("tester"), SYN_TEXT(stage), priority, &system));
    assert_ok(syn_system_set_callback(world, system, callback, user));
    return system;
}

syn_query workshop_query(syn_world *world, syn_system system, syn_query_order order,
                         const char *terms) {
    static const char *const words[] = {"read ", "write ", "optional ", "without ", "changed "};
    syn_query query = 0;
    assert_ok(syn_query_create(world, system, NULL, 0, order, &query));
    while (*terms) {
        uint32_t term = 0;
        while (term < SYN_TERM_CHANGED && strncmp(terms, words[term], strlen(words[term])) != 0) {
            term++;
        }
        const char *name = terms + strlen(words[term]);
        size_t length = strcspn(name, ",");
        assert_ok(syn_query_add_term(world, query, (syn_term)term, name, (uint32_t)length, NULL));
        terms = name + length + (name[length] ? 2 : 0);
    }
    return query;
}
