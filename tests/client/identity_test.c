/* Who a peer is: visitors, groups, and acting as another. */
#include "client/state.h"
#include "rig/studio.h"
#include "space/state.h"

static syn_writer on_server(const rig_peer *peer) {
    return syn_session_writer(syn_session_of_peer(peer->rig->space, peer->world->peer));
}

static void assert_is(rig_peer *peer, const char *user, syn_role role, const char *groups) {
    syn_connection_info info = syn_client_info(peer->client, peer->rig->now);
    assert_string_equal(info.user.data, user);
    assert_int_equal(info.role, role);
    assert_string_equal(info.groups.data, groups);
    syn_writer writers[] = {syn_client_host(peer->client), on_server(peer)};
    for (size_t index = 0; index < SYN_COUNT_OF(writers); index++) {
        assert_string_equal(writers[index].user.data, user);
        assert_int_equal(writers[index].role, role);
        assert_string_equal(writers[index].groups.data, groups);
    }
}

static void renew(rig_peer *peer, const char *token) {
    assert_ok(syn_client_set_token(peer->client, syn_text_of(token)));
    rig_settle(peer->rig);
}

/* Visitors. */

static void a_visitor_has_session_entities_and_sends_messages(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Stage");
    rig_peer *visitor = studio_join_as(s, SCHEMAS_OLD, "visit 0 ada");
    syn_entity avatar = make(visitor, "Avatar", SYN_LIFETIME_SESSION);
    add(visitor, avatar, LAMP);
    assert_ok(set_count(visitor, "Avatar", 3));
    assert_ok(syn_entity_set_parent(visitor->world, avatar, find(visitor, "Stage")));
    assert_ok(flush(visitor));
    assert_int_equal(count_of(s->b, "Avatar"), 3);
    assert_int_equal(parent_of(s->b, "Avatar"), find(s->b, "Stage"));

    studio_quiet(s);
    assert_ok(syn_post_message(visitor->world, 0, SYN_TO_ALL, SYN_TEXT("wave"), SYN_TEXT("")));
    assert_ok(flush(visitor));
    assert_string_equal(diary(s->b), "message:wave");

    studio_restart(s);
    assert_int_equal(count_of(s->b, "Avatar"), 3);
    assert_ok(syn_entity_destroy(visitor->world, avatar));
    assert_ok(flush(visitor));
    assert_int_equal(find(s->b, "Avatar"), 0);
}

static syn_status try_deed(rig_peer *peer, uint32_t deed) {
    syn_world *world = peer->world;
    syn_entity stage = find(peer, "Stage");
    syn_entity made = 0;
    switch (deed) {
    case 0:
        return syn_entity_create(world, SYN_TEXT("Wall"), 0, SYN_LIFETIME_PERSISTENT, &made);
    case 1:
        return set_count(peer, "Stage", 9);
    case 2:
        return syn_entity_set_name(world, stage, SYN_TEXT("Mine"));
    case 3:
        return syn_entity_set_parent(world, stage, find(peer, "Avatar"));
    case 4:
        return syn_component_remove(world, component_of(peer, "Stage", LAMP));
    case 5:
        return syn_entity_clone(world, stage, &made);
    default:
        return syn_entity_destroy(world, stage);
    }
}

static void a_visitor_changes_nothing_that_lasts(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Stage");
    rig_peer *visitor = studio_join_as(s, SCHEMAS_OLD, "visit");
    make(visitor, "Avatar", SYN_LIFETIME_SESSION);
    assert_ok(flush(visitor));
    for (uint32_t deed = 0; deed < 7; deed++) {
        assert_fails(visitor, try_deed(visitor, deed), SYN_ERR_PERMISSION,
                     "the visit role may not edit persistent entities: that takes the write role");
        /* The server refuses what was made before the role was lowered. */
        renew(visitor, "write");
        assert_ok(syn_client_set_token(visitor->client, syn_text_of("visit")));
        assert_ok(try_deed(visitor, deed));
        assert_fails(visitor, flush(visitor), SYN_ERR_PERMISSION, "the server refused");
        assert_int_equal(count_of(s->a, "Stage"), 0);
    }
}

