/* Increments, lists, conditions and transactions in scripts. */
#include "support/script_world.h"

#define WITH_LAMP "var lamp = ThisEntity.getLampComponents()[0];"

static void an_increment_is_checked_like_an_assignment(void **state) {
    const char *log = script_run(*state, WITH_LAMP
                                 "lamp.count = 1; lamp.increment('count', 2); CSP.Log(lamp.count);"
                                 "attempt(function () { lamp.increment('glow', 5); });"
                                 "attempt(function () { lamp.increment('count', '1'); });"
                                 "attempt(function () { lamp.append('count', 1); });"
                                 "attempt(function () { lamp.removeAt('count', 0.5); });"
                                 "attempt(function () { lamp.require('count'); });");
    assert_contains(log, "3|range: Lamp.glow");
    assert_contains(log, "type: the amount must be a number");
    assert_contains(log, "type: Lamp.count has type int, which is not a list");
    assert_contains(log, "type: the index must be a whole number");
    assert_contains(log, "state: require guards a transaction");
}

static void a_transaction_stands_or_is_undone_whole(void **state) {
    assert_string_equal(
        script_run(*state, WITH_LAMP
                   "lamp.count = 0;"
                   "CSP.Log(TheEntitySystem.transaction(function () {"
                   "  ThisEntity.require(); lamp.require('count'); lamp.increment('count', 1);"
                   "  return 'sold'; }));"
                   "try { TheEntitySystem.transaction(function () {"
                   "  lamp.increment('count', 10); throw 'no'; }); } catch (e) { CSP.Log(e); }"
                   "CSP.Log(lamp.count);"),
        "sold|no|1");
}

static void a_script_that_is_stopped_leaves_no_transaction_open(void **state) {
    script_world *fixture = *state;
    script_run(fixture,
               WITH_LAMP "lamp.count = 1; TheEntitySystem.transaction(function () {"
                         "  lamp.count = 2; for (;;) { ThisEntity.postMessage('m'); } });");
    int64_t count = 0;
    assert_int_equal(syn_get_int(fixture->world, fixture->lamp, LAMP_COUNT, &count), SYN_OK);
    assert_int_equal(count, 1);
    assert_int_equal(syn_transaction_abort(fixture->world), SYN_ERR_STATE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(an_increment_is_checked_like_an_assignment),
        SCRIPT_TEST(a_transaction_stands_or_is_undone_whole),
        SCRIPT_TEST(a_script_that_is_stopped_leaves_no_transaction_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
