/* The two shortcuts of a client, and each case in which it must not take them.
 *
 * It skips the effects of its own batch when it shows them already, and it gathers lone writes into
 * a run whose values stand or fall alone. Nothing else arrives after the answer in these tests,
 * since the next rebase or snapshot could put a wrong view right. */
#include "client/state.h"
#include "rig/studio.h"
#include "support/allocation.h"
#include "wire/questions.h"
#include "world/edit.h"

static void share_amp(studio *s) {
    make_lamp(s->a, "Amp");
    studio_quiet(s);
}

/* The server then refuses a level above 0.75, which the three peers allow until they hear. */
static void upgrade_server(studio *s) {
    s->rig.config.engine = s->engines[SCHEMAS_NEW];
    studio_restart(s);
}

static void set_level(rig_peer *peer, float level) {
    assert_ok(syn_set_float(peer->world, component_of(peer, "Amp", LAMP), LEVEL, level));
}

static void expect_level(rig_peer *peer, float expected) {
    float level = 0;
    assert_ok(syn_get_float(peer->world, component_of(peer, "Amp", LAMP), LEVEL, &level));
    assert_true(level == expected);
}

static void expect_same_scene(rig_peer *left, rig_peer *right) {
    syn_text left_scene;
    syn_text right_scene;
    assert_ok(syn_scene_save(left->world, 0, &left_scene));
    assert_ok(syn_scene_save(right->world, 0, &right_scene));
    assert_string_equal(left_scene.data, right_scene.data);
}

/* Going without one's own effects. */

static void a_write_of_another_follows_ones_own(void **state) {
    studio *s = *state;
    share_amp(s);
    assert_ok(set_count(s->a, "Amp", 1));
    assert_ok(flush(s->a));
    assert_ok(set_count(s->b, "Amp", 2));
    assert_ok(flush(s->b));
    assert_int_equal(count_of(s->a, "Amp"), 2);
}

static void a_refused_write_is_taken_back(void **state) {
    studio *s = *state;
    share_amp(s);
    set_level(s->a, 1);
    upgrade_server(s);
    assert_int_equal(flush(s->a), SYN_ERR_RANGE);
    expect_level(s->a, 0.5F);
}

static void a_write_answered_just_after_a_foreign_one_stays(void **state) {
    studio *s = *state;
    share_amp(s);
    s->a->holds_down = true;
    assert_ok(set_count(s->b, "Amp", 2));
    assert_ok(flush(s->b));
    assert_ok(set_count(s->a, "Amp", 1));
    rig_settle(&s->rig);
    s->a->holds_down = false;
    rig_settle(&s->rig);
    assert_int_equal(count_of(s->a, "Amp"), 1);
}

/* B's claim hides A's write, which the server accepts all the same, after A's request. */
static void write_behind_an_assignment(studio *s, bool is_sealed) {
    share_amp(s);
    s->a->holds_up = s->a->holds_down = true;
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
    ask(s->a, SYN_AUTHORITY_ASSIGN, "Amp", LAMP, s->a);
    assert_ok(set_count(s->a, "Amp", 1));
    if (is_sealed) {
        rig_poll(s->a);
    }
    assert_int_equal(syn_pending_has_open(s->a->client), !is_sealed);
    rig_carry_down(&s->rig, s->a->wire, RIG_ALL);
    rig_poll(s->a);
    assert_int_equal(count_of(s->a, "Amp"), 0);
    s->a->holds_up = s->a->holds_down = false;
    rig_settle(&s->rig);
    assert_int_equal(count_of(s->c, "Amp"), 1);
    assert_int_equal(count_of(s->a, "Amp"), 1);
}

static void a_hidden_write_of_a_sent_batch_returns_when_accepted(void **state) {
    write_behind_an_assignment(*state, true);
}

static void a_hidden_write_of_the_open_batch_returns_when_accepted(void **state) {
    write_behind_an_assignment(*state, false);
}

static void an_add_takes_the_keys_that_only_the_server_knows(void **state) {
    studio *s = *state;
    upgrade_server(s);
    share_amp(s);
    expect_same_scene(s->a, s->b);
}

