/* What connection.h and authority.h do in a world with no server, with networking built in or out.
 */
#include "support/testing.h"

#include "syntity/syntity.h"

static int set_up(void **state) {
    syn_engine *engine = NULL;
    syn_world *world = NULL;
    assert_int_equal(syn_engine_create(NULL, NULL, NULL, &engine), SYN_OK);
    assert_int_equal(syn_world_create(engine, NULL, &world), SYN_OK);
    syn_engine_destroy(engine);
    *state = world;
    return 0;
}

static int tear_down(void **state) {
    return syn_world_destroy(*state);
}

static void flushing_and_syncing_are_done_at_once(void **state) {
    syn_world *world = *state;
    syn_ticket ticket = 0;
    assert_int_equal(syn_world_flush(world, &ticket), SYN_OK);
    assert_int_equal(syn_ticket_wait(world, ticket, UINT32_MAX), SYN_OK);
    assert_int_equal(syn_world_sync(world, &ticket), SYN_OK);
    assert_int_equal(syn_ticket_check(world, ticket), SYN_OK);
    assert_int_equal(syn_ticket_wait(world, 7, UINT32_MAX), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_ticket_discard(world, 0), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_world_poll(world, UINT32_MAX), SYN_OK);
    assert_int_equal(syn_world_disconnect(world), SYN_OK);
    assert_int_equal(syn_world_set_token(world, SYN_TEXT("token")), SYN_ERR_STATE);

    syn_connection_info info = {.size = sizeof info};
    syn_peer_info peer = {.size = sizeof peer};
    assert_int_equal(syn_world_get_connection(world, &info), SYN_OK);
    assert_int_equal(info.state, SYN_CONNECTION_OFFLINE);
    assert_string_equal(info.reason.data, "");
    assert_int_equal(syn_world_get_peer_at(world, 0, &peer), SYN_DONE);
    assert_int_equal(syn_world_get_connection(world, &(syn_connection_info){0}), SYN_ERR_ARGUMENT);
}

static void authority_is_granted_and_changes_nothing(void **state) {
    syn_world *world = *state;
    syn_entity entity = 0;
    syn_ticket ticket = 0;
    syn_peer holder = 9;
    assert_int_equal(syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_PERSISTENT, &entity),
                     SYN_OK);
    assert_int_equal(syn_authority_claim(world, entity, SYN_TRANSFORM, &ticket), SYN_OK);
    assert_int_equal(syn_ticket_check(world, ticket), SYN_OK);
    assert_int_equal(syn_authority_get_holder(world, entity, SYN_TRANSFORM, &holder), SYN_OK);
    assert_int_equal(holder, 0);
    bool own = false;
    assert_int_equal(syn_authority_is_own(world, entity, SYN_TRANSFORM, &own), SYN_OK);
    assert_true(own);
    assert_int_equal(syn_authority_release(world, entity, 4242, &ticket), SYN_ERR_NOT_FOUND);
    assert_int_equal(syn_entity_destroy(world, entity), SYN_OK);
    assert_int_equal(syn_authority_assign(world, entity, SYN_TRANSFORM, 1, &ticket),
                     SYN_ERR_HANDLE);
    assert_int_equal(syn_entity_get_creator(world, entity, &holder), SYN_ERR_HANDLE);
}

static void a_transaction_cannot_poll(void **state) {
    assert_int_equal(syn_transaction_begin(*state), SYN_OK);
    assert_int_equal(syn_world_poll(*state, 0), SYN_ERR_STATE);
    assert_int_equal(syn_transaction_commit(*state), SYN_OK);
}

static void a_refused_connect_leaves_the_world_offline(void **state) {
    syn_ticket ticket = 0;
    syn_connection_info info = {.size = sizeof info};
    assert_int_equal(syn_world_connect(*state, SYN_TEXT("studio"), NULL, &ticket),
                     SYN_WITH_NETWORK ? SYN_ERR_ARGUMENT : SYN_ERR_UNSUPPORTED);
    assert_int_equal(syn_world_connect(*state, NULL, 3, NULL, &ticket), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_world_connect(NULL, SYN_TEXT("studio"), NULL, &ticket), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_world_get_connection(*state, &info), SYN_OK);
    assert_int_equal(info.state, SYN_CONNECTION_OFFLINE);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(flushing_and_syncing_are_done_at_once),
        TEST(authority_is_granted_and_changes_nothing),
        TEST(a_transaction_cannot_poll),
        TEST(a_refused_connect_leaves_the_world_offline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
