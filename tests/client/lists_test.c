/* Lists when two peers edit at once, and what edits of large values cost. */
#include <stdio.h>

#include "rig/studio.h"
#include "space/state.h"
#include "syntity/merge.h"

/* Memory. */

static size_t bytes_held;
static size_t most_bytes_held;
static uint64_t bytes_taken;
static uint32_t fails_at; /* Counts down to the allocation that fails, unless it is 0. */

typedef union block {
    size_t size;
    max_align_t alignment;
} block;

static void *reallocate(void *user, void *memory, size_t bytes) {
    (void)user;
    if (fails_at > 0 && --fails_at == 0) {
        return NULL;
    }
    block *old = memory ? (block *)memory - 1 : NULL;
    bytes_held += bytes - (old ? old->size : 0);
    bytes_taken += bytes;
    most_bytes_held = bytes_held > most_bytes_held ? bytes_held : most_bytes_held;
    block *made = realloc(old, sizeof *made + bytes);
    assert_non_null(made);
    made->size = bytes;
    return made + 1;
}

static void *allocate(void *user, size_t bytes) {
    return reallocate(user, NULL, bytes);
}

static void release(void *user, void *memory) {
    (void)user;
    bytes_held -= ((block *)memory - 1)->size;
    free((block *)memory - 1);
}

/* Shorthands. A list is spelt as a word, with an item for each letter. */

static syn_component bag(rig_peer *peer) {
    return component_of(peer, "Bag", BAG);
}

static syn_status set_items(rig_peer *peer, const char *letters) {
    syn_value items[16];
    uint32_t count = 0;
    for (; letters[count]; count++) {
        items[count] = (syn_value){.type = SYN_VALUE_STRING, .as.text = {&letters[count], 1}};
    }
    return syn_set_list(peer->world, bag(peer), ITEMS, items, count);
}

static syn_value list_of(rig_peer *peer, uint32_t key) {
    syn_value list;
    assert_ok(syn_get_list(peer->world, bag(peer), key, &list));
    return list;
}

static const char *items_of(rig_peer *peer) {
    static char letters[17];
    syn_value list = list_of(peer, ITEMS);
    assert_in_range(list.count, 0, 16);
    assert_int_equal(list.as.text.length, 2 * list.count);
    for (uint32_t index = 0; index < list.count; index++) {
        letters[index] = list.as.text.data[(size_t)2 * index];
    }
    letters[list.count] = 0;
    return letters;
}

static syn_status append(rig_peer *peer, const char *item) {
    return syn_append_item(peer->world, bag(peer), ITEMS,
                           &(syn_value){.type = SYN_VALUE_STRING, .as.text = syn_text_of(item)});
}

static syn_status remove_at(rig_peer *peer, int64_t index) {
    return syn_remove_item(peer->world, bag(peer), ITEMS, index);
}

static void make_bag(studio *s, const char *letters) {
    add(s->a, make(s->a, "Bag", SYN_LIFETIME_PERSISTENT), BAG);
    assert_ok(set_items(s->a, letters));
    studio_quiet(s);
}

/* The second peer hears nothing until the first one's edits are saved. */
static syn_status race(studio *s) {
    s->b->is_away = true;
    assert_ok(flush(s->a));
    s->b->is_away = false;
    return flush(s->b);
}

/* Merging. */

static void appends_and_removals_all_hold(void **state) {
    studio *s = *state;
    make_bag(s, "abcde");
    assert_ok(remove_at(s->a, 0));
    assert_ok(set_items(s->a, "bcdexy"));
    assert_ok(set_items(s->b, "abd"));
    assert_ok(append(s->b, "z"));
    assert_ok(race(s));
    assert_string_equal(items_of(s->c), "bdxyz");
}

