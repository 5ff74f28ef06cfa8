/* Fails each allocation of a session in turn. The call that meets it must change nothing and work
 * when repeated, and the sanitizers see to leaks. */
#include <stdlib.h>

#include "support/allocation.h"
#include "support/workshop.h"
#include "world/world.h"

typedef struct session {
    syn_world *world;
    syn_entity root;
    syn_entity child;
    syn_component lamp;
    syn_component bell;
    syn_system system;
    syn_query query;
    uint64_t many[40];
} session;

static syn_status brighten(void *user, syn_world *world, double dt) {
    (void)dt;
    const session *self = user;
    uint32_t count = 0;
    void *levels = NULL;
    SYN_TRY(syn_query_next_chunk(world, self->query, &count));
    SYN_TRY(syn_chunk_write(world, self->query, 0, SYN_TEXT("level"), SYN_VALUE_FLOAT, &levels));
    for (uint32_t row = 0; row < count; row++) {
        ((float *)levels)[row] = 3;
    }
    return SYN_OK;
}

static syn_status replace_in_a_transaction(session *self) {
    syn_world *world = self->world;
    syn_component added = 0;
    SYN_TRY(syn_transaction_begin(world));
    syn_component_remove(world, self->bell);
    syn_component_ensure(world, self->root, BELL, SYN_TEXT("door"), &added);
    syn_entity_set_name(world, self->root, SYN_TEXT("renamed"));
    syn_invoke_action(world, self->lamp, SYN_TEXT("flash"), SYN_TEXT("{}"));
    return syn_transaction_commit(world);
}

static syn_status take_step(session *self, int step) {
    syn_world *world = self->world;
    uint64_t scratch = 0;
    switch (step) {
    case 0:
        return syn_entity_ensure(world, SYN_TEXT("root"), 0, SYN_LIFETIME_PERSISTENT, &self->root);
    case 1:
        return syn_entity_create(world, SYN_TEXT("child"), self->root, SYN_LIFETIME_SESSION,
                                 &self->child);
    case 2:
        return syn_component_add(world, self->child, LAMP, NULL, 0, &self->lamp);
    case 3:
        return syn_component_ensure(world, self->root, BELL, SYN_TEXT("door"), &self->bell);
    case 4:
        return syn_set_string(world, self->bell, BELL_TUNE, SYN_TEXT("ding"));
    case 5:
        return syn_set_map(world, self->lamp, LAMP_TAGS, "b\0x\0a\0y", 8, 2);
    case 6:
        return syn_get_generation(world, self->lamp, &scratch);
    case 7:
        return syn_stage_insert(world, SYN_TEXT("late"), SYN_PLACE_AFTER, SYN_TEXT("update"));
    case 8:
        return syn_system_add(world, SYN_TEXT("brighten"), SYN_TEXT("late"), 0, &self->system);
    case 9:
        SYN_TRY(syn_system_set_callback(world, self->system, brighten, self));
        return syn_query_create(world, self->system, SYN_TEXT("all"), SYN_ORDER_PARENTS_FIRST,
                                &self->query);
    case 10:
        return syn_query_add_term(world, self->query, SYN_TERM_WRITE, SYN_TEXT("Level"), NULL);
    case 11:
        return syn_bulk_create(world, 40, (uint64_t[]){LAMP}, 1, SYN_LIFETIME_PERSISTENT, NULL,
                               self->many);
    case 12:
        return syn_world_tick(world, 0);
    case 13:
        return replace_in_a_transaction(self);
    case 14:
        return syn_post_message(world, self->root, SYN_TO_ALL, SYN_TEXT("ring"), SYN_TEXT("{}"));
    case 15:
        return syn_entity_destroy(world, self->child);
    default:
        return SYN_DONE;
    }
}

static uint64_t fold(uint64_t hash, uint64_t word) {
    return hash * 1099511628211U + word;
}

static uint64_t fold_text(uint64_t hash, syn_text text) {
    for (uint32_t index = 0; index < text.length; index++) {
        hash = fold(hash, (uint8_t)text.data[index]);
    }
    return hash;
}

static uint64_t fold_component(uint64_t hash, syn_ref component) {
    hash = fold(fold_text(hash, syn_blob_text(syn_ref_name(component))), component.pool->type_id);
    for (uint32_t index = 0; index < component.pool->columns.count; index++) {
        const syn_column *column = component.pool->columns.items[index];
        syn_cell cell = syn_column_cell(column, component.row);
        bool text = column->type == SYN_VALUE_STRING || column->type == SYN_VALUE_MAP;
        hash = text ? fold_text(hash, syn_blob_text(cell.blob)) : fold(hash, cell.words[0]);
    }
    return hash;
}

/* Sums up the state without allocating, and without ids or slots, which a retry may change. */
static uint64_t fingerprint(const syn_world *world) {
    const syn_entities *entities = &world->entities;
    uint64_t sum = 0;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot)) {
            uint64_t hash = fold_text(1 + !syn_slot_links(entities, slot).parent,
                                      syn_name_text(syn_slot_name(entities, slot)));
            for (syn_ref part = syn_first_component(world, slot); part.pool;
                 part = syn_next_component(world, part)) {
                hash = fold_component(hash, part);
            }
            sum += hash;
        }
    }
    return sum;
}

static uint64_t run_session(syn_engine *engine, uint64_t event_mask) {
    session self = {0};
    syn_status status = syn_world_create(engine, NULL, &self.world);
    if (status != SYN_OK) {
        assert_int_equal(status, SYN_ERR_MEMORY);
        assert_ok(syn_world_create(engine, NULL, &self.world));
    }
    assert_ok(syn_world_set_event_mask(self.world, event_mask));
    for (int step = 0; status != SYN_DONE; step++) {
        uint64_t before = fingerprint(self.world);
        status = take_step(&self, step);
        if (status < 0) {
            assert_refused(self.world, status, SYN_ERR_MEMORY, "memory");
            assert_int_equal(fingerprint(self.world), before);
            assert_ok(take_step(&self, step));
        }
    }
    uint64_t result = fingerprint(self.world);
    assert_ok(syn_world_destroy(self.world));
    return result;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    syn_engine *engine = workshop_engine();
    uint64_t expected = run_session(engine, 0);
    for (uint32_t observed = 0; observed < 2; observed++) {
        uint64_t successes = 0;
        do {
            allocation_fail_after(successes++);
            assert_int_equal(run_session(engine, observed ? SYN_ALL_EVENTS : 0), expected);
        } while (allocation_restore());
        assert_true(successes > 100);
    }
    syn_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
