/* Stages, access, queries, chunks and change tracking. */
#include "support/workshop.h"

typedef struct probe {
    syn_system system;
    syn_query query;
    syn_entity entity;
    syn_component component;
    uint32_t rows;
    float amount;
    char letter;
    char *trail;
} probe;

static syn_status leave_letter(void *user, syn_world *world, double dt) {
    (void)world;
    probe *self = user;
    self->trail[strlen(self->trail)] = self->letter;
    return dt == 0.25 ? SYN_OK : SYN_ERR_SYSTEM;
}

static void systems_run_by_stage_then_priority(void **state) {
    syn_world *world = *state;
    static const char *const stages[] = {"post_update", "physics",    "update", "update",
                                         "update",      "pre_update", "init"};
    static const int32_t priorities[] = {0, 0, 5, 5, -5, 9, 9};
    char trail[32] = "";
    probe probes[7];
    assert_ok(
        syn_stage_insert(world, SYN_TEXT("physics"), SYN_PLACE_BEFORE, SYN_TEXT("post_update")));
    for (int index = 0; index < 7; index++) {
        probes[index] = (probe){.letter = (char)('a' + index), .trail = trail};
        probes[index].system =
            workshop_system(world, stages[index], priorities[index], leave_letter, &probes[index]);
    }
    assert_ok(syn_world_tick(world, 0.25));
    assert_ok(syn_system_set_enabled(world, probes[1].system, false));
    assert_ok(syn_system_remove(world, probes[2].system));
    assert_ok(syn_world_tick(world, 0.25));
    assert_refused(world, syn_world_tick(world, 1), SYN_ERR_SYSTEM, "system \"tester\" failed");
    assert_ok(syn_world_tick(world, 0.25));
    assert_string_equal(trail, "gfecdba"
                               "feda"
                               "f"
                               "feda");
    assert_refused(world, syn_system_remove(world, probes[2].system), SYN_ERR_HANDLE,
                   "system was removed");
    assert_refused(world, syn_system_add(world, NULL, 0, SYN_TEXT("updaet"), 0, &probes[0].system),
                   SYN_ERR_NOT_FOUND, "did you mean \"update\"");
}

static uint32_t row_count(syn_world *world, syn_query query) {
    uint32_t count = 0;
    assert_ok(syn_query_get_entities(world, query, NULL, 0, &count));
    return count;
}

static syn_status overstep(void *user, syn_world *world, double dt) {
    probe *self = user;
    syn_component added = 0;
    assert_refused(world, syn_set_float(world, self->component, LAMP_LEVEL, 1), SYN_ERR_ACCESS,
                   "may not write Lamp.level");
    assert_int_equal(syn_component_remove(world, self->component), SYN_ERR_ACCESS);
    assert_int_equal(syn_component_add(world, self->entity, LAMP, NULL, 0, &added), SYN_ERR_ACCESS);
    assert_int_equal(syn_world_tick(world, dt), SYN_ERR_STATE);
    assert_int_equal(syn_world_destroy(world), SYN_ERR_STATE);
    assert_ok(syn_set_float(world, workshop_add(world, workshop_entity(world, "", 0), LAMP),
                            LAMP_LEVEL, 1));
    assert_ok(syn_system_remove(world, self->system));
    self->rows = row_count(world, self->query);
    return syn_transaction_begin(world);
}

static void a_system_keeps_to_what_it_declared(void **state) {
    syn_world *world = *state;
    probe self = {.entity = workshop_entity(world, "", 0)};
    self.component = workshop_add(world, self.entity, LAMP);
    self.system = workshop_system(world, "update", 0, overstep, &self);
    self.query = workshop_query(world, self.system, SYN_ORDER_STORAGE, "read Lamp");
    assert_refused(world, syn_world_tick(world, 0), SYN_ERR_STATE, "left a transaction open");
    assert_int_equal(self.rows, 1);
    assert_int_equal(workshop_entity_count(world), 2);
    assert_ok(syn_set_float(world, self.component, LAMP_LEVEL, 1));
    assert_ok(syn_world_tick(world, 0));
}

