/* Joining, ordering, refusals and messages. */
#include "rig/studio.h"
#include "world/edit.h"

static void a_joiner_in_the_tick_of_an_edit_sees_it_once(void **state) {
    studio *s = *state;
    make(s->a, "Amp", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    /* The edit reaches the server just before the hello, then just after it. */
    for (int edit_first = 0; edit_first < 2; edit_first++) {
        syn_component lamp = add(s->a, find(s->a, "Amp"), LAMP);
        assert_ok(syn_set_map(s->a->world, lamp, TAGS, "k\0v", 4, 1));
        rig_poll(s->a);
        syn_connect_options options = rig_options("read");
        rig_peer *late = rig_add_peer(&s->rig, SCHEMAS_OLD, &options);
        rig_dial(late);
        rig_carry_up(&s->rig, edit_first ? s->a->wire : late->wire, RIG_ALL);
        rig_settle(&s->rig);
        assert_string_equal(diary(late),
                            edit_first ? "state:1 joined~ joined~ joined~ created~ added~ state:2"
                                       : "state:1 joined~ joined~ joined~ created~ state:2 added");
        syn_value tags;
        assert_ok(syn_get_property(late->world, component_of(late, "Amp", LAMP), TAGS, &tags));
        assert_int_equal(tags.count, 1);
        rig_remove_peer(late);
        assert_ok(syn_component_remove(s->a->world, lamp));
        studio_quiet(s);
    }
}

static void a_joiner_sees_what_changed_while_nobody_was_there(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Amp");
    make(s->a, "Avatar", SYN_LIFETIME_SESSION);
    studio_quiet(s);
    assert_ok(set_count(s->b, "Amp", 7));
    rig_remove_peer(s->b);
    rig_remove_peer(s->c);
    rig_cut(s->a);
    s->a->is_away = true;
    rig_pass_time(&s->rig, 31000);
    assert_true(syn_space_is_idle(s->rig.space));
    rig_restart(&s->rig);
    rig_peer *late = studio_join_as(s, SCHEMAS_OLD, "read");
    assert_int_equal(count_of(late, "Amp"), 7);
    assert_int_equal(find(late, "Avatar"), 0);
}

static void link_to(rig_peer *peer, const char *from, const char *to) {
    syn_id id;
    syn_text text;
    assert_ok(syn_entity_get_id(peer->world, find(peer, to), &id));
    assert_ok(syn_world_format_id(peer->world, &id, &text));
    assert_ok(
        syn_set_string(peer->world, component_of(peer, from, LAMP), LABEL, text.data, text.length));
}

static syn_entity follow(rig_peer *peer, const char *from) {
    syn_text text;
    syn_id id;
    syn_entity entity = 0;
    assert_ok(syn_get_string(peer->world, component_of(peer, from, LAMP), LABEL, &text));
    assert_ok(syn_world_parse_id(peer->world, text.data, text.length, &id));
    assert_ok(syn_world_find_entity_by_id(peer->world, &id, &entity));
    return entity;
}

static void follow_both(rig_peer *peer, const syn_event *event) {
    if (event->kind == SYN_EVENT_ENTITY_CREATED) {
        assert_int_equal(follow(peer, "Left"), find(peer, "Right"));
        assert_int_equal(follow(peer, "Right"), find(peer, "Left"));
        function_called();
    }
}

static void references_resolve_in_the_first_handler(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Left");
    make_lamp(s->a, "Right");
    link_to(s->a, "Left", "Right");
    link_to(s->a, "Right", "Left");
    s->rig.on_event = follow_both;
    expect_function_calls(follow_both, 2 * 4);
    rig_settle(&s->rig);
    studio_join_as(s, SCHEMAS_OLD, "read");
}

static void early_and_late_peers_get_the_same_events(void **state) {
    studio *s = *state;
    syn_entity amp = make(s->a, "Amp", SYN_LIFETIME_PERSISTENT);
    add(s->a, amp, LAMP);
    syn_entity knob = 0;
    assert_ok(
        syn_entity_create(s->a->world, SYN_TEXT("Knob"), amp, SYN_LIFETIME_PERSISTENT, &knob));
    add(s->a, knob, LAMP);
    assert_ok(set_count(s->a, "Knob", 3));
    rig_settle(&s->rig);
    assert_string_equal(diary(s->b), "created added created moved added");
    assert_int_equal(s->last_events[1].peer, s->a->world->peer);
    assert_true(s->last_events[1].server_time == (double)s->rig.now / 1000);
    syn_connect_options options = rig_options("read");
    rig_peer *late = rig_add_peer(&s->rig, SCHEMAS_OLD, &options);
    rig_settle(&s->rig);
    assert_mentions(diary(late), "joined~ created~ added~ created~ moved~ added~ state:2");
}

static void what_lives_for_one_tick_leaves_nothing(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Spark");
    assert_ok(set_count(s->a, "Spark", 1));
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Spark")));
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->b), "");
    assert_int_equal(syn_space_count(s->rig.space).entities, 0);
    make_lamp(s->a, "Amp");
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->b), "created added");
}

