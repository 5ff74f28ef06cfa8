/* Declaring `access`, and the built-in Access. */
#include "schema/access.h"

#include "support/live_schemas.h"
#include "support/schema_text.h"
#include "support/testing.h"
#include "support/workshop.h"
#include "world/schemas.h"
#include "world/world.h"

enum { HAND = 7 };

#define HAND_WITH(members) "{'typeId': 7, 'name': 'Hand', " members "'properties': []}"
#define RULES(rules) HAND_WITH("'access': {" rules "}, ")
#define STUB(members) "{'typeId': 7, " members "'reserved': true}"
#define CARD(members)                                                                              \
    "{'typeId': 7, 'name': 'Hand', 'properties': [{'key': 0, 'name': 'card', 'type': 'int', "      \
    "'defaultValue': 0, " members "}]}"
#define OWN_ACCESS(id) "{'typeId': " #id ", 'name': 'Access', 'properties': []}"
#define SCENE(types, entities)                                                                     \
    "{'format': 'syntity-scene', 'version': 2, 'types': [" types "], 'entities': [" entities "]}"

static void assert_rules(syn_access_rules rules, const char *read, const char *write) {
    assert_string_equal(syn_describe_access_rule(&rules.read).text, read);
    assert_string_equal(syn_describe_access_rule(&rules.write).text, write);
}

static void assert_survives_export(const syn_engine *engine) {
    syn_text exported;
    syn_text again;
    syn_engine_to_json(engine, &exported);
    loaded_schemas loaded = schemas_load_exact(exported.data, NULL, false);
    assert_string_equal(loaded.findings, "");
    syn_engine_to_json(loaded.engine, &again);
    assert_string_equal(exported.data, again.data);
    schemas_free(loaded);
}

static void a_rule_has_one_spelling(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {RULES("'read': 'all'"), "all", "\"access\": {\"read\": \"all\"}"},
        {RULES("'read': ['owner', 'all']"), "all", "\"read\": \"all\""},
        {RULES("'read': []"), "server", "\"read\": \"server\""},
        {RULES("'read': ['server', 'owner']"), "owner", "\"read\": \"owner\""},
        {RULES("'read': 'group:a:b'"), "group:a:b", "\"read\": \"group:a:b\""},
        {RULES("'read': ['group:red', 'owner', 'group:blue', 'group:red']"),
         "owner, group:blue or group:red", "[\"owner\", \"group:blue\", \"group:red\"]"},
        {STUB("'access': {'read': 'owner'}, "), "owner",
         "true, \"access\": {\"read\": \"owner\"}"}};
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        syn_engine *engine = live_engine(cases[index][0]);
        syn_text json;
        assert_rules(syn_schema_access(engine, HAND), cases[index][1], "all");
        syn_engine_to_json(engine, &json);
        assert_mentions(json.data, cases[index][2]);
        assert_survives_export(engine);
        syn_engine_destroy(engine);
    }
}

static void a_long_rule_is_cut_short_in_a_message(void **state) {
    (void)state;
    char name[200];
    memset(name, 'n', sizeof name);
    for (uint32_t length = 1; length <= sizeof name; length++) {
        syn_text groups[20];
        for (size_t index = 0; index < SYN_COUNT_OF(groups); index++) {
            groups[index] = (syn_text){name, length};
        }
        syn_access_rule rule = {.is_restricted = true,
                                .has_owner = length % 2,
                                .group_count = SYN_COUNT_OF(groups),
                                .groups = groups};
        syn_quoted phrase = syn_describe_access_rule(&rule);
        assert_string_equal(strrchr(phrase.text, ' '), " more");
    }
}

