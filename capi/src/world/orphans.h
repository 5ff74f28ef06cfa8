/* An orphan is a child that went to the root because its parent was destroyed. It keeps its global
 * pose. That is worked out once the destroying is over, since a restore destroys every parent and
 * then makes most of them again. */
#ifndef SYN_WORLD_ORPHANS_H
#define SYN_WORLD_ORPHANS_H

#include "world/world.h"

/** Whoever decides shared state places shared orphans, and each world its local ones. */
enum { SYN_SHARED_ORPHANS = 1, SYN_LOCAL_ORPHANS = 2 };

/** Gives the orphans of the open edit, from its entry `first` on, the global poses that they had.
 * Call it once for each kind in `kinds`, or they move twice. */
syn_status syn_place_orphans(syn_world *world, const syn_author *author, uint32_t first,
                             uint32_t kinds);

#endif
