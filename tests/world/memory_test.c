/* What a world's memory follows: the properties that are written, and the entities that are left.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/allocation.h"
#include "support/workshop.h"
#include "world/world.h"

enum { MANY = 300000, SURVIVOR_GAP = 50000 };

static size_t resident_bytes(const void *items, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t skipped = (page - (uintptr_t)items % page) % page;
    size_t pages = (size - skipped) / page;
    unsigned char *states = malloc(pages);
    assert_int_equal(mincore((void *)((uintptr_t)items + skipped), pages * page, states), 0);
    size_t count = 0;
    for (size_t index = 0; index < pages; index++) {
        count += states[index] & 1;
    }
    free(states);
    return count * page;
}

static syn_column *level_column(syn_world *world) {
    return syn_pool_known_column(syn_find_pool(world, LAMP), LAMP_LEVEL);
}

static void make_lamps(syn_world *world, syn_entity *entities, syn_component *lamps) {
    for (uint32_t index = 0; index < MANY; index++) {
        entities[index] = workshop_entity(world, "", 0);
        lamps[index] = workshop_add(world, entities[index], LAMP);
        assert_ok(syn_set_float(world, lamps[index], LAMP_LEVEL, 0.125F));
    }
}

static void memory_goes_back_and_old_handles_stay_dead(void **state) {
    syn_world *world = *state;
    syn_entity *entities = calloc(2 * (size_t)MANY, sizeof *entities);
    syn_component *lamps = calloc(2 * (size_t)MANY, sizeof *lamps);
    make_lamps(world, entities, lamps);
    assert_ok(syn_set_map(world, lamps[MANY - 1], LAMP_TAGS, "k\0v", 4, 1));
    for (uint32_t index = 0; index < MANY; index++) {
        assert_ok(index % SURVIVOR_GAP ? syn_entity_destroy(world, entities[index]) : SYN_OK);
    }
    const syn_pool *pool = syn_find_pool(world, LAMP);
    assert_true(resident_bytes(level_column(world)->data, MANY * sizeof(float)) <
                MANY * sizeof(float) / 5);
    assert_true(pool->spares.count < MANY / 10 && world->entities.spares.count < MANY / 10);
    assert_int_equal(workshop_entity_count(world), MANY / SURVIVOR_GAP);
    assert_refused(world, syn_entity_destroy(world, entities[MANY / 2 + 9999]), SYN_ERR_HANDLE,
                   "destroyed");
    assert_false(syn_component_is_alive(world, syn_handle(0, pool->index, MANY / 2 + 9999)));

    uint32_t row_count = pool->row_count;
    make_lamps(world, entities + MANY, lamps + MANY);
    assert_true(pool->row_count < row_count + 100);
    for (uint32_t index = 0; index < 2 * MANY; index++) {
        bool lives = index >= MANY || index % SURVIVOR_GAP == 0;
        assert_int_equal(syn_entity_is_alive(world, entities[index]), lives);
        assert_int_equal(syn_component_is_alive(world, lamps[index]), lives);
        assert_true(!lives || workshop_float(world, lamps[index], LAMP_LEVEL) == 0.125F);
    }
    free(entities);
    free(lamps);
}

static void a_property_takes_memory_once_it_differs_from_its_default(void **state) {
    syn_world *world = *state;
    syn_component first = workshop_add(world, workshop_entity(world, "First", 0), LAMP);
    syn_component second = workshop_add(world, workshop_entity(world, "Second", 0), LAMP);
    float usual = workshop_float(world, first, LAMP_LEVEL);
    assert_ok(syn_set_float(world, first, LAMP_LEVEL, usual));
    assert_null(level_column(world)->block);

    allocation_exhaust_after(0);
    assert_int_equal(syn_set_float(world, first, LAMP_LEVEL, 0.125F), SYN_ERR_MEMORY);
    assert_true(allocation_restore());
    assert_true(workshop_float(world, first, LAMP_LEVEL) == usual);

    assert_ok(syn_set_float(world, first, LAMP_LEVEL, 0.125F));
    assert_true(workshop_float(world, first, LAMP_LEVEL) == 0.125F);
    assert_true(workshop_float(world, second, LAMP_LEVEL) == usual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(memory_goes_back_and_old_handles_stay_dead),
        workshop_test(a_property_takes_memory_once_it_differs_from_its_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
