/* Undo among peers. Where the server is to judge, the undoer has not heard of the other's change.
 */
#include <stdio.h>

#include "client/state.h"
#include "rig/studio.h"

typedef struct verdict {
    uint32_t count;
    syn_skip first;
    char reason[256];
} verdict;

static syn_ticket begin(rig_peer *peer, bool redo) {
    syn_ticket ticket = 0;
    assert_ok((redo ? syn_history_redo : syn_history_undo)(peer->world, &ticket));
    return ticket;
}

static verdict finish(rig_peer *peer, syn_ticket ticket) {
    verdict found = {0};
    peer->is_away = false;
    assert_ok(outcome(peer, ticket));
    for (syn_skip skip = {.size = sizeof skip};
         syn_history_next_skip(peer->world, ticket, &skip) == SYN_OK;) {
        if (found.count++ == 0) {
            found.first = skip;
            (void)snprintf(found.reason, sizeof found.reason, "%s", skip.reason.data);
        }
    }
    return found;
}

static verdict undo(rig_peer *peer) {
    return finish(peer, begin(peer, false));
}

static verdict redo(rig_peer *peer) {
    return finish(peer, begin(peer, true));
}

/* Saves what all have done, and has the peer hear no more until it undoes. */
static void look_away(studio *s, rig_peer *peer) {
    studio_quiet(s);
    peer->is_away = true;
}

static void track(studio *s, rig_peer *peer) {
    studio_quiet(s);
    assert_ok(syn_world_track_history(peer->world, 0));
}

static uint32_t steps(rig_peer *peer) {
    uint32_t count = 0;
    assert_ok(syn_history_get_step_count(peer->world, false, &count));
    return count;
}

static syn_entity make_under(rig_peer *peer, const char *name, const char *parent) {
    syn_entity entity = 0;
    assert_ok(syn_entity_ensure(peer->world, SYN_TEXT(name), parent ? find(peer, parent) : 0,
                                SYN_LIFETIME_PERSISTENT, &entity));
    return entity;
}

static const char *children_of(rig_peer *peer, const char *name) {
    static char spelt[64];
    syn_entity children[8];
    uint32_t count = 0;
    assert_ok(syn_entity_get_children(peer->world, find(peer, name), children, 8, &count));
    for (uint32_t index = 0; index < count; index++) {
        syn_text text;
        assert_ok(syn_entity_get_name(peer->world, children[index], &text));
        spelt[index] = text.data[0];
    }
    spelt[count] = 0;
    return spelt;
}

static syn_component bag(rig_peer *peer) {
    return component_of(peer, "Chest", BAG);
}

/* The texts of a list or a map, with no breaks. */
static const char *texts_of(rig_peer *peer, uint32_t key) {
    static char spelt[64];
    syn_value value;
    uint32_t length = 0;
    assert_ok(syn_get_property(peer->world, bag(peer), key, &value));
    for (uint32_t index = 0; index < value.as.text.length; index++) {
        spelt[length] = value.as.text.data[index];
        length += spelt[length] != 0;
    }
    spelt[length] = 0;
    return spelt;
}

static void append(rig_peer *peer, const char *text) {
    syn_value item = {.type = SYN_VALUE_STRING, .as.text = syn_text_of(text)};
    assert_ok(syn_append_item(peer->world, bag(peer), ITEMS, &item));
}

static void publish(rig_peer *peer, const char *text) {
    syn_documents *documents = NULL;
    syn_ticket ticket = 0;
    assert_ok(syn_documents_create(&documents));
    assert_ok(syn_documents_add(documents, SYN_TEXT("types.json"), (const uint8_t *)text,
                                (uint32_t)strlen(text)));
    assert_ok(syn_world_publish_schemas(peer->world, documents, true, NULL, &ticket));
    syn_documents_destroy(documents);
    assert_ok(outcome(peer, ticket));
}

