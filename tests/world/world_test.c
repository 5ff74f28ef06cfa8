/* Handles, entities, the hierarchy, components and the log. */
#include <math.h>
#include <stdlib.h>

#include "support/workshop.h"
#include "world/edit.h"

static void stale_foreign_and_wrong_handles_are_told_apart(void **state) {
    syn_world *world = *state;
    syn_world *other = workshop_world();
    syn_entity entity = workshop_entity(world, "a", 0);
    syn_component lamp = workshop_add(world, entity, LAMP);
    workshop_add(other, workshop_entity(other, "a", 0), LAMP);
    assert_refused(other, syn_set_float(other, lamp, 0, 1), SYN_ERR_HANDLE, "another world");
    assert_refused(other, syn_entity_destroy(other, entity), SYN_ERR_HANDLE, "another world");
    assert_refused(world, syn_set_float(world, entity, 0, 1), SYN_ERR_HANDLE, "of an entity");
    assert_refused(world, syn_entity_destroy(world, lamp), SYN_ERR_HANDLE, "of a component");
    assert_refused(world, syn_entity_destroy(world, 0), SYN_ERR_HANDLE, "is 0");
    assert_ok(syn_entity_destroy(world, entity));
    syn_component successor = workshop_add(world, workshop_entity(world, "b", 0), LAMP);
    assert_refused(world, syn_set_float(world, lamp, 0, 1), SYN_ERR_HANDLE,
                   "Lamp component was removed");
    assert_refused(world, syn_entity_destroy(world, entity), SYN_ERR_HANDLE, "was destroyed");
    assert_true(workshop_float(world, successor, LAMP_LEVEL) == 0.5F);
    assert_ok(syn_world_destroy(other));
}

static void a_worn_out_row_is_retired(void **state) {
    syn_world *world = *state;
    syn_entity entity = workshop_entity(world, "", 0);
    syn_component first = workshop_add(world, entity, MARKER);
    syn_component latest = first;
    for (uint32_t use = 0; use < SYN_STAMP_USES; use++) {
        assert_int_equal(syn_handle_row(latest), syn_handle_row(first));
        assert_ok(syn_component_remove(world, latest));
        latest = workshop_add(world, entity, MARKER);
    }
    assert_int_not_equal(syn_handle_row(latest), syn_handle_row(first));
    assert_false(syn_component_is_alive(world, first));
}

static void null_arguments_are_errors(void **state) {
    syn_world *world = *state;
    syn_entity entity = workshop_entity(world, "", 0);
    syn_component lamp = workshop_add(world, entity, LAMP);
    float number = 0;
    assert_int_equal(syn_get_float(NULL, lamp, 0, &number), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_set_float(NULL, lamp, 0, 1), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_set_number(NULL, lamp, 0, 1), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_get_float(world, lamp, 0, NULL), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_set_property(world, lamp, 0, NULL), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_set_map(world, lamp, LAMP_TAGS, NULL, 4, 1), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_entity_set_name(world, entity, NULL, 3), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_component_get_info(world, lamp, &(syn_component_info){0}),
                     SYN_ERR_ARGUMENT);
    assert_int_equal(syn_world_tick(NULL, 0), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_world_tick(world, NAN), SYN_ERR_ARGUMENT);
    assert_ok(syn_world_destroy(NULL));
}

static void an_older_struct_is_not_overrun(void **state) {
    syn_world *world = *state;
    syn_entity entity = workshop_entity(world, "", 0);
    syn_component_info info = {.size = offsetof(syn_component_info, type_id), .type_id = 77};
    assert_ok(syn_component_get_info(world, workshop_add(world, entity, LAMP), &info));
    assert_int_equal(info.entity, entity);
    assert_int_equal(info.type_id, 77);
}

