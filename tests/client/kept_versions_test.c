/* What a real server cannot be made to show of versions and of deleting: months of time, and a disk
 * that fails or a server that stops at a chosen moment. */
#include "base/asset_uri.h"
#include "client/state.h"
#include "rig/studio.h"
#include "space/state.h"

enum { MINUTE = 60000, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

static syn_ticket request(rig_peer *peer, syn_request_kind kind, const char *text) {
    syn_ticket ticket = 0;
    assert_ok(syn_client_request_version(peer->client, kind, syn_text_of(text), &ticket));
    return ticket;
}

static void save(rig_peer *peer, const char *name) {
    assert_ok(outcome(peer, request(peer, SYN_REQUEST_SAVE_VERSION, name)));
}

static void restore(rig_peer *peer, const char *text) {
    assert_ok(outcome(peer, request(peer, SYN_REQUEST_RESTORE_VERSION, text)));
}

static uint32_t count_versions(const studio *s) {
    return s->rig.space->versions.all.count;
}

/* Has the disk do so many jobs, and hold the next. */
static void let_disk_do(studio *s, uint32_t jobs) {
    s->rig.holds_disk = true;
    rig_settle(&s->rig);
    for (; jobs > 0; jobs--) {
        rig_save(&s->rig, true);
        rig_settle(&s->rig);
    }
}

static void jump(studio *s, uint64_t milliseconds) {
    s->rig.now += milliseconds;
    rig_update(&s->rig);
    rig_settle(&s->rig);
}

static void automatic_versions_thin_out(void **state) {
    studio *s = *state;
    s->rig.config.limits.silence_ms = UINT32_MAX;
    studio_restart(s);
    make_lamp(s->a, "Lamp");
    save(s->a, "first");
    for (int64_t step = 0; step < 70 * 8 + 48 * 6; step++) {
        assert_ok(set_count(s->a, "Lamp", step % 2 + 1));
        assert_ok(flush(s->a));
        jump(s, step < 70 * 8 ? 3 * HOUR : 10 * MINUTE);
        assert_in_range(count_versions(s), 2, 1 + 52);
    }
    assert_int_equal(s->rig.versions.count, count_versions(s));
    const syn_kept_version *all = s->rig.space->versions.all.items;
    assert_int_equal(all[0].reason, SYN_VERSION_NAMED);
    assert_in_range(s->rig.now - all[1].time, UINT64_C(42) * DAY, UINT64_C(56) * DAY);
    for (uint32_t index = 1; index + 1 < count_versions(s); index++) {
        uint64_t age = s->rig.now - all[index].time;
        uint64_t most = age <= HOUR        ? 10 * MINUTE
                        : age <= 23 * HOUR ? HOUR
                        : age <= 13 * DAY  ? DAY + 3 * HOUR
                                           : 7 * DAY;
        assert_in_range(all[index + 1].time - all[index].time, 1, most);
    }
    uint32_t last_id = s->rig.space->versions.last_id;
    uint32_t count = count_versions(s);
    jump(s, UINT64_C(40) * DAY);
    studio_restart(s);
    assert_int_equal(s->rig.space->versions.last_id, last_id);
    assert_int_equal(count_versions(s), count);
}

static void a_space_that_was_unloaded_gets_its_version_at_the_next_load(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    assert_ok(flush(s->a));
    uint64_t edited_at = s->rig.now;
    s->rig.now += UINT64_C(3) * DAY;
    studio_restart(s);
    assert_int_equal(count_versions(s), 1);
    assert_int_equal(s->rig.space->versions.all.items[0].time, edited_at);
}

static void named_versions_and_those_of_restores_are_counted(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    for (uint32_t index = 0; index < SYN_MAX_NAMED_VERSIONS; index++) {
        save(s->a, (char[]){(char)('a' + index / 10), (char)('a' + index % 10), 0});
    }
    assert_fails(s->a, outcome(s->a, request(s->a, SYN_REQUEST_SAVE_VERSION, "more")),
                 SYN_ERR_LIMIT, "100 named versions");
    for (uint32_t index = 0; index < 12; index++) {
        restore(s->a, "aa");
    }
    assert_int_equal(s->rig.versions.count, SYN_MAX_NAMED_VERSIONS + 10);
}

static void requests_keep_their_place_among_the_edits(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    assert_ok(set_count(s->a, "Lamp", 1));
    request(s->a, SYN_REQUEST_SAVE_VERSION, "one");
    assert_ok(set_count(s->a, "Lamp", 2));
    request(s->a, SYN_REQUEST_RESTORE_VERSION, "one");
    make_lamp(s->a, "After");
    assert_ok(flush(s->a));
    assert_int_equal(count_of(s->b, "Lamp"), 1);
    assert_true(find(s->b, "After"));
    assert_ok(set_count(s->b, "Lamp", 3));
    s->b->is_away = true;
    restore(s->a, "2");
    s->b->is_away = false;
    assert_fails(s->b, flush(s->b), SYN_ERR_CONFLICT, "restored");
    assert_int_equal(count_of(s->b, "Lamp"), 2);
}

static void a_named_version_that_cannot_be_written_pauses_nothing(void **state) {
    studio *s = *state;
    syn_ticket ticket = request(s->a, SYN_REQUEST_SAVE_VERSION, "one");
    let_disk_do(s, 0);
    rig_fail_commit(&s->rig, true);
    s->rig.holds_disk = false;
    assert_false(syn_space_is_paused(s->rig.space));
    assert_fails(s->a, outcome(s->a, ticket), SYN_ERR_STORAGE, "the disk is full");
    assert_int_equal(count_versions(s) + s->rig.versions.count, 0);
}

/* Interrupts the disk's job after `jobs` others, in one of four ways. False if there is none. */
static bool interrupt(studio *s, uint32_t jobs, uint32_t way) {
    let_disk_do(s, jobs);
    bool has_job = s->rig.is_committing;
    if (has_job && way < 2) {
        rig_fail_commit(&s->rig, way);
    } else if (has_job) {
        if (way == 3) {
            rig_save(&s->rig, false);
        }
        rig_restart(&s->rig);
    }
    s->rig.holds_disk = false;
    rig_settle(&s->rig);
    return has_job;
}

static void a_restore_happens_once_wherever_it_is_interrupted(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    assert_ok(set_count(s->a, "Lamp", 1));
    save(s->a, "one");
    /* The reading comes first, and is done: its failure is only a refusal. */
    for (uint32_t round = 4; round < 12; round++) {
        assert_ok(set_count(s->a, "Lamp", 2));
        assert_ok(flush(s->a));
        uint32_t last_id = s->rig.space->versions.last_id;
        syn_ticket ticket = request(s->a, SYN_REQUEST_RESTORE_VERSION, "one");
        assert_true(interrupt(s, round / 4, round % 4));
        assert_ok(outcome(s->a, ticket));
        assert_int_equal(count_of(s->b, "Lamp"), 1);
        assert_int_equal(s->rig.space->versions.last_id, last_id + 1);
        assert_int_equal(s->rig.versions.count, count_versions(s));
    }
}

static bool buffer_has(const syn_buffer *bytes, const char *text) {
    for (size_t start = 0; start + strlen(text) <= bytes->length; start++) {
        if (memcmp(bytes->data + start, text, strlen(text)) == 0) {
            return true;
        }
    }
    return false;
}

static bool disk_has(const studio *s, const char *text) {
    bool found = false;
    for (uint32_t index = 0; index < s->rig.disk.count; index++) {
        found |= buffer_has(&s->rig.disk.items[index], text);
    }
    for (uint32_t index = 0; index < s->rig.versions.count; index++) {
        found |= buffer_has(&s->rig.versions.items[index].bytes, text);
    }
    return found;
}

static void add_script(rig_peer *peer, const char *source) {
    syn_component script = add(peer, make(peer, "Holder", SYN_LIFETIME_PERSISTENT), SYN_SCRIPT);
    assert_ok(syn_set_string(peer->world, script, SYN_SCRIPT_SOURCE, SYN_TEXT(source)));
}

static void a_purge_reaches_versions_wherever_it_is_interrupted(void **state) {
    studio *s = *state;
    syn_digest asset = {{7}};
    syn_digest_text uri = syn_digest_uri(&asset);
    for (uint32_t round = 0; round < 16; round++) {
        add_script(s->a, uri.text);
        save(s->a, "one");
        assert_true(syn_space_versions_refer_to(s->rig.space, &asset));
        assert_false(syn_space_versions_refer_to(s->rig.space, &(syn_digest){{8}}));
        syn_ticket ticket = 0;
        assert_ok(syn_client_purge(s->a->client, SYN_SCRIPT, SYN_WHOLE_TYPE, &ticket));
        assert_true(interrupt(s, round / 4, round % 4));
        assert_ok(outcome(s->a, ticket));
        assert_false(disk_has(s, uri.text));
        assert_false(syn_space_versions_refer_to(s->rig.space, &asset));
        assert_ok(outcome(s->a, request(s->a, SYN_REQUEST_DELETE_VERSION, "one")));
    }
}

static void a_deletion_is_finished_wherever_it_is_interrupted(void **state) {
    studio *s = *state;
    for (uint32_t round = 0; round < 12; round++) {
        rig_peer *admin = studio_join_as(s, SCHEMAS_OLD, "admin");
        assert_false(find(admin, "Secret"));
        make_lamp(admin, "Secret");
        save(admin, "one");
        request(admin, SYN_REQUEST_DELETE_SPACE, "");
        assert_int_equal(interrupt(s, round / 4, round % 4), round < 8);
        /* As the hub does. The first load may have an erasure to finish. */
        while (syn_space_is_deleted(s->rig.space)) {
            rig_restart(&s->rig);
            rig_settle(&s->rig);
        }
        assert_false(syn_space_exists(s->rig.space));
        assert_false(disk_has(s, "Secret"));
        assert_int_equal(syn_client_state(admin->client), SYN_CONNECTION_CLOSED);
        assert_mentions(admin->client->session.reason.text, "has deleted the space");
        rig_remove_peer(admin);
    }
    s->a = studio_join_as(s, SCHEMAS_OLD, "admin");
}

static void carry_lamp(studio *s, rig_peer *carrier, const char *cart) {
    add(carrier, make(carrier, cart, SYN_LIFETIME_SESSION), SYN_ACCESS);
    studio_quiet(s);
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "Lamp"), find(s->a, cart)));
    studio_quiet(s);
}

static void a_version_opens_whose_carried_entity_has_inherited_before(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    rig_peer *leaver = studio_join_as(s, SCHEMAS_OLD, "write 0 bob");
    carry_lamp(s, leaver, "Van");
    rig_remove_peer(leaver);
    rig_pass_time(&s->rig, MINUTE);
    carry_lamp(s, s->b, "Cart");
    save(s->a, "carried");
    restore(s->a, "carried");
    assert_true(find(s->c, "Lamp"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(automatic_versions_thin_out),
        studio_test(a_space_that_was_unloaded_gets_its_version_at_the_next_load),
        studio_test(named_versions_and_those_of_restores_are_counted),
        studio_test(requests_keep_their_place_among_the_edits),
        studio_test(a_named_version_that_cannot_be_written_pauses_nothing),
        studio_test(a_restore_happens_once_wherever_it_is_interrupted),
        studio_test(a_purge_reaches_versions_wherever_it_is_interrupted),
        studio_test(a_deletion_is_finished_wherever_it_is_interrupted),
        studio_test(a_version_opens_whose_carried_entity_has_inherited_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