static void want(rig_peer *peer, const char *root) {
    syn_interest *interest = NULL;
    syn_ticket ticket = 0;
    assert_ok(syn_interest_create(&interest));
    assert_ok(syn_interest_add_subtree(interest, SYN_TEXT(root), SYN_ANY_DEPTH));
    assert_ok(syn_world_set_interest(peer->world, interest, &ticket));
    syn_interest_destroy(interest);
    assert_ok(outcome(peer, ticket));
    rig_pass_time(peer->rig, 20000);
}

/* Someone else's later changes. */

static void only_the_part_that_another_has_changed_is_skipped(void **state) {
    studio *s = *state;
    make_lamp(s->a, "One");
    make_lamp(s->a, "Two");
    track(s, s->a);
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(set_count(s->a, "One", 1));
    assert_ok(set_count(s->a, "Two", 1));
    assert_ok(syn_transaction_commit(s->a->world));
    look_away(s, s->a);
    assert_ok(set_count(s->b, "Two", 7));
    assert_ok(flush(s->b));
    syn_ticket ticket = begin(s->a, false);
    assert_int_equal(count_of(s->a, "Two"), 0);
    verdict skipped = finish(s->a, ticket);
    assert_int_equal(skipped.count, 1);
    assert_int_equal(skipped.first.status, SYN_ERR_CONFLICT);
    assert_int_equal(skipped.first.type_id, LAMP);
    assert_int_equal(skipped.first.key, COUNT);
    assert_mentions(skipped.reason, "Lamp.count on entity \"Two\" has changed");
    assert_int_equal(count_of(s->a, "One"), 0);
    assert_int_equal(count_of(s->a, "Two"), 7);
    assert_ok(flush(s->a));
    assert_null(strstr(diary(s->a), "refused"));

    assert_ok(set_count(s->b, "Two", 0));
    assert_ok(flush(s->b));
    assert_int_equal(redo(s->a).count, 0);
    assert_int_equal(count_of(s->c, "One"), 1);
    assert_int_equal(count_of(s->c, "Two"), 0);
}

static void keys_items_and_increments_of_others_stay(void **state) {
    studio *s = *state;
    add(s->a, make_under(s->a, "Chest", NULL), BAG);
    assert_ok(syn_set_map(s->a->world, bag(s->a), NOTES, "a\0x\0b\0x", 8, 2));
    append(s->a, "1");
    append(s->a, "2");
    append(s->a, "3");
    track(s, s->a);
    assert_ok(syn_history_begin_group(s->a->world));
    assert_ok(syn_set_map(s->a->world, bag(s->a), NOTES, "b\0y\0c\0y", 8, 2));
    assert_ok(syn_remove_item(s->a->world, bag(s->a), ITEMS, 1));
    append(s->a, "4");
    assert_ok(syn_increment_int(s->a->world, bag(s->a), COINS, 5));
    assert_ok(syn_history_end_group(s->a->world));
    look_away(s, s->a);
    assert_ok(syn_set_map(s->b->world, bag(s->b), NOTES, "b\0z\0c\0y\0d\0z", 12, 3));
    append(s->b, "5");
    assert_ok(syn_increment_int(s->b->world, bag(s->b), COINS, 100));
    assert_ok(flush(s->b));
    assert_int_equal(undo(s->a).count, 1);
    int64_t coins = 0;
    assert_ok(syn_get_int(s->c->world, bag(s->c), COINS, &coins));
    assert_int_equal(coins, 100);
    assert_string_equal(texts_of(s->c, NOTES), "axbzdz");
    assert_string_equal(texts_of(s->c, ITEMS), "1235");
    assert_int_equal(redo(s->a).count, 0);
    assert_string_equal(texts_of(s->c, NOTES), "bzcydz");
    assert_string_equal(texts_of(s->c, ITEMS), "1345");
}