static void a_row_is_one_component_of_the_leading_field(void **state) {
    syn_world *world = *state;
    syn_entity both = workshop_entity(world, "", 0);
    syn_entity marked = workshop_entity(world, "", 0);
    syn_component lamps[3] = {workshop_add(world, both, LAMP), workshop_add(world, both, LAMP),
                              workshop_add(world, marked, LAMP)};
    syn_component bell = workshop_add(world, both, BELL);
    workshop_add(world, both, BELL);
    workshop_add(world, marked, MARKER);
    workshop_entity(world, "bare", 0);
    uint64_t listed[3];
    uint32_t count = 0;
    syn_query query = workshop_query(world, 0, SYN_ORDER_STORAGE, "optional Bell, read Lamp");
    assert_ok(syn_query_get_components(world, query, 1, listed, 3, &count));
    assert_memory_equal(listed, lamps, sizeof listed);
    assert_ok(syn_query_get_components(world, query, 0, listed, 3, &count));
    assert_memory_equal(listed, ((uint64_t[]){bell, bell, 0}), sizeof listed);
    assert_int_equal(
        row_count(world, workshop_query(world, 0, SYN_ORDER_STORAGE, "read Level, without Marker")),
        4);
    syn_query lampless = workshop_query(world, 0, SYN_ORDER_STORAGE, "without Lamp");
    assert_int_equal(row_count(world, lampless), 1);
    workshop_entity(world, "", 0);
    assert_int_equal(row_count(world, lampless), 2);
    assert_refused(world,
                   syn_query_add_term(world, query, SYN_TERM_CHANGED, SYN_TEXT("Lamp.levle"), NULL),
                   SYN_ERR_NOT_FOUND, "did you mean \"level\"");
}

static syn_status raise_levels(void *user, syn_world *world, double dt) {
    (void)dt;
    probe *self = user;
    uint32_t count = 0;
    syn_status status = SYN_OK;
    while ((status = syn_query_next_chunk(world, self->query, &count)) == SYN_OK) {
        void *levels = NULL;
        const void *positions = NULL;
        assert_ok(
            syn_chunk_write(world, self->query, 0, SYN_TEXT("level"), SYN_VALUE_FLOAT, &levels));
        assert_ok(syn_chunk_read(world, self->query, 1, SYN_TEXT("position"), SYN_VALUE_VEC3,
                                 &positions));
        for (uint32_t row = 0; row < count; row++) {
            ((float *)levels)[row] += self->amount * ((const float *)positions)[row * 3 + 1];
        }
        assert_int_equal(
            syn_chunk_write(world, self->query, 1, SYN_TEXT("scale"), SYN_VALUE_VEC3, &levels),
            SYN_ERR_ACCESS);
    }
    return status;
}

static syn_status count_rows(void *user, syn_world *world, double dt) {
    (void)dt;
    probe *self = user;
    self->rows = row_count(world, self->query);
    return SYN_OK;
}

static void watch(syn_world *world, probe *self, const char *stage, const char *terms) {
    self->system = workshop_system(world, stage, 0, count_rows, self);
    self->query = workshop_query(world, self->system, SYN_ORDER_STORAGE, terms);
}

/* The first chunk lies in one run, the second has a hole, and the third mixes two types. */
static void chunks_are_validated_and_tracked(void **state) {
    enum { COUNT = 1200 };
    syn_world *world = *state;
    uint64_t parts[2 * COUNT];
    assert_ok(syn_bulk_create(world, COUNT, (uint64_t[]){LAMP, SYN_TRANSFORM}, 2,
                              SYN_LIFETIME_PERSISTENT, NULL, parts));
    for (uint32_t row = 0; row < COUNT; row += 3) {
        assert_ok(syn_set_vector(world, parts[COUNT + row], 0, (float[]){0, 1, 0}, 3));
    }
    assert_ok(syn_component_remove(world, parts[700]));
    workshop_add(world, workshop_entity(world, "no transform", 0), BELL);
    probe writer = {.amount = 2};
    probe reader = {0};
    writer.system = workshop_system(world, "update", 0, raise_levels, &writer);
    writer.query =
        workshop_query(world, writer.system, SYN_ORDER_STORAGE, "write Level, optional Transform");
    watch(world, &reader, "post_update", "changed Level.level");
    for (uint32_t round = 0; round < 3; round++) {
        assert_ok(syn_world_set_event_mask(world, round == 2 ? SYN_ALL_EVENTS : 0));
        writer.amount = 2;
        assert_ok(syn_world_tick(world, 0));
        assert_int_equal(reader.rows, round ? COUNT / 3 : COUNT);
        writer.amount = -50;
        assert_refused(world, syn_world_tick(world, 0), SYN_ERR_RANGE, "row 0: Lamp.level: -4");
    }
    for (uint32_t row = 0; row < COUNT; row += row == 699 ? 2 : 1) {
        assert_true(workshop_float(world, parts[row], LAMP_LEVEL) == (row % 3 ? 0.5F : 6.5F));
    }
    assert_int_equal(workshop_expect(world, SYN_EVENT_PROPERTY_CHANGED).component, parts[0]);
}

