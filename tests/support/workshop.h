/* A small engine and a world on it, with shorthands that assert success. */
#ifndef SYN_TESTS_WORKSHOP_H
#define SYN_TESTS_WORKSHOP_H

#include "support/testing.h"
#include "syntity/syntity.h"

/* Lamp and Bell implement Level, with its `level` under different keys. Rig implements Pose. */
enum { LAMP = 100, LAMP_LEVEL = 0, LAMP_COUNT = 1, LAMP_LIT = 2, LAMP_TAGS = 3, LAMP_FAR = 900 };
enum { BELL = 101, BELL_TUNE = 0, BELL_LEVEL = 5 };
enum { RIG = 102, RIG_SCALE = 0, RIG_POSITION = 1, RIG_ROTATION = 2 };
enum { MARKER = 103 };

#define assert_ok(call) assert_int_equal((call), SYN_OK)

/** Asserts a call's status, and that the world's message holds `words`. */
#define assert_refused(world, call, status, words)                                                 \
    do {                                                                                           \
        assert_int_equal((call), (status));                                                        \
        workshop_assert_message(world, words);                                                     \
    } while (0)

/** A test whose `*state` is a new world. */
#define workshop_test(test) cmocka_unit_test_setup_teardown(test, workshop_open, workshop_close)

syn_engine *workshop_engine(void);
syn_world *workshop_world(void);
int workshop_open(void **state);
int workshop_close(void **state);

void workshop_assert_message(syn_world *world, const char *words);
syn_entity workshop_entity(syn_world *world, const char *name, syn_entity parent);
syn_component workshop_add(syn_world *world, syn_entity entity, syn_type_id type_id);
float workshop_float(syn_world *world, syn_component component, uint32_t key);
uint32_t workshop_entity_count(syn_world *world);

/** Asserts that the next event has this kind, and gives it. */
syn_event workshop_expect(syn_world *world, syn_event_kind kind);
void workshop_expect_no_event(syn_world *world);

syn_system workshop_system(syn_world *world, const char *stage, int32_t priority,
                           syn_system_callback callback, void *user);

/** `terms` is like "read Lamp, changed Lamp.level". */
syn_query workshop_query(syn_world *world, syn_system system, syn_query_order order,
                         const char *terms);

#endif