static void an_add_loses_the_keys_that_a_strict_server_drops(void **state) {
    studio *s = *state;
    s->rig.config.strict = true;
    studio_restart(s);
    rig_peer *writer = studio_join_as(s, SCHEMAS_NEW, "write");
    rig_peer *reader = studio_join_as(s, SCHEMAS_NEW, "read");
    make_lamp(writer, "Amp");
    assert_ok(flush(writer));
    expect_same_scene(writer, reader);
}

static uint32_t transform_number(rig_peer *peer) {
    syn_component_info info = {.size = sizeof info};
    assert_ok(
        syn_component_get_info(peer->world, component_of(peer, "Tower", SYN_TRANSFORM), &info));
    return info.number;
}

/* The writer cannot see the last components of Tower, so it guesses a number that is taken. */
static void expect_renumbering(studio *s, rig_peer *writer) {
    add(writer, find(writer, "Tower"), SYN_TRANSFORM);
    uint32_t guessed = transform_number(writer);
    assert_ok(flush(writer));
    assert_int_not_equal(transform_number(writer), guessed);
    assert_int_equal(transform_number(writer), transform_number(s->a));
}

static void an_add_is_numbered_after_components_that_its_writer_disputes(void **state) {
    studio *s = *state;
    rig_peer *newer = studio_join_as(s, SCHEMAS_NEW, "write");
    add(newer, make(newer, "Tower", SYN_LIFETIME_PERSISTENT), BELL);
    assert_ok(flush(newer));
    expect_renumbering(s, studio_join_as(s, SCHEMAS_RIVAL, "write"));
}

static void an_add_is_numbered_after_components_that_its_writer_has_no_room_for(void **state) {
    studio *s = *state;
    s->compares_scenes = false;
    syn_world *world = s->a->world;
    uint32_t shelf = syn_peek_entity(world, make(s->a, "Shelf", SYN_LIFETIME_PERSISTENT));
    uint32_t tower = syn_peek_entity(world, make(s->a, "Tower", SYN_LIFETIME_PERSISTENT));
    assert_ok(syn_transaction_begin(world));
    for (syn_type_id type_id = 1000; world->pools.count < SYN_MAX_TYPES; type_id++) {
        syn_pool *pool = NULL;
        syn_ref added;
        assert_ok(syn_ensure_pool(world, type_id, &pool));
        assert_ok(syn_edit_add(world, &syn_host, world->pools.count < SYN_MAX_TYPES ? shelf : tower,
                               pool, 1, SYN_NEXT_NUMBER, syn_text_of(""), &added));
    }
    assert_ok(syn_transaction_commit(world));
    assert_ok(flush(s->a));
    expect_renumbering(s, studio_join_as(s, SCHEMAS_NEW, "write"));
}

static void a_write_after_a_purge_in_one_batch_stays(void **state) {
    studio *s = *state;
    share_amp(s);
    assert_ok(set_count(s->a, "Amp", 3));
    studio_quiet(s);
    syn_ticket ticket = 0;
    assert_ok(syn_client_purge(s->a->client, LAMP, COUNT, &ticket));
    assert_ok(set_count(s->a, "Amp", 4));
    assert_ok(outcome(s->a, ticket));
    assert_int_equal(count_of(s->b, "Amp"), 4);
    assert_int_equal(count_of(s->a, "Amp"), 4);
}

static void a_restorer_sees_session_children_return(void **state) {
    studio *s = *state;
    share_amp(s);
    syn_text scene;
    syn_buffer backup = {0};
    assert_ok(syn_scene_save(s->a->world, 0, &scene));
    syn_buffer_append(&backup, scene.data, scene.length);
    syn_entity avatar = make(s->b, "Avatar", SYN_LIFETIME_SESSION);
    assert_ok(syn_entity_set_parent(s->b->world, avatar, find(s->b, "Amp")));
    studio_quiet(s);
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_client_begin_restore(s->a->client));
    assert_ok(syn_scene_load(s->a->world, backup.data, syn_short_length(&backup)));
    assert_ok(syn_transaction_commit(s->a->world));
    syn_buffer_free(&backup);
    assert_ok(flush(s->a));
    assert_int_equal(parent_of(s->a, "Avatar"), find(s->a, "Amp"));
}