static void a_creation_stays_if_another_has_touched_it(void **state) {
    studio *s = *state;
    rig_peer *newer = studio_join_as(s, SCHEMAS_NEW, "write");
    make_under(s->a, "Shelf", NULL);
    track(s, s->a);
    for (uint32_t way = 0; way <= 6; way++) {
        assert_ok(syn_transaction_begin(s->a->world));
        make_under(s->a, "Root", NULL);
        add(s->a, make_under(s->a, "Part", "Root"), LAMP);
        assert_ok(syn_transaction_commit(s->a->world));
        look_away(s, s->a);
        syn_entity part = find(newer, "Part");
        if (way == 0) {
            assert_ok(set_count(newer, "Part", 1));
        } else if (way == 1) {
            assert_ok(syn_set_bool(newer->world, component_of(newer, "Part", LAMP), LIT, false));
        } else if (way == 2) {
            add(newer, part, BAG);
        } else if (way == 3) {
            make_under(newer, "Guest", "Part");
        } else if (way == 4) {
            assert_ok(syn_entity_set_name(newer->world, part, SYN_TEXT("Mine")));
        } else if (way == 5) {
            assert_ok(
                syn_entity_set_parent(newer->world, find(newer, "Root"), find(newer, "Shelf")));
        }
        assert_ok(flush(newer));
        assert_int_equal(undo(s->a).count, way < 6);
        assert_int_equal(syn_entity_is_alive(newer->world, part), way < 6);
        if (way < 6) {
            assert_ok(syn_entity_destroy(newer->world, find(newer, "Root")));
            studio_quiet(s);
        }
    }
}

/* Subtrees. */

static void a_subtree_returns_in_its_place_for_views_and_on_the_disk(void **state) {
    studio *s = *state;
    static const char *const tree[][2] = {{"Hall", NULL}, {"a", "Hall"}, {"b", "Hall"},
                                          {"c", "Hall"},  {"x", "b"},    {"y", "b"}};
    for (uint32_t index = 0; index < SYN_COUNT_OF(tree); index++) {
        add(s->a, make_under(s->a, tree[index][0], tree[index][1]), LAMP);
    }
    assert_ok(set_count(s->a, "y", 4));
    track(s, s->a);
    want(s->b, "Hall");
    uint64_t before = world_digest(s->c->world, true);
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "a"), find(s->a, "x")));
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "b")));
    studio_restart(s);
    assert_int_equal(undo(s->a).count + undo(s->a).count, 0);
    assert_string_equal(children_of(s->b, "Hall"), "abc");
    assert_string_equal(children_of(s->b, "b"), "xy");
    studio_restart(s);
    assert_int_equal(world_digest(s->c->world, true), before);
}

static void undo_gives_back_what_the_edit_replaced_on_the_server(void **state) {
    studio *s = *state;
    make_lamp(s->a, "One");
    make_lamp(s->a, "Two");
    track(s, s->a);
    look_away(s, s->a);
    assert_ok(set_count(s->b, "One", 5));
    assert_ok(set_count(s->b, "Two", 6));
    make_under(s->b, "Guest", "Two");
    make_under(s->b, "Door", NULL);
    assert_ok(flush(s->b));
    assert_ok(set_count(s->a, "One", 1));
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Two")));
    make_under(s->a, "Door", NULL);
    s->a->is_away = false;
    assert_ok(flush(s->a));
    assert_int_equal(steps(s->a), 2);
    assert_int_equal(undo(s->a).count + undo(s->a).count, 0);
    assert_int_equal(count_of(s->c, "One"), 5);
    assert_int_equal(count_of(s->c, "Two"), 6);
    assert_string_equal(children_of(s->c, "Two"), "G");
    assert_true(find(s->c, "Door"));
}

/* Refusals. */

