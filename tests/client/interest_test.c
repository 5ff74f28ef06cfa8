/* Views: what an interest selects, how entities come and go, and what a partial world refuses. */
#include <stdio.h>

#include "rig/studio.h"
#include "space/state.h"
#include "support/allocation.h"
#include "view/state.h"

static syn_interest *subtree(const char *root, uint32_t depth) {
    syn_interest *interest = NULL;
    assert_ok(syn_interest_create(&interest));
    assert_ok(syn_interest_add_subtree(interest, SYN_TEXT(root), depth));
    return interest;
}

static syn_interest *around(float x, float radius) {
    syn_interest *interest = NULL;
    assert_ok(syn_interest_create(&interest));
    assert_ok(syn_interest_set_near_position(interest, x, 0, 0, radius));
    return interest;
}

static syn_interest *beside(const char *target, float radius) {
    syn_interest *interest = NULL;
    assert_ok(syn_interest_create(&interest));
    assert_ok(syn_interest_set_near_entity(interest, SYN_TEXT(target), radius));
    return interest;
}

/* These three destroy the interest. */

static syn_ticket send_interest(rig_peer *peer, syn_interest *interest) {
    syn_ticket ticket = 0;
    assert_ok(syn_world_set_interest(peer->world, interest, &ticket));
    syn_interest_destroy(interest);
    return ticket;
}

static syn_status want(rig_peer *peer, syn_interest *interest) {
    return outcome(peer, send_interest(peer, interest));
}

static rig_peer *join_with(studio *s, syn_interest *interest) {
    s->rig.interest = interest;
    rig_peer *peer = studio_join_as(s, SCHEMAS_OLD, "write");
    s->rig.interest = NULL;
    syn_interest_destroy(interest);
    return peer;
}

/* Its name is also its key. */
static syn_entity ensure(rig_peer *peer, const char *name, const char *parent) {
    syn_entity entity = 0;
    assert_ok(syn_entity_ensure(peer->world, SYN_TEXT(name), parent ? find(peer, parent) : 0,
                                SYN_LIFETIME_PERSISTENT, &entity));
    return entity;
}

static void place(rig_peer *peer, syn_entity entity, float x) {
    syn_component transform = 0;
    assert_ok(syn_component_ensure(peer->world, entity, SYN_TRANSFORM, NULL, 0, &transform));
    assert_ok(
        syn_set_vector(peer->world, transform, SYN_TRANSFORM_POSITION, (float[]){x, 0, 0}, 3));
}

static void move(studio *s, const char *name, float x) {
    place(s->a, find(s->a, name), x);
    rig_pass_time(&s->rig, 10);
}

/* Two wings, each with a case that holds a vase. The west one is at 100. */
static void build_museum(studio *s) {
    ensure(s->a, "East", NULL);
    ensure(s->a, "EastCase", "East");
    add(s->a, ensure(s->a, "EastVase", "EastCase"), LAMP);
    place(s->a, find(s->a, "East"), 0);
    place(s->a, ensure(s->a, "West", NULL), 100);
    ensure(s->a, "WestCase", "West");
    add(s->a, ensure(s->a, "WestVase", "WestCase"), BAG);
    studio_quiet(s);
}

static void assert_has(rig_peer *peer, const char *expected) {
    static const char *const names[] = {"East", "EastCase", "EastVase",
                                        "West", "WestCase", "WestVase"};
    syn_buffer found = {0};
    for (uint32_t index = 0; index < SYN_COUNT_OF(names); index++) {
        if (find(peer, names[index])) {
            syn_buffer_format(&found, "%s%s", found.length ? " " : "", names[index]);
        }
    }
    assert_string_equal(syn_buffer_text(&found).data, expected);
    syn_buffer_free(&found);
}

static bool is_partial(rig_peer *peer, const char *name) {
    bool partial = false;
    assert_ok(syn_entity_is_partial(peer->world, find(peer, name), &partial));
    return partial;
}

static void terms_add_up_and_bring_their_ancestors(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, subtree("East", SYN_ANY_DEPTH));
    assert_has(visitor, "East EastCase EastVase");
    assert_ok(want(visitor, subtree("East", 1)));
    assert_has(visitor, "East EastCase");
    syn_interest *both = subtree("East", 0);
    assert_ok(syn_interest_add_type(both, SYN_TEXT("Bag")));
    assert_ok(want(visitor, both));
    assert_has(visitor, "East West WestCase WestVase");
    assert_ok(want(visitor, NULL));
    assert_has(visitor, "East EastCase EastVase West WestCase WestVase");
}