static void a_rule_covers_those_that_admit_no_more(void **state) {
    (void)state;
    /* Each with a bit for the owner, three groups and everyone else. */
    static const struct {
        const char *schema;
        unsigned admits;
    } rules[] = {{HAND_WITH(""), 31},
                 {RULES("'read': 'server'"), 0},
                 {RULES("'read': 'owner'"), 1},
                 {RULES("'read': 'group:b'"), 4},
                 {RULES("'read': ['group:c', 'group:a']"), 10},
                 {RULES("'read': ['group:b', 'owner']"), 5},
                 {RULES("'read': ['group:c', 'group:b', 'group:a']"), 14}};
    for (size_t left = 0; left < SYN_COUNT_OF(rules); left++) {
        for (size_t right = 0; right < SYN_COUNT_OF(rules); right++) {
            syn_engine *wide = live_engine(rules[left].schema);
            syn_engine *narrow = live_engine(rules[right].schema);
            assert_int_equal(syn_access_rules_cover(syn_schema_access(wide, HAND),
                                                    syn_schema_access(narrow, HAND)),
                             (rules[right].admits & ~rules[left].admits) == 0);
            syn_engine_destroy(wide);
            syn_engine_destroy(narrow);
        }
    }
}

static void a_rule_that_would_not_apply_is_an_error(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {CARD("'access': {'read': 'owner'}"), "\"access\" belongs in a component"},
        {CARD("'acess': 'owner'"), "\"access\" belongs in a component"},
        {CARD("'write': 'server'"), "belongs in a component's \"access\""},
        {"{'interface': 'Held', 'properties': [], 'access': {}}", "no effect on an interface"},
        {HAND_WITH("'Access': {}, "), "write \"access\""},
        {HAND_WITH("'acess': true, "), "write \"access\""},
        {HAND_WITH("'acces': {}, "), "write \"access\""},
        {HAND_WITH("'aces': {'raed': 1}, "), "write \"access\""},
        {HAND_WITH("'aces': ['owner'], "), "write \"access\""},
        {HAND_WITH("'read': 'owner', "), "belongs in a component's \"access\""},
        {STUB("'acess': {}, "), "write \"access\""},
        {STUB("'Write': 'server', "), "belongs in a component's \"access\""},
        {HAND_WITH("'access': 'private', "), "to \"x-access\""},
        {RULES("'level': 3"), "to \"x-access\""},
        {RULES("'Read': 'owner'"), "has only \"read\" and \"write\""},
        {RULES("'read': 'Owner'"), "did you mean \"owner\"?"},
        {RULES("'write': ['owner', 'admin']"), "\"admin\" is not an audience"},
        {RULES("'write': 'group:'"), "is not an audience"},
        {RULES("'write': false"), "write an audience"},
        {RULES("'write': [['owner']]"), "write an audience"}};
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        loaded_schemas loaded = schemas_load(cases[index][0], NULL, true);
        assert_mentions(loaded.findings, "error: ");
        assert_mentions(loaded.findings, cases[index][1]);
        assert_int_equal(syn_report_get_count(loaded.report), 1);
        assert_null(syn_schema_type(loaded.engine, HAND));
        schemas_free(loaded);
    }
}

static void members_of_ones_own_stay(void **state) {
    (void)state;
    loaded_schemas loaded = schemas_load(
        CARD("'x-access': {'read': 'owner'}, 'accept': 'image/png', 'success': 1"),
        "{'typeId': 8, 'name': 'Pot', 'properties': [], 'permissions': {'write': 'server'}}",
        false);
    assert_int_equal(loaded.status, SYN_OK);
    assert_int_equal(syn_report_get_count(loaded.report), 1);
    assert_mentions(loaded.findings, "\"permissions\" has no effect; did you mean \"access\"?");
    schemas_free(loaded);
}

