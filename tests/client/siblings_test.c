/* Siblings have one order on every peer: that of their arrival, by the server's order. */
#include "rig/studio.h"

/* Makes a child of "Menu" for each letter. */
static void make_rows(rig_peer *peer, const char *letters, syn_lifetime lifetime) {
    for (; *letters; letters++) {
        syn_entity entity = 0;
        assert_ok(
            syn_entity_create(peer->world, letters, 1, find(peer, "Menu"), lifetime, &entity));
    }
}

static void make_menu(studio *s) {
    make(s->a, "Menu", SYN_LIFETIME_PERSISTENT);
    make_rows(s->a, "abcd", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
}

static void move(rig_peer *peer, const char *name, const char *parent) {
    assert_ok(
        syn_entity_set_parent(peer->world, find(peer, name), parent ? find(peer, parent) : 0));
}

static void expect_rows(rig_peer *peer, const char *expected) {
    syn_entity rows[15];
    char letters[16] = "";
    uint32_t count = 0;
    assert_ok(syn_entity_get_children(peer->world, find(peer, "Menu"), rows, 15, &count));
    for (uint32_t index = 0; index < count; index++) {
        syn_text name;
        assert_ok(syn_entity_get_name(peer->world, rows[index], &name));
        letters[index] = name.data[0];
    }
    assert_string_equal(letters, expected);
}

static void an_abort_puts_each_back_in_its_place(void **state) {
    studio *s = *state;
    make_menu(s);
    make_rows(s->a, "L", SYN_LIFETIME_LOCAL);
    make_rows(s->a, "e", SYN_LIFETIME_PERSISTENT);
    assert_ok(syn_transaction_begin(s->a->world));
    move(s->a, "d", NULL);
    move(s->a, "a", NULL);
    move(s->a, "a", "Menu");
    expect_rows(s->a, "bcLea");
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Menu")));
    assert_ok(syn_transaction_abort(s->a->world));
    expect_rows(s->a, "abcdLe");
}

static void arrivals_take_the_servers_order(void **state) {
    studio *s = *state;
    make_menu(s);
    s->a->holds_up = true;
    make_rows(s->a, "x", SYN_LIFETIME_PERSISTENT);
    make_rows(s->b, "y", SYN_LIFETIME_PERSISTENT);
    rig_settle(&s->rig);
    expect_rows(s->a, "abcdyx");
    s->a->holds_up = false;
    studio_restart(s);
    expect_rows(s->c, "abcdyx");
}

static void a_refused_move_returns_though_its_neighbours_have_gone(void **state) {
    studio *s = *state;
    make_menu(s);
    make_rows(s->a, "L", SYN_LIFETIME_LOCAL);
    make_rows(s->a, "ef", SYN_LIFETIME_PERSISTENT);
    make(s->a, "Bin", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    s->a->holds_up = true;
    move(s->a, "d", "Bin");
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "L")));
    move(s->b, "e", NULL);
    rig_settle(&s->rig);
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Bin")));
    rig_settle(&s->rig);
    expect_rows(s->a, "abcdf");
}

static void session_entities_keep_their_order_over_a_restart(void **state) {
    studio *s = *state;
    make(s->a, "Menu", SYN_LIFETIME_SESSION);
    make_rows(s->a, "abc", SYN_LIFETIME_SESSION);
    move(s->a, "a", NULL);
    move(s->a, "a", "Menu");
    studio_quiet(s);
    studio_restart(s);
    expect_rows(s->b, "bca");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(an_abort_puts_each_back_in_its_place),
        studio_test(arrivals_take_the_servers_order),
        studio_test(a_refused_move_returns_though_its_neighbours_have_gone),
        studio_test(session_entities_keep_their_order_over_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