static void numbers_are_exact_or_refused(void **state) {
    syn_world *world = *state;
    syn_component lamp = workshop_add(world, workshop_entity(world, "", 0), LAMP);
    assert_ok(syn_set_int(world, lamp, LAMP_LEVEL, 3));
    assert_ok(syn_set_float(world, lamp, LAMP_FAR, -4));
    assert_ok(syn_set_number(world, lamp, LAMP_COUNT, 9007199254740991.0));
    assert_refused(world, syn_set_number(world, lamp, LAMP_COUNT, 9007199254740992.0),
                   SYN_ERR_VALUE, "2^53");
    assert_refused(world, syn_set_number(world, lamp, LAMP_COUNT, 1.5), SYN_ERR_TYPE,
                   "Lamp.count: 1.5");
    assert_refused(world, syn_set_number(world, lamp, LAMP_FAR, 1e39), SYN_ERR_VALUE, "too large");
    assert_refused(world, syn_set_float(world, lamp, LAMP_LEVEL, 101), SYN_ERR_RANGE,
                   "Lamp.level: 101");
    assert_refused(world, syn_set_float(world, lamp, LAMP_FAR, NAN), SYN_ERR_VALUE, "NaN");
    assert_refused(world, syn_set_float(world, lamp, 4, 1), SYN_ERR_NOT_FOUND, "key 4");
    assert_true(workshop_float(world, lamp, LAMP_LEVEL) == 3);
    assert_true(workshop_float(world, lamp, LAMP_FAR) == -4);
}

static void a_value_may_be_written_from_its_own_text(void **state) {
    syn_world *world = *state;
    syn_component bell = workshop_add(world, workshop_entity(world, "", 0), BELL);
    syn_text text;
    assert_ok(syn_set_string(world, bell, BELL_TUNE, SYN_TEXT("ding dong")));
    assert_ok(syn_get_string(world, bell, BELL_TUNE, &text));
    assert_ok(syn_set_string(world, bell, BELL_TUNE, text.data + 5, 4));
    assert_ok(syn_get_string(world, bell, BELL_TUNE, &text));
    assert_string_equal(text.data, "dong");
}

static void entities_are_found_by_name_and_id(void **state) {
    syn_world *world = *state;
    syn_entity twins[3];
    syn_entity found = 0;
    syn_id id;
    syn_text digits;
    for (uint32_t index = 0; index < 3; index++) {
        twins[index] = workshop_entity(world, "twin", 0);
    }
    assert_ok(syn_entity_destroy(world, twins[0]));
    assert_ok(syn_entity_set_name(world, twins[2], SYN_TEXT("other")));
    assert_ok(syn_world_find_entity(world, SYN_TEXT("twin"), &found));
    assert_int_equal(found, twins[1]);
    assert_ok(syn_entity_get_id(world, twins[2], &id));
    assert_ok(syn_world_format_id(world, &id, &digits));
    assert_ok(syn_world_parse_id(world, digits.data, digits.length, &id));
    assert_ok(syn_world_find_entity_by_id(world, &id, &found));
    assert_int_equal(found, twins[2]);
    assert_ok(syn_entity_destroy(world, twins[2]));
    assert_ok(syn_world_find_entity_by_id(world, &id, &found));
    assert_int_equal(found, 0);
    assert_refused(world, syn_world_parse_id(world, SYN_TEXT("12"), &id), SYN_ERR_VALUE, "32 hex");
}

static void a_guessed_id_is_never_generated(void **state) {
    syn_world *world = *state;
    syn_id guessed;
    syn_id next;
    uint32_t slot = 0;
    assert_ok(syn_entity_get_id(world, workshop_entity(world, "", 0), &guessed));
    guessed.low++;
    assert_ok(syn_edit_create(world, &syn_host, &guessed, SYN_LIFETIME_PERSISTENT, 0, &slot));
    assert_ok(syn_entity_get_id(world, workshop_entity(world, "", 0), &next));
    assert_memory_not_equal(&next, &guessed, sizeof next);
}

