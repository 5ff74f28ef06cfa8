/* A world with the types of tests/script/schemas.json, whose log is kept for comparing. */
#ifndef SYN_TESTS_SCRIPT_WORLD_H
#define SYN_TESTS_SCRIPT_WORLD_H

#include "support/testing.h"
#include "syntity/syntity.h"

enum { LAMP = 900, VAULT = 901, MARKER = 902, SPARKLE = 903 };
enum { LAMP_GLOW, LAMP_COUNT, LAMP_ON, LAMP_LABEL };

typedef struct script_world {
    syn_world *world;
    syn_entity entity; /**< Named "Amp". */
    syn_component lamp;
    char log[1 << 16]; /**< Lines of SYN_LOG_INFO and above, joined by '|'. */
} script_world;

int script_world_setup(void **state);
int script_world_teardown(void **state);

#define SCRIPT_TEST(function)                                                                      \
    cmocka_unit_test_setup_teardown(function, script_world_setup, script_world_teardown)

syn_entity script_entity(script_world *fixture, const char *name, syn_entity parent);
syn_component script_component(script_world *fixture, syn_entity entity, syn_type_id type_id);

/** Sets the source of the entity's Script, which it adds if need be. */
syn_component script_set(script_world *fixture, syn_entity entity, const char *source);

/** Ticks by 16 ms. */
void script_tick(script_world *fixture);

/** Ticks, and gives what was logged in that tick. */
const char *script_tick_log(script_world *fixture);

/** Runs `source` as Amp's script for one tick, and gives what it logged. It may call
 * `attempt(function)`, which logs the code and the message of what that throws. */
const char *script_run(script_world *fixture, const char *source);

#define assert_contains(text, part) script_assert_contains(text, part, __FILE__, __LINE__)
void script_assert_contains(const char *text, const char *part, const char *file, int line);

#endif
