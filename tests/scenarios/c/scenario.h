/* The C runner of the scenarios, whose format is in ../README.md. It calls only the public API. */
#ifndef SYN_TESTS_SCENARIO_H
#define SYN_TESTS_SCENARIO_H

#include <cJSON.h>

#include "syntity/syntity.h"

#define MOST_PER_SCENARIO 64

typedef enum thing_kind { THING_NONE, THING_WORLD, THING_ENTITY, THING_COMPONENT } thing_kind;

/** What a step acts on or gives. */
typedef struct thing {
    thing_kind kind;
    syn_world *world;
    uint64_t handle;
    char name[32];
} thing;

typedef struct scenario scenario;

typedef struct scenario_system {
    scenario *owner;
    cJSON *step; /**< A copy of the step that added it. */
    syn_query query;
    int run_count;
} scenario_system;

struct scenario {
    syn_engine *engine;
    thing things[MOST_PER_SCENARIO]; /**< In the order in which they were named. */
    uint32_t thing_count;
    scenario_system systems[MOST_PER_SCENARIO];
    uint32_t system_count;
    cJSON *texts;    /**< The named texts, as an object. */
    cJSON *runs;     /**< What the systems of the current tick saw. */
    char place[256]; /**< The scenario's name, then the number of each step that is running. */
    bool failed;
};

/** One step, as its operation sees it. The operation sets at most one of the results. */
typedef struct call {
    scenario *owner;
    const cJSON *step;
    thing on;
    thing thing_result;
    cJSON *json_result;
} call;

/** Runs a scenario and prints every difference. True if there was none. */
bool run_scenario(syn_engine *engine, const cJSON *description);

void run_steps(scenario *self, const cJSON *steps);

/** Prints a difference and goes on, since a jump out of a system would corrupt its world. */
void report_failure(scenario *self, const char *problem, const char *detail);

/** The thing of that name. It is of kind THING_NONE for NULL, and for a name that is a failure. */
thing find_thing(scenario *self, const char *name);

/** The name of a handle, as results give it. */
cJSON *describe_handle(const scenario *self, const syn_world *world, uint64_t handle);

syn_status create_recording_world(syn_engine *engine, syn_world **out_world);

syn_status perform(call *self, const char *operation);

syn_status write_value(syn_world *world, syn_component component, uint32_t key, const cJSON *value);

cJSON *describe_value(const syn_value *value);

static inline const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/** NULL where the member is absent or no string. */
static inline const char *text_member(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(member(object, name));
}

#endif