static void a_visitor_holds_nothing_and_leaves_other_sessions_alone(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Stage");
    add(s->a, make(s->a, "Host", SYN_LIFETIME_SESSION), LAMP);
    rig_peer *visitor = studio_join_as(s, SCHEMAS_OLD, "visit");
    assert_fails(visitor, set_count(visitor, "Host", 1), SYN_ERR_AUTHORITY, "session");
    assert_fails(visitor, syn_entity_destroy(visitor->world, find(visitor, "Host")),
                 SYN_ERR_AUTHORITY, "session");
    assert_fails(visitor, outcome(visitor, ask(visitor, SYN_AUTHORITY_CLAIM, "Stage", LAMP, NULL)),
                 SYN_ERR_PERMISSION, "may not hold authority");
    assert_fails(s->a, outcome(s->a, ask(s->a, SYN_AUTHORITY_ASSIGN, "Stage", LAMP, visitor)),
                 SYN_ERR_PERMISSION, "has the visit role");
}

static void a_visitor_gives_no_type_or_key_its_meaning(void **state) {
    studio *s = *state;
    rig_peer *visitor = studio_join_as(s, SCHEMAS_NEW, "visit");
    syn_entity avatar = make(visitor, "Avatar", SYN_LIFETIME_SESSION);
    assert_ok(flush(visitor));
    add(visitor, avatar, BELL);
    assert_fails(visitor, flush(visitor), SYN_ERR_NOT_FOUND, "this peer is a visitor");
    assert_ok(syn_set_bool(visitor->world, add(visitor, avatar, LAMP), LIT, false));
    assert_fails(visitor, flush(visitor), SYN_ERR_CONFLICT, "publish the key first");
    assert_non_null(component_of(s->a, "Avatar", LAMP));
    assert_int_equal(s->rig.space->rules.types.table.count, 0);
}

static void a_visitor_is_given_no_scripts(void **state) {
    studio *s = *state;
    add(s->a, make(s->a, "Robot", SYN_LIFETIME_PERSISTENT), SYN_SCRIPT);
    syn_connect_options options = rig_options("visit");
    options.run_scripts = options.headless = true;
    rig_peer *visitor = studio_join(s, SCHEMAS_OLD, &options);
    visitor->is_ticking = true;
    rig_pass_time(&s->rig, 1000);
    uint32_t robot = syn_peek_entity(visitor->world, find(visitor, "Robot"));
    assert_int_equal(s->rig.space->runners.fittest, 0);
    assert_int_equal(syn_peers_runs_scripts(visitor->client, robot, false), 0);
    assert_fails(visitor, syn_peers_claim_runner(visitor->client, robot), SYN_ERR_PERMISSION,
                 "run scripts");
    renew(visitor, "write");
    assert_int_not_equal(syn_peers_runs_scripts(visitor->client, robot, false), 0);
}

static void a_visitor_does_not_make_a_space(void **state) {
    studio *s = *state;
    rig empty;
    rig_init(&empty, s->engines, 1, s->rig.fail);
    rig_restart(&empty);
    syn_connect_options options = rig_options("visit");
    rig_peer *visitor = rig_add_peer(&empty, SCHEMAS_OLD, &options);
    rig_settle(&empty);
    make(visitor, "Avatar", SYN_LIFETIME_SESSION);
    assert_ok(flush(visitor));
    assert_int_equal(empty.disk.count, 0);
    rig_restart(&empty);
    options = rig_options("write");
    rig_peer *writer = rig_add_peer(&empty, SCHEMAS_OLD, &options);
    rig_settle(&empty);
    assert_int_not_equal(find(writer, "Avatar"), 0);
    assert_int_not_equal(empty.disk.count, 0);
    rig_free(&empty);
}

