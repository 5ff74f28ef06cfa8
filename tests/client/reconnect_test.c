/* Cuts, restarts, expiry, and peers that fall behind. */
#include "client/state.h"
#include "rig/studio.h"

static void share_amp(studio *s) {
    make_lamp(s->a, "Amp");
    studio_quiet(s);
}

static void go_away(rig_peer *peer) {
    rig_cut(peer);
    peer->is_away = true;
}

/* The stages of a write: unsent, sent, applied, saved, written back, arrived. */
static void advance_to(studio *s, int stage) {
    rig_wire *wire = s->a->wire;
    if (stage >= 1) {
        rig_poll(s->a);
    }
    if (stage >= 2) {
        rig_carry_up(&s->rig, wire, RIG_ALL);
    }
    if (stage >= 3) {
        rig_save(&s->rig, true);
    }
    if (stage >= 4) {
        rig_carry_down(&s->rig, wire, stage == 4 ? 6 : RIG_ALL);
        rig_poll(s->a);
    }
}

static void a_write_applies_once_wherever_the_link_is_cut(void **state) {
    studio *s = *state;
    share_amp(s);
    for (int round = 0; round < 12; round++) {
        int stage = round / 2;
        bool crashes = round % 2;
        assert_ok(set_count(s->a, "Amp", 1));
        assert_ok(syn_post_message(s->a->world, 0, SYN_TO_ALL, SYN_TEXT("once"), NULL, 0));
        syn_ticket ticket = begin_flush(s->a);
        advance_to(s, stage);
        go_away(s->a);
        if (crashes) {
            rig_restart(&s->rig);
        }
        rig_settle(&s->rig);
        /* If it has been applied, applying it again would undo this. */
        bool applied = stage >= (crashes ? 3 : 2);
        assert_int_equal(count_of(s->b, "Amp"), applied);
        assert_ok(set_count(s->b, "Amp", 2));
        assert_ok(flush(s->b));
        s->a->is_away = false;
        assert_ok(outcome(s->a, ticket));
        assert_int_equal(count_of(s->c, "Amp"), applied ? 2 : 1);
        const char *message = strstr(diary(s->c), "message");
        assert_true(message ? !strstr(message + 1, "message") : crashes && stage > 0);
        assert_ok(set_count(s->b, "Amp", 0));
        studio_quiet(s);
    }
}

/* Such a batch needs no commit, so the server forgets having seen it. */
static void a_message_sent_again_after_a_restart_arrives_once(void **state) {
    studio *s = *state;
    s->a->holds_down = true;
    make(s->a, "Avatar", SYN_LIFETIME_SESSION);
    assert_ok(syn_post_message(s->a->world, 0, SYN_TO_ALL, SYN_TEXT("once"), NULL, 0));
    rig_settle(&s->rig);
    assert_string_equal(diary(s->b), "created message:once");
    studio_restart(s);
    s->a->holds_down = false;
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->b), "created");
}

static void a_resumed_peer_gets_only_the_differences(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Changed");
    make(s->a, "Deleted", SYN_LIFETIME_PERSISTENT);
    make_lamp(s->a, "Kept");
    studio_quiet(s);
    s->compares_scenes = false;
    syn_component kept = component_of(s->b, "Kept", LAMP);
    syn_component local = add(s->b, find(s->b, "Kept"), SPARKLE);
    go_away(s->b);
    assert_ok(set_count(s->a, "Changed", 1));
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Deleted")));
    rig_settle(&s->rig);
    syn_peer_info info;
    assert_true(syn_client_peer_at(s->a->client, 1, &info));
    assert_false(info.connected);
    assert_string_equal(diary(s->b), "added state:3");
    s->b->is_away = false;
    rig_settle(&s->rig);
    assert_string_equal(diary(s->b), "destroyed~ changed:1~ state:2");
    assert_true(syn_component_is_alive(s->b->world, kept));
    assert_true(syn_component_is_alive(s->b->world, local));
}

static void a_refusal_survives_a_cut_and_a_restart(void **state) {
    studio *s = *state;
    share_amp(s);
    s->a->holds_down = true;
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
    assert_ok(set_count(s->a, "Amp", 1));
    make_lamp(s->a, "Other");
    syn_ticket claim = ask(s->a, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL);
    syn_ticket ticket = begin_flush(s->a);
    rig_settle(&s->rig);
    s->a->holds_down = false;
    rig_restart(&s->rig);
    assert_fails(s->a, outcome(s->a, ticket), SYN_ERR_AUTHORITY, "peer 2");
    assert_int_equal(outcome(s->a, claim), SYN_ERR_AUTHORITY);
    assert_int_equal(holder_of(s->c, "Amp", LAMP), s->b->world->peer);
}

