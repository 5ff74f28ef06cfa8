/* What a host would know of a world if it only ever looked where events told it to. */
#ifndef SYN_TESTS_RIG_MODEL_H
#define SYN_TESTS_RIG_MODEL_H

#include "client/client.h"
#include "world/world.h"

/** A zeroed model is empty. */
typedef struct event_model {
    syn_table facts; /**< From a handle and an aspect of it to a hash. */
    syn_table keys;  /**< Those that the world knew at the last SYN_EVENT_SCHEMA_CHANGED. */
    syn_table held;  /**< From an entity's id, hashed, and a type, for what this peer holds. */
    syn_table peers;
    uint32_t handle_count;
} event_model;

void model_free(event_model *model);

/* These give NULL, or what is wrong. */

const char *model_apply(event_model *model, syn_world *world, const syn_event *event);
const char *model_compare(const event_model *model, syn_world *world);

uint64_t component_digest(syn_ref component);

/** Of a shared entity with its parent and the components that have no read rule, but not its place
 * among its siblings. */
uint64_t entity_digest(const syn_world *world, uint32_t slot);

/** Equal for worlds whose shared state is. With `stored`, only what a restart keeps counts. */
uint64_t world_digest(const syn_world *world, bool stored);

#endif
