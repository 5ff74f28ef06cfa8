/* A chunk that is open for writing, beside other writes to its property. Each test runs in a world
 * that nothing observes and in one that records events, since they store by different paths. */
#include "support/workshop.h"

enum { COUNT = 4 };

typedef struct bench {
    syn_world *world;
    syn_system system;
    syn_query query;
    syn_entity entities[COUNT];
    syn_component lamps[COUNT];
} bench;

static int open_bench(void **state) {
    static bench self;
    self.world = workshop_world();
    assert_ok(syn_bulk_create(self.world, COUNT, (uint64_t[]){LAMP}, 1, SYN_LIFETIME_PERSISTENT,
                              self.entities, self.lamps));
    self.system = workshop_system(self.world, "update", 0, NULL, NULL);
    self.query = workshop_query(self.world, self.system, SYN_ORDER_STORAGE, "write Lamp");
    *state = &self;
    return 0;
}

static int open_observed_bench(void **state) {
    open_bench(state);
    return syn_world_set_event_mask(((bench *)*state)->world, SYN_ALL_EVENTS);
}

static int close_bench(void **state) {
    return syn_world_destroy(((bench *)*state)->world);
}

static void begin(const bench *self) {
    syn_system running = 0;
    assert_ok(syn_world_tick_begin(self->world, 0));
    assert_ok(syn_world_tick_next(self->world, &running));
}

static void next_chunk(const bench *self, syn_query query) {
    uint32_t count = 0;
    assert_ok(syn_query_next_chunk(self->world, query, &count));
}

static float *open_levels(const bench *self, syn_query query, uint32_t field) {
    void *levels = NULL;
    assert_ok(
        syn_chunk_write(self->world, query, field, SYN_TEXT("level"), SYN_VALUE_FLOAT, &levels));
    return levels;
}

static float *begin_with_levels(const bench *self) {
    begin(self);
    next_chunk(self, self->query);
    return open_levels(self, self->query, 0);
}

static void set_level(const bench *self, uint32_t row, float level) {
    assert_ok(syn_set_float(self->world, self->lamps[row], LAMP_LEVEL, level));
}

static void end_with(const bench *self, const float expected[COUNT]) {
    syn_system running = 0;
    assert_int_equal(syn_world_tick_next(self->world, &running), SYN_DONE);
    assert_ok(syn_world_tick_end(self->world));
    for (uint32_t row = 0; row < COUNT; row++) {
        assert_float_equal(workshop_float(self->world, self->lamps[row], LAMP_LEVEL), expected[row],
                           0);
    }
}

static void the_later_write_wins(void **state) {
    bench *self = *state;
    float *levels = begin_with_levels(self);
    set_level(self, 0, 1);
    levels[1] = 9;
    set_level(self, 1, 2);
    set_level(self, 2, 1);
    levels[2] += 2;
    levels[3] = 9;
    set_level(self, 3, 0.5F);
    end_with(self, (float[]){1, 2, 3, 0.5F});
}

static void a_bulk_write_holds(void **state) {
    bench *self = *state;
    begin_with_levels(self)[3] = 4;
    const float levels[] = {1, 2, 3};
    assert_ok(syn_bulk_write(self->world, self->lamps, 3, SYN_TEXT("level"), SYN_VALUE_FLOAT,
                             (const uint8_t *)levels, sizeof levels));
    end_with(self, (float[]){1, 2, 3, 4});
}

static void a_write_that_is_refused_or_undone_changes_nothing(void **state) {
    bench *self = *state;
    float *levels = begin_with_levels(self);
    levels[0] = 1;
    levels[1] = 2;
    assert_int_equal(syn_set_float(self->world, self->lamps[0], LAMP_LEVEL, -1), SYN_ERR_RANGE);
    assert_ok(syn_transaction_begin(self->world));
    set_level(self, 1, 8);
    set_level(self, 1, 9);
    set_level(self, 2, 9);
    assert_ok(syn_transaction_abort(self->world));
    end_with(self, (float[]){1, 2, 0.5F, 0.5F});
}

static void an_array_that_was_only_read_undoes_no_write(void **state) {
    bench *self = *state;
    const void *levels = NULL;
    begin(self);
    next_chunk(self, self->query);
    assert_ok(
        syn_chunk_read(self->world, self->query, 0, SYN_TEXT("level"), SYN_VALUE_FLOAT, &levels));
    set_level(self, 0, 1);
    open_levels(self, self->query, 0)[1] = 2;
    end_with(self, (float[]){1, 2, 0.5F, 0.5F});
}

static void several_arrays_of_one_property_all_hold(void **state) {
    bench *self = *state;
    syn_query other = 0;
    assert_ok(
        syn_query_create(self->world, self->system, SYN_TEXT("other"), SYN_ORDER_STORAGE, &other));
    assert_ok(syn_query_add_term(self->world, other, SYN_TERM_WRITE, SYN_TEXT("Level"), NULL));
    assert_ok(syn_query_add_term(self->world, other, SYN_TERM_WRITE, SYN_TEXT("Lamp"), NULL));
    begin_with_levels(self)[0] = 1;
    next_chunk(self, other);
    open_levels(self, other, 0)[1] = 2;
    open_levels(self, other, 1)[2] = 3;
    end_with(self, (float[]){1, 2, 3, 0.5F});
}

static void a_component_in_two_rows_keeps_the_write_to_either(void **state) {
    bench *self = *state;
    for (uint32_t bell = 0; bell < 4; bell++) {
        workshop_add(self->world, self->entities[bell / 2], BELL);
    }
    assert_ok(syn_query_destroy(self->world, self->query));
    self->query =
        workshop_query(self->world, self->system, SYN_ORDER_STORAGE, "read Bell, write Lamp");
    begin(self);
    next_chunk(self, self->query);
    float *levels = open_levels(self, self->query, 1);
    levels[0] = 1;
    levels[3] = 2;
    end_with(self, (float[]){1, 2, 0.5F, 0.5F});
}

static void destroying_the_query_stores_its_chunk(void **state) {
    bench *self = *state;
    begin_with_levels(self)[0] = 1;
    assert_ok(syn_query_destroy(self->world, self->query));
    end_with(self, (float[]){1, 0.5F, 0.5F, 0.5F});
}

#define BOTH_WAYS(test)                                                                            \
    cmocka_unit_test_setup_teardown(test, open_bench, close_bench),                                \
        cmocka_unit_test_setup_teardown(test, open_observed_bench, close_bench)

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(the_later_write_wins),
        BOTH_WAYS(a_bulk_write_holds),
        BOTH_WAYS(a_write_that_is_refused_or_undone_changes_nothing),
        BOTH_WAYS(an_array_that_was_only_read_undoes_no_write),
        BOTH_WAYS(several_arrays_of_one_property_all_hold),
        BOTH_WAYS(a_component_in_two_rows_keeps_the_write_to_either),
        BOTH_WAYS(destroying_the_query_stores_its_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
