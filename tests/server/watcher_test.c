#include "support/testing.h"

#include "front/watcher.h"

enum { PAIRS = 300, MOST_SOCKETS = 1024 };

static void note(void *events_by_socket, syn_socket socket, uint8_t events) {
    assert_in_range(socket, 0, MOST_SOCKETS - 1);
    ((uint8_t *)events_by_socket)[socket] = events;
}

static syn_watcher *make_watcher(void) {
    syn_watcher *watcher = NULL;
    syn_error error;
    assert_int_equal(syn_watcher_create(&watcher, &error), SYN_OK);
    if (!watcher) {
        skip();
    }
    return watcher;
}

static uint8_t events_in(syn_watcher *watcher, syn_socket socket) {
    uint8_t events[MOST_SOCKETS] = {0};
    assert_true(syn_watcher_serve(watcher, 0, 1, note, events));
    return events[socket];
}

static void a_socket_has_the_events_of_its_last_watch(void **state) {
    (void)state;
    syn_watcher *one = make_watcher();
    syn_watcher *other = make_watcher();
    syn_socket pair[2];
    assert_true(syn_socket_make_pair(pair));
    assert_int_equal(send(pair[1], "", 1, 0), 1);
    const syn_watch watches[] = {{one, SYN_STIRRED},
                                 {one, SYN_READABLE},
                                 {other, SYN_READABLE},
                                 {one, SYN_READABLE | SYN_WRITABLE},
                                 {one, 0},
                                 {other, 0},
                                 {other, SYN_WRITABLE},
                                 {other, SYN_WRITABLE}};
    syn_watch watch = {0};
    for (size_t index = 0; index < SYN_COUNT_OF(watches); index++) {
        syn_watch wanted = watches[index];
        assert_true(syn_watch_change(&watch, pair[0], wanted));
        assert_int_equal(events_in(wanted.watcher, pair[0]), wanted.events);
        assert_int_equal(events_in(wanted.watcher == one ? other : one, pair[0]), 0);
    }
    syn_socket_close(pair[1]);
    assert_int_equal(events_in(other, pair[0]), SYN_STIRRED);
    syn_socket_close(pair[0]);
    assert_int_equal(events_in(other, pair[0]), 0);
    syn_watcher_destroy(one);
    syn_watcher_destroy(other);
}

static void as_many_are_served_as_were_asked_for(void **state) {
    (void)state;
    syn_watcher *watcher = make_watcher();
    syn_socket pairs[PAIRS][2];
    for (int index = 0; index < PAIRS; index++) {
        assert_true(syn_socket_make_pair(pairs[index]));
        assert_true(
            syn_watch_change(&(syn_watch){0}, pairs[index][0], (syn_watch){watcher, SYN_WRITABLE}));
    }
    uint8_t events[MOST_SOCKETS] = {0};
    assert_true(syn_watcher_serve(watcher, 0, PAIRS, note, events));
    for (int index = 0; index < PAIRS; index++) {
        assert_int_equal(events[pairs[index][0]], SYN_WRITABLE);
        syn_socket_close(pairs[index][0]);
        syn_socket_close(pairs[index][1]);
    }
    syn_watcher_destroy(watcher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_socket_has_the_events_of_its_last_watch),
        cmocka_unit_test(as_many_are_served_as_were_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