static void a_late_write_to_a_destroyed_entity_touches_no_other(void **state) {
    studio *s = *state;
    make_lamp(s->b, "E");
    studio_quiet(s);
    syn_id first;
    assert_ok(syn_entity_get_id(s->b->world, find(s->b, "E"), &first));
    s->a->holds_up = s->a->holds_down = true;
    assert_ok(set_count(s->a, "E", 5));
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "E")));
    assert_ok(flush(s->b));
    make_lamp(s->b, "F");
    assert_ok(flush(s->b));
    s->a->holds_up = s->a->holds_down = false;
    assert_fails(s->a, flush(s->a), SYN_ERR_NOT_FOUND, "it was destroyed");
    assert_int_equal(count_of(s->c, "F"), 0);

    syn_peer last = s->c->world->peer;
    rig_remove_peer(s->c);
    studio_quiet(s);
    studio_restart(s);
    assert_true(studio_join_as(s, SCHEMAS_OLD, "write")->world->peer > last);
    syn_id later;
    assert_ok(syn_entity_get_id(s->b->world, make(s->b, "G", SYN_LIFETIME_PERSISTENT), &later));
    assert_memory_not_equal(&first, &later, sizeof first);
}

static void conflicts_resolve_per_property_in_the_servers_order(void **state) {
    studio *s = *state;
    syn_component lamp = make_lamp(s->a, "Amp");
    studio_quiet(s);
    s->a->holds_up = true;
    assert_ok(set_count(s->a, "Amp", 1));
    assert_ok(set_count(s->b, "Amp", 2));
    assert_ok(syn_set_float(s->b->world, component_of(s->b, "Amp", LAMP), LEVEL, 1));
    rig_settle(&s->rig);
    assert_string_equal(diary(s->a), "changed:1 changed:0");
    assert_int_equal(count_of(s->a, "Amp"), 1);
    s->a->holds_up = false;
    assert_ok(flush(s->a));
    assert_string_equal(diary(s->a), "");
    assert_int_equal(count_of(s->b, "Amp"), 1);
    float level = 0;
    assert_ok(syn_get_float(s->a->world, lamp, LEVEL, &level));
    assert_true(level == 1);
}

static void derived_ids_merge_what_each_wrote(void **state) {
    studio *s = *state;
    rig_peer *peers[] = {s->a, s->b};
    for (uint32_t index = 0; index < 2; index++) {
        syn_world *world = peers[index]->world;
        syn_entity entity = 0;
        syn_component lamp = 0;
        assert_ok(syn_entity_ensure(world, SYN_TEXT("Amp"), 0, SYN_LIFETIME_PERSISTENT, &entity));
        assert_ok(syn_component_ensure(world, entity, LAMP, NULL, 0, &lamp));
        /* The second peer writes the default, which counts since it wrote it. */
        assert_ok(syn_set_float(world, lamp, LEVEL, index ? 0.5F : 1));
    }
    assert_ok(set_count(s->a, "Amp", 9));
    assert_ok(flush(s->b));
    assert_string_equal(diary(s->c), "created added changed:0");
    float level = 0;
    assert_ok(syn_get_float(s->a->world, component_of(s->a, "Amp", LAMP), LEVEL, &level));
    assert_true(level == 0.5F);
    assert_int_equal(count_of(s->b, "Amp"), 9);
}

