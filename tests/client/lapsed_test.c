/* A holder that stays away past its grace period, and writes before it hears of that. */
#include "rig/studio.h"

static void hold_and_stay_away(studio *s) {
    make_lamp(s->a, "Doc");
    assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_CLAIM, "Doc", LAMP, NULL)));
    s->a->is_away = true;
    rig_pass_time(&s->rig, 70000);
    assert_int_equal(holder_of(s->b, "Doc", LAMP), 0);
}

/* In two batches, since the first must not count as a rival of the second. */
static syn_status write_and_return(studio *s) {
    assert_ok(set_count(s->a, "Doc", 1));
    assert_ok(syn_client_ticket_discard(s->a->client, begin_flush(s->a)));
    assert_ok(set_count(s->a, "Doc", 2));
    (void)diary(s->a);
    s->a->is_away = false;
    return flush(s->a);
}

static void with_no_rival_its_edits_count(void **state) {
    studio *s = *state;
    hold_and_stay_away(s);
    assert_ok(syn_entity_set_name(s->b->world, find(s->b, "Doc"), SYN_TEXT("Draft")));
    assert_ok(syn_entity_set_name(s->b->world, find(s->b, "Draft"), SYN_TEXT("Doc")));
    add(s->b, find(s->b, "Doc"), SYN_TRANSFORM);
    assert_ok(flush(s->b));
    assert_ok(write_and_return(s));
    assert_int_equal(count_of(s->b, "Doc"), 2);
    assert_int_equal(holder_of(s->a, "Doc", LAMP), 0);
    assert_null(strstr(diary(s->a), "changed"));
}

static void they_count_after_a_restart_from_the_log_or_a_snapshot(void **state) {
    studio *s = *state;
    hold_and_stay_away(s);
    s->rig.config.limits.min_log_bytes = 0;
    studio_restart(s);
    make(s->b, "Other", SYN_LIFETIME_PERSISTENT);
    assert_ok(flush(s->b));
    assert_int_equal(s->rig.disk.count, 1);
    studio_restart(s);
    assert_ok(write_and_return(s));
    assert_int_equal(count_of(s->b, "Doc"), 2);
}

static void they_count_after_the_retention(void **state) {
    studio *s = *state;
    s->rig.config.limits.retention_ms = 1000;
    studio_restart(s);
    syn_peer peer = s->a->world->peer;
    hold_and_stay_away(s);
    assert_ok(write_and_return(s));
    assert_int_not_equal(s->a->world->peer, peer);
    assert_int_equal(count_of(s->b, "Doc"), 2);
}

static void its_own_new_claim_is_no_rival(void **state) {
    studio *s = *state;
    hold_and_stay_away(s);
    syn_ticket claim = ask(s->a, SYN_AUTHORITY_CLAIM, "Doc", LAMP, NULL);
    assert_ok(syn_client_ticket_discard(s->a->client, begin_flush(s->a)));
    assert_ok(write_and_return(s));
    assert_ok(outcome(s->a, claim));
    assert_int_equal(count_of(s->b, "Doc"), 2);
}

static void a_rivals_write_refuses_them(void **state) {
    studio *s = *state;
    hold_and_stay_away(s);
    assert_ok(set_count(s->b, "Doc", 9));
    assert_ok(flush(s->b));
    studio_restart(s);
    assert_int_equal(write_and_return(s), SYN_ERR_AUTHORITY);
    assert_int_equal(count_of(s->a, "Doc"), 9);
}

static void so_does_a_claim_that_has_ended(void **state) {
    studio *s = *state;
    hold_and_stay_away(s);
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Doc", LAMP, NULL)));
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_RELEASE, "Doc", LAMP, NULL)));
    assert_int_equal(write_and_return(s), SYN_ERR_AUTHORITY);
    assert_int_equal(count_of(s->a, "Doc"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(with_no_rival_its_edits_count),
        studio_test(they_count_after_a_restart_from_the_log_or_a_snapshot),
        studio_test(they_count_after_the_retention),
        studio_test(its_own_new_claim_is_no_rival),
        studio_test(a_rivals_write_refuses_them),
        studio_test(so_does_a_claim_that_has_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