static void a_type_declared_again_may_only_add_a_rule(void **state) {
    (void)state;
    loaded_schemas loaded =
        schemas_load(RULES("'read': 'owner'"), RULES("'write': 'server'"), false);
    assert_rules(syn_schema_access(loaded.engine, HAND), "owner", "server");
    schemas_free(loaded);
    loaded = schemas_load(STUB("'access': {'read': 'owner'}, "), STUB(""), false);
    assert_rules(syn_schema_access(loaded.engine, HAND), "owner", "all");
    schemas_free(loaded);
    static const char *const changes[][2] = {
        {RULES("'read': 'owner'"), RULES("'read': 'all'")},
        {RULES("'read': 'owner'"), RULES("'read': 'server'")},
        {STUB("'access': {'read': 'owner'}, "), STUB("'access': {'read': 'all'}, ")}};
    for (size_t index = 0; index < SYN_COUNT_OF(changes); index++) {
        loaded = schemas_load(changes[index][0], changes[index][1], true);
        assert_mentions(loaded.findings, "error: \"read\" is for owner in a.json");
        assert_rules(syn_schema_access(loaded.engine, HAND), "owner", "all");
        schemas_free(loaded);
    }
}

static void reflection_lists_the_audiences(void **state) {
    (void)state;
    syn_engine *engine = live_engine(RULES("'write': ['group:red', 'owner']"));
    syn_text audience;
    assert_ok(syn_engine_get_read_audience_at(engine, HAND, 0, &audience));
    assert_string_equal(audience.data, "all");
    assert_int_equal(syn_engine_get_read_audience_at(engine, HAND, 1, &audience), SYN_DONE);
    assert_ok(syn_engine_get_write_audience_at(engine, HAND, 1, &audience));
    assert_string_equal(audience.data, "group:red");
    assert_int_equal(syn_engine_get_write_audience_at(engine, HAND, 2, &audience), SYN_DONE);
    assert_int_equal(syn_engine_get_write_audience_at(engine, 8, 0, &audience), SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_engine_get_write_audience_at(engine, HAND, 0, NULL), SYN_ERR_ARGUMENT);
    syn_engine_destroy(engine);
}

static void assert_hand(syn_world *world, const char *read, const char *write, bool is_lacking) {
    const syn_pool *pool = syn_find_pool(world, HAND);
    assert_rules(pool->access, read, write);
    assert_rules(syn_type_access(pool->type), read, write);
    assert_int_equal(pool->type->lacks_access_in_space, is_lacking);
}

static void a_world_has_the_rules_of_its_space_and_knows_what_that_lacks(void **state) {
    (void)state;
    syn_world *world = scene_world(RULES("'read': 'owner'"));
    assert_hand(world, "owner", "all", true);
    live_set_space(world, OWN_ACCESS(8));
    assert_hand(world, "owner", "all", true);
    live_set_space(world, RULES("'write': 'server'"));
    assert_hand(world, "all", "server", true);
    live_set_space(world, RULES("'read': ['owner', 'group:red']"));
    assert_hand(world, "owner or group:red", "all", true);
    live_set_space(world, RULES("'read': 'owner'"));
    assert_hand(world, "owner", "all", false);
    live_set_space(world, STUB("'access': {'read': 'server'}, "));
    assert_hand(world, "server", "all", false);
    syn_world_destroy(world);
}

static void the_pool_of_a_stub_has_its_rules(void **state) {
    (void)state;
    for (int is_older = 0; is_older < 2; is_older++) {
        syn_world *world = scene_world(NULL);
        if (is_older) {
            live_set_space(world, HAND_WITH(""));
        }
        live_set_space(world, STUB("'access': {'read': 'group:red'}, "));
        live_add_unknown(world, workshop_entity(world, "", 0), HAND);
        assert_null(syn_find_pool(world, HAND)->type);
        assert_rules(syn_find_pool(world, HAND)->access, "group:red", "all");
        live_set_space(world, "[]");
        assert_rules(syn_find_pool(world, HAND)->access, "all", "all");
        syn_world_destroy(world);
    }
}

static syn_status load_quoted(syn_world *world, const char *scene) {
    char *text = with_quotes(scene);
    syn_status status = scene_load_text(world, text);
    free(text);
    return status;
}

