/* Undo and redo in a world of its own: exactness, what counts as a step, and memory. */
#include "base/hash.h"
#include "rig/studio.h"
#include "support/allocation.h"

enum { SEEDS = 150, STEPS = 30 };

static syn_world *new_world(void) {
    syn_engine *engine = rig_make_engine(SCHEMAS_NEW);
    syn_world *world = NULL;
    assert_ok(syn_world_create(engine, NULL, &world));
    syn_engine_destroy(engine);
    assert_ok(syn_world_track_history(world, 0));
    return world;
}

static uint32_t steps(syn_world *world, bool redo) {
    uint32_t count = 0;
    assert_ok(syn_history_get_step_count(world, redo, &count));
    return count;
}

static uint64_t size_of(syn_world *world) {
    uint64_t bytes = 0;
    assert_ok(syn_history_get_size(world, &bytes));
    return bytes;
}

static uint64_t digest(syn_world *world) {
    syn_text scene;
    assert_ok(syn_scene_save(world, 0, &scene));
    return syn_hash_text(scene, 0);
}

/* Gives the reason of its first skip, or "". */
static const char *reverse(syn_world *world, bool redo) {
    syn_ticket ticket = 0;
    syn_skip skip = {.size = sizeof skip, .reason = {"", 0}};
    assert_ok((redo ? syn_history_redo : syn_history_undo)(world, &ticket));
    assert_ok(syn_ticket_check(world, ticket));
    syn_history_next_skip(world, ticket, &skip);
    return skip.reason.data;
}

static syn_entity create(syn_world *world, const char *name, syn_entity parent) {
    syn_entity entity = 0;
    assert_ok(syn_entity_create(world, SYN_TEXT(name), parent, SYN_LIFETIME_PERSISTENT, &entity));
    return entity;
}

static syn_component new_lamp(syn_world *world) {
    syn_component lamp = 0;
    assert_ok(syn_component_add(world, create(world, "Lamp", 0), LAMP, NULL, 0, &lamp));
    assert_ok(syn_history_clear(world));
    return lamp;
}

static int64_t count_in(syn_world *world, syn_component lamp) {
    int64_t count = 0;
    assert_ok(syn_get_int(world, lamp, COUNT, &count));
    return count;
}

/* Random edits. */

typedef struct player {
    syn_world *world;
    uint64_t random;
} player;

static uint32_t draw(player *self, uint32_t bound) {
    return (uint32_t)(syn_random_next(&self->random) % bound);
}

static syn_entity any_entity(player *self) {
    syn_entity all[32];
    uint32_t count = 0;
    syn_world_get_entities(self->world, all, 32, &count);
    return count ? all[draw(self, count < 32 ? count : 32)] : 0;
}

static const char *any_word(player *self) {
    return (const char *[]){"a", "b", "c", "long word"}[draw(self, 4)];
}

static void write_to(player *self, syn_component bag) {
    syn_world *world = self->world;
    syn_value items[3];
    syn_value list = {.type = SYN_VALUE_ITEMS, .count = draw(self, 4), .as.items = items};
    for (uint32_t index = 0; index < 3; index++) {
        items[index] =
            (syn_value){.type = SYN_VALUE_STRING, .as.text = syn_text_of(any_word(self))};
    }
    uint32_t choice = draw(self, 9);
    if (choice == 0) {
        syn_set_int(world, bag, COINS, draw(self, 5));
    } else if (choice == 1) {
        syn_increment_int(world, bag, COINS, 1 + draw(self, 5));
    } else if (choice == 2) {
        syn_increment(world, bag, WEIGHT, 0.1 * (1 + draw(self, 5)));
    } else if (choice == 3) {
        syn_set_map(world, bag, NOTES, draw(self, 2) ? "a\0v\0b\0w" : "b\0x\0c\0y",
                    list.count % 3 * 4, list.count % 3);
    } else if (choice == 4) {
        syn_set_property(world, bag, ITEMS, &list);
    } else if (choice < 7) {
        syn_append_item(world, bag, ITEMS, items);
    } else if (syn_get_list(world, bag, ITEMS, &list) == SYN_OK && list.count > 0) {
        syn_remove_item(world, bag, ITEMS, draw(self, list.count));
    }
}