/* Groups. */

static uint32_t peers_told_of_groups;

static void note_groups(rig_peer *peer, bool is_up, const uint8_t *bytes, uint32_t length) {
    static const char mark[] = "marked";
    for (uint32_t at = 0; !is_up && at + strlen(mark) <= length; at++) {
        if (memcmp(bytes + at, mark, strlen(mark)) == 0) {
            peers_told_of_groups |= 1U << (peer - peer->rig->peers);
        }
    }
}

static void a_peer_alone_learns_its_groups(void **state) {
    studio *s = *state;
    s->rig.on_message = note_groups;
    rig_peer *ada = studio_join_as(s, SCHEMAS_OLD, "visit:marked,red 0 ada");
    assert_is(ada, "ada", SYN_ROLE_VISIT, "marked,red");
    renew(ada, "visit:marked-too 0 ada");
    assert_is(ada, "ada", SYN_ROLE_VISIT, "marked-too");
    renew(ada, "write:marked 0 ada");
    assert_is(ada, "ada", SYN_ROLE_WRITE, "marked");
    studio_join_as(s, SCHEMAS_OLD, "admin");
    studio_restart(s);
    assert_is(ada, "ada", SYN_ROLE_WRITE, "marked");
    assert_int_equal(peers_told_of_groups, 1U << (ada - s->rig.peers));
    renew(ada, "write 0 ada");
    assert_is(ada, "ada", SYN_ROLE_WRITE, "");
}

static void a_stored_session_keeps_its_identity(void **state) {
    studio *s = *state;
    rig_peer *ada = studio_join_as(s, SCHEMAS_OLD, "visit:red,blue 0 ada");
    rig_cut(ada);
    ada->is_away = true;
    studio_restart(s);
    assert_is(ada, "ada", SYN_ROLE_VISIT, "red,blue");
    syn_writer writer = on_server(ada);
    assert_true(syn_writer_in_group(&writer, syn_text_of("red")));
    assert_true(syn_writer_in_group(&writer, syn_text_of("blue")));
    static const char *const others[] = {"", "re", "ed", "Red", "red,blue", "blues"};
    for (size_t index = 0; index < SYN_COUNT_OF(others); index++) {
        assert_false(syn_writer_in_group(&writer, syn_text_of(others[index])));
    }
}

static void groups_have_limits(void **state) {
    (void)state;
    syn_error error;
    static const char *const bad[] = {",", "a,", ",a", "a,,b", "\xFF"};
    for (size_t index = 0; index < SYN_COUNT_OF(bad); index++) {
        assert_int_equal(syn_check_groups(syn_text_of(bad[index]), &error), SYN_ERR_VALUE);
    }
    char name[SYN_MAX_GROUP_NAME_BYTES + 1];
    char groups[SYN_GROUPS_CAPACITY] = "";
    memset(name, 'x', sizeof name);
    assert_int_equal(syn_groups_add(groups, (syn_text){name, sizeof name}, &error), SYN_ERR_VALUE);
    for (uint32_t count = 0; count < SYN_MAX_GROUPS; count++) {
        assert_ok(syn_groups_add(groups, (syn_text){name, sizeof name - 1}, &error));
    }
    assert_int_equal(strlen(groups), sizeof groups - 1);
    assert_ok(syn_check_groups(syn_text_of(groups), &error));
    assert_int_equal(syn_groups_add(groups, syn_text_of("x"), &error), SYN_ERR_VALUE);
    assert_mentions(error.text, "at most 32 groups");
}

/* Acting as another. */

static syn_connect_options acting(const char *token, const char *user, const char *groups) {
    syn_connect_options options = rig_options(token);
    options.user = syn_text_of(user);
    options.groups = syn_text_of(groups);
    return options;
}