static void entering_and_leaving_have_their_own_cause(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, subtree("East", SYN_ANY_DEPTH));
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "WestVase"), find(s->a, "East")));
    rig_settle(&s->rig);
    assert_string_equal(diary(visitor), "created~ moved~ added~");
    assert_int_equal(s->last_events[visitor - s->rig.peers].cause, SYN_CAUSE_INTEREST);
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "WestVase"), find(s->a, "West")));
    rig_settle(&s->rig);
    assert_string_equal(diary(visitor), "removed~ destroyed~");
    assert_int_equal(s->last_events[visitor - s->rig.peers].cause, SYN_CAUSE_INTEREST);
    assert_int_not_equal(find(s->b, "WestVase"), 0);
}

static void nothing_flickers_on_the_edge_of_a_radius(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, around(0, 50));
    move(s, "West", 52);
    assert_has(visitor, "East EastCase EastVase");
    move(s, "West", 49);
    assert_has(visitor, "East EastCase EastVase West WestCase WestVase");
    move(s, "West", 54);
    assert_has(visitor, "East EastCase EastVase West WestCase WestVase");
    move(s, "West", 56);
    assert_has(visitor, "East EastCase EastVase");
}

static void a_view_follows_its_target_under_a_moving_ancestor(void **state) {
    studio *s = *state;
    build_museum(s);
    place(s->a, ensure(s->a, "Tram", NULL), 0);
    place(s->a, ensure(s->a, "Rider", "Tram"), 5);
    rig_peer *visitor = join_with(s, beside("Rider", 20));
    assert_has(visitor, "East EastCase EastVase");
    move(s, "Tram", 90);
    assert_has(visitor, "West WestCase WestVase");
    studio_restart(s);
    assert_has(visitor, "West WestCase WestVase");
}

static void the_last_place_of_a_target_outlasts_a_restart_and_a_new_radius(void **state) {
    studio *s = *state;
    build_museum(s);
    place(s->a, ensure(s->a, "Guide", NULL), 0);
    rig_peer *visitor = join_with(s, beside("Guide", 20));
    for (uint32_t is_own = 0; is_own < 2; is_own++) {
        rig_peer *destroyer = is_own ? visitor : s->a;
        const char *wing = is_own ? "East EastCase EastVase" : "West WestCase WestVase";
        place(s->a, ensure(s->a, "Guide", NULL), is_own ? 5 : 95);
        studio_quiet(s);
        assert_ok(syn_entity_destroy(destroyer->world, find(destroyer, "Guide")));
        studio_quiet(s);
        studio_restart(s);
        assert_has(visitor, wing);
        assert_ok(want(visitor, beside("Guide", 30)));
        assert_has(visitor, wing);
    }
}

static void entities_that_move_in_one_edit_are_placed_under_their_own_ancestors(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, around(200, 10));
    place(s->a, find(s->a, "WestCase"), 50);
    studio_quiet(s);
    place(s->a, ensure(s->a, "Label", "WestCase"), 0);
    place(s->a, find(s->a, "EastVase"), 50);
    place(s->a, find(s->a, "WestVase"), 50);
    place(s->a, ensure(s->a, "Sign", "West"), 100);
    studio_quiet(s);
    assert_has(visitor, "West WestCase WestVase");
    assert_true(find(visitor, "Sign") && !find(visitor, "Label"));
}

static void what_a_peer_drags_across_its_edge_stays_until_it_lets_go(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, around(0, 50));
    syn_entity vase = find(visitor, "EastVase");
    for (uint32_t x = 40; x < 90; x += 10) {
        place(visitor, vase, (float)x);
        assert_ok(flush(visitor));
        rig_pass_time(&s->rig, 900);
    }
    assert_int_equal(find(visitor, "EastVase"), vase);
    rig_pass_time(&s->rig, 1200);
    rig_pass_time(&s->rig, 1000);
    assert_has(visitor, "East EastCase");
}

static void an_edit_counts_though_its_entity_leaves(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, around(0, 50));
    visitor->holds_up = true;
    assert_ok(set_count(visitor, "EastVase", 7));
    move(s, "East", 500);
    assert_int_equal(count_of(visitor, "EastVase"), 7);
    visitor->holds_up = false;
    assert_ok(flush(visitor));
    assert_int_equal(count_of(s->b, "EastVase"), 7);
    rig_pass_time(&s->rig, 2100);
    assert_has(visitor, "");
}

