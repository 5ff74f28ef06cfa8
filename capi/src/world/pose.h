/* Poses and how they compose, through whatever implements the Pose interface. */
#ifndef SYN_WORLD_POSE_H
#define SYN_WORLD_POSE_H

#include "world/world.h"

/** A pose that composes without loss: it keeps shear, and doubles keep a deep chain from drifting.
 */
typedef struct syn_affine {
    double position[3];
    double axes[3][3]; /**< Where each of its own axes points, with that axis's scale. */
    double rotation[4];
    double mirror[3]; /**< -1 for each of its own axes that is reversed, else 1. */
} syn_affine;

extern const syn_affine syn_affine_identity;

/** The pose that an implementer of Pose holds, even a hidden one; the identity for none. */
syn_affine syn_affine_of(syn_ref component);

/** Turns `child` from its parent's space into the space that the parent is in. */
syn_affine syn_affine_compose(const syn_affine *parent, const syn_affine *child);

/** Drops the shear, which a pose cannot hold. */
syn_pose syn_affine_pose(const syn_affine *affine);

/** The entity's first implementer of Pose, or none. */
static inline syn_ref syn_pose_component(const syn_world *world, uint32_t entity) {
    return syn_match_component(world, entity, world->engine->pose);
}

syn_pose syn_global_pose(const syn_world *world, uint32_t entity);

/** Gives an entity this pose, with a new Transform if it has none and needs one. It is the world's
 * doing, so no guard or range applies. A pose too large for floats is not written. Inside an edit.
 */
syn_status syn_edit_pose(syn_world *world, const syn_author *author, uint32_t entity,
                         const syn_pose *pose);

#endif