static void a_refused_transaction_is_rolled_back_whole(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Left");
    make_lamp(s->a, "Right");
    syn_entity spare = make(s->a, "Spare", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    s->a->holds_up = s->a->holds_down = true;
    assert_ok(syn_entity_set_parent(s->b->world, find(s->b, "Right"), find(s->b, "Left")));
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_entity_destroy(s->a->world, spare));
    syn_component fresh = make_lamp(s->a, "Fresh");
    assert_ok(syn_post_message(s->a->world, 0, SYN_TO_ALL, SYN_TEXT("done"), NULL, 0));
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "Left"), find(s->a, "Right")));
    assert_ok(syn_transaction_commit(s->a->world));
    assert_ok(set_count(s->a, "Fresh", 1));
    assert_ok(set_count(s->a, "Left", 2));
    studio_quiet(s);
    s->a->holds_up = s->a->holds_down = false;
    assert_fails(s->a, flush(s->a), SYN_ERR_HIERARCHY, "cycle");
    assert_true(syn_entity_is_alive(s->a->world, spare));
    assert_false(syn_component_is_alive(s->a->world, fresh));
    assert_string_equal(diary(s->a), "moved! removed! destroyed! created! moved refused refused");
    assert_string_equal(diary(s->c), "changed:1");
    assert_ok(flush(s->a));
}

static void a_destroy_spares_children_that_its_writer_never_saw(void **state) {
    studio *s = *state;
    make(s->a, "Shelf", SYN_LIFETIME_PERSISTENT);
    studio_quiet(s);
    syn_entity book = make(s->a, "Book", SYN_LIFETIME_PERSISTENT);
    assert_ok(syn_entity_set_parent(s->a->world, book, find(s->a, "Shelf")));
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Shelf")));
    assert_ok(flush(s->b));
    assert_int_equal(find(s->a, "Shelf"), 0);
    assert_int_equal(parent_of(s->b, "Book"), 0);
}

static void a_discarded_flush_passes_its_refusal_on(void **state) {
    studio *s = *state;
    assert_ok(syn_post_message(s->a->world, 0, 99, SYN_TEXT("hi"), NULL, 0));
    syn_ticket ticket = begin_flush(s->a);
    rig_settle(&s->rig);
    assert_ok(syn_client_ticket_discard(s->a->client, ticket));
    assert_fails(s->a, syn_client_ticket_status(s->a->client, ticket), SYN_ERR_ARGUMENT,
                 "not open");
    assert_fails(s->a, flush(s->a), SYN_ERR_NOT_FOUND, "peer 99");
}

static void nothing_is_acknowledged_or_forwarded_before_the_commit(void **state) {
    studio *s = *state;
    s->rig.holds_disk = true;
    make_lamp(s->a, "Amp");
    syn_ticket flushed = begin_flush(s->a);
    assert_int_equal(outcome(s->a, flushed), SYN_PENDING);
    syn_ticket synced = 0;
    assert_ok(syn_client_sync(s->b->client, &synced));
    assert_int_equal(outcome(s->b, synced), SYN_PENDING);
    assert_int_equal(find(s->b, "Amp"), 0);
    s->rig.holds_disk = false;
    assert_ok(outcome(s->a, flushed));
    assert_ok(outcome(s->b, synced));
    assert_int_not_equal(find(s->b, "Amp"), 0);
}