/* The run of lone writes. */

static void a_transaction_of_writes_alone_is_refused_whole(void **state) {
    studio *s = *state;
    share_amp(s);
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(set_count(s->a, "Amp", 1));
    set_level(s->a, 1);
    assert_ok(syn_transaction_commit(s->a->world));
    upgrade_server(s);
    assert_int_equal(flush(s->a), SYN_ERR_RANGE);
    assert_int_equal(count_of(s->b, "Amp"), 0);
}

static void a_message_parts_the_writes_around_it(void **state) {
    studio *s = *state;
    share_amp(s);
    set_level(s->a, 1);
    assert_ok(syn_post_message(s->a->world, 0, SYN_TO_ALL, SYN_TEXT("between"), NULL, 0));
    assert_ok(set_count(s->a, "Amp", 1));
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->b), "changed:0 message:between changed:1");
}

static void a_write_is_judged_by_its_own_author(void **state) {
    studio *s = *state;
    share_amp(s);
    syn_connect_options options = rig_options("write");
    options.run_scripts = true;
    rig_peer *runner = studio_join(s, SCHEMAS_OLD, &options);
    add(s->a, make(s->a, "Robot", SYN_LIFETIME_PERSISTENT), SYN_SCRIPT);
    studio_quiet(s);
    /* It runs the scripts of Robot. Amp has none, so what is done in their name is dropped. */
    assert_ok(set_as_script(runner, "Amp", "Amp", LEVEL, 1));
    assert_ok(set_as_script(runner, "Robot", "Amp", COUNT, 1));
    assert_ok(flush(runner));
    expect_level(s->b, 0.5F);
    assert_int_equal(count_of(s->b, "Amp"), 1);
}

/* A local entity's script has no runner, so only the group's flags tell it from its host. */
static void a_hosts_write_after_a_scripts_keeps_the_hosts_role(void **state) {
    studio *s = *state;
    share_amp(s);
    syn_component script = add(s->a, find(s->a, "Amp"), SYN_SCRIPT);
    studio_quiet(s);
    assert_ok(set_as_script(s->a, NULL, "Amp", COUNT, 1));
    assert_ok(syn_set_string(s->a->world, script, SYN_SCRIPT_SOURCE, SYN_TEXT("1")));
    assert_ok(flush(s->a));
}

static void a_run_is_closed_before_it_outgrows_a_batch(void **state) {
    studio *s = *state;
    s->rig.config.limits.max_batch_bytes = 2000;
    studio_restart(s);
    syn_component lamps[10];
    for (uint32_t index = 0; index < SYN_COUNT_OF(lamps); index++) {
        lamps[index] = make_lamp(s->a, "Amp");
    }
    assert_ok(flush(s->a));
    char text[400];
    memset(text, 'A', sizeof text);
    for (uint32_t index = 0; index < SYN_COUNT_OF(lamps); index++) {
        assert_ok(syn_set_string(s->a->world, lamps[index], LABEL, text, sizeof text));
    }
    assert_ok(flush(s->a));
    expect_same_scene(s->a, s->b);
}

/* The answer to the first batch moves the history under the open run. */
static void writes_still_coalesce_after_an_answer(void **state) {
    studio *s = *state;
    share_amp(s);
    syn_connect_options options = rig_options("write");
    options.send_rate = 1;
    rig_peer *slow = studio_join(s, SCHEMAS_OLD, &options);
    slow->holds_down = true;
    assert_ok(set_count(slow, "Amp", 1));
    rig_settle(&s->rig);
    set_level(slow, 0.9F);
    assert_ok(set_count(slow, "Amp", 2));
    slow->holds_down = false;
    rig_settle(&s->rig);
    assert_int_equal(slow->client->pending.history.open_count, 2);
    set_level(slow, 1);
    assert_ok(set_count(slow, "Amp", 3));
    assert_int_equal(slow->client->pending.history.changes.count, 2);
    upgrade_server(s);
    assert_int_equal(flush(slow), SYN_ERR_RANGE);
    expect_level(slow, 0.5F);
    assert_int_equal(count_of(slow, "Amp"), 3);
}