/* A refused call would fail the whole transaction, so each has one of its own. */
static void edit(player *self) {
    syn_world *world = self->world;
    syn_entity entity = any_entity(self);
    syn_entity other = draw(self, 4) ? any_entity(self) : 0;
    const char *word = any_word(self);
    syn_component bag = 0;
    uint32_t choice = entity ? draw(self, 20) : 0;
    syn_transaction_begin(world);
    if (choice < 2) {
        syn_entity_create(world, SYN_TEXT(word), other, SYN_LIFETIME_PERSISTENT, &entity);
    } else if (choice < 4) {
        syn_entity_ensure(world, SYN_TEXT(word), other, SYN_LIFETIME_PERSISTENT, &entity);
    } else if (choice < 6) {
        syn_entity_destroy(world, entity);
    } else if (choice < 7) {
        syn_entity_set_name(world, entity, SYN_TEXT(word));
    } else if (choice < 11) {
        syn_entity_set_parent(world, entity, other);
    } else if (choice < 12) {
        syn_entity_clone(world, entity, &entity);
    } else if (choice < 13) {
        syn_component_add(world, entity, LAMP, SYN_TEXT(word), &bag);
    } else if (syn_component_ensure(world, entity, BAG, NULL, 0, &bag) == SYN_OK && choice < 14) {
        syn_component_remove(world, bag);
    } else {
        for (uint32_t count = 1 + draw(self, 4); count > 0; count--) {
            write_to(self, bag);
        }
    }
    syn_transaction_commit(world);
}

static void take_step(player *self) {
    uint32_t manner = draw(self, 4);
    syn_status (*const begins[])(syn_world *) = {syn_transaction_begin, syn_history_begin_group};
    syn_status (*const ends[])(syn_world *) = {syn_transaction_commit, syn_history_end_group};
    if (manner >= 2) {
        edit(self);
        return;
    }
    assert_ok(begins[manner](self->world));
    for (uint32_t count = 1 + draw(self, 8); count > 0; count--) {
        edit(self);
    }
    assert_ok(ends[manner](self->world));
}

static void walk(syn_world *world, uint64_t seed, const uint64_t *states, bool redo) {
    while (steps(world, redo) > 0) {
        const char *reason = reverse(world, redo);
        if (reason[0] || digest(world) != states[steps(world, false)]) {
            fail_msg("seed %llu, step %u, redo %d: %s", (unsigned long long)seed,
                     steps(world, false), redo, reason);
        }
    }
}

static void undo_and_redo_pass_through_every_state(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        player self = {new_world(), seed};
        uint64_t states[STEPS + 1] = {digest(self.world)};
        for (uint32_t step = 0; step < STEPS; step++) {
            take_step(&self);
            states[steps(self.world, false)] = digest(self.world);
        }
        assert_true(steps(self.world, false) > STEPS / 2);
        for (uint32_t round = 0; round < 4; round++) {
            walk(self.world, seed, states, round % 2);
        }
        assert_ok(syn_world_destroy(self.world));
    }
}

/* Steps. */

static void only_the_hosts_edits_of_what_is_stored_are_steps(void **state) {
    (void)state;
    syn_world *world = new_world();
    syn_world *other = new_world();
    syn_component lamp = new_lamp(world);
    syn_entity entity = 0;
    syn_component sparkle = 0;
    assert_ok(syn_world_find_entity(world, SYN_TEXT("Lamp"), &entity));
    assert_ok(syn_component_add(world, entity, SPARKLE, NULL, 0, &sparkle));
    assert_ok(syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_SESSION, &entity));
    assert_ok(syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_LOCAL, &entity));
    assert_ok(syn_set_number_as(world, &(syn_author){.origin = SYN_ORIGIN_SCRIPT}, lamp, COUNT, 1));
    assert_ok(syn_history_set_paused(world, true));
    entity = create(world, "Cargo", 0);
    assert_ok(syn_history_set_paused(world, false));
    assert_ok(syn_entity_move(world, entity, other, 0, &entity));
    assert_ok(syn_transaction_begin(world));
    assert_ok(syn_set_int(world, lamp, COUNT, 2));
    assert_ok(syn_transaction_abort(world));
    assert_int_equal(steps(world, false) + steps(other, false), 0);
    assert_int_equal(syn_history_undo(world, &(syn_ticket){0}), SYN_DONE);

    for (int64_t count = 2; count < 5; count++) {
        assert_ok(syn_set_int(world, lamp, COUNT, count));
    }
    assert_string_equal(reverse(world, false), "");
    assert_int_equal(count_in(world, lamp), 3);
    assert_ok(syn_set_number_as(world, &(syn_author){.origin = SYN_ORIGIN_SCRIPT}, lamp, COUNT, 9));
    assert_int_equal(steps(world, true), 1);
    assert_mentions(reverse(world, false), "Lamp.count on entity \"Lamp\" has changed since");
    assert_int_equal(count_in(world, lamp), 9);
    assert_ok(syn_set_int(world, lamp, COUNT, 0));
    assert_int_equal(steps(world, true), 0);
    assert_ok(syn_world_destroy(world));
    assert_ok(syn_world_destroy(other));
}