static void a_removal_names_an_item_and_not_its_value(void **state) {
    studio *s = *state;
    make_bag(s, "aaa");
    assert_ok(remove_at(s->a, 0));
    assert_ok(remove_at(s->b, 0));
    assert_ok(race(s));
    assert_string_equal(items_of(s->c), "aa");
    assert_ok(remove_at(s->a, 0));
    assert_ok(append(s->a, "a"));
    assert_ok(set_items(s->b, ""));
    assert_ok(race(s));
    assert_string_equal(items_of(s->c), "a");
}

static void an_item_keeps_its_name_through_a_restart(void **state) {
    studio *s = *state;
    s->rig.config.limits.min_log_bytes = 1;
    studio_restart(s);
    make_bag(s, "ab");
    assert_ok(append(s->c, "c"));
    studio_quiet(s);
    s->b->is_away = true;
    assert_ok(remove_at(s->b, 2));
    assert_ok(append(s->b, "d"));
    assert_ok(append(s->b, "e"));
    assert_ok(remove_at(s->b, 2));
    assert_ok(remove_at(s->a, 0));
    assert_ok(flush(s->a));
    studio_restart(s);
    s->b->is_away = false;
    assert_ok(flush(s->b));
    assert_string_equal(items_of(s->c), "be");
}

static void one_of_two_transactions_removes_an_item(void **state) {
    studio *s = *state;
    make_bag(s, "ab");
    for (rig_peer *peer = s->a; peer <= s->b; peer++) {
        assert_ok(syn_transaction_begin(peer->world));
        assert_ok(peer == s->a ? remove_at(peer, 1) : set_items(peer, "a"));
        assert_ok(syn_increment(peer->world, bag(peer), COINS, 1));
        assert_ok(syn_transaction_commit(peer->world));
    }
    assert_fails(s->b, race(s), SYN_ERR_NOT_FOUND, "Bag.items: an item to remove was removed");
    int64_t coins = 0;
    assert_ok(syn_get_int(s->b->world, bag(s->b), COINS, &coins));
    assert_int_equal(coins, 1);
}

static void any_other_assignment_needs_the_list_unchanged(void **state) {
    studio *s = *state;
    make_bag(s, "ab");
    assert_ok(append(s->a, "c"));
    assert_ok(set_items(s->b, "ba"));
    assert_fails(s->b, race(s), SYN_ERR_CONFLICT, "Bag.items on entity \"Bag\" has changed");
    assert_string_equal(items_of(s->b), "abc");
    assert_ok(append(s->a, "d"));
    assert_ok(set_items(s->a, "dcba"));
    assert_ok(remove_at(s->b, 0));
    assert_ok(append(s->b, "e"));
    assert_ok(race(s));
    assert_string_equal(items_of(s->c), "dcbae");
}

static void the_server_checks_the_length_of_the_result(void **state) {
    studio *s = *state;
    s->rig.config.engine = s->engines[SCHEMAS_NEW];
    s->compares_scenes = false;
    studio_restart(s);
    make_bag(s, "");
    rig_peer *first = studio_join_as(s, SCHEMAS_NEW, "write");
    rig_peer *second = studio_join_as(s, SCHEMAS_NEW, "write");
    const syn_value three = {.type = SYN_VALUE_INT, .as.integer = 3};
    assert_ok(syn_append_item(first->world, bag(first), KIT, &three));
    assert_ok(syn_append_item(second->world, bag(second), KIT, &three));
    assert_fails(second, syn_append_item(second->world, bag(second), KIT, &three), SYN_ERR_VALUE,
                 "maxItems of 3");
    second->is_away = true;
    assert_ok(flush(first));
    second->is_away = false;
    assert_fails(second, flush(second), SYN_ERR_VALUE, "maxItems of 3");
    assert_int_equal(list_of(second, KIT).count, 3);
}