static void a_condition_holds_though_its_entity_has_left(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, around(0, 50));
    rig_cut(visitor);
    visitor->is_away = true;
    assert_ok(syn_transaction_begin(visitor->world));
    assert_ok(syn_entity_require(visitor->world, find(visitor, "EastVase")));
    make(visitor, "Own", SYN_LIFETIME_SESSION);
    assert_ok(syn_transaction_commit(visitor->world));
    rig_poll(visitor);
    move(s, "East", 500);
    uint64_t snapshots = s->rig.space->counters.snapshots_sent;
    visitor->is_away = false;
    assert_ok(flush(visitor));
    assert_int_not_equal(find(visitor, "Own"), 0);
    assert_int_equal(s->rig.space->counters.snapshots_sent, snapshots + 1);
}

static void an_edited_entity_outlasts_its_session_parent_in_a_snapshot(void **state) {
    studio *s = *state;
    build_museum(s);
    syn_entity porter = make(s->a, "Porter", SYN_LIFETIME_SESSION);
    place(s->a, porter, 0);
    assert_ok(syn_entity_set_parent(s->a->world, find(s->a, "EastVase"), porter));
    rig_peer *visitor = join_with(s, around(0, 50));
    rig_cut(visitor);
    visitor->is_away = true;
    assert_ok(set_count(visitor, "EastVase", 7));
    move(s, "Porter", 500);
    rig_dial(visitor);
    rig_carry_up(&s->rig, visitor->wire, RIG_ALL);
    rig_save(&s->rig, true);
    rig_carry_down(&s->rig, visitor->wire, RIG_ALL);
    rig_poll(visitor);
    assert_int_equal(find(visitor, "Porter"), 0);
    assert_int_equal(parent_of(visitor, "EastVase"), 0);
    assert_int_equal(count_of(visitor, "EastVase"), 7);
}

static void a_partial_subtree_is_not_destroyed_cloned_or_saved(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, subtree("East", 1));
    syn_world *world = visitor->world;
    syn_entity copy = 0;
    syn_text text;
    assert_true(is_partial(visitor, "EastCase") && !is_partial(visitor, "East"));
    syn_entity east = find(visitor, "East");
    assert_fails(visitor, syn_entity_destroy(world, east), SYN_ERR_STATE, "interest");
    assert_fails(visitor, syn_entity_clone(world, east, &copy), SYN_ERR_STATE, "interest");
    assert_fails(visitor, syn_scene_save(world, east, &text), SYN_ERR_STATE, "interest");
    assert_int_equal(syn_scene_save(world, 0, &text), SYN_ERR_STATE);
    assert_ok(want(visitor, subtree("East", SYN_ANY_DEPTH)));
    assert_ok(syn_entity_destroy(world, east));
    assert_ok(flush(visitor));
    assert_has(s->b, "West WestCase WestVase");
}

static void an_ensured_entity_is_not_copied_before_the_server_has_answered(void **state) {
    studio *s = *state;
    build_museum(s);
    rig_peer *visitor = join_with(s, subtree("East", SYN_ANY_DEPTH));
    syn_world *world = visitor->world;
    syn_entity vase = ensure(visitor, "WestVase", "East");
    syn_entity east = find(visitor, "East");
    syn_entity copy = 0;
    syn_text text;
    assert_fails(visitor, syn_entity_clone(world, vase, &copy), SYN_ERR_STATE, "flush first");
    assert_fails(visitor, syn_scene_save(world, east, &text), SYN_ERR_STATE, "flush first");
    syn_entity urn = ensure(visitor, "Urn", "East");
    assert_ok(flush(visitor));
    assert_ok(syn_entity_clone(world, urn, &copy));
    assert_ok(syn_entity_clone(world, vase, &copy));
    assert_ok(flush(visitor));
    assert_int_equal(syn_find_pool(s->rig.space->world, BAG)->visible_count, 2);
}

