/* What the library needs of scenes beyond the public calls: other authors, and servers. */
#ifndef SYN_SCENE_SCENE_H
#define SYN_SCENE_SCENE_H

#include "base/buffer.h"
#include "scene/overrides.h"
#include "syntity/engine.h"
#include "syntity/scene.h"
#include "world/author.h"

/* As in world/calls.h. */

syn_status syn_scene_instantiate_as(syn_world *world, const syn_author *author,
                                    const uint8_t *bytes, uint32_t byte_count, syn_entity parent,
                                    const syn_overrides *overrides, syn_entity *out_entity);
syn_status syn_entity_clone_as(syn_world *world, const syn_author *author, syn_entity entity,
                               syn_entity *out_entity);

/** Has an empty world treat every type as one that replicates. A space keeps the components of a
 * type that has become local, so its server and its backups must hold them like any others. */
void syn_world_share_all_types(syn_world *world);

#endif
