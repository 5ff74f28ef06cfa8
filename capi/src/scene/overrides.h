/* How an instance differs from its prefab. */
#ifndef SYN_SCENE_OVERRIDES_H
#define SYN_SCENE_OVERRIDES_H

#include "syntity/scene.h"
#include "world/author.h"

/** As syn_scene_instantiate_with takes them. All zero changes nothing. */
typedef struct syn_overrides {
    const syn_text *root_name;
    const syn_override *items;
    uint32_t count;
} syn_overrides;

/** Call it inside the edit that makes `root`, and end that with its status. */
syn_status syn_overrides_write(syn_world *world, const syn_author *author, syn_entity root,
                               const syn_overrides *overrides);

#endif