static void increment_under_a_rivals_claim(studio *s) {
    make_lamp(s->a, "Lamp");
    track(s, s->a);
    look_away(s, s->a);
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_CLAIM, "Lamp", LAMP, NULL)));
    assert_ok(syn_increment_int(s->a->world, component_of(s->a, "Lamp", LAMP), COUNT, 5));
    s->a->is_away = false;
    s->a->holds_down = true;
    syn_client_send(s->a->client, s->rig.now, false);
    rig_settle(&s->rig);
    assert_ok(outcome(s->b, ask(s->b, SYN_AUTHORITY_RELEASE, "Lamp", LAMP, NULL)));
}

static void a_refused_edit_is_no_step_even_if_its_answer_is_lost(void **state) {
    studio *s = *state;
    increment_under_a_rivals_claim(s);
    assert_int_equal(steps(s->a), 1);
    rig_cut(s->a);
    s->a->holds_down = false;
    studio_restart(s);
    assert_int_equal(flush(s->a), SYN_ERR_AUTHORITY);
    assert_int_equal(steps(s->a), 0);
}

static void an_undo_of_an_edit_that_turns_out_refused_does_nothing(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    track(s, s->a);
    look_away(s, s->a);
    assert_ok(set_count(s->b, "Lamp", 1));
    assert_ok(flush(s->b));
    syn_component lamp = component_of(s->a, "Lamp", LAMP);
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_component_require(s->a->world, lamp, COUNT));
    assert_ok(syn_increment_int(s->a->world, lamp, COUNT, 5));
    assert_ok(syn_transaction_commit(s->a->world));
    rig_poll(s->a);
    syn_ticket first = begin(s->a, false);
    syn_ticket second = begin(s->a, true);
    syn_ticket third = begin(s->a, false);
    assert_mentions(finish(s->a, first).reason, "was not accepted");
    assert_int_equal(finish(s->a, second).count + finish(s->a, third).count, 2);
    assert_int_equal(flush(s->a), SYN_ERR_CONFLICT);
    assert_int_equal(count_of(s->c, "Lamp"), 1);
    assert_int_equal(syn_history_redo(s->a->world, &first), SYN_DONE);
}

static void leaving_does_not_subtract_an_increment_that_is_refused(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    make_lamp(s->a, "Spare");
    track(s, s->a);
    look_away(s, s->a);
    assert_ok(set_count(s->b, "Lamp", 7));
    assert_ok(flush(s->b));
    syn_component lamp = component_of(s->a, "Lamp", LAMP);
    assert_ok(syn_history_begin_group(s->a->world));
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Spare")));
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_component_require(s->a->world, lamp, COUNT));
    assert_ok(syn_increment_int(s->a->world, lamp, COUNT, 5));
    assert_ok(syn_transaction_commit(s->a->world));
    assert_ok(syn_history_end_group(s->a->world));
    begin(s->a, false);
    make_lamp(s->a, "Later");
    rig_remove_peer(s->a);
    studio_quiet(s);
    assert_int_equal(count_of(s->c, "Lamp"), 7);
    assert_true(find(s->c, "Spare"));
    assert_true(find(s->c, "Later"));
}

static void every_skip_is_reported_however_many(void **state) {
    enum { MANY = 100 };
    studio *s = *state;
    char names[MANY][8];
    for (uint32_t index = 0; index < MANY; index++) {
        (void)snprintf(names[index], sizeof names[index], "%u", index);
        make_lamp(s->a, names[index]);
    }
    track(s, s->a);
    assert_ok(syn_history_begin_group(s->a->world));
    for (uint32_t index = 0; index < MANY; index++) {
        assert_ok(set_count(s->a, names[index], 1));
    }
    assert_ok(syn_history_end_group(s->a->world));
    look_away(s, s->a);
    for (uint32_t index = 0; index < MANY; index += 2) {
        assert_ok(set_count(s->b, names[index], 2));
    }
    assert_ok(flush(s->b));
    assert_int_equal(undo(s->a).count, MANY / 2);
    assert_int_equal(redo(s->a).count, 0);
    for (uint32_t index = 0; index < MANY; index++) {
        assert_int_equal(count_of(s->c, names[index]), 2 - index % 2);
    }
}

