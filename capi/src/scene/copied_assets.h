/* A space drops the assets that nothing in it refers to. So a subtree leaves one space for another
 * only once its assets have been copied there, which the destination's world remembers. */
#ifndef SYN_SCENE_COPIED_ASSETS_H
#define SYN_SCENE_COPIED_ASSETS_H

#include <stdatomic.h>

#include "base/digest_set.h"
#include "scene/data.h"

/** A job and the destination share it, and may be on different threads. */
typedef struct syn_copied_assets {
    atomic_uint references;
    atomic_bool have_arrived;
    syn_id root;
    syn_digest_set assets; /**< Those that the subtree referred to when the job started. */
} syn_copied_assets;

/** Notes in `destination` that a subtree's assets are on their way, and gives a reference. */
syn_status syn_expect_assets(syn_world *world, syn_entity entity, syn_world *destination,
                             syn_copied_assets **out_copied);

/** Accepts NULL. */
void syn_copied_assets_release(syn_copied_assets *copied);

/** Refuses to let a captured subtree go to another space without its assets. If it goes to an
 * offline world, which can have none, this logs a warning. */
syn_status syn_require_copied_assets(syn_world *world, const syn_world *destination,
                                     const syn_scene *subtree);

/** Forgets them once the subtree has come: they may be gone by the time that it comes again. */
void syn_spend_copied_assets(syn_world *destination, syn_id root);

#endif