static void a_scene_carries_rules_even_to_a_world_that_has_the_type(void **state) {
    (void)state;
    syn_world *source = scene_world(RULES("'read': 'owner'"));
    live_add_unknown(source, workshop_entity(source, "Ada", 0), HAND);
    char *scene = scene_of(source, 0);
    static const char *const engines[] = {NULL, HAND_WITH("")};
    for (size_t index = 0; index < SYN_COUNT_OF(engines); index++) {
        syn_world *world = scene_world(engines[index]);
        assert_ok(scene_load_text(world, scene));
        assert_hand(world, "owner", "all", true);
        syn_world_destroy(world);
    }

    syn_world *world = scene_world(NULL);
    live_set_space(world, HAND_WITH(""));
    assert_ok(scene_load_text(world, scene));
    assert_ok(scene_load_text(world, scene));
    assert_int_equal(world->schemas.scenes.count, 1);
    live_set_space(world, RULES("'write': 'owner'"));
    assert_hand(world, "all", "owner", true);
    assert_int_equal(load_quoted(world, SCENE(RULES("'read': 'onwer'"), "")), SYN_ERR_SCENE);
    assert_mentions(scene_error(world), "is not an audience");
    assert_int_equal(load_quoted(world, SCENE(HAND_WITH("'acess': {}, "), "")), SYN_ERR_SCENE);
    syn_world_destroy(world);
    syn_world_destroy(source);
    free(scene);
}

static syn_type_id type_named(const syn_engine *engine, const char *name) {
    syn_type_id type_id = 0;
    assert_ok(syn_engine_find_type(engine, SYN_TEXT(name), &type_id));
    return type_id;
}

static void the_built_in_yields_its_name(void **state) {
    (void)state;
    static const char *const owners[] = {OWN_ACCESS(7), OWN_ACCESS(70000),
                                         "{'interface': 'Access', 'properties': []}",
                                         HAND_WITH("'formerNames': ['Access'], ")};
    for (size_t index = 0; index < SYN_COUNT_OF(owners); index++) {
        syn_world *own = scene_world(owners[index]);
        syn_world *joined = scene_world(NULL);
        assert_int_equal(type_named(joined->engine, "Access"), SYN_ACCESS);
        live_set_space(joined, owners[index]);
        const syn_engine *engines[] = {own->engine, joined->engine};
        for (size_t place = 0; place < SYN_COUNT_OF(engines); place++) {
            assert_int_not_equal(type_named(engines[place], "Access"), SYN_ACCESS);
            assert_int_equal(type_named(engines[place], "syntity.core/Access"), SYN_ACCESS);
            assert_survives_export(engines[place]);
        }
        syn_world_destroy(own);
        syn_world_destroy(joined);
    }
}

static void a_scene_of_version_1_may_have_an_access_of_its_own(void **state) {
    (void)state;
    syn_world *world = scene_world(NULL);
    assert_ok(load_quoted(
        world, "{'format': 'syntity-scene', 'version': 1, 'entities': [{'id': "
               "'00000000000000000000000000000003', 'name': '', 'parent': null, 'components': ["
               "{'typeId': 7, 'type': 'Access', 'number': 0, 'properties': []}]}]}"));
    assert_int_equal(syn_find_pool(world, HAND)->visible_count, 1);
    syn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rule_has_one_spelling),
        cmocka_unit_test(a_long_rule_is_cut_short_in_a_message),
        cmocka_unit_test(a_rule_covers_those_that_admit_no_more),
        cmocka_unit_test(a_rule_that_would_not_apply_is_an_error),
        cmocka_unit_test(members_of_ones_own_stay),
        cmocka_unit_test(a_type_declared_again_may_only_add_a_rule),
        cmocka_unit_test(reflection_lists_the_audiences),
        cmocka_unit_test(a_world_has_the_rules_of_its_space_and_knows_what_that_lacks),
        cmocka_unit_test(the_pool_of_a_stub_has_its_rules),
        cmocka_unit_test(a_scene_carries_rules_even_to_a_world_that_has_the_type),
        cmocka_unit_test(the_built_in_yields_its_name),
        cmocka_unit_test(a_scene_of_version_1_may_have_an_access_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