static void a_refused_destroy_brings_back_the_entity_before_its_local_component(void **state) {
    studio *s = *state;
    s->compares_scenes = false;
    share_amp(s);
    rig_peer *writer = studio_join_as(s, SCHEMAS_OLD, "write");
    syn_component local = add(writer, find(writer, "Amp"), SPARKLE);
    go_away(writer);
    assert_ok(syn_entity_destroy(writer->world, find(writer, "Amp")));
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
    diary(writer);
    writer->is_away = false;
    assert_int_equal(flush(writer), SYN_ERR_AUTHORITY);
    assert_string_equal(diary(writer), "created! added! added~ passed~ state:2 refused");
    assert_true(syn_component_is_alive(writer->world, local));
}

static void offline_writes_coalesce(void **state) {
    studio *s = *state;
    share_amp(s);
    go_away(s->a);
    for (int64_t count = 1; count <= 10000; count++) {
        assert_ok(set_count(s->a, "Amp", count));
    }
    assert_in_range(syn_client_info(s->a->client, s->rig.now).unsaved_bytes, 1, 200);
    assert_int_equal(s->a->client->pending.history.changes.count, 1);
    s->a->is_away = false;
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->b), "changed:1");
}

static void session_entities_come_back_after_a_restart(void **state) {
    studio *s = *state;
    share_amp(s);
    syn_entity avatar = make(s->a, "Avatar", SYN_LIFETIME_SESSION);
    add(s->a, avatar, LAMP);
    assert_ok(syn_entity_set_parent(s->a->world, avatar, find(s->a, "Amp")));
    assert_ok(set_count(s->a, "Avatar", 4));
    studio_quiet(s);
    rig_restart(&s->rig);
    rig_settle(&s->rig);
    assert_string_equal(diary(s->a), "state:3 state:2");
    assert_int_equal(count_of(s->b, "Avatar"), 4);
    assert_int_equal(parent_of(s->b, "Avatar"), find(s->b, "Amp"));
}

static void a_hidden_tab_converges_and_knows_what_it_lost(void **state) {
    studio *s = *state;
    share_amp(s);
    syn_component avatar = add(s->b, make(s->b, "Avatar", SYN_LIFETIME_SESSION), LAMP);
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Amp", SYN_TRANSFORM, NULL)));
    studio_quiet(s);
    s->b->is_away = true;
    for (int64_t tick = 1; tick <= 3000; tick++) {
        assert_ok(set_count(s->a, "Amp", tick));
        rig_pass_time(&s->rig, 100);
    }
    /* The socket was read for it, as a browser does, until the server gave up on it. */
    assert_in_range(s->b->wire->down.bytes.length, 1, 300 * 20);
    assert_int_equal(find(s->a, "Avatar"), 0);
    assert_ok(syn_set_int(s->b->world, avatar, COUNT, 8));
    s->b->is_away = false;
    assert_ok(flush(s->b));
    assert_mentions(diary(s->b), "lost~");
    assert_int_equal(holder_of(s->b, "Amp", SYN_TRANSFORM), 0);
    assert_int_equal(count_of(s->b, "Amp"), 3000);
    assert_int_equal(count_of(s->a, "Avatar"), 8);
}

static void past_retention_sent_edits_have_an_unknown_outcome(void **state) {
    studio *s = *state;
    s->rig.config.limits.retention_ms = 5000;
    studio_restart(s);
    share_amp(s);
    assert_ok(set_count(s->a, "Amp", 1));
    rig_poll(s->a);
    go_away(s->a);
    make_lamp(s->a, "Unsent");
    rig_pass_time(&s->rig, 36000);
    s->a->is_away = false;
    assert_fails(s->a, flush(s->a), SYN_ERR_OUTCOME_UNKNOWN, "forgotten");
    assert_int_equal(count_of(s->a, "Amp"), 0);
    assert_int_not_equal(find(s->b, "Unsent"), 0);
}

static void a_peer_that_stops_reading_costs_a_bounded_queue(void **state) {
    studio *s = *state;
    s->rig.config.limits.max_backlog = 1000;
    studio_restart(s);
    share_amp(s);
    s->b->holds_down = true;
    make_lamp(s->b, "Mine");
    syn_ticket ticket = begin_flush(s->b);
    for (int64_t count = 1; count <= 1000; count++) {
        assert_ok(set_count(s->a, "Amp", count));
        rig_settle(&s->rig);
        assert_in_range(syn_space_count(s->rig.space).backlog_bytes, 0, 1100);
        assert_int_equal(count_of(s->c, "Amp"), count);
    }
    diary(s->b);
    s->b->holds_down = false;
    assert_ok(outcome(s->b, ticket));
    assert_string_equal(diary(s->b), "changed:1~");
    assert_int_equal(syn_space_count(s->rig.space).resyncs, 1);
}