static void with_no_secret_an_identity_is_taken_at_its_word(void **state) {
    studio *s = *state;
    s->rig.config.verify = NULL;
    studio_restart(s);
    assert_is(s->a, "", SYN_ROLE_ADMIN, "");
    syn_connect_options options = acting("", "ada", "red");
    assert_is(studio_join(s, SCHEMAS_OLD, &options), "ada", SYN_ROLE_WRITE, "red");
    options.has_role = true;
    options.role = SYN_ROLE_VISIT;
    rig_peer *visitor = studio_join(s, SCHEMAS_OLD, &options);
    renew(visitor, "anything");
    studio_restart(s);
    assert_is(visitor, "ada", SYN_ROLE_VISIT, "red");
}

static void an_admin_acts_as_another_for_as_long_as_it_is_one(void **state) {
    studio *s = *state;
    syn_connect_options options = acting("admin:staff 0 root", "", "");
    options.has_role = true;
    assert_is(studio_join(s, SCHEMAS_OLD, &options), "root", SYN_ROLE_READ, "");
    options = acting("admin:staff 0 root", "ada", "red");
    rig_peer *peer = studio_join(s, SCHEMAS_OLD, &options);
    renew(peer, "admin:staff,more 0 root");
    assert_is(peer, "ada", SYN_ROLE_WRITE, "red");

    renew(peer, "write 0 root");
    syn_connection_info info = syn_client_info(peer->client, s->rig.now);
    assert_int_equal(info.state, SYN_CONNECTION_RECONNECTING);
    assert_mentions(info.reason.data, "only an admin's token");
    renew(peer, "admin 0 root");
    assert_ok(flush(peer));
    assert_is(peer, "ada", SYN_ROLE_WRITE, "red");
}

static void no_other_token_acts_as_another(void **state) {
    studio *s = *state;
    syn_connect_options claims[] = {acting("write 0 eve", "ada", ""),
                                    acting("visit 0 eve", "", "red"), acting("read 0 eve", "", "")};
    claims[2].has_role = true;
    claims[2].role = SYN_ROLE_ADMIN;
    for (size_t index = 0; index < SYN_COUNT_OF(claims); index++) {
        rig_peer *peer = rig_add_peer(&s->rig, SCHEMAS_OLD, &claims[index]);
        assert_fails(peer, outcome(peer, peer->joined), SYN_ERR_PERMISSION,
                     "only an admin's token may name a user, a role or groups");
    }
}

static void scripts_are_trusted_on_a_headless_admin_alone(void **state) {
    studio *s = *state;
    for (uint32_t choice = 0; choice < 4; choice++) {
        bool is_admin = choice & 1;
        syn_connect_options options = rig_options(is_admin ? "admin" : "write");
        options.headless = choice & 2;
        rig_peer *peer = studio_join(s, SCHEMAS_OLD, &options);
        syn_writer writers[] = {syn_client_host(peer->client), on_server(peer)};
        for (size_t index = 0; index < SYN_COUNT_OF(writers); index++) {
            assert_int_equal(syn_writer_is_trusted(&writers[index]), is_admin);
            writers[index].is_script = true;
            assert_int_equal(syn_writer_is_trusted(&writers[index]), choice == 3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_visitor_has_session_entities_and_sends_messages),
        studio_test(a_visitor_changes_nothing_that_lasts),
        studio_test(a_visitor_holds_nothing_and_leaves_other_sessions_alone),
        studio_test(a_visitor_gives_no_type_or_key_its_meaning),
        studio_test(a_visitor_is_given_no_scripts),
        studio_test(a_visitor_does_not_make_a_space),
        studio_test(a_peer_alone_learns_its_groups),
        studio_test(a_stored_session_keeps_its_identity),
        cmocka_unit_test(groups_have_limits),
        studio_test(with_no_secret_an_identity_is_taken_at_its_word),
        studio_test(an_admin_acts_as_another_for_as_long_as_it_is_one),
        studio_test(no_other_token_acts_as_another),
        studio_test(scripts_are_trusted_on_a_headless_admin_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