/* Stored spaces hold these ids, so the derivation can never change. */
static void derived_ids_are_fixed(void **state) {
    syn_world *world = *state;
    syn_entity first = 0;
    syn_entity again = 0;
    syn_id id;
    assert_ok(syn_entity_ensure(world, SYN_TEXT("lobby/door"), 0, SYN_LIFETIME_PERSISTENT, &first));
    assert_ok(syn_entity_ensure(world, SYN_TEXT("lobby/door"), 0, SYN_LIFETIME_LOCAL, &again));
    assert_int_equal(first, again);
    assert_ok(syn_entity_get_id(world, first, &id));
    assert_string_equal(syn_id_format(id).text, "e4d598746c5525ab492c5ef300000000");
    assert_int_equal(syn_derived_component_id(syn_text_of("left")), 0x12b9008447127);
}

static syn_entity ensure(syn_world *world, const char *key, syn_lifetime lifetime) {
    syn_entity entity = 0;
    assert_ok(syn_entity_ensure(world, SYN_TEXT(key), 0, lifetime, &entity));
    return entity;
}

static void ensuring_a_shared_entity_never_finds_a_local_one(void **state) {
    syn_world *world = *state;
    for (syn_lifetime asked = SYN_LIFETIME_PERSISTENT; asked <= SYN_LIFETIME_SESSION; asked++) {
        syn_entity local = ensure(world, "k", SYN_LIFETIME_LOCAL);
        syn_entity shared = ensure(world, "k", asked);
        syn_lifetime given = SYN_LIFETIME_LOCAL;
        assert_ok(syn_entity_get_lifetime(world, shared, &given));
        assert_int_equal(given, asked);
        assert_int_equal(ensure(world, "k", asked), shared);
        assert_int_equal(ensure(world, "k", SYN_LIFETIME_LOCAL), local);
        assert_ok(syn_entity_destroy(world, local));
        assert_int_equal(ensure(world, "k", SYN_LIFETIME_LOCAL), shared);
        assert_ok(syn_entity_destroy(world, shared));
    }
}

static void ensuring_a_persistent_entity_never_finds_a_session_one(void **state) {
    syn_world *world = *state;
    syn_entity saved = ensure(world, "saved", SYN_LIFETIME_PERSISTENT);
    assert_int_equal(ensure(world, "saved", SYN_LIFETIME_SESSION), saved);

    syn_entity avatar = ensure(world, "avatar", SYN_LIFETIME_SESSION);
    syn_entity found = avatar;
    assert_refused(world,
                   syn_entity_ensure(world, SYN_TEXT("avatar"), 0, SYN_LIFETIME_PERSISTENT, &found),
                   SYN_ERR_STATE, "\"avatar\" belongs to a session entity");
    assert_int_equal(found, 0);
    assert_ok(syn_entity_destroy(world, avatar));
    assert_int_not_equal(ensure(world, "avatar", SYN_LIFETIME_PERSISTENT), 0);
}

static void components_keep_their_order_and_ensure_finds_them(void **state) {
    syn_world *world = *state;
    syn_entity entity = workshop_entity(world, "", 0);
    syn_component marker = workshop_add(world, entity, MARKER);
    syn_component bell = workshop_add(world, entity, BELL);
    syn_component transform = workshop_add(world, entity, SYN_TRANSFORM);
    syn_component lamp = workshop_add(world, entity, LAMP);
    syn_component named = 0;
    syn_component found = 0;
    assert_int_equal(workshop_add(world, entity, SYN_TRANSFORM), transform);
    assert_ok(syn_component_ensure(world, entity, LAMP, NULL, 0, &found));
    assert_int_equal(found, lamp);
    assert_ok(syn_component_ensure(world, entity, LAMP, SYN_TEXT("left"), &named));
    assert_ok(syn_component_ensure(world, entity, LAMP, SYN_TEXT("left"), &found));
    assert_int_equal(found, named);

    uint64_t listed[5];
    uint32_t count = 0;
    syn_type_id level = 0;
    assert_ok(syn_entity_get_components(world, entity, SYN_ANY_TYPE, listed, 5, &count));
    assert_memory_equal(listed, ((uint64_t[]){bell, transform, lamp, named, marker}),
                        sizeof listed);
    assert_ok(syn_world_find_type(world, SYN_TEXT("Level"), &level));
    assert_ok(syn_entity_get_components(world, entity, level, listed, 2, &count));
    assert_int_equal(count, 3);
    assert_int_equal(listed[1], lamp);
    assert_refused(world, syn_component_add(world, entity, level, NULL, 0, &found),
                   SYN_ERR_ARGUMENT, "interface");
    assert_refused(world, syn_world_find_type(world, SYN_TEXT("Lmap"), &level), SYN_ERR_NOT_FOUND,
                   "did you mean \"Lamp\"");
}

