/* Authority, session entities and roles. */
#include "rig/studio.h"

static void share_amp(studio *s, rig_peer *holder) {
    make_lamp(s->a, "Amp");
    studio_quiet(s);
    if (holder) {
        assert_ok(outcome(holder, ask(holder, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
        studio_quiet(s);
    }
}

static void events_restate_what_exists_and_what_does_not(void **state) {
    studio *s = *state;
    share_amp(s, NULL);
    add(s->a, find(s->a, "Amp"), LAMP);
    studio_quiet(s);
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
    assert_string_equal(diary(s->b), "added* added* gained");
    assert_string_equal(diary(s->c), "passed");
    assert_int_equal(holder_of(s->c, "Amp", LAMP), s->b->world->peer);
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_RELEASE, "Amp", LAMP, NULL)));
    assert_string_equal(diary(s->b), "lost added* added*");
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Amp", SYN_TRANSFORM, NULL)));
    assert_string_equal(diary(s->b), "removed* gained");
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_RELEASE, "Amp", SYN_TRANSFORM, NULL)));
    assert_string_equal(diary(s->b), "lost removed*");

    syn_connect_options options = rig_options("write");
    options.dynamic_components = false;
    rig_peer *plain = studio_join(s, SCHEMAS_OLD, &options);
    assert_ok(outcome(plain, ask(plain, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
    assert_string_equal(diary(plain), "gained");
}

static void read_on_gain(rig_peer *peer, const syn_event *event) {
    if (event->kind == SYN_EVENT_AUTHORITY_GAINED) {
        assert_int_equal(count_of(peer, "Amp"), 5);
        function_called();
    }
}

static void the_new_holder_sees_the_last_write_of_the_old(void **state) {
    studio *s = *state;
    share_amp(s, s->a);
    assert_ok(set_count(s->a, "Amp", 5));
    s->rig.on_event = read_on_gain;
    expect_function_call(read_on_gain);
    assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_TRANSFER, "Amp", LAMP, s->b)));
    assert_fails(s->a, set_count(s->a, "Amp", 6), SYN_ERR_AUTHORITY, "peer 2 holds");
}

static void a_write_of_an_ended_epoch_is_refused(void **state) {
    studio *s = *state;
    share_amp(s, s->a);
    s->a->holds_up = s->a->holds_down = true;
    assert_ok(set_count(s->a, "Amp", 5));
    assert_ok(outcome(s->c, ask(s->c, SYN_AUTHORITY_ASSIGN, "Amp", LAMP, s->b)));
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_TRANSFER, "Amp", LAMP, s->a)));
    studio_quiet(s);
    s->a->holds_up = s->a->holds_down = false;
    assert_fails(s->a, flush(s->a), SYN_ERR_AUTHORITY, "epoch");
    assert_string_equal(diary(s->a), "changed:1! lost refused added* added* gained");
    assert_int_equal(count_of(s->a, "Amp"), 0);
    assert_ok(set_count(s->a, "Amp", 6));
    assert_ok(flush(s->a));
}

static void a_write_after_an_undone_restore_states_its_epoch(void **state) {
    studio *s = *state;
    share_amp(s, s->a);
    s->a->holds_up = s->a->holds_down = true;
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_client_begin_restore(s->a->client));
    assert_ok(syn_transaction_abort(s->a->world));
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(set_count(s->a, "Amp", 5));
    assert_ok(syn_transaction_commit(s->a->world));
    assert_ok(outcome(s->c, ask(s->c, SYN_AUTHORITY_ASSIGN, "Amp", LAMP, NULL)));
    s->a->holds_up = s->a->holds_down = false;
    assert_fails(s->a, flush(s->a), SYN_ERR_AUTHORITY, "epoch");
}

static void a_write_after_a_release_is_an_ordinary_one(void **state) {
    studio *s = *state;
    share_amp(s, s->a);
    ask(s->a, SYN_AUTHORITY_RELEASE, "Amp", LAMP, NULL);
    rig_poll(s->a);
    assert_ok(set_count(s->a, "Amp", 5));
    assert_ok(flush(s->a));
    assert_int_equal(count_of(s->b, "Amp"), 5);
}

static void of_two_claims_one_wins(void **state) {
    studio *s = *state;
    share_amp(s, NULL);
    syn_ticket first = ask(s->a, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL);
    syn_ticket second = ask(s->b, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL);
    assert_ok(outcome(s->a, first));
    assert_fails(s->b, outcome(s->b, second), SYN_ERR_AUTHORITY,
                 "peer 1 holds authority over Lamp");
    assert_ok(flush(s->b));
}