static syn_status churn_inside_a_chunk(void *user, syn_world *world, double dt) {
    (void)dt;
    probe *self = user;
    void *levels = NULL;
    assert_ok(syn_query_next_chunk(world, self->query, &self->rows));
    assert_ok(syn_chunk_write(world, self->query, 0, SYN_TEXT("level"), SYN_VALUE_FLOAT, &levels));
    assert_ok(syn_component_remove(world, self->component));
    self->component = workshop_add(world, self->entity, LAMP);
    assert_ok(syn_bulk_create(world, 5000, (uint64_t[]){LAMP}, 1, SYN_LIFETIME_LOCAL, NULL, NULL));
    ((float *)levels)[0] = ((float *)levels)[1] = 8;
    return SYN_OK;
}

static void a_chunk_survives_growth_and_the_reuse_of_its_rows(void **state) {
    syn_world *world = *state;
    probe self = {.entity = workshop_entity(world, "", 0)};
    self.component = workshop_add(world, self.entity, LAMP);
    syn_component kept = workshop_add(world, self.entity, LAMP);
    self.query =
        workshop_query(world, workshop_system(world, "init", 0, churn_inside_a_chunk, &self),
                       SYN_ORDER_STORAGE, "write Lamp");
    assert_ok(syn_world_tick(world, 0));
    assert_true(workshop_float(world, self.component, LAMP_LEVEL) == 0.5F);
    assert_true(workshop_float(world, kept, LAMP_LEVEL) == 8);
}

static bool needs_tick(syn_world *world) {
    bool needed = false;
    assert_ok(syn_world_needs_tick(world, &needed));
    return needed;
}

static syn_status touch_as_told(void *user, syn_world *world, double dt) {
    const probe *self = user;
    if (dt == 0) {
        return SYN_OK;
    }
    return (dt == 1 ? syn_touch : syn_touch_transient)(world, self->component, LAMP_LEVEL);
}

static void changes_carry_to_earlier_systems_unless_transient(void **state) {
    syn_world *world = *state;
    probe early = {0};
    probe late = {0};
    probe toucher = {.component = workshop_add(world, workshop_entity(world, "", 0), LAMP)};
    watch(world, &early, "pre_update", "changed Lamp.level");
    watch(world, &late, "post_update", "changed Lamp");
    workshop_system(world, "update", 0, touch_as_told, &toucher);
    static const struct {
        double dt;
        uint32_t early;
        uint32_t late;
        bool needs_tick;
    } ticks[] = {
        {0, 1, 1, false}, {1, 0, 1, true}, {0, 1, 0, false}, {2, 0, 1, false}, {0, 0, 0, false}};
    assert_true(needs_tick(world));
    for (size_t index = 0; index < sizeof ticks / sizeof *ticks; index++) {
        assert_ok(syn_world_tick(world, ticks[index].dt));
        assert_int_equal(early.rows, ticks[index].early);
        assert_int_equal(late.rows, ticks[index].late);
        assert_int_equal(needs_tick(world), ticks[index].needs_tick);
    }
    assert_ok(syn_world_request_tick(world));
    assert_true(needs_tick(world));
    assert_ok(syn_world_tick(world, 0));
    assert_ok(syn_component_remove(world, toucher.component));
    assert_true(needs_tick(world));
}

static void the_host_sees_changes_and_generations(void **state) {
    syn_world *world = *state;
    syn_component lamp = workshop_add(world, workshop_entity(world, "", 0), LAMP);
    uint64_t generations[3];
    bool changed[3];
    assert_ok(syn_world_tick(world, 0));
    assert_ok(syn_get_generation(world, lamp, &generations[0]));
    assert_ok(syn_set_float(world, lamp, LAMP_LEVEL, 0.5F));
    assert_ok(syn_get_generation(world, lamp, &generations[1]));
    assert_ok(syn_set_int(world, lamp, LAMP_COUNT, 1));
    assert_ok(syn_get_generation(world, lamp, &generations[2]));
    assert_true(generations[0] == generations[1] && generations[2] > generations[1]);
    assert_ok(syn_has_changed(world, lamp, LAMP_LEVEL, &changed[0]));
    assert_ok(syn_has_changed(world, lamp, LAMP_COUNT, &changed[1]));
    assert_ok(syn_has_changed(world, lamp, SYN_ANY_KEY, &changed[2]));
    assert_memory_equal(changed, ((bool[]){false, true, true}), sizeof changed);
}

