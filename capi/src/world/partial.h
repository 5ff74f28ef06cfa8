/* Where a world holds only a part of what there is, as an extension tells it. */
#ifndef SYN_WORLD_PARTIAL_H
#define SYN_WORLD_PARTIAL_H

#include "world/world.h"

/** Whether an entity has children that the world lacks. For 0, whether it may lack any entity. */
bool syn_is_partial(const syn_world *world, uint32_t entity);

/** Refuses to do something to such an entity. `deed` completes "cannot be". */
syn_status syn_fail_partial(syn_world *world, uint32_t entity, const char *deed);

/** Does so for the first entity in a subtree that is or may turn out to be one, or for root 0 in
 * the world. */
syn_status syn_require_whole(syn_world *world, uint32_t root, const char *deed);

#endif
