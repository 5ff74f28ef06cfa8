/* An entity with enough components to have an index behaves as one without. */
#include <stdio.h>

#include "base/hash.h"
#include "support/allocation.h"
#include "support/workshop.h"
#include "world/edit.h"
#include "world/store.h"

enum { MANY = 3 * SYN_INDEXED_COMPONENTS, STEPS = 3000 };

static uint32_t number_of(syn_world *world, syn_component component) {
    return syn_row_of(syn_peek_component(world, component))->number;
}

/* Gives the number after the highest. */
static uint32_t check_list(syn_world *world, uint32_t entity, uint32_t expected) {
    uint32_t count = 0;
    uint32_t next = 0;
    for (syn_ref each = syn_first_component(world, entity); each.pool;
         each = syn_next_component(world, each), count++) {
        syn_ref found = syn_find_component(world, entity, each.pool, syn_ref_id(each));
        assert_true(found.pool == each.pool && found.row == each.row);
        assert_true(syn_row_of(each)->number >= next);
        next = syn_row_of(each)->number + 1U;
    }
    assert_int_equal(count, expected);
    return next;
}

static syn_entity fill(syn_world *world, syn_component components[MANY]) {
    syn_entity entity = workshop_entity(world, "Shelf", 0);
    for (uint32_t index = 0; index < MANY; index++) {
        components[index] = workshop_add(world, entity, index % 2 ? LAMP : BELL);
    }
    assert_non_null(syn_index_of(&world->entities, syn_handle_row(entity)));
    return entity;
}

static void replace_one(syn_world *world, syn_entity entity, syn_component *component) {
    syn_ref old = syn_peek_component(world, *component);
    uint64_t id = syn_ref_id(old);
    assert_ok(syn_component_remove(world, *component));
    assert_null(syn_find_component(world, syn_handle_row(entity), old.pool, id).pool);
    uint32_t next = check_list(world, syn_handle_row(entity), MANY - 1);
    *component = workshop_add(world, entity, LAMP);
    assert_int_equal(number_of(world, *component), next);
}

static void removals_adds_and_aborts_keep_ids_and_numbers(void **state) {
    syn_world *world = *state;
    syn_component components[MANY];
    syn_entity entity = fill(world, components);
    uint64_t random = 1;
    for (uint32_t step = 0; step < STEPS; step++) {
        syn_component *component = &components[syn_random_next(&random) % MANY];
        syn_component old = *component;
        uint64_t way = syn_random_next(&random) % 3;
        assert_ok(way ? syn_transaction_begin(world) : SYN_OK);
        replace_one(world, entity, component);
        if (way == 1) {
            assert_ok(syn_transaction_commit(world));
        } else if (way == 2) {
            assert_ok(syn_transaction_abort(world));
            *component = old;
        }
    }
    check_list(world, syn_handle_row(entity), MANY);
    assert_ok(syn_entity_destroy(world, entity));
    assert_null(syn_index_of(&world->entities, syn_handle_row(entity)));
}

static uint32_t add_numbered(syn_world *world, syn_entity entity, uint32_t wanted) {
    syn_ref added;
    assert_ok(syn_edit_add(world, &syn_host, syn_handle_row(entity), syn_find_pool(world, LAMP),
                           SYN_NEW_ID, wanted, syn_text_of(""), &added));
    return syn_row_of(added)->number;
}

static void a_taken_number_gives_the_next_and_after_the_last_a_gap(void **state) {
    syn_world *world = *state;
    syn_component components[MANY];
    syn_entity entity = fill(world, components);
    assert_ok(syn_component_remove(world, components[70]));
    assert_ok(syn_component_remove(world, components[200]));
    assert_int_equal(add_numbered(world, entity, 5), MANY);
    assert_int_equal(add_numbered(world, entity, 200), 200);
    assert_int_equal(add_numbered(world, entity, SYN_FIRST_LOCAL_NUMBER - 1),
                     SYN_FIRST_LOCAL_NUMBER - 1);
    assert_int_equal(add_numbered(world, entity, SYN_NEXT_NUMBER), 70);
    assert_int_equal(add_numbered(world, entity, SYN_NEXT_NUMBER), MANY + 1);
    check_list(world, syn_handle_row(entity), MANY + 3);
}