static void an_update_an_add_and_a_gain_come_together(void **state) {
    studio *s = *state;
    share_amp(s, s->a);
    s->b->holds_down = true;
    assert_ok(set_count(s->a, "Amp", 5));
    add(s->a, find(s->a, "Amp"), LAMP);
    assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_TRANSFER, "Amp", LAMP, s->b)));
    s->b->holds_down = false;
    rig_settle(&s->rig);
    assert_string_equal(diary(s->b), "added changed:1 added* added* gained");
}

static void a_repeated_remove_is_harmless(void **state) {
    studio *s = *state;
    share_amp(s, NULL);
    assert_ok(syn_component_remove(s->a->world, component_of(s->a, "Amp", LAMP)));
    assert_ok(syn_component_remove(s->b->world, component_of(s->b, "Amp", LAMP)));
    assert_ok(flush(s->b));
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->c), "removed");
}

static void a_loss_comes_before_the_removal(void **state) {
    studio *s = *state;
    for (int revokes = 0; revokes < 2; revokes++) {
        share_amp(s, s->b);
        if (revokes) {
            ask(s->a, SYN_AUTHORITY_ASSIGN, "Amp", LAMP, NULL);
        }
        assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Amp")));
        assert_ok(flush(s->a));
        assert_string_equal(diary(s->b), "lost removed destroyed");
    }
}

static void a_claim_of_what_is_then_destroyed_restates_nothing(void **state) {
    studio *s = *state;
    share_amp(s, NULL);
    ask(s->a, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL);
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Amp")));
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->a), "removed destroyed");
}