static void ensuring_outside_the_view_resets_nothing(void **state) {
    studio *s = *state;
    add(s->a, ensure(s->a, "Till", NULL), LAMP);
    assert_ok(set_count(s->a, "Till", 5000));
    rig_peer *visitor = join_with(s, subtree("East", 0));
    syn_component lamp = 0;
    assert_ok(
        syn_component_ensure(visitor->world, ensure(visitor, "Till", NULL), LAMP, NULL, 0, &lamp));
    assert_ok(syn_increment_int(visitor->world, lamp, COUNT, 2));
    rig_poll(visitor);
    assert_ok(syn_increment_int(visitor->world, lamp, COUNT, 3));
    rig_poll(visitor);
    assert_ok(set_count(visitor, "Till", 100));
    assert_int_equal(flush(visitor), SYN_ERR_CONFLICT);
    assert_int_equal(count_of(s->b, "Till"), 5005);
    assert_int_equal(count_of(visitor, "Till"), 5005);
    assert_int_equal(syn_find_pool(s->b->world, LAMP)->visible_count, 1);
    assert_ok(set_count(visitor, "Till", 100));
    assert_ok(flush(visitor));
}

static syn_component ensure_component(rig_peer *peer, const char *name, syn_type_id type_id) {
    syn_component component = 0;
    assert_ok(
        syn_component_ensure(peer->world, ensure(peer, name, NULL), type_id, NULL, 0, &component));
    return component;
}

static uint32_t size_of(rig_peer *peer, const char *name, syn_type_id type_id, uint32_t key) {
    syn_value value;
    assert_ok(syn_get_property(peer->world, component_of(peer, name, type_id), key, &value));
    return value.count;
}

static void an_unseen_list_or_map_takes_appends_and_no_assignment(void **state) {
    studio *s = *state;
    const syn_value item = {.type = SYN_VALUE_STRING, .as.text = syn_text_of("a")};
    assert_ok(syn_append_item(s->a->world, ensure_component(s->a, "Till", BAG), ITEMS, &item));
    assert_ok(syn_set_map(s->a->world, ensure_component(s->a, "Till", LAMP), TAGS, "k\0v", 4, 1));
    rig_peer *visitor = join_with(s, subtree("East", 0));
    syn_world *world = visitor->world;
    for (uint32_t count = 0; count < 2; count++) {
        assert_ok(syn_set_list(world, ensure_component(visitor, "Till", BAG), ITEMS, &item, count));
        assert_fails(visitor, flush(visitor), SYN_ERR_CONFLICT, "add it to the interest");
        assert_ok(want(visitor, subtree("East", 0)));
        assert_ok(syn_set_map(world, ensure_component(visitor, "Till", LAMP), TAGS, "x\0y",
                              4 * count, count));
        assert_int_equal(flush(visitor), SYN_ERR_CONFLICT);
        assert_ok(want(visitor, subtree("East", 0)));
    }
    assert_ok(syn_append_item(world, ensure_component(visitor, "Till", BAG), ITEMS, &item));
    assert_ok(syn_set_list(world, ensure_component(visitor, "New", BAG), ITEMS, NULL, 0));
    assert_ok(syn_set_list(world, ensure_component(visitor, "New", BAG), ITEMS, &item, 1));
    assert_ok(flush(visitor));
    assert_int_equal(size_of(s->b, "Till", BAG, ITEMS), 2);
    assert_int_equal(size_of(s->b, "Till", LAMP, TAGS), 1);
    assert_int_equal(size_of(s->b, "New", BAG, ITEMS), 1);
}

static syn_interest *of_type(const char *type) {
    syn_interest *interest = subtree("East", 0);
    assert_ok(syn_interest_add_type(interest, SYN_TEXT(type)));
    return interest;
}

static void a_local_or_unknown_type_is_refused(void **state) {
    studio *s = *state;
    syn_interest *local = of_type("Sparkle");
    syn_ticket ticket = 0;
    assert_fails(s->b, syn_world_set_interest(s->b->world, local, &ticket), SYN_ERR_VALUE,
                 "is local");
    syn_interest_destroy(local);
    assert_fails(s->b, want(s->b, of_type("Nope")), SYN_ERR_NOT_FOUND,
                 "the space has no component type");
}

static void positions_go_a_minute_after_the_last_view_by_distance(void **state) {
    studio *s = *state;
    build_museum(s);
    const syn_views *views = s->rig.space->views;
    rig_peer *visitor = join_with(s, around(0, 50));
    assert_ok(want(visitor, around(0, 20)));
    rig_pass_time(&s->rig, 61000);
    assert_ok(want(visitor, subtree("East", 0)));
    rig_pass_time(&s->rig, 59000);
    assert_int_equal(views->positions.count, 6);
    rig_pass_time(&s->rig, 2000);
    move(s, "West", 10);
    assert_int_equal(views->positions.capacity, 0);
    assert_ok(want(visitor, around(15, 10)));
    assert_has(visitor, "West WestCase WestVase");
}

