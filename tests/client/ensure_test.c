/* What is given to an ensure applies only if that makes the thing. A later write always applies. */
#include "rig/studio.h"

static syn_entity ensure_entity(rig_peer *peer, syn_entity parent) {
    syn_entity entity = 0;
    assert_ok(syn_entity_ensure(peer->world, SYN_TEXT("Purse"), parent, SYN_LIFETIME_PERSISTENT,
                                &entity));
    return entity;
}

static syn_component ensure_count(rig_peer *peer, int64_t count) {
    syn_component lamp = 0;
    assert_ok(syn_transaction_begin(peer->world));
    assert_ok(
        syn_component_ensure_initial(peer->world, ensure_entity(peer, 0), LAMP, NULL, 0, &lamp));
    assert_ok(syn_set_int(peer->world, lamp, COUNT, count));
    assert_ok(syn_transaction_commit(peer->world));
    return lamp;
}

/* The server then has a count of 5000, of which `b` has not heard. */
static void get_ahead_of_b(studio *s) {
    s->b->is_away = true;
    ensure_count(s->a, 5000);
    assert_ok(flush(s->a));
    s->b->is_away = false;
}

static void initial_values_apply_once(void **state) {
    studio *s = *state;
    ensure_count(s->a, 100);
    studio_quiet(s);
    assert_int_equal(count_of(s->b, "Purse"), 100);
    ensure_count(s->b, 7);
    assert_int_equal(count_of(s->b, "Purse"), 100);
    assert_ok(flush(s->b));
    assert_string_equal(diary(s->c), "");
}

static void the_server_judges_whether_it_was_made(void **state) {
    studio *s = *state;
    get_ahead_of_b(s);
    ensure_count(s->b, 100);
    assert_int_equal(count_of(s->b, "Purse"), 100);
    assert_ok(flush(s->b));
    assert_int_equal(count_of(s->b, "Purse"), 5000);
    assert_int_equal(count_of(s->c, "Purse"), 5000);
}

static void a_later_write_of_the_initial_value_is_sent(void **state) {
    studio *s = *state;
    get_ahead_of_b(s);
    assert_ok(syn_transaction_begin(s->b->world));
    assert_ok(syn_set_int(s->b->world, ensure_count(s->b, 100), COUNT, 100));
    assert_ok(syn_transaction_commit(s->b->world));
    assert_ok(flush(s->b));
    assert_int_equal(count_of(s->c, "Purse"), 100);
}

static void initial_values_apply_again_after_a_removal(void **state) {
    studio *s = *state;
    get_ahead_of_b(s);
    assert_ok(syn_transaction_begin(s->b->world));
    assert_ok(syn_component_remove(s->b->world, ensure_count(s->b, 100)));
    ensure_count(s->b, 7);
    assert_ok(syn_transaction_commit(s->b->world));
    assert_ok(flush(s->b));
    assert_int_equal(count_of(s->c, "Purse"), 7);
}

static void a_reader_may_ensure_what_exists(void **state) {
    studio *s = *state;
    get_ahead_of_b(s);
    rig_peer *reader = studio_join_as(s, SCHEMAS_OLD, "read");
    ensure_count(reader, 100);
    assert_int_equal(count_of(reader, "Purse"), 5000);
}

static void an_invalid_initial_value_is_refused_though_it_would_not_apply(void **state) {
    studio *s = *state;
    ensure_count(s->a, 100);
    syn_component lamp = 0;
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_component_ensure_initial(s->a->world, find(s->a, "Purse"), LAMP, NULL, 0, &lamp));
    assert_int_equal(syn_set_float(s->a->world, lamp, LEVEL, 2), SYN_ERR_RANGE);
    assert_int_equal(syn_transaction_commit(s->a->world), SYN_ERR_RANGE);
}

static void other_writes_inside_an_ensure_are_ordinary(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Other");
    ensure_count(s->a, 100);
    syn_component lamp = 0;
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_component_ensure_initial(s->a->world, find(s->a, "Purse"), LAMP, NULL, 0, &lamp));
    assert_ok(set_count(s->a, "Other", 3));
    assert_ok(syn_transaction_commit(s->a->world));
    assert_ok(flush(s->a));
    assert_int_equal(count_of(s->c, "Other"), 3);
}

/* The server then has the entity on a shelf and under another name, of which `b` has not heard. */
static void shelve_ahead_of_b(studio *s) {
    syn_entity shelf = make(s->a, "Shelf", SYN_LIFETIME_PERSISTENT);
    make(s->a, "Table", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    s->b->is_away = true;
    assert_ok(syn_entity_set_name(s->a->world, ensure_entity(s->a, shelf), SYN_TEXT("Bag")));
    assert_ok(flush(s->a));
    s->b->is_away = false;
}

static void an_entitys_first_name_and_parent_are_initial(void **state) {
    studio *s = *state;
    shelve_ahead_of_b(s);
    ensure_entity(s->b, find(s->b, "Table"));
    assert_ok(flush(s->b));
    assert_int_equal(parent_of(s->b, "Bag"), find(s->b, "Shelf"));
}

static void a_move_in_the_same_transaction_is_not(void **state) {
    studio *s = *state;
    shelve_ahead_of_b(s);
    assert_ok(syn_transaction_begin(s->b->world));
    assert_ok(syn_entity_set_parent(s->b->world, ensure_entity(s->b, 0), find(s->b, "Table")));
    assert_ok(syn_transaction_commit(s->b->world));
    assert_ok(flush(s->b));
    assert_int_equal(parent_of(s->c, "Bag"), find(s->c, "Table"));
}

static void a_later_name_or_parent_that_changes_nothing_here_is_sent(void **state) {
    studio *s = *state;
    shelve_ahead_of_b(s);
    syn_entity purse = ensure_entity(s->b, 0);
    assert_ok(syn_entity_set_name(s->b->world, purse, SYN_TEXT("Purse")));
    assert_ok(syn_entity_set_parent(s->b->world, purse, 0));
    assert_ok(flush(s->b));
    assert_int_equal(parent_of(s->c, "Purse"), 0);
}

static void a_persistent_ensure_that_meets_a_session_entity_is_refused(void **state) {
    studio *s = *state;
    syn_entity entity = 0;
    s->b->is_away = true;
    assert_ok(syn_entity_ensure(s->a->world, SYN_TEXT("Purse"), 0, SYN_LIFETIME_SESSION, &entity));
    assert_ok(flush(s->a));
    ensure_entity(s->b, 0);
    s->b->is_away = false;
    assert_fails(s->b, flush(s->b), SYN_ERR_STATE, "would not be saved");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(initial_values_apply_once),
        studio_test(the_server_judges_whether_it_was_made),
        studio_test(a_later_write_of_the_initial_value_is_sent),
        studio_test(initial_values_apply_again_after_a_removal),
        studio_test(a_reader_may_ensure_what_exists),
        studio_test(an_invalid_initial_value_is_refused_though_it_would_not_apply),
        studio_test(other_writes_inside_an_ensure_are_ordinary),
        studio_test(an_entitys_first_name_and_parent_are_initial),
        studio_test(a_move_in_the_same_transaction_is_not),
        studio_test(a_later_name_or_parent_that_changes_nothing_here_is_sent),
        studio_test(a_persistent_ensure_that_meets_a_session_entity_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