/* Access. */

static void set_audience(rig_peer *peer, syn_component access, uint32_t key, const char *audience) {
    syn_value item = {.type = SYN_VALUE_STRING, .as.text = syn_text_of(audience)};
    assert_ok(
        syn_set_property(peer->world, access, key,
                         &(syn_value){.type = SYN_VALUE_ITEMS, .count = 1, .as.items = &item}));
}

static void a_players_private_entity_goes_and_returns_with_its_rules(void **state) {
    studio *s = *state;
    rig_peer *ada = studio_join_as(s, SCHEMAS_OLD, "write 0 ada");
    rig_peer *bob = studio_join_as(s, SCHEMAS_OLD, "write 0 bob");
    track(s, ada);
    assert_ok(syn_transaction_begin(ada->world));
    syn_component access = add(ada, make_under(ada, "Diary", NULL), SYN_ACCESS);
    assert_ok(syn_set_string(ada->world, access, SYN_ACCESS_OWNER, SYN_TEXT("ada")));
    set_audience(ada, access, SYN_ACCESS_READ, "owner");
    make_under(ada, "Page", "Diary");
    assert_ok(syn_transaction_commit(ada->world));
    studio_quiet(s);
    syn_ticket ticket = begin(ada, false);
    assert_int_equal(redo(ada).count + finish(ada, ticket).count, 0);
    assert_true(find(s->c, "Page"));
    assert_string_equal(diary(bob), "");
}

static void an_undo_needs_the_right_and_tells_nothing_hidden(void **state) {
    studio *s = *state;
    publish(s->a, "[{\"typeId\":200,\"name\":\"Secret\",\"access\":{\"read\":\"server\"},"
                  "\"properties\":[]}]");
    rig_peer *ada = studio_join_as(s, SCHEMAS_OLD, "write 0 ada");
    make_lamp(s->a, "Lamp");
    track(s, ada);
    make_under(ada, "Box", NULL);
    assert_ok(set_count(ada, "Lamp", 1));
    look_away(s, ada);
    add(s->a, find(s->a, "Box"), 200);
    set_audience(s->a, add(s->a, find(s->a, "Lamp"), SYN_ACCESS), SYN_ACCESS_WRITE, "server");
    assert_ok(flush(s->a));
    assert_int_equal(undo(ada).first.status, SYN_ERR_PERMISSION);
    verdict skipped = undo(ada);
    assert_int_equal(skipped.first.status, SYN_ERR_PERMISSION);
    assert_null(strstr(skipped.reason, "Secret"));
    assert_int_equal(count_of(s->c, "Lamp"), 1);
    assert_true(find(s->c, "Box"));
}

/* Views, schemas and restores. */

static void a_step_outside_the_view_waits_for_it(void **state) {
    studio *s = *state;
    make_under(s->a, "East", NULL);
    make_under(s->a, "West", NULL);
    make_under(s->a, "Vase", "East");
    add(s->a, make_under(s->a, "Urn", "East"), LAMP);
    track(s, s->b);
    want(s->b, "East");
    assert_ok(set_count(s->b, "Urn", 1));
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Vase")));
    want(s->b, "West");
    assert_fails(s->b, syn_history_undo(s->b->world, &(syn_ticket){0}), SYN_ERR_STATE,
                 "has left this world's view");
    want(s->b, "East");
    assert_int_equal(undo(s->b).count, 0);
    assert_string_equal(children_of(s->c, "East"), "VU");
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Urn")));
    studio_quiet(s);
    assert_mentions(undo(s->b).reason, "is gone");
}

#define DIAL(rest)                                                                                 \
    "[{\"typeId\":200,\"name\":\"Dial\",\"properties\":[{\"key\":0,\"name\":\"turn\","             \
    "\"type\":\"int\",\"defaultValue\":" rest "}]}]"

