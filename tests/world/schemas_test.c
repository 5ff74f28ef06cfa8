/* A world's types change under it. Its own engine is the workshop's. */
#include <stdlib.h>

#include "support/allocation.h"
#include "support/live_schemas.h"
#include "support/schema_text.h"
#include "support/workshop.h"
#include "world/change_set.h"
#include "world/edit.h"

enum { BUOY = 700, BUOY_DEPTH = 4 };

#define LEVEL "{'interface': 'Level', 'properties': [{'name': 'level', 'type': 'float'}]}"
#define TYPE(id, name, members, properties)                                                        \
    "{'typeId': " #id ", 'name': '" name "', " members "'properties': [" properties "]}"
#define FLOAT(key, name, members)                                                                  \
    "{'key': " #key ", 'name': '" name "', 'type': 'float', " members "}"
#define A_BUOY(members) TYPE(700, "Buoy", members, FLOAT(4, "level", "'defaultValue': 2"))
#define RANGED(initial, low, high)                                                                 \
    "'defaultValue': " #initial ", 'range': {'min': " #low ", 'max': " #high "}"

static syn_value a_float(float number) {
    return (syn_value){.type = SYN_VALUE_FLOAT, .as.number = number};
}

static syn_component add(syn_world *world, syn_type_id type_id) {
    return live_add_unknown(world, workshop_entity(world, "", 0), type_id);
}

static syn_type_id type_named(syn_world *world, const char *name) {
    syn_type_id type_id = 0;
    assert_ok(syn_world_find_type(world, SYN_TEXT(name), &type_id));
    return type_id;
}

static uint32_t key_named(syn_world *world, syn_component component, const char *name) {
    uint32_t key = 0;
    assert_ok(syn_find_property(world, component, SYN_TEXT(name), &key));
    return key;
}

static uint32_t count_rows(syn_world *world, syn_query query) {
    uint32_t count = 0;
    assert_ok(syn_query_get_entities(world, query, NULL, 0, &count));
    return count;
}

static void unknown_data_becomes_properties(void **state) {
    syn_world *world = *state;
    syn_component written = add(world, BUOY);
    syn_component bare = add(world, BUOY);
    live_write_unknown(world, written, BUOY_DEPTH, a_float(9));
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    assert_int_equal(syn_world_get_schema_version(world), 0);
    live_set_space(world, A_BUOY(""));
    assert_int_equal(syn_world_get_schema_version(world), 1);
    assert_int_equal(type_named(world, "Buoy"), BUOY);
    assert_true(workshop_float(world, written, BUOY_DEPTH) == 9);
    assert_true(workshop_float(world, bare, BUOY_DEPTH) == 2);

    assert_int_equal(workshop_expect(world, SYN_EVENT_SCHEMA_CHANGED).origin, SYN_ORIGIN_PEER);
    syn_event added = workshop_expect(world, SYN_EVENT_COMPONENT_ADDED);
    assert_int_equal(added.cause, SYN_CAUSE_SCHEMA);
    assert_int_equal(added.component, written);
    assert_int_equal(workshop_expect(world, SYN_EVENT_COMPONENT_ADDED).component, bare);
    live_set_space(world, A_BUOY(""));
    workshop_expect_no_event(world);
}

static void the_event_comes_before_those_of_its_edit(void **state) {
    syn_world *world = *state;
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    syn_edit_begin(world, SYN_EDIT_REMOTE);
    syn_entity entity = workshop_entity(world, "", 0);
    live_set_space(world, A_BUOY(""));
    workshop_add(world, entity, BUOY);
    workshop_expect_no_event(world);
    assert_ok(syn_edit_end(world, SYN_OK));
    workshop_expect(world, SYN_EVENT_SCHEMA_CHANGED);
    workshop_expect(world, SYN_EVENT_ENTITY_CREATED);
    assert_int_equal(workshop_expect(world, SYN_EVENT_COMPONENT_ADDED).cause, SYN_CAUSE_EDIT);
    workshop_expect_no_event(world);
}

