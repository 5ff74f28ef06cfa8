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

static syn_component ensure_lamp(rig_peer *peer, const char *name) {
    syn_component lamp = 0;
    assert_ok(syn_component_ensure(peer->world, find(peer, name), LAMP, NULL, 0, &lamp));
    return lamp;
}

/* The server has the first add, whose answer arrives after the second was made. */
static void add_twice(studio *s) {
    make(s->a, "Desk", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    s->b->holds_down = true;
    syn_component lamp = ensure_lamp(s->b, "Desk");
    studio_quiet(s);
    s->b->holds_up = true;
    assert_ok(syn_component_remove(s->b->world, lamp));
    ensure_lamp(s->b, "Desk");
    s->b->holds_down = false;
    studio_quiet(s);
}

static void a_write_does_not_outlive_a_pending_removal_and_add(void **state) {
    studio *s = *state;
    add_twice(s);
    int64_t usual = count_of(s->b, "Desk");
    assert_ok(set_count(s->a, "Desk", usual + 1));
    assert_ok(flush(s->a));
    s->b->holds_up = false;
    assert_ok(flush(s->b));
    assert_int_equal(count_of(s->a, "Desk"), usual);
    assert_int_equal(count_of(s->b, "Desk"), usual);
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

static void each_of_many_waiting_flushes_ends_with_its_own_batch(void **state) {
    enum { FLUSHES = 100, AHEAD = 7 };
    studio *s = *state;
    make_lamp(s->a, "Desk");
    studio_quiet(s);
    s->a->holds_down = true;
    syn_ticket tickets[FLUSHES];
    for (uint32_t index = 0; index < FLUSHES; index++) {
        assert_ok(set_count(s->a, "Desk", index % 2 + 1));
        tickets[index] = begin_flush(s->a);
        studio_quiet(s);
        if (index < AHEAD) {
            continue;
        }
        syn_ticket oldest = tickets[index - AHEAD];
        while (syn_client_ticket_status(s->a->client, oldest) == SYN_PENDING) {
            assert_true(rig_carry_down(&s->rig, s->a->wire, 1));
            rig_poll(s->a);
        }
        assert_int_equal(syn_client_ticket_status(s->a->client, tickets[index - AHEAD + 1]),
                         SYN_PENDING);
    }
    s->a->holds_down = false;
    assert_ok(outcome(s->a, tickets[FLUSHES - 1]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_write_to_another_component_takes_nothing_back),
        studio_test(a_pending_write_stays_on_top_even_after_it_changed_nothing),
        studio_test(a_write_to_what_is_pending_removal_shows_if_that_is_refused),
        studio_test(a_write_does_not_outlive_a_pending_removal_and_add),
        studio_test(each_of_many_waiting_flushes_ends_with_its_own_batch),
        studio_test(shuffled_writes_take_no_more_bytes_and_the_last_of_each_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