static void paths_reach_properties(void **state) {
    syn_world *world = *state;
    syn_entity root = workshop_entity(world, "root", 0);
    syn_entity bulb = workshop_entity(world, "a/b.c", workshop_entity(world, "Arm", root));
    syn_component lamp = workshop_add(world, bulb, LAMP);
    syn_component found = 0;
    uint32_t key = 0;
    assert_ok(syn_entity_find_property(world, root, SYN_TEXT("Arm/a/b.c/com.example/Lamp.far"),
                                       &found, &key));
    assert_int_equal(found, lamp);
    assert_int_equal(key, LAMP_FAR);
    assert_refused(world,
                   syn_entity_find_property(world, root, SYN_TEXT("Amr/Lamp.far"), &found, &key),
                   SYN_ERR_NOT_FOUND, "did you mean \"Arm\"");
    assert_refused(world,
                   syn_entity_find_property(world, root, SYN_TEXT("Level.level"), &found, &key),
                   SYN_ERR_NOT_FOUND, "has no component \"Level\"");
}

static void global_poses_compose_through_the_interface(void **state) {
    syn_world *world = *state;
    syn_entity top = workshop_entity(world, "", 0);
    syn_entity leaf = workshop_entity(world, "", workshop_entity(world, "no pose", top));
    syn_component rig = workshop_add(world, top, RIG);
    syn_component transform = workshop_add(world, leaf, SYN_TRANSFORM);
    /* A quarter turn about Y, not normalised, and then one about X. */
    assert_ok(syn_set_vector(world, rig, RIG_ROTATION, (float[]){0, 1, 0, 1}, 4));
    assert_ok(syn_set_vector(world, rig, RIG_POSITION, (float[]){10, 0, 0}, 3));
    assert_ok(syn_set_vector(world, rig, RIG_SCALE, (float[]){2, 2, 2}, 3));
    assert_ok(syn_set_vector(world, transform, SYN_TRANSFORM_POSITION, (float[]){1, 3, 0}, 3));
    assert_ok(syn_set_vector(world, transform, SYN_TRANSFORM_ROTATION, (float[]){1, 0, 0, 1}, 4));
    syn_pose pose;
    const syn_pose expected = {{10, 6, -2}, {0.5F, 0.5F, -0.5F, 0.5F}, {2, 2, 2}};
    assert_ok(syn_entity_get_global_pose(world, leaf, &pose));
    for (uint32_t lane = 0; lane < 4; lane++) {
        assert_float_equal(pose.position[lane % 3], expected.position[lane % 3], 1e-5);
        assert_float_equal(pose.rotation[lane], expected.rotation[lane], 1e-6);
        assert_float_equal(pose.scale[lane % 3], expected.scale[lane % 3], 1e-6);
    }
}