static void undoing_at_the_wrong_moment_keeps_the_step(void **state) {
    (void)state;
    syn_world *world = new_world();
    syn_ticket ticket = 0;
    create(world, "Lamp", 0);
    assert_ok(syn_transaction_begin(world));
    assert_int_equal(syn_history_undo(world, &ticket), SYN_ERR_STATE);
    assert_ok(syn_transaction_commit(world));
    assert_ok(syn_history_begin_group(world));
    assert_int_equal(syn_history_undo(world, &ticket), SYN_ERR_STATE);
    assert_ok(syn_history_end_group(world));
    assert_int_equal(syn_history_end_group(world), SYN_ERR_STATE);
    assert_int_equal(steps(world, false), 1);
    assert_ok(syn_history_stop(world));
    assert_false(world->observed);
    assert_int_equal(syn_history_undo(world, &ticket), SYN_ERR_STATE);
    assert_mentions(world->error.text, "tracks no history");
    assert_ok(syn_world_destroy(world));
}

/* Memory. */

static void a_drag_takes_little_and_the_oldest_steps_go(void **state) {
    (void)state;
    syn_world *world = new_world();
    syn_component lamp = new_lamp(world);
    assert_ok(syn_world_track_history(world, 8000));
    assert_ok(syn_history_begin_group(world));
    for (int64_t frame = 1; frame <= 5000; frame++) {
        assert_ok(syn_set_int(world, lamp, COUNT, frame));
        assert_ok(syn_set_float(world, lamp, ANY_FLOAT, (float)frame));
        assert_ok(syn_world_tick(world, 0));
    }
    assert_ok(syn_history_end_group(world));
    assert_int_equal(steps(world, false), 1);
    assert_string_equal(reverse(world, false), "");
    assert_int_equal(count_in(world, lamp), 0);

    for (int64_t count = 1; count <= 1000; count++) {
        assert_ok(syn_set_int(world, lamp, COUNT, count));
        assert_true(size_of(world) <= 8000);
    }
    uint32_t kept = steps(world, false);
    assert_in_range(kept, 50, 100);
    while (steps(world, false) > 0) {
        reverse(world, false);
    }
    assert_int_equal(count_in(world, lamp), 1000 - kept);
    assert_ok(syn_world_destroy(world));
}

static void a_step_over_the_limit_leaves_no_earlier_one_in_its_place(void **state) {
    (void)state;
    static char text[9000];
    memset(text, 'x', sizeof text);
    syn_world *world = new_world();
    syn_component lamp = new_lamp(world);
    assert_ok(syn_world_track_history(world, 8000));
    assert_ok(syn_set_int(world, lamp, COUNT, 1));
    assert_ok(syn_history_begin_group(world));
    assert_ok(syn_set_string(world, lamp, LABEL, text, sizeof text));
    assert_ok(syn_set_int(world, lamp, COUNT, 2));
    assert_ok(syn_history_end_group(world));
    assert_int_equal(size_of(world), 0);
    assert_ok(syn_set_int(world, lamp, COUNT, 3));
    assert_int_equal(steps(world, false), 1);
    assert_ok(syn_world_destroy(world));
}

static void a_subtree_returns_whole_or_not_at_all_without_memory(void **state) {
    (void)state;
    bool has_failed = true;
    for (uint64_t successes = 0; has_failed; successes++) {
        syn_world *world = new_world();
        syn_entity root = create(world, "Root", 0);
        syn_component bag = 0;
        assert_ok(syn_component_add(world, create(world, "Child", root), BAG, NULL, 0, &bag));
        assert_ok(syn_set_map(world, bag, NOTES, "a\0v", 4, 1));
        assert_ok(syn_history_clear(world));
        uint64_t whole = digest(world);
        allocation_fail_after(successes);
        syn_entity_destroy(world, root);
        syn_history_undo(world, &(syn_ticket){0});
        has_failed = allocation_restore();
        assert_true(digest(world) == whole || (has_failed && world->entities.visible_count == 0));
        assert_ok(syn_world_destroy(world));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_and_redo_pass_through_every_state),
        cmocka_unit_test(only_the_hosts_edits_of_what_is_stored_are_steps),
        cmocka_unit_test(undoing_at_the_wrong_moment_keeps_the_step),
        cmocka_unit_test(a_drag_takes_little_and_the_oldest_steps_go),
        cmocka_unit_test(a_step_over_the_limit_leaves_no_earlier_one_in_its_place),
        cmocka_unit_test(a_subtree_returns_whole_or_not_at_all_without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