static void a_host_can_step_through_a_tick_and_leave_it_early(void **state) {
    syn_world *world = *state;
    syn_system first = workshop_system(world, "pre_update", 0, NULL, NULL);
    probe later = {0};
    syn_system running = 0;
    watch(world, &later, "update", "changed Lamp");
    workshop_add(world, workshop_entity(world, "", 0), LAMP);
    assert_refused(world, syn_world_tick(world, 0), SYN_ERR_STATE, "no callback");
    for (uint32_t whole = 0; whole < 2; whole++) {
        assert_ok(syn_world_tick_begin(world, 0));
        assert_ok(syn_world_tick_next(world, &running));
        assert_int_equal(running, first);
        assert_true(!whole || syn_world_tick_next(world, &running) == SYN_DONE);
        assert_ok(syn_world_tick_end(world));
        assert_int_equal(later.rows, whole);
    }
    assert_int_equal(syn_world_tick_next(world, &running), SYN_ERR_STATE);
    assert_ok(syn_world_tick_begin(world, 0));
    assert_ok(syn_world_tick_next(world, &running));
    assert_ok(syn_system_remove(world, running));
}

static syn_status count_and_misbehave(void *user, syn_world *world, double dt) {
    probe *self = user;
    void *levels = NULL;
    self->rows = row_count(world, self->query);
    if (dt == 1) {
        return syn_transaction_begin(world);
    }
    if (dt == 2) {
        assert_ok(syn_query_next_chunk(world, self->query, &self->rows));
        assert_ok(
            syn_chunk_write(world, self->query, 0, SYN_TEXT("level"), SYN_VALUE_FLOAT, &levels));
        *(float *)levels = -1;
    }
    return SYN_OK;
}

static void a_system_whose_writes_are_undone_sees_its_changes_again(void **state) {
    syn_world *world = *state;
    probe self = {0};
    workshop_add(world, workshop_entity(world, "", 0), LAMP);
    self.system = workshop_system(world, "update", 0, count_and_misbehave, &self);
    self.query = workshop_query(world, self.system, SYN_ORDER_STORAGE, "write Lamp, changed Lamp");
    assert_int_equal(syn_world_tick(world, 1), SYN_ERR_STATE);
    assert_int_equal(syn_world_tick(world, 2), SYN_ERR_RANGE);
    assert_ok(syn_world_tick(world, 0));
    assert_int_equal(self.rows, 1);
    assert_ok(syn_world_tick(world, 0));
    assert_int_equal(self.rows, 0);
}

static void a_system_that_keeps_failing_lets_the_world_sleep_and_misses_nothing(void **state) {
    syn_world *world = *state;
    probe self = {0};
    self.system = workshop_system(world, "update", 0, count_and_misbehave, &self);
    self.query = workshop_query(world, self.system, SYN_ORDER_STORAGE, "write Lamp, changed Lamp");
    for (uint32_t lamp = 0; lamp < 2; lamp++) {
        workshop_add(world, workshop_entity(world, "", 0), LAMP);
        for (uint32_t attempt = 0; attempt < 2; attempt++) {
            assert_true(needs_tick(world));
            assert_int_equal(syn_world_tick(world, 1), SYN_ERR_STATE);
        }
        assert_false(needs_tick(world));
    }
    assert_ok(syn_world_tick(world, 0));
    assert_int_equal(self.rows, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(systems_run_by_stage_then_priority),
        workshop_test(a_system_keeps_to_what_it_declared),
        workshop_test(a_row_is_one_component_of_the_leading_field),
        workshop_test(chunks_are_validated_and_tracked),
        workshop_test(a_chunk_survives_growth_and_the_reuse_of_its_rows),
        workshop_test(changes_carry_to_earlier_systems_unless_transient),
        workshop_test(the_host_sees_changes_and_generations),
        workshop_test(a_host_can_step_through_a_tick_and_leave_it_early),
        workshop_test(a_system_whose_writes_are_undone_sees_its_changes_again),
        workshop_test(a_system_that_keeps_failing_lets_the_world_sleep_and_misses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