static void a_bad_call_changes_nothing(void **state) {
    studio *s = *state;
    syn_world *world = s->a->world;
    make_bag(s, "ab");
    assert_fails(s->a, remove_at(s->a, 2), SYN_ERR_RANGE, "a list of length 2 has no item 2");
    assert_fails(s->a, remove_at(s->a, -1), SYN_ERR_RANGE, "has no item -1");
    assert_fails(s->a, append(s->a, "\xFF"), SYN_ERR_VALUE, "Bag.items");
    assert_fails(s->a, syn_append_item(world, bag(s->a), ITEMS, &(syn_value){SYN_VALUE_BOOL}),
                 SYN_ERR_TYPE, "not a string");
    assert_fails(s->a, syn_remove_item(world, bag(s->a), COINS, 0), SYN_ERR_TYPE, "not a list");
    assert_ok(syn_transaction_begin(world));
    assert_ok(append(s->a, "x"));
    assert_ok(remove_at(s->a, 0));
    assert_ok(syn_transaction_abort(world));
    assert_ok(append(s->a, "c"));
    assert_string_equal(items_of(s->a), "abc");
}

static void a_space_without_the_key_starts_from_the_writers_default(void **state) {
    studio *s = *state;
    s->compares_scenes = false;
    make_bag(s, "");
    rig_peer *newer = studio_join_as(s, SCHEMAS_NEW, "write");
    assert_ok(syn_transaction_begin(newer->world));
    assert_ok(syn_component_require(newer->world, bag(newer), STOCK));
    assert_ok(syn_increment(newer->world, bag(newer), STOCK, -1));
    assert_ok(syn_remove_item(newer->world, bag(newer), KIT, 0));
    assert_ok(syn_transaction_commit(newer->world));
    assert_ok(flush(newer));
    rig_peer *late = studio_join_as(s, SCHEMAS_NEW, "read");
    int64_t stock = 0;
    assert_ok(syn_get_int(late->world, bag(late), STOCK, &stock));
    assert_int_equal(stock, 2);
    assert_int_equal(list_of(late, KIT).count, 1);
}

static void an_admins_append_publishes_its_key(void **state) {
    studio *s = *state;
    s->compares_scenes = false;
    make_bag(s, "");
    rig_peer *newer = studio_join_as(s, SCHEMAS_NEW, "admin");
    assert_ok(syn_append_item(newer->world, bag(newer), KIT,
                              &(syn_value){.type = SYN_VALUE_INT, .as.integer = 3}));
    assert_ok(flush(newer));
    assert_int_equal(list_of(s->c, KIT).count, 3);
}

static syn_status edit_by_number(rig_peer *peer, uint32_t number) {
    static const char *const assigned[] = {"bcde", "be", "eb"};
    if (number < 2) {
        return number ? remove_at(peer, 0) : append(peer, "d");
    }
    return number < 5 ? set_items(peer, assigned[number - 2])
                      : syn_set_map(peer->world, bag(peer), NOTES, "k\0v", 4, 1);
}

static void an_edit_that_runs_out_of_memory_changes_nothing(void **state) {
    studio *s = *state;
    make_bag(s, "abc");
    for (uint32_t number = 0; number < 6; number++) {
        uint64_t before = world_digest(s->a->world, false);
        for (uint32_t allocation = 1;; allocation++) {
            fails_at = allocation;
            syn_status status = edit_by_number(s->a, number);
            fails_at = 0;
            if (status == SYN_OK) {
                break;
            }
            assert_int_equal(status, SYN_ERR_MEMORY);
            assert_true(world_digest(s->a->world, false) == before);
        }
    }
    assert_ok(flush(s->a));
    assert_string_equal(items_of(s->c), "eb");
}

/* Costs. */

enum { MANY = 10000 };

static void append_many(rig_peer *peer, uint32_t count) {
    peer->has_model = false; /* It would go through the whole list for each event. */
    for (uint32_t index = 0; index < count; index++) {
        assert_ok(append(peer, "sixteen letters."));
    }
}

