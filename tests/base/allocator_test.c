/* A host's allocator. It is set once for a process, so the tests run in this order. */
#include <stdlib.h>

#include "support/allocation.h"
#include "support/workshop.h"

/* A header before each block makes a block that reaches the wrong `free` an error at once. */
typedef struct header {
    _Alignas(max_align_t) size_t bytes;
} header;

typedef struct account {
    uint64_t calls;
    size_t bytes;
    bool is_full;
} account;

static void *reallocate(void *user, void *memory, size_t bytes) {
    account *host = user;
    header *old = memory ? (header *)memory - 1 : NULL;
    size_t old_bytes = old ? old->bytes : 0;
    assert_true(bytes > 0);
    if (host->is_full) {
        return NULL;
    }
    header *block = realloc(old, sizeof *block + bytes);
    assert_non_null(block);
    block->bytes = bytes;
    host->bytes += bytes - old_bytes;
    host->calls++;
    return block + 1;
}

static void *allocate(void *user, size_t bytes) {
    return reallocate(user, NULL, bytes);
}

static void release(void *user, void *memory) {
    header *block = (header *)memory - 1;
    ((account *)user)->bytes -= block->bytes;
    free(block);
}

static syn_allocator allocator_of(account *host) {
    return (syn_allocator){sizeof(syn_allocator), host, allocate, reallocate, release};
}

static void an_incomplete_allocator_is_refused(void **state) {
    syn_allocator allocator = allocator_of(*state);
    allocator.release = NULL;
    assert_int_equal(syn_set_allocator(&allocator), SYN_ERR_ARGUMENT);
    assert_int_equal(syn_set_allocator(NULL), SYN_ERR_ARGUMENT);
}

static void all_memory_comes_from_the_host_and_goes_back(void **state) {
    account *host = *state;
    syn_allocator allocator = allocator_of(host);
    assert_ok(syn_set_allocator(&allocator));
    syn_world *world = workshop_world();
    uint64_t others = allocation_count() - host->calls;
    syn_entity amp = workshop_entity(world, "Amp", 0);
    syn_component script = workshop_add(world, amp, SYN_SCRIPT);
    assert_ok(syn_set_string(world, script, SYN_SCRIPT_SOURCE, SYN_TEXT("var all = [1, 2, 3];")));
    assert_ok(syn_world_tick(world, 0));
    syn_text scene;
    assert_ok(syn_scene_save(world, 0, &scene));
    assert_ok(syn_scene_instantiate(world, (const uint8_t *)scene.data, scene.length, 0, &amp));
    assert_int_equal(allocation_count() - host->calls, others);
    assert_true(host->bytes > 0);
    assert_ok(syn_world_destroy(world));
    assert_int_equal(host->bytes, 0);
}

static void a_host_that_has_no_memory_fails_the_call(void **state) {
    account *host = *state;
    syn_world *world = workshop_world();
    syn_entity entity = 0;
    host->is_full = true;
    assert_int_equal(syn_entity_create(world, SYN_TEXT("Amp"), 0, SYN_LIFETIME_PERSISTENT, &entity),
                     SYN_ERR_MEMORY);
    host->is_full = false;
    assert_int_equal(workshop_entity_count(world), 0);
    assert_ok(syn_world_destroy(world));
}

static void an_allocator_cannot_follow_an_allocation(void **state) {
    syn_allocator allocator = allocator_of(*state);
    assert_int_equal(syn_set_allocator(&allocator), SYN_ERR_STATE);
}

int main(void) {
    account host = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(an_incomplete_allocator_is_refused, &host),
        cmocka_unit_test_prestate(all_memory_comes_from_the_host_and_goes_back, &host),
        cmocka_unit_test_prestate(a_host_that_has_no_memory_fails_the_call, &host),
        cmocka_unit_test_prestate(an_allocator_cannot_follow_an_allocation, &host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
