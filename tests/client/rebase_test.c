/* What the server sends disturbs only the pending edits that it has a bearing on. */
#include "rig/studio.h"

enum { MANY = 700 };

/* Taking back a pending creation hides it, which moves this on. */
static uint64_t showings(const rig_peer *peer) {
    return peer->world->entities.version;
}

static void hold_a_creation(studio *s) {
    make_lamp(s->a, "Desk");
    make_lamp(s->a, "Floor");
    studio_quiet(s);
    s->b->holds_up = true;
    make_lamp(s->b, "Pending");
}

static void a_write_to_another_component_takes_nothing_back(void **state) {
    studio *s = *state;
    hold_a_creation(s);
    assert_ok(set_count(s->b, "Floor", 3));
    studio_quiet(s);
    uint64_t before = showings(s->b);
    assert_ok(set_count(s->a, "Desk", 7));
    assert_ok(syn_post_message(s->a->world, 0, SYN_TO_ALL, SYN_TEXT("hello"), SYN_TEXT("")));
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->b), "changed:1 message:hello");
    assert_int_equal(count_of(s->b, "Desk"), 7);
    s->b->holds_up = false;
    assert_ok(flush(s->b));
    assert_int_equal(showings(s->b), before);
}

static void a_pending_write_stays_on_top_even_after_it_changed_nothing(void **state) {
    studio *s = *state;
    hold_a_creation(s);
    assert_ok(set_count(s->b, "Desk", 3));
    for (int64_t count = 2; count <= 4; count++) {
        assert_ok(set_count(s->a, "Desk", count));
        assert_ok(flush(s->a));
        assert_int_equal(count_of(s->b, "Desk"), 3);
    }
}

static void a_write_to_what_is_pending_removal_shows_if_that_is_refused(void **state) {
    studio *s = *state;
    hold_a_creation(s);
    assert_ok(syn_component_remove(s->b->world, component_of(s->b, "Desk", LAMP)));
    assert_ok(set_count(s->a, "Desk", 7));
    assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_CLAIM, "Desk", LAMP, NULL)));
    s->b->holds_up = false;
    assert_int_equal(flush(s->b), SYN_ERR_AUTHORITY);
    assert_int_equal(count_of(s->b, "Desk"), 7);
}

static void write_all(rig_peer *peer, const syn_component *lamps, uint32_t stride, int64_t count) {
    for (uint32_t index = 0; index < MANY; index++) {
        assert_ok(syn_set_int(peer->world, lamps[index * stride % MANY], COUNT, count));
    }
}

static void shuffled_writes_take_no_more_bytes_and_the_last_of_each_counts(void **state) {
    studio *s = *state;
    syn_component lamps[MANY];
    for (uint32_t index = 0; index < MANY; index++) {
        lamps[index] = make_lamp(s->a, "Lamp");
    }
    studio_quiet(s);
    uint64_t before = s->b->bytes_received;
    assert_ok(syn_transaction_begin(s->a->world));
    write_all(s->a, lamps, 331, 1);
    write_all(s->a, lamps, 97, 2);
    assert_ok(syn_transaction_commit(s->a->world));
    assert_ok(flush(s->a));
    assert_in_range(s->b->bytes_received - before, 2 * MANY, 2 * MANY + 64);
    assert_int_equal(count_of(s->b, "Lamp"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_write_to_another_component_takes_nothing_back),
        studio_test(a_pending_write_stays_on_top_even_after_it_changed_nothing),
        studio_test(a_write_to_what_is_pending_removal_shows_if_that_is_refused),
        studio_test(shuffled_writes_take_no_more_bytes_and_the_last_of_each_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
