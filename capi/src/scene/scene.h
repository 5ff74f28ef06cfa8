/* What the library needs of scenes beyond the public calls: other authors, and backups. */
#ifndef SYN_SCENE_SCENE_H
#define SYN_SCENE_SCENE_H

#include "base/buffer.h"
#include "scene/overrides.h"
#include "syntity/engine.h"
#include "syntity/job.h"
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

/** Writes the persistent entities as they would be if every session ended, and marks what the space
 * holds although `schemas` say otherwise. Replaces the contents of `text`. */
syn_status syn_scene_export(syn_world *world, const syn_engine *schemas, syn_buffer *text);

typedef struct syn_import_options {
    /** Also destroys the persistent entities that the scene lacks, and takes from the others the
     * shared components and the values that it lacks. */
    bool replace;
    bool dry_run;        /**< Checks and counts, then undoes it all. */
    bool ignores_guards; /**< For a dry run that counts what a restore would change. */
    /** These say which types are local, in a world that shares them all. NULL in any other. */
    const syn_engine *schemas;
    bool *out_has_disputes; /**< Whether the scene marks a value as disputed. May be NULL. */
} syn_import_options;

/** Loads the persistent entities of a scene, all or nothing. */
syn_status syn_scene_import(syn_world *world, const uint8_t *bytes, uint32_t byte_count,
                            syn_import_options options, syn_import_summary *out_summary);

#endif