static void an_entity_outlives_its_creator_and_its_holder(void **state) {
    studio *s = *state;
    share_amp(s, s->b);
    syn_entity avatar = make(s->a, "Avatar", SYN_LIFETIME_SESSION);
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "Amp"), avatar));
    studio_quiet(s);
    rig_remove_peer(s->a);
    rig_settle(&s->rig);
    assert_string_equal(diary(s->c), "moved destroyed left");
    assert_fails(s->c, outcome(s->c, ask(s->c, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)),
                 SYN_ERR_AUTHORITY, "peer 2");
    rig_remove_peer(s->b);
    rig_settle(&s->rig);
    assert_ok(outcome(s->c, ask(s->c, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
}

static void authority_guards_adds_parents_and_destruction(void **state) {
    studio *s = *state;
    share_amp(s, NULL);
    rig_peer *writer = studio_join_as(s, SCHEMAS_OLD, "write");
    syn_world *world = writer->world;
    syn_entity amp = find(writer, "Amp");
    syn_entity shelf = make(writer, "Shelf", SYN_LIFETIME_PERSISTENT);
    /* It does not know yet, so only the server can refuse. */
    writer->holds_down = true;
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Amp", SYN_TRANSFORM, NULL)));
    assert_ok(syn_entity_destroy(world, amp));
    rig_settle(&s->rig);
    writer->holds_down = false;
    assert_fails(writer, flush(writer), SYN_ERR_AUTHORITY, "Transform");
    syn_component transform = 0;
    assert_int_equal(syn_component_add(world, amp, SYN_TRANSFORM, NULL, 0, &transform),
                     SYN_ERR_AUTHORITY);
    assert_int_equal(syn_entity_set_parent(world, amp, shelf), SYN_ERR_AUTHORITY);
    assert_int_equal(syn_entity_destroy(world, amp), SYN_ERR_AUTHORITY);
    assert_ok(set_count(writer, "Amp", 1));
    assert_fails(writer, outcome(writer, ask(writer, SYN_AUTHORITY_ASSIGN, "Amp", LAMP, writer)),
                 SYN_ERR_PERMISSION, "admin");
    assert_fails(writer, outcome(writer, ask(writer, SYN_AUTHORITY_TRANSFER, "Amp", LAMP, s->a)),
                 SYN_ERR_AUTHORITY, "does not hold");
}

static void a_session_entity_is_its_creators_and_is_never_stored(void **state) {
    studio *s = *state;
    share_amp(s, NULL);
    uint64_t commits = s->rig.disk_sequence;
    add(s->a, make(s->a, "Avatar", SYN_LIFETIME_SESSION), LAMP);
    assert_ok(set_count(s->a, "Avatar", 1));
    assert_ok(flush(s->a));
    assert_int_equal(s->rig.disk_sequence, commits);
    assert_int_equal(holder_of(s->b, "Avatar", LAMP), s->a->world->peer);
    assert_fails(s->b, set_count(s->b, "Avatar", 2), SYN_ERR_AUTHORITY, "session of peer 1");
    assert_int_equal(outcome(s->b, ask(s->b, SYN_AUTHORITY_ASSIGN, "Avatar", LAMP, s->b)),
                     SYN_ERR_AUTHORITY);
}

static void the_server_enforces_roles(void **state) {
    studio *s = *state;
    add(s->a, make(s->a, "Robot", SYN_LIFETIME_PERSISTENT), SYN_SCRIPT);
    studio_quiet(s);
    /* Before its welcome a client does not know its role, so these reach the server. */
    syn_connect_options options = rig_options("read");
    rig_peer *reader = rig_add_peer(&s->rig, SCHEMAS_OLD, &options);
    make_lamp(reader, "Graffiti");
    assert_fails(reader, flush(reader), SYN_ERR_PERMISSION, "the server refused");
    assert_int_equal(find(reader, "Graffiti"), 0);
    assert_fails(reader, syn_post_message(reader->world, 0, SYN_TO_ALL, SYN_TEXT("hi"), NULL, 0),
                 SYN_ERR_PERMISSION, "read role");

    options = rig_options("write");
    rig_peer *writer = rig_add_peer(&s->rig, SCHEMAS_OLD, &options);
    add(writer, make(writer, "Trojan", SYN_LIFETIME_PERSISTENT), SYN_SCRIPT);
    assert_fails(writer, flush(writer), SYN_ERR_PERMISSION, "Script");
    assert_int_equal(component_of(s->a, "Trojan", SYN_SCRIPT), 0);
    syn_entity robot = find(writer, "Robot");
    assert_fails(writer, syn_entity_destroy(writer->world, robot), SYN_ERR_PERMISSION, "Script");
    assert_fails(writer, syn_entity_clone(writer->world, robot, &robot), SYN_ERR_PERMISSION,
                 "Script");
}

static void a_token_is_renewed_or_its_link_ends(void **state) {
    studio *s = *state;
    rig_peer *peer = studio_join_as(s, SCHEMAS_OLD, "read 1800000005000 ada");
    assert_ok(syn_client_set_token(peer->client, syn_text_of("write 1800000010000 ada")));
    rig_pass_time(&s->rig, 9000);
    assert_string_equal(diary(peer), "");
    rig_pass_time(&s->rig, 1000);
    syn_connection_info info = syn_client_info(peer->client, s->rig.now);
    assert_int_equal(info.state, SYN_CONNECTION_RECONNECTING);
    assert_mentions(info.reason.data, "expired");
    make_lamp(peer, "Amp");
    assert_ok(syn_client_set_token(peer->client, syn_text_of("write 0 eve")));
    syn_ticket ticket = begin_flush(peer);
    assert_int_equal(outcome(peer, ticket), SYN_PENDING);
    assert_mentions(syn_client_info(peer->client, s->rig.now).reason.data, "another user");
    assert_ok(syn_client_set_token(peer->client, syn_text_of("write 0 ada")));
    assert_ok(outcome(peer, ticket));

    syn_connect_options options = rig_options("forged");
    rig_peer *stranger = rig_add_peer(&s->rig, SCHEMAS_OLD, &options);
    assert_fails(stranger, outcome(stranger, stranger->joined), SYN_ERR_PERMISSION, "not valid");
    assert_int_equal(syn_client_state(stranger->client), SYN_CONNECTION_CLOSED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(events_restate_what_exists_and_what_does_not),
        studio_test(the_new_holder_sees_the_last_write_of_the_old),
        studio_test(a_write_of_an_ended_epoch_is_refused),
        studio_test(a_write_after_an_undone_restore_states_its_epoch),
        studio_test(a_write_after_a_release_is_an_ordinary_one),
        studio_test(of_two_claims_one_wins),
        studio_test(an_update_an_add_and_a_gain_come_together),
        studio_test(a_repeated_remove_is_harmless),
        studio_test(a_loss_comes_before_the_removal),
        studio_test(a_claim_of_what_is_then_destroyed_restates_nothing),
        studio_test(an_entity_outlives_its_creator_and_its_holder),
        studio_test(authority_guards_adds_parents_and_destruction),
        studio_test(a_session_entity_is_its_creators_and_is_never_stored),
        studio_test(the_server_enforces_roles),
        studio_test(a_token_is_renewed_or_its_link_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