static void an_append_sends_and_saves_only_its_item(void **state) {
    studio *s = *state;
    make_bag(s, "");
    append_many(s->a, MANY);
    assert_ok(flush(s->a));
    studio_restart(s);
    for (uint32_t by_assignment = 0; by_assignment < 2; by_assignment++) {
        uint64_t received = s->c->bytes_received;
        uint64_t saved = syn_space_count(s->rig.space).bytes_committed;
        syn_value list = list_of(s->b, ITEMS);
        syn_buffer longer = {0};
        syn_buffer_append(&longer, list.as.text.data, list.as.text.length);
        syn_buffer_append(&longer, "new", 4);
        list.count++;
        list.as.text = syn_buffer_text(&longer);
        assert_ok(by_assignment ? syn_set_property(s->b->world, bag(s->b), ITEMS, &list)
                                : append(s->b, "new"));
        syn_buffer_free(&longer);
        assert_in_range(syn_client_info(s->b->client, 0).unsaved_bytes, 4, 64);
        assert_ok(flush(s->b));
        assert_in_range(s->c->bytes_received - received, 4, 80);
        assert_in_range(syn_space_count(s->rig.space).bytes_committed - saved, 4, 200);
    }
    assert_int_equal(list_of(s->c, ITEMS).count, MANY + 2);
}

static void appends_take_linear_work_everywhere(void **state) {
    studio *s = *state;
    make_bag(s, "");
    uint64_t taken[2];
    for (uint32_t round = 0; round < 2; round++) {
        uint64_t before = bytes_taken;
        for (uint32_t step = 0; step < 100; step++) {
            append_many(s->a, 10);
            assert_ok(flush(s->a));
        }
        taken[round] = bytes_taken - before;
        append_many(s->a, 5 * MANY);
        assert_ok(flush(s->a));
    }
    /* One copy of the list for each flush would be 85 MB in each world. */
    assert_in_range(taken[1], 1, taken[0] + (8 << 20));
}

static void many_removals_keep_few_copies(void **state) {
    studio *s = *state;
    make_bag(s, "");
    append_many(s->a, MANY);
    assert_ok(flush(s->a));
    size_t before = most_bytes_held = bytes_held;
    s->a->holds_up = true;
    for (uint32_t index = 0; index < 1000; index++) {
        assert_ok(index == 500 ? syn_transaction_begin(s->a->world) : SYN_OK);
        assert_ok(remove_at(s->a, 0));
    }
    assert_ok(syn_transaction_commit(s->a->world));
    assert_ok(remove_at(s->b, MANY - 1));
    assert_ok(flush(s->b));
    s->a->holds_up = false;
    assert_ok(flush(s->a));
    assert_int_equal(list_of(s->c, ITEMS).count, MANY - 1001);
    /* A copy for each would be 160 MB. */
    assert_in_range(most_bytes_held - before, 1, 12 << 20);
}

int main(void) {
    syn_set_allocator(&(syn_allocator){sizeof(syn_allocator), NULL, allocate, reallocate, release});
    const struct CMUnitTest tests[] = {
        studio_test(appends_and_removals_all_hold),
        studio_test(a_removal_names_an_item_and_not_its_value),
        studio_test(an_item_keeps_its_name_through_a_restart),
        studio_test(one_of_two_transactions_removes_an_item),
        studio_test(any_other_assignment_needs_the_list_unchanged),
        studio_test(the_server_checks_the_length_of_the_result),
        studio_test(a_bad_call_changes_nothing),
        studio_test(a_space_without_the_key_starts_from_the_writers_default),
        studio_test(an_admins_append_publishes_its_key),
        studio_test(an_edit_that_runs_out_of_memory_changes_nothing),
        studio_test(an_append_sends_and_saves_only_its_item),
        studio_test(appends_take_linear_work_everywhere),
        studio_test(many_removals_keep_few_copies),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (bytes_held > 0) {
        print_error("%zu bytes were never freed\n", bytes_held);
    }
    return failed || bytes_held > 0;
}