static void a_snapshot_over_a_deep_tree_takes_linear_work(void **state) {
    enum { DEPTH = 400 };
    studio *s = *state;
    syn_entity parent = ensure(s->a, "Top", NULL);
    for (uint32_t level = 0; level < DEPTH; level++) {
        assert_ok(syn_entity_create(s->a->world, SYN_TEXT("Link"), parent, SYN_LIFETIME_PERSISTENT,
                                    &parent));
    }
    rig_peer *visitor = join_with(s, subtree("Top", SYN_ANY_DEPTH));
    studio_restart(s);
    assert_int_equal(visitor->world->entities.visible_count, DEPTH + 1);
    assert_in_range(visitor->world->entities.cycle_steps, 1, 4 * DEPTH);
}

static void going_back_to_a_parent_is_refused_if_that_has_moved_below(void **state) {
    studio *s = *state;
    syn_world *world = s->a->world;
    syn_entity top = ensure(s->a, "Top", NULL);
    syn_entity child = ensure(s->a, "Child", "Top");
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_entity_set_parent(world, child, 0));
    assert_ok(syn_entity_set_parent(world, top, child));
    assert_fails(s->a, syn_entity_set_parent(world, child, top), SYN_ERR_HIERARCHY, "cycle");
    assert_ok(syn_transaction_abort(world));
}

static void an_interest_past_a_limit_leaves_the_former(void **state) {
    studio *s = *state;
    build_museum(s);
    s->rig.config.limits.max_view = 4;
    s->rig.config.limits.questions_per_second = 1;
    studio_restart(s);
    rig_peer *visitor = join_with(s, subtree("East", SYN_ANY_DEPTH));
    assert_fails(visitor, want(visitor, around(0, 1000)), SYN_ERR_LIMIT, "--max-view");
    assert_has(visitor, "East EastCase EastVase");
    for (uint32_t change = 1; change < 5; change++) {
        assert_ok(want(visitor, subtree("West", 0)));
    }
    assert_fails(visitor, want(visitor, subtree("East", 0)), SYN_ERR_LIMIT, "too often");
    assert_has(visitor, "West");
    rig_pass_time(&s->rig, 1000);
    assert_ok(want(visitor, subtree("East", 0)));
}

enum { ROW = 600 };

static void build_row(studio *s) {
    for (uint32_t index = 0; index < ROW; index++) {
        char name[16];
        uint32_t x = 1000 + index * 7 % ROW;
        (void)snprintf(name, sizeof name, "%u", x);
        place(s->a, make(s->a, name, SYN_LIFETIME_PERSISTENT), (float)x);
    }
    studio_quiet(s);
}

static void exchange(rig_peer *peer) {
    rig *self = peer->rig;
    rig_poll(peer);
    rig_carry_up(self, peer->wire, RIG_ALL);
    if (self->is_committing) {
        rig_save(self, true);
    }
    self->now++;
    rig_update(self);
    rig_carry_down(self, peer->wire, RIG_ALL);
    rig_poll(peer);
}

static void a_dense_region_comes_nearest_first_between_answers(void **state) {
    studio *s = *state;
    build_row(s);
    s->rig.config.limits.chunk_bytes = 500;
    studio_restart(s);
    rig_peer *visitor = join_with(s, around(0, 1));
    syn_ticket loaded = send_interest(visitor, around(1000, 2 * ROW));
    exchange(visitor);
    make(visitor, "Own", SYN_LIFETIME_SESSION);
    syn_ticket flushed = begin_flush(visitor);
    exchange(visitor);
    exchange(visitor);
    assert_ok(syn_client_ticket_status(visitor->client, flushed));
    assert_int_equal(syn_client_ticket_status(visitor->client, loaded), SYN_PENDING);
    uint32_t arrived = visitor->world->entities.visible_count - 1;
    assert_in_range(arrived, 1, ROW / 2);
    for (uint32_t index = 0; index < arrived; index++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%u", 1000 + index);
        assert_int_not_equal(find(visitor, name), 0);
    }
    rig_pass_time(&s->rig, 1);
    assert_ok(outcome(visitor, loaded));
    assert_int_equal(visitor->world->entities.visible_count, ROW + 1);
}