static void messages_keep_their_order_and_their_recipients(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Amp");
    studio_quiet(s);
    uint64_t commits = s->rig.disk_sequence;
    assert_ok(syn_post_message(s->a->world, 0, SYN_TO_ALL, SYN_TEXT("first"), NULL, 0));
    studio_quiet(s);
    assert_int_equal(s->rig.disk_sequence, commits);
    assert_ok(syn_post_message(s->a->world, 0, SYN_TO_ALL, SYN_TEXT("all"), NULL, 0));
    assert_ok(set_count(s->a, "Amp", 1));
    assert_ok(syn_post_message(s->a->world, find(s->a, "Amp"), s->b->world->peer, SYN_TEXT("you"),
                               SYN_TEXT("{}")));
    rig_settle(&s->rig);
    assert_string_equal(diary(s->a), "changed:1 message:all");
    assert_string_equal(diary(s->b), "message:all changed:1 message:you");
    assert_string_equal(diary(s->c), "message:all changed:1");
    assert_int_equal(s->last_events[1].peer, s->a->world->peer);
    assert_int_equal(s->last_events[1].entity, find(s->b, "Amp"));
}

static void a_send_rate_coalesces_writes(void **state) {
    studio *s = *state;
    syn_connect_options options = rig_options("write");
    options.send_rate = 10;
    options.own_events = false;
    rig_peer *slow = studio_join(s, SCHEMAS_OLD, &options);
    make_lamp(slow, "Amp");
    studio_quiet(s);
    uint64_t batches = syn_space_count(s->rig.space).batches;
    for (int64_t frame = 1; frame <= 100; frame++) {
        assert_ok(set_count(slow, "Amp", frame));
        rig_pass_time(&s->rig, 10);
    }
    assert_int_equal(syn_space_count(s->rig.space).batches - batches, 10);
    assert_int_equal(count_of(s->b, "Amp"), 100);
    assert_string_equal(diary(slow), "");
}

static void a_shared_entity_replaces_a_local_one_with_its_id(void **state) {
    studio *s = *state;
    syn_id id;
    uint32_t slot = 0;
    s->b->has_model = false;
    assert_ok(syn_entity_get_id(s->a->world, make(s->a, "Amp", SYN_LIFETIME_PERSISTENT), &id));
    syn_edit_begin(s->b->world, SYN_EDIT_GROUP);
    assert_ok(syn_edit_end(
        s->b->world, syn_edit_create(s->b->world, &syn_host, &id, SYN_LIFETIME_LOCAL, 0, &slot)));
    rig_settle(&s->rig);
    assert_int_not_equal(find(s->b, "Amp"), 0);
}

static void a_closed_world_can_be_read_but_not_edited(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Amp");
    syn_ticket ticket = begin_flush(s->a);
    syn_client_close(s->a->client);
    assert_fails(s->a, syn_client_ticket_status(s->a->client, ticket), SYN_ERR_NETWORK, "disconn");
    assert_fails(s->a, set_count(s->a, "Amp", 1), SYN_ERR_STATE, "closed");
    assert_int_equal(count_of(s->a, "Amp"), 0);
    rig_settle(&s->rig);
    assert_string_equal(diary(s->b), "created added left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_joiner_in_the_tick_of_an_edit_sees_it_once),
        studio_test(a_joiner_sees_what_changed_while_nobody_was_there),
        studio_test(references_resolve_in_the_first_handler),
        studio_test(early_and_late_peers_get_the_same_events),
        studio_test(what_lives_for_one_tick_leaves_nothing),
        studio_test(a_late_write_to_a_destroyed_entity_touches_no_other),
        studio_test(conflicts_resolve_per_property_in_the_servers_order),
        studio_test(derived_ids_merge_what_each_wrote),
        studio_test(a_refused_transaction_is_rolled_back_whole),
        studio_test(a_destroy_spares_children_that_its_writer_never_saw),
        studio_test(a_discarded_flush_passes_its_refusal_on),
        studio_test(nothing_is_acknowledged_or_forwarded_before_the_commit),
        studio_test(messages_keep_their_order_and_their_recipients),
        studio_test(a_send_rate_coalesces_writes),
        studio_test(a_shared_entity_replaces_a_local_one_with_its_id),
        studio_test(a_closed_world_can_be_read_but_not_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