static void reflection_outlives_the_change_and_the_world(void **unused) {
    (void)unused;
    syn_world *world = workshop_world();
    syn_type_id level = type_named(world, "Level");
    live_set_space(world, "[{'interface': 'Afloat', 'properties': []}," A_BUOY("") "]");
    syn_type_id afloat = type_named(world, "Afloat");
    syn_engine *engine = NULL;
    assert_ok(syn_world_reflect(world, &engine));
    live_set_space(world, "[{'interface': 'Adrift', 'properties': []},"
                          " {'interface': 'Afloat', 'properties': []}]");
    assert_int_equal(type_named(world, "Level"), level);
    assert_int_equal(type_named(world, "Afloat"), afloat);
    assert_ok(syn_world_destroy(world));

    syn_type_info info = {.size = sizeof info};
    assert_ok(syn_engine_get_type(engine, BUOY, &info));
    assert_string_equal(info.name.data, "Buoy");
    syn_text json;
    assert_ok(syn_engine_to_json(engine, &json));
    loaded_schemas again = schemas_load_exact(json.data, NULL, false);
    syn_text same;
    assert_ok(syn_engine_to_json(again.engine, &same));
    assert_string_equal(same.data, json.data);
    schemas_free(again);
    syn_engine_destroy(engine);
}

static void a_write_passes_both_rules_by_both_names(void **unused) {
    (void)unused;
    syn_world *world = scene_world(TYPE(700, "Buoy", "", FLOAT(4, "level", RANGED(1, 0, 5))));
    syn_component buoy = add(world, BUOY);
    /* The second write is by a permit, which the new rule must end. */
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    assert_ok(syn_set_float(world, buoy, BUOY_DEPTH, 0));
    assert_ok(syn_set_float(world, buoy, BUOY_DEPTH, 0.5F));
    live_set_space(world, TYPE(700, "Float", "'formerNames': ['Cork'], ",
                               FLOAT(4, "depth", RANGED(3, 2, 9) ", 'formerNames': ['draft']")));
    assert_true(workshop_float(world, buoy, BUOY_DEPTH) == 0.5F);
    assert_refused(world, syn_set_float(world, buoy, BUOY_DEPTH, 1), SYN_ERR_RANGE,
                   "Buoy.level: 1 is outside the range 2 to 9, by the space's schema");
    assert_refused(world, syn_set_float(world, buoy, BUOY_DEPTH, 6), SYN_ERR_RANGE,
                   "6 is outside the range 0 to 5");
    assert_ok(syn_set_float(world, buoy, BUOY_DEPTH, 5));
    /* The engine's default is one that the space would refuse. */
    assert_true(workshop_float(world, add(world, BUOY), BUOY_DEPTH) == 3);

    const char *types[] = {"Buoy", "Float", "Cork"};
    const char *properties[] = {"level", "depth", "draft"};
    syn_engine *engine = NULL;
    assert_ok(syn_world_reflect(world, &engine));
    for (uint32_t index = 0; index < 3; index++) {
        assert_int_equal(type_named(world, types[index]), BUOY);
        assert_int_equal(key_named(world, buoy, properties[index]), BUOY_DEPTH);
    }
    syn_text name;
    assert_ok(syn_engine_get_former_name_at(engine, BUOY, BUOY_DEPTH, 1, &name));
    assert_string_equal(name.data, "draft");
    syn_property_info info = {.size = sizeof info};
    assert_ok(syn_engine_get_property_at(engine, BUOY, 0, &info));
    assert_true(info.minimum.as.number == 2 && info.maximum.as.number == 5);
    syn_engine_destroy(engine);
    assert_ok(syn_world_destroy(world));
}

static void the_space_limits_an_int_that_the_engine_leaves_free(void **unused) {
    (void)unused;
#define COUNT(rule) "{'key': 0, 'name': 'count', 'type': 'int', 'defaultValue': 1" rule "}"
    syn_world *world = scene_world(TYPE(700, "Buoy", "", COUNT("")));
    syn_component buoy = add(world, BUOY);
    live_set_space(world, TYPE(700, "Buoy", "", COUNT(", 'options': [{'name': 'A', 'value': 1}]")));
    assert_refused(world, syn_set_int(world, buoy, 0, 2), SYN_ERR_OPTION, "the space's schema");
    live_set_space(world, TYPE(700, "Buoy", "", COUNT(", 'range': {'min': 0, 'max': 2}")));
    assert_ok(syn_set_int(world, buoy, 0, 2));
    assert_refused(world, syn_set_int(world, buoy, 0, 3), SYN_ERR_RANGE, "the space's schema");
    assert_ok(syn_world_destroy(world));
}