/* With no memory for marks, the cell gets a change for each write, one of them the history's first.
 */
static void the_last_write_counts_after_a_want_of_memory(void **state) {
    studio *s = *state;
    share_amp(s);
    assert_ok(set_count(s->a, "Amp", 9));
    studio_quiet(s);
    syn_world *world = s->b->world;
    syn_component lamp = component_of(s->b, "Amp", LAMP);
    assert_ok(syn_change_set_reserve(world, &s->b->client->pending.history, 3));
    assert_true(syn_reserve_write_event(&world->events));
    allocation_exhaust_after(0);
    syn_status first = syn_set_int(world, lamp, COUNT, 1);
    syn_status second = syn_set_int(world, lamp, COUNT, 2);
    assert_true(allocation_restore());
    assert_ok(first);
    assert_ok(second);
    assert_ok(syn_set_int(world, lamp, COUNT, 3));
    assert_ok(flush(s->b));
    assert_int_equal(count_of(s->a, "Amp"), 3);
}

static bool server_takes_group(studio *s, uint8_t flags) {
    rig_wire wire = {0};
    syn_link *link = syn_space_open_link(s->rig.space, &wire, s->rig.now);
    syn_buffer hello = {0};
    syn_write_hello(&hello, &(syn_hello){.version = SYN_PROTOCOL_VERSION,
                                         .token = syn_text_of("write"),
                                         .session = {1, 1U + flags}});
    syn_write_interest(&hello, NULL);
    syn_link_receive(link, hello.data, syn_short_length(&hello), s->rig.now);
    syn_buffer_free(&hello);
    const uint8_t batch[] = {SYN_WIRE_BATCH, 1, 1, 0, 0, SYN_RECORD_GROUP, 3, flags,
                             SYN_OP_COPIED,  1};
    syn_link_receive(link, batch, sizeof batch, s->rig.now);
    bool taken = !syn_link_ended(link);
    syn_link_close(link, s->rig.now);
    return taken;
}

static void the_server_takes_nothing_but_values_in_a_run(void **state) {
    assert_true(server_takes_group(*state, 0));
    assert_false(server_takes_group(*state, SYN_GROUP_LOOSE));
}

static void a_refused_write_takes_no_other_of_its_run_with_it(void **state) {
    studio *s = *state;
    share_amp(s);
    set_level(s->a, 1);
    assert_ok(set_count(s->a, "Amp", 1));
    upgrade_server(s);
    assert_int_equal(flush(s->a), SYN_ERR_RANGE);
    assert_int_equal(count_of(s->b, "Amp"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_write_of_another_follows_ones_own),
        studio_test(a_refused_write_is_taken_back),
        studio_test(a_write_answered_just_after_a_foreign_one_stays),
        studio_test(a_hidden_write_of_a_sent_batch_returns_when_accepted),
        studio_test(a_hidden_write_of_the_open_batch_returns_when_accepted),
        studio_test(an_add_takes_the_keys_that_only_the_server_knows),
        studio_test(an_add_loses_the_keys_that_a_strict_server_drops),
        studio_test(an_add_is_numbered_after_components_that_its_writer_disputes),
        studio_test(an_add_is_numbered_after_components_that_its_writer_has_no_room_for),
        studio_test(a_write_after_a_purge_in_one_batch_stays),
        studio_test(a_restorer_sees_session_children_return),
        studio_test(a_transaction_of_writes_alone_is_refused_whole),
        studio_test(a_message_parts_the_writes_around_it),
        studio_test(a_write_is_judged_by_its_own_author),
        studio_test(a_hosts_write_after_a_scripts_keeps_the_hosts_role),
        studio_test(a_run_is_closed_before_it_outgrows_a_batch),
        studio_test(writes_still_coalesce_after_an_answer),
        studio_test(the_last_write_counts_after_a_want_of_memory),
        studio_test(the_server_takes_nothing_but_values_in_a_run),
        studio_test(a_refused_write_takes_no_other_of_its_run_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