static void a_silent_server_is_given_up(void **state) {
    studio *s = *state;
    s->a->holds_down = true;
    rig_pass_time(&s->rig, 36000);
    syn_connection_info info = syn_client_info(s->a->client, s->rig.now);
    assert_int_equal(info.state, SYN_CONNECTION_RECONNECTING);
    assert_mentions(info.reason.data, "has not answered");
}

static void a_failed_commit_is_never_acknowledged(void **state) {
    studio *s = *state;
    s->rig.holds_disk = true;
    make_lamp(s->a, "Amp");
    syn_ticket ticket = begin_flush(s->a);
    rig_settle(&s->rig);
    syn_space_stop(s->rig.space, SYN_ERR_STORAGE, "the disk is full");
    assert_int_equal(outcome(s->a, ticket), SYN_PENDING);
    assert_mentions(syn_client_info(s->a->client, s->rig.now).reason.data, "the disk is full");
    assert_int_equal(find(s->b, "Amp"), 0);
    s->rig.holds_disk = false;
    rig_restart(&s->rig);
    assert_ok(outcome(s->a, ticket));
}

static void a_restore_keeps_ids_and_refuses_earlier_work(void **state) {
    studio *s = *state;
    share_amp(s);
    syn_text scene;
    syn_buffer backup = {0};
    assert_ok(syn_scene_save(s->a->world, 0, &scene));
    syn_buffer_append(&backup, scene.data, scene.length);
    syn_component lamp = component_of(s->c, "Amp", LAMP);
    assert_ok(set_count(s->c, "Amp", 1));
    assert_ok(outcome(s->c, ask(s->c, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
    go_away(s->b);
    make_lamp(s->b, "Stale");
    s->a->holds_down = true;
    make_lamp(s->c, "Unseen");
    rig_settle(&s->rig);

    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_client_begin_restore(s->a->client));
    assert_ok(syn_scene_load(s->a->world, backup.data, syn_short_length(&backup)));
    assert_ok(syn_transaction_commit(s->a->world));
    rig_settle(&s->rig);
    make_lamp(s->a, "After");
    rig_settle(&s->rig);
    s->a->holds_down = s->b->is_away = false;
    assert_ok(flush(s->a));
    assert_fails(s->b, flush(s->b), SYN_ERR_CONFLICT, "restored");
    assert_int_equal(syn_space_count(s->rig.space).entities, 2);
    assert_true(syn_component_is_alive(s->c->world, lamp));
    assert_int_equal(count_of(s->c, "Amp"), 0);
    assert_int_equal(holder_of(s->c, "Amp", LAMP), 0);
    syn_buffer_free(&backup);
}

static void the_log_is_trimmed_behind_a_snapshot(void **state) {
    studio *s = *state;
    s->rig.config.limits.min_log_bytes = 2000;
    studio_restart(s);
    share_amp(s);
    for (int64_t count = 1; count <= 500; count++) {
        assert_ok(set_count(s->a, "Amp", count));
        assert_ok(flush(s->a));
        assert_in_range(s->rig.disk.count, 1, 30);
    }
}

static syn_status load_alone(studio *s, const syn_buffer *stored, size_t length) {
    syn_space *space = NULL;
    syn_error error;
    assert_ok(syn_space_create(&s->rig.config, &space, &error));
    syn_status status = syn_space_load(space, stored->data, length, &error);
    syn_space_destroy(space);
    return status;
}

static void any_damage_to_what_is_stored_is_noticed(void **state) {
    studio *s = *state;
    share_amp(s);
    syn_buffer *first = &s->rig.disk.items[0];
    assert_ok(load_alone(s, first, first->length));
    for (uint32_t index = 0; index < first->length; index++) {
        assert_int_equal(load_alone(s, first, index), SYN_ERR_STORAGE);
        first->data[index] ^= 1;
        assert_int_equal(load_alone(s, first, first->length), SYN_ERR_STORAGE);
        first->data[index] ^= 1;
    }
    assert_int_equal(load_alone(s, first + 1, first[1].length), SYN_ERR_STORAGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_write_applies_once_wherever_the_link_is_cut),
        studio_test(a_message_sent_again_after_a_restart_arrives_once),
        studio_test(a_resumed_peer_gets_only_the_differences),
        studio_test(a_refusal_survives_a_cut_and_a_restart),
        studio_test(a_refused_destroy_brings_back_the_entity_before_its_local_component),
        studio_test(offline_writes_coalesce),
        studio_test(session_entities_come_back_after_a_restart),
        studio_test(a_hidden_tab_converges_and_knows_what_it_lost),
        studio_test(past_retention_sent_edits_have_an_unknown_outcome),
        studio_test(a_peer_that_stops_reading_costs_a_bounded_queue),
        studio_test(a_silent_server_is_given_up),
        studio_test(a_failed_commit_is_never_acknowledged),
        studio_test(a_restore_keeps_ids_and_refuses_earlier_work),
        studio_test(the_log_is_trimmed_behind_a_snapshot),
        studio_test(any_damage_to_what_is_stored_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