static void a_list_passes_both_rules(void **unused) {
    (void)unused;
#define SIZES(rule) "{'key': 0, 'name': 'sizes', 'type': 'int[]', 'defaultValue': [], " rule "}"
    syn_world *world = scene_world(TYPE(700, "Buoy", "", SIZES("'range': {'min': 0, 'max': 2}")));
    syn_component buoy = add(world, BUOY);
    const syn_value one = {.type = SYN_VALUE_INT, .as.integer = 1};
    const syn_value ones[] = {one, one};
    live_set_space(world, TYPE(700, "Buoy", "", SIZES("'maxItems': 1")));
    assert_ok(syn_set_list(world, buoy, 0, ones, 1));
    assert_refused(world, syn_set_list(world, buoy, 0, ones, 2), SYN_ERR_VALUE,
                   "maxItems of 1, by the space's schema");
    live_set_space(world, TYPE(700, "Buoy", "", SIZES("'range': {'min': 5, 'max': 6}")));
    assert_refused(world, syn_set_list(world, buoy, 0, ones, 1), SYN_ERR_RANGE,
                   "5 to 6, by the space's schema");
    assert_ok(syn_world_destroy(world));
}

static void what_is_disputed_stays_the_engines(void **unused) {
    (void)unused;
    syn_world *world = scene_world("[" A_BUOY("'id': 'a/Buoy', ") "," TYPE(
        701, "Raft", "", FLOAT(0, "size", "'defaultValue': 1")) "]");
    syn_component raft = add(world, 701);
    live_set_space(
        world,
        "[" TYPE(700, "Crate", "'id': 'b/Crate', ", FLOAT(0, "mass", "'defaultValue': 1")) "," TYPE(
            702, "Buoy", "",
            "") "," TYPE(701, "Raft", "",
                         "{'key': 0, 'name': 'text', 'type': 'string',"
                         " 'defaultValue': ''}," FLOAT(1, "size", "'defaultValue': 7")) "]");
    syn_type_id type_id = 0;
    uint32_t key = 0;
    assert_int_equal(syn_world_find_type(world, SYN_TEXT("Crate"), &type_id), SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_find_property(world, add(world, BUOY), SYN_TEXT("mass"), &key),
                     SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_find_property(world, raft, SYN_TEXT("text"), &key), SYN_ERR_NOT_FOUND);
    /* What has lost its name is still there by number. */
    assert_int_equal(type_named(world, "Buoy"), BUOY);
    assert_int_equal(type_named(world, "702"), 702);
    assert_int_equal(key_named(world, raft, "size"), 0);
    assert_true(workshop_float(world, raft, 1) == 7);
    assert_ok(syn_world_destroy(world));
}

static void a_scene_only_fills_gaps(void **unused) {
    (void)unused;
    syn_world *world = scene_world("[{'typeId': 702, 'reserved': true}," TYPE(
        700, "Buoy", "",
        FLOAT(4, "level", "'defaultValue': 2") ", {'key': 5, 'reserved': true}") "]");
    const char *retired = "[" TYPE(702, "Old", "", "") "," TYPE(
        700, "Cork", "",
        FLOAT(4, "depth", RANGED(0, 0, 1)) "," FLOAT(5, "age", "'defaultValue': 1")) "]";
    syn_engine *definitions = live_engine(retired);
    uint64_t allocations = allocation_count();
    assert_ok(syn_world_add_scene_types(world, definitions));
    assert_int_equal(allocation_count(), allocations);
    syn_engine_destroy(definitions);

    live_add_scene(world,
                   TYPE(701, "Wake", "'replicate': false, ", FLOAT(0, "size", RANGED(1, 0, 2))));
    syn_component wake = workshop_add(world, workshop_entity(world, "", 0), 701);
    assert_false(syn_peek_component(world, wake).pool->replicate);
    assert_refused(world, syn_set_float(world, wake, 0, 3), SYN_ERR_RANGE, "0 to 2");
    live_set_space(world, TYPE(701, "Wake", "", FLOAT(0, "size", RANGED(1, 0, 4))));
    assert_ok(syn_set_float(world, wake, 0, 3));
    assert_ok(syn_world_destroy(world));
}

