/* Giving a world's pools the types of an engine, and their columns its properties. */
#ifndef SYN_WORLD_BINDING_H
#define SYN_WORLD_BINDING_H

#include "world/world.h"

typedef enum syn_binding_cause {
    SYN_BIND_SCHEMA, /**< Of the world's own engine, or of its space. */
    SYN_BIND_SCENE,
    SYN_BIND_UNDO /**< Takes back scenes of the open edit, whose writes are undone already. */
} syn_binding_cause;

/** Binds every pool, and makes those that are missing. A failure leaves only empty pools of unknown
 * types, and room. The caller keeps `engine` alive, and makes it the world's. */
syn_status syn_bind_pools(syn_world *world, const syn_engine *engine, syn_binding_cause cause);

#endif