static void steps_follow_the_schema(void **state) {
    studio *s = *state;
    publish(s->a, DIAL("9"));
    add(s->a, make_under(s->a, "One", NULL), 200);
    add(s->a, make_under(s->a, "Two", NULL), 200);
    track(s, s->b);
    assert_ok(syn_set_int(s->b->world, component_of(s->b, "One", 200), 0, 1));
    assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Two")));
    publish(s->a, DIAL("2"));
    assert_int_equal(undo(s->b).count, 0);
    int64_t turn = 0;
    assert_ok(syn_get_int(s->c->world, component_of(s->c, "Two", 200), 0, &turn));
    assert_int_equal(turn, 9);
    publish(s->a, DIAL("2,\"range\":{\"min\":0,\"max\":5}"));
    assert_int_equal(undo(s->b).first.status, SYN_ERR_RANGE);
}

static void a_restore_empties_every_history(void **state) {
    studio *s = *state;
    track(s, s->a);
    track(s, s->b);
    make_lamp(s->a, "One");
    make_lamp(s->b, "Two");
    studio_quiet(s);
    assert_ok(syn_transaction_begin(s->a->world));
    assert_ok(syn_client_begin_restore(s->a->client));
    assert_ok(syn_transaction_commit(s->a->world));
    assert_int_equal(steps(s->a), 0);
    studio_quiet(s);
    assert_int_equal(steps(s->b), 0);
}

static void what_is_done_and_undone_while_disconnected_replaces_nothing(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Lamp");
    make_lamp(s->a, "Wing");
    syn_entity avatar = make(s->a, "Avatar", SYN_LIFETIME_SESSION);
    track(s, s->a);
    look_away(s, s->a);
    rig_cut(s->a);
    assert_ok(set_count(s->a, "Lamp", 3));
    assert_ok(syn_entity_destroy(s->a->world, find(s->a, "Wing")));
    assert_ok(syn_entity_set_name(s->a->world, avatar, SYN_TEXT("Ann")));
    begin(s->a, false);
    begin(s->a, true);
    begin(s->a, false);
    syn_ticket last = begin(s->a, false);
    assert_ok(set_count(s->b, "Lamp", 8));
    assert_ok(set_count(s->b, "Wing", 9));
    make_under(s->b, "Vase", "Wing");
    assert_ok(flush(s->b));
    assert_int_equal(finish(s->a, last).count, 0);
    studio_quiet(s);
    for (rig_peer *peer = s->a; peer; peer = peer == s->a ? s->c : NULL) {
        assert_int_equal(count_of(peer, "Lamp"), 8);
        assert_int_equal(count_of(peer, "Wing"), 9);
        assert_string_equal(children_of(peer, "Wing"), "V");
        assert_true(find(peer, "Ann"));
    }
    assert_int_equal(redo(s->a).count, 1);
    assert_int_equal(count_of(s->c, "Lamp"), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(only_the_part_that_another_has_changed_is_skipped),
        studio_test(keys_items_and_increments_of_others_stay),
        studio_test(a_creation_stays_if_another_has_touched_it),
        studio_test(a_subtree_returns_in_its_place_for_views_and_on_the_disk),
        studio_test(undo_gives_back_what_the_edit_replaced_on_the_server),
        studio_test(a_refused_edit_is_no_step_even_if_its_answer_is_lost),
        studio_test(an_undo_of_an_edit_that_turns_out_refused_does_nothing),
        studio_test(leaving_does_not_subtract_an_increment_that_is_refused),
        studio_test(every_skip_is_reported_however_many),
        studio_test(a_players_private_entity_goes_and_returns_with_its_rules),
        studio_test(an_undo_needs_the_right_and_tells_nothing_hidden),
        studio_test(a_step_outside_the_view_waits_for_it),
        studio_test(steps_follow_the_schema),
        studio_test(a_restore_empties_every_history),
        studio_test(what_is_done_and_undone_while_disconnected_replaces_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