static syn_status record_nothing(void *self, const syn_entry *entries, uint32_t count,
                                 syn_edit_kind kind) {
    (void)self, (void)entries, (void)count, (void)kind;
    return SYN_OK;
}

static void a_connected_world_never_shares_what_was_local(void **state) {
    syn_world *world = *state;
    syn_set_recorder(world, (syn_recorder){.record = record_nothing});
    syn_pool *shared = syn_peek_component(world, add(world, 701)).pool;
    live_add_scene(world, TYPE(701, "Wake", "'replicate': false, ", ""));
    assert_true(shared->replicate);

    live_set_space(world, A_BUOY("'replicate': false, "));
    syn_component buoy = add(world, BUOY);
    live_set_space(world, A_BUOY(""));
    assert_false(syn_find_pool(world, BUOY)->replicate);
    assert_ok(syn_component_remove(world, buoy));
    live_set_space(world, A_BUOY("'description': 'Floats.', "));
    assert_true(syn_find_pool(world, BUOY)->replicate);
    syn_set_recorder(world, (syn_recorder){0});
}

typedef struct walker {
    syn_query query;
    uint32_t rows;
    const char *arriving; /* A schema that comes while its chunk is open. */
} walker;

static syn_status raise_levels(void *user, syn_world *world, double dt) {
    (void)dt;
    walker *self = user;
    self->rows = 0;
    for (uint32_t count = 0; syn_query_next_chunk(world, self->query, &count) == SYN_OK;) {
        void *levels = NULL;
        SYN_TRY(
            syn_chunk_write(world, self->query, 0, SYN_TEXT("level"), SYN_VALUE_FLOAT, &levels));
        if (self->arriving) {
            live_set_space(world, self->arriving);
        }
        for (uint32_t row = 0; row < count; row++) {
            ((float *)levels)[row] += 1;
        }
        self->rows += count;
    }
    return SYN_OK;
}

static void start(syn_world *world, walker *self, const char *terms) {
    self->query = workshop_query(world, workshop_system(world, "update", 0, raise_levels, self),
                                 SYN_ORDER_STORAGE, terms);
}

static void a_query_sees_new_implementers(void **state) {
    syn_world *world = *state;
    syn_component buoy = add(world, BUOY);
    walker changed = {0};
    start(world, &changed, "write Level, changed Level.level");
    syn_query others = workshop_query(world, 0, SYN_ORDER_STORAGE, "without Level");
    bool needed = true;
    assert_ok(syn_world_tick(world, 0));
    assert_ok(syn_world_needs_tick(world, &needed));
    assert_false(needed);
    assert_int_equal(count_rows(world, others), 1);

    live_set_space(world, "[" LEVEL "," A_BUOY("'implements': ['Level'], ") "]");
    assert_int_equal(count_rows(world, others), 0);
    assert_ok(syn_world_needs_tick(world, &needed));
    assert_true(needed);
    assert_ok(syn_world_tick(world, 0));
    assert_true(workshop_float(world, buoy, BUOY_DEPTH) == 3);

    /* The property is renamed, and one with a lower key comes before it. */
    live_set_space(world, "[" LEVEL "," TYPE(
                              700, "Buoy", "'implements': ['Level'], ",
                              FLOAT(0, "mass", "'defaultValue': 0") "," FLOAT(
                                  4, "depth", "'defaultValue': 2, 'formerNames': ['level']")) "]");
    assert_ok(syn_set_float(world, buoy, 0, 1));
    assert_ok(syn_world_tick(world, 0));
    assert_int_equal(changed.rows, 0);
    assert_ok(syn_set_float(world, buoy, BUOY_DEPTH, 7));
    assert_ok(syn_world_tick(world, 0));
    assert_true(workshop_float(world, buoy, BUOY_DEPTH) == 8);
}