static void a_hierarchy_may_be_100000_deep(void **state) {
    enum { DEPTH = 100000 };
    syn_world *world = *state;
    syn_entity top = 0;
    syn_entity bottom = 0;
    for (uint32_t level = 0; level < DEPTH; level++) {
        syn_entity entity = workshop_entity(world, "link", level % 2 ? bottom : 0);
        if (level % 2 == 0 && top) {
            assert_ok(syn_entity_set_parent(world, top, entity));
        }
        top = level % 2 ? top : entity;
        bottom = level % 2 || !bottom ? entity : bottom;
        assert_ok(syn_set_vector(world, workshop_add(world, entity, SYN_TRANSFORM), 0,
                                 (float[]){1, 0, 0}, 3));
    }
    syn_pose pose;
    assert_ok(syn_entity_get_global_pose(world, bottom, &pose));
    assert_true(pose.position[0] == DEPTH);
    assert_refused(world, syn_entity_set_parent(world, top, bottom), SYN_ERR_HIERARCHY, "cycle");

    uint64_t *rows = malloc(DEPTH * sizeof *rows);
    uint32_t count = 0;
    syn_query query = workshop_query(world, 0, SYN_ORDER_PARENTS_FIRST, "read Pose");
    assert_ok(syn_query_get_entities(world, query, rows, DEPTH, &count));
    assert_int_equal(rows[0], top);
    assert_int_equal(rows[DEPTH - 1], bottom);
    free(rows);
    assert_ok(syn_world_set_event_mask(world, SYN_ALL_EVENTS));
    assert_ok(syn_entity_destroy(world, top));
    assert_int_equal(workshop_entity_count(world), 0);
}

static void a_shared_entity_cannot_go_under_a_local_one(void **state) {
    syn_world *world = *state;
    syn_entity local = 0;
    syn_entity child = 0;
    assert_ok(syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_LOCAL, &local));
    assert_refused(world, syn_entity_create(world, NULL, 0, local, SYN_LIFETIME_SESSION, &child),
                   SYN_ERR_HIERARCHY, "only local children");
    assert_int_equal(workshop_entity_count(world), 1);
}

static void count_line(void *user, syn_log_level level, const char *text, uint32_t text_length) {
    *(int *)user += level == SYN_LOG_DEBUG && text_length == strlen(text) && strstr(text, "is 0");
}

static void failures_reach_the_log_which_is_bounded(void **state) {
    syn_world *world = *state;
    int heard = 0;
    syn_log_level level = SYN_LOG_OFF;
    syn_text line;
    assert_ok(syn_world_set_log_callback(world, count_line, &heard));
    assert_ok(syn_world_keep_log(world, SYN_LOG_DEBUG));
    for (int call = 0; call < 4100; call++) {
        assert_int_equal(syn_entity_destroy(world, 0), SYN_ERR_HANDLE);
    }
    assert_int_equal(heard, 4100);
    for (int kept = 0; kept <= 4096; kept++) {
        assert_ok(syn_world_next_log(world, &level, &line));
    }
    assert_string_equal(line.data, "4 log lines were dropped");
    assert_int_equal(syn_world_next_log(world, &level, &line), SYN_DONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(stale_foreign_and_wrong_handles_are_told_apart),
        workshop_test(a_worn_out_row_is_retired),
        workshop_test(null_arguments_are_errors),
        workshop_test(an_older_struct_is_not_overrun),
        workshop_test(numbers_are_exact_or_refused),
        workshop_test(a_value_may_be_written_from_its_own_text),
        workshop_test(entities_are_found_by_name_and_id),
        workshop_test(a_guessed_id_is_never_generated),
        workshop_test(derived_ids_are_fixed),
        workshop_test(ensuring_a_shared_entity_never_finds_a_local_one),
        workshop_test(ensuring_a_persistent_entity_never_finds_a_session_one),
        workshop_test(components_keep_their_order_and_ensure_finds_them),
        workshop_test(paths_reach_properties),
        workshop_test(global_poses_compose_through_the_interface),
        workshop_test(a_hierarchy_may_be_100000_deep),
        workshop_test(a_shared_entity_cannot_go_under_a_local_one),
        workshop_test(failures_reach_the_log_which_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