static void local_components_take_the_next_of_their_own_numbers(void **state) {
    syn_world *world = *state;
    syn_component components[MANY];
    syn_entity entity = fill(world, components);
    assert_int_equal(number_of(world, workshop_add(world, entity, MARKER)), SYN_FIRST_LOCAL_NUMBER);
    syn_component second = workshop_add(world, entity, MARKER);
    assert_int_equal(number_of(world, second), SYN_FIRST_LOCAL_NUMBER + 1);
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_component_remove(world, second));
    assert_int_equal(number_of(world, workshop_add(world, entity, MARKER)),
                     SYN_FIRST_LOCAL_NUMBER + 1);
    assert_ok(syn_transaction_commit(world));
    assert_int_equal(number_of(world, workshop_add(world, entity, RIG)), MANY);
    syn_ref last;
    assert_ok(syn_edit_add(world, &syn_host, syn_handle_row(entity), syn_find_pool(world, MARKER),
                           SYN_NEW_ID, SYN_MAX_NUMBER, syn_text_of(""), &last));
    assert_int_equal(number_of(world, workshop_add(world, entity, MARKER)),
                     SYN_FIRST_LOCAL_NUMBER + 2);
    check_list(world, syn_handle_row(entity), MANY + 5);
}

static void an_index_without_memory_loses_no_component(void **state) {
    (void)state;
    bool failed = true;
    for (uint64_t successes = 0; failed; successes++) {
        syn_world *world = workshop_world();
        syn_entity entity = workshop_entity(world, "Shelf", 0);
        uint32_t added = 0;
        allocation_fail_after(successes);
        for (uint32_t index = 0; index < MANY; index++) {
            syn_component component = 0;
            added += syn_component_add(world, entity, LAMP, NULL, 0, &component) == SYN_OK;
        }
        failed = allocation_restore();
        assert_true(added >= MANY - 1);
        assert_int_equal(check_list(world, syn_handle_row(entity), added), added);
        syn_world_destroy(world);
    }
}

static syn_component ensure_numbered(syn_world *world, syn_entity entity, uint32_t number) {
    char name[16];
    (void)snprintf(name, sizeof name, "lamp %u", number);
    syn_component component = 0;
    assert_ok(syn_component_ensure(world, entity, LAMP, SYN_TEXT(name), &component));
    return component;
}

static void an_ensure_finds_the_first_of_its_name(void **state) {
    syn_world *world = *state;
    syn_entity entity = workshop_entity(world, "Rack", 0);
    syn_component components[MANY];
    for (uint32_t index = 0; index < MANY; index++) {
        components[index] = ensure_numbered(world, entity, index);
    }
    syn_component twin = 0;
    assert_ok(syn_component_add(world, entity, LAMP, SYN_TEXT("lamp 7"), &twin));
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_component_remove(world, components[7]));
    assert_int_equal(ensure_numbered(world, entity, 7), twin);
    assert_ok(syn_component_remove(world, components[8]));
    ensure_numbered(world, entity, 8);
    assert_ok(syn_transaction_abort(world));
    for (uint32_t index = 0; index < MANY; index++) {
        assert_int_equal(ensure_numbered(world, entity, index), components[index]);
    }
    assert_int_equal(check_list(world, syn_handle_row(entity), MANY + 1), MANY + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(removals_adds_and_aborts_keep_ids_and_numbers),
        workshop_test(a_taken_number_gives_the_next_and_after_the_last_a_gap),
        workshop_test(local_components_take_the_next_of_their_own_numbers),
        workshop_test(an_ensure_finds_the_first_of_its_name),
        cmocka_unit_test(an_index_without_memory_loses_no_component),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