static void an_open_chunk_survives_even_the_end_of_its_type(void **state) {
    syn_world *world = *state;
    live_set_space(world, A_BUOY(""));
    syn_component buoy = add(world, BUOY);
    walker self = {.arriving = "{'typeId': 700, 'reserved': true}"};
    start(world, &self, "write Buoy");
    assert_ok(syn_world_tick(world, 0));
    assert_ok(syn_world_tick(world, 0));
    assert_int_equal(self.rows, 0);
    live_set_space(world, A_BUOY(""));
    assert_true(workshop_float(world, buoy, BUOY_DEPTH) == 3);
    self.arriving = NULL;
    assert_ok(syn_world_tick(world, 0));
    assert_true(workshop_float(world, buoy, BUOY_DEPTH) == 4);
}

static void changes_and_interpolation_outlast_a_new_key(void **state) {
    syn_world *world = *state;
    live_set_space(world, A_BUOY(""));
    syn_component buoy = add(world, BUOY);
    syn_value shown;
    assert_ok(syn_interpolate(world, buoy, BUOY_DEPTH, 1, 0.1, &shown));
    assert_ok(syn_world_tick(world, 0));
    assert_ok(syn_set_float(world, buoy, BUOY_DEPTH, 5));
    live_set_space(world, TYPE(700, "Buoy", "",
                               FLOAT(0, "mass", "'defaultValue': 0") "," FLOAT(
                                   4, "level", "'defaultValue': 2")));
    bool changed = false;
    assert_ok(syn_has_changed(world, buoy, BUOY_DEPTH, &changed));
    assert_true(changed);
    assert_ok(syn_has_changed(world, buoy, 0, &changed));
    assert_false(changed);
    assert_ok(syn_interpolate(world, buoy, BUOY_DEPTH, 2, 0.1, &shown));
    assert_true(shown.as.number == 5);
}

static void a_type_that_becomes_a_pose_moves_its_children(void **state) {
    syn_world *world = *state;
    syn_entity parent = workshop_entity(world, "", 0);
    syn_entity child = workshop_entity(world, "", parent);
    syn_component transform = workshop_add(world, child, SYN_TRANSFORM);
    live_add_unknown(world, parent, BUOY);
    assert_ok(syn_world_tick(world, 0));
    live_set_space(
        world, TYPE(700, "Buoy", "'implements': ['Pose'], ",
                    "{'key': 0, 'name': 'scale', 'type': 'vec3', 'defaultValue': [1, 1, 1]},"
                    "{'key': 1, 'name': 'rotation', 'type': 'vec4', 'defaultValue': [0, 0, 0, 1]},"
                    "{'key': 2, 'name': 'position', 'type': 'vec3', 'defaultValue': [0, 4, 0]}"));
    syn_pose pose;
    bool changed = false;
    assert_ok(syn_entity_get_global_pose(world, child, &pose));
    assert_true(pose.position[1] == 4);
    assert_ok(syn_has_changed(world, transform, SYN_TRANSFORM_POSITION, &changed));
    assert_true(changed);
}

typedef struct history {
    syn_world *world;
    syn_change_set set;
} history;

static syn_status keep_changes(void *self, const syn_entry *entries, uint32_t count,
                               syn_edit_kind kind) {
    syn_world *world = ((history *)self)->world;
    syn_change_set *set = &((history *)self)->set;
    SYN_TRY(syn_change_set_reserve(world, set, count));
    for (uint32_t index = 0; kind != SYN_EDIT_REMOTE && index < count; index++) {
        syn_change_set_add(world, set, &entries[index]);
    }
    return SYN_OK;
}