/* Gives a visitor that has read nothing since the row became due to enter its view. */
static rig_peer *join_before_row(studio *s) {
    build_row(s);
    s->rig.config.limits.chunk_bytes = 500;
    studio_restart(s);
    place(s->a, ensure(s->a, "Guide", NULL), -5000);
    rig_peer *visitor = join_with(s, beside("Guide", 2 * ROW));
    visitor->holds_down = true;
    move(s, "Guide", 1000);
    return visitor;
}

static syn_ticket begin_sync(rig_peer *peer) {
    syn_ticket ticket = 0;
    assert_ok(syn_client_sync(peer->client, &ticket));
    return ticket;
}

static void a_sync_waits_for_what_was_due_and_no_more(void **state) {
    studio *s = *state;
    rig_peer *visitor = join_before_row(s);
    syn_ticket synced = begin_sync(visitor);
    make(visitor, "Own", SYN_LIFETIME_SESSION);
    syn_ticket flushed = begin_flush(visitor);
    exchange(visitor);
    exchange(visitor);
    assert_ok(syn_client_ticket_status(visitor->client, flushed));
    assert_in_range(visitor->world->entities.visible_count, 1, ROW / 2);
    /* In each round, more come than a chunk holds, and they are nearer than the row. */
    for (uint32_t round = 0; syn_client_ticket_status(visitor->client, synced) != SYN_OK; round++) {
        assert_in_range(round, 0, ROW / 4);
        syn_entity crowd = make(s->a, "Crowd", SYN_LIFETIME_PERSISTENT);
        place(s->a, crowd, -5000);
        for (uint32_t index = 0; index < 100; index++) {
            syn_entity child = 0;
            assert_ok(syn_entity_create(s->a->world, SYN_TEXT("Member"), crowd,
                                        SYN_LIFETIME_PERSISTENT, &child));
        }
        rig_settle(&s->rig);
        place(s->a, crowd, 1000);
        rig_settle(&s->rig);
        exchange(visitor);
    }
    assert_int_not_equal(find(visitor, "1599"), 0);
    assert_true(visitor->world->entities.visible_count < s->a->world->entities.visible_count);
}

static void a_snapshot_ends_a_sync_that_waits_for_the_view(void **state) {
    studio *s = *state;
    rig_peer *visitor = join_before_row(s);
    syn_ticket synced = begin_sync(visitor);
    exchange(visitor);
    assert_int_equal(syn_client_ticket_status(visitor->client, synced), SYN_PENDING);
    visitor->holds_down = false;
    rig_cut(visitor);
    assert_ok(outcome(visitor, synced));
    assert_int_equal(visitor->world->entities.visible_count, ROW + 1);
}

static void a_peer_is_sent_neither_its_own_values_nor_those_outside_its_view(void **state) {
    studio *s = *state;
    build_row(s);
    rig_peer *visitor = join_with(s, around(0, 1));
    uint64_t before[] = {s->a->bytes_received, s->b->bytes_received, visitor->bytes_received};
    syn_entity entities[ROW];
    uint32_t count = 0;
    assert_ok(syn_world_get_entities(s->a->world, entities, ROW, &count));
    for (uint32_t index = 0; index < count; index++) {
        place(s->a, entities[index], 5000.5F + (float)index);
    }
    assert_ok(flush(s->a));
    assert_in_range(s->a->bytes_received - before[0], 1, 64);
    assert_true(s->b->bytes_received - before[1] > ROW * sizeof(float));
    assert_int_equal(visitor->bytes_received, before[2]);
}

static void count_message(rig_peer *peer, bool is_up, const uint8_t *bytes, uint32_t length) {
    (void)bytes;
    (void)length;
    studio *s = peer->rig->user;
    if (!is_up && peer == s->b) {
        syn_buffer_append_byte(&s->diaries[RIG_MAX_PEERS - 1], '.');
    }
}

static size_t frames_for_edits(studio *s, uint32_t edits, uint32_t apart_ms) {
    syn_buffer_clear(&s->diaries[RIG_MAX_PEERS - 1]);
    for (uint32_t edit = 0; edit < edits; edit++) {
        assert_ok(set_count(s->a, "Amp", count_of(s->a, "Amp") + 1));
        rig_pass_time(&s->rig, apart_ms);
    }
    return s->diaries[RIG_MAX_PEERS - 1].length;
}

