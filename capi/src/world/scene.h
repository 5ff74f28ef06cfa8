/* Restoring a backup, which is more than the public syn_scene_load does. */
#ifndef SYN_WORLD_SCENE_H
#define SYN_WORLD_SCENE_H

#include "syntity/scene.h"

#define SYN_MAX_SCENE_BYTES 2147483647

typedef struct syn_import_options {
    /** Also destroys the persistent entities that the scene lacks, and takes from the others the
     * shared components and the values that it lacks. */
    bool replace;
    bool dry_run; /**< Checks and counts, then undoes it all. */
} syn_import_options;

/** Counts of entities. */
typedef struct syn_import_summary {
    uint32_t created;
    uint32_t changed;
    uint32_t unchanged;
    uint32_t destroyed;
    uint32_t skipped; /**< Session and local ones, which would not outlive the importer. */
} syn_import_summary;

/** Loads the persistent entities of a scene, all or nothing. */
syn_status syn_scene_import(syn_world *world, const uint8_t *bytes, uint32_t byte_count,
                            syn_import_options options, syn_import_summary *out_summary);

#endif