static void a_change_set_reverts_to_the_new_default(void **state) {
    syn_world *world = *state;
    syn_component buoy = add(world, BUOY);
    history kept = {.world = world};
    syn_set_recorder(world, (syn_recorder){.self = &kept, .record = keep_changes});
    live_write_unknown(world, buoy, BUOY_DEPTH, a_float(9));
    live_set_space(world, TYPE(700, "Buoy", "",
                               FLOAT(0, "mass", "'defaultValue': 1") "," FLOAT(
                                   4, "level", "'defaultValue': 2")));
    assert_int_equal(syn_subject_of(world, kept.set.changes.items).key, BUOY_DEPTH);
    syn_edit_begin(world, SYN_EDIT_REMOTE);
    assert_ok(syn_edit_end(world, syn_change_set_revert(world, &syn_host, &kept.set)));
    assert_true(workshop_float(world, buoy, BUOY_DEPTH) == 2);
    assert_true(workshop_float(world, buoy, 0) == 1);
    syn_change_set_free(world, &kept.set);
    syn_set_recorder(world, (syn_recorder){0});
}

static void a_change_without_memory_changes_nothing(void **unused) {
    (void)unused;
    syn_engine *next = live_engine("[" LEVEL "," TYPE(701, "Wake", "", "") "," TYPE(
        700, "Cork", "'implements': ['Level'], ",
        FLOAT(4, "level", "'defaultValue': 6") ","
                                               "{'key': 7, 'name': 'note', 'type': 'string', "
                                               "'defaultValue': 'new'}") "]");
    bool failed = true;
    for (uint64_t successes = 0; failed; successes++) {
        syn_world *world = workshop_world();
        live_set_space(world, TYPE(700, "Buoy", "",
                                   FLOAT(4, "level", "'defaultValue': 2") "," FLOAT(
                                       5, "mass", "'defaultValue': 3")));
        syn_component buoy = add(world, BUOY);
        walker self = {0};
        start(world, &self, "write Level");
        char *before = scene_of(world, 0);
        allocation_exhaust_after(successes);
        syn_status status = syn_world_set_space_schema(world, next);
        failed = allocation_restore();
        assert_int_equal(status, failed ? SYN_ERR_MEMORY : SYN_OK);
        if (failed) {
            char *after = scene_of(world, 0);
            assert_string_equal(after, before);
            free(after);
            assert_ok(syn_world_set_space_schema(world, next));
        }
        assert_ok(syn_world_tick(world, 0));
        assert_true(workshop_float(world, buoy, BUOY_DEPTH) == 3);
        assert_int_equal(key_named(world, buoy, "note"), 7);
        free(before);
        assert_ok(syn_world_destroy(world));
    }
    syn_engine_destroy(next);
}

static void types_that_do_not_fit_stay_unknown(void **state) {
    syn_world *world = *state;
    syn_pool *pool = NULL;
    for (syn_type_id type_id = 10000; world->pools.count < SYN_MAX_TYPES; type_id++) {
        assert_ok(syn_ensure_pool(world, type_id, &pool));
    }
    live_set_space(world, "[" A_BUOY("") "," TYPE(10000, "Wake", "", "") "]");
    syn_type_id type_id = 0;
    assert_int_equal(syn_world_find_type(world, SYN_TEXT("Buoy"), &type_id), SYN_ERR_NOT_FOUND);
    assert_int_equal(type_named(world, "Wake"), 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(unknown_data_becomes_properties),
        workshop_test(the_event_comes_before_those_of_its_edit),
        cmocka_unit_test(reflection_outlives_the_change_and_the_world),
        cmocka_unit_test(a_write_passes_both_rules_by_both_names),
        cmocka_unit_test(the_space_limits_an_int_that_the_engine_leaves_free),
        cmocka_unit_test(a_list_passes_both_rules),
        cmocka_unit_test(what_is_disputed_stays_the_engines),
        cmocka_unit_test(a_scene_only_fills_gaps),
        workshop_test(a_connected_world_never_shares_what_was_local),
        workshop_test(a_query_sees_new_implementers),
        workshop_test(an_open_chunk_survives_even_the_end_of_its_type),
        workshop_test(changes_and_interpolation_outlast_a_new_key),
        workshop_test(a_type_that_becomes_a_pose_moves_its_children),
        workshop_test(a_change_set_reverts_to_the_new_default),
        cmocka_unit_test(a_change_without_memory_changes_nothing),
        workshop_test(types_that_do_not_fit_stay_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