static void a_quiet_space_forwards_at_once_and_a_busy_one_gathers(void **state) {
    studio *s = *state;
    s->rig.config.limits.send_cost_us = 5000;
    studio_restart(s);
    add(s->a, make(s->a, "Amp", SYN_LIFETIME_SESSION), LAMP);
    rig_pass_time(&s->rig, 200);
    s->rig.on_message = count_message;
    assert_int_equal(frames_for_edits(s, 10, 20), 10);
    assert_int_equal(count_of(s->b, "Amp"), 10);
    /* A round of three messages takes 15 ms. */
    assert_in_range(frames_for_edits(s, 300, 1), 20, 26);
    rig_pass_time(&s->rig, 15);
    assert_int_equal(count_of(s->b, "Amp"), 310);
}

/* Either side may run out of memory at any allocation while a view changes. */
static void running_out_of_memory_leaves_views_right(void **state) {
    studio *s = *state;
    build_museum(s);
    s->rig.on_event = NULL;
    rig_remove_peer(s->b);
    rig_remove_peer(s->c);
    rig_peer *visitor = join_with(s, subtree("East", 1));
    visitor->has_model = s->a->has_model = false;
    bool failed = true;
    for (uint64_t successes = 0; failed; successes++) {
        syn_interest *interest = around(100, 20);
        assert_ok(syn_interest_add_type(interest, SYN_TEXT("Lamp")));
        place(s->a, find(s->a, "West"), 101);
        rig_poll(s->a);
        syn_ticket ticket = 0;
        allocation_fail_after(successes);
        syn_world_set_interest(visitor->world, interest, &ticket);
        for (uint32_t round = 0; round < 3 && visitor->wire && s->a->wire; round++) {
            rig_carry_up(&s->rig, visitor->wire, RIG_ALL);
            rig_carry_up(&s->rig, s->a->wire, RIG_ALL);
            rig_carry_down(&s->rig, visitor->wire, RIG_ALL);
            rig_poll(visitor);
        }
        failed = allocation_restore();
        syn_interest_destroy(interest);
        if (syn_space_stopped(s->rig.space)) {
            rig_restart(&s->rig);
        }
        rig_verify(&s->rig, false);
        assert_true(failed || find(visitor, "WestVase"));
        place(s->a, find(s->a, "West"), 100);
        assert_ok(want(visitor, subtree("East", 1)));
        studio_restart(s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(terms_add_up_and_bring_their_ancestors),
        studio_test(entering_and_leaving_have_their_own_cause),
        studio_test(nothing_flickers_on_the_edge_of_a_radius),
        studio_test(a_view_follows_its_target_under_a_moving_ancestor),
        studio_test(the_last_place_of_a_target_outlasts_a_restart_and_a_new_radius),
        studio_test(entities_that_move_in_one_edit_are_placed_under_their_own_ancestors),
        studio_test(what_a_peer_drags_across_its_edge_stays_until_it_lets_go),
        studio_test(an_edit_counts_though_its_entity_leaves),
        studio_test(a_condition_holds_though_its_entity_has_left),
        studio_test(an_edited_entity_outlasts_its_session_parent_in_a_snapshot),
        studio_test(a_partial_subtree_is_not_destroyed_cloned_or_saved),
        studio_test(an_ensured_entity_is_not_copied_before_the_server_has_answered),
        studio_test(ensuring_outside_the_view_resets_nothing),
        studio_test(an_unseen_list_or_map_takes_appends_and_no_assignment),
        studio_test(a_local_or_unknown_type_is_refused),
        studio_test(positions_go_a_minute_after_the_last_view_by_distance),
        studio_test(a_snapshot_over_a_deep_tree_takes_linear_work),
        studio_test(going_back_to_a_parent_is_refused_if_that_has_moved_below),
        studio_test(an_interest_past_a_limit_leaves_the_former),
        studio_test(a_dense_region_comes_nearest_first_between_answers),
        studio_test(a_sync_waits_for_what_was_due_and_no_more),
        studio_test(a_snapshot_ends_a_sync_that_waits_for_the_view),
        studio_test(a_peer_is_sent_neither_its_own_values_nor_those_outside_its_view),
        studio_test(a_quiet_space_forwards_at_once_and_a_busy_one_gathers),
        studio_test(running_out_of_memory_leaves_views_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
