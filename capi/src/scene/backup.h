/* Exporting a space as a scene and importing one, in a world that serves nothing else. */
#ifndef SYN_SCENE_BACKUP_H
#define SYN_SCENE_BACKUP_H

#include "scene/loader.h"
#include "scene/reader.h"
#include "syntity/job.h"

/** Set the members up to `drain_self`, and zero the rest. */
typedef struct syn_import {
    syn_scene_reader *reader; /**< With its heading read. Its world is the one to load. */
    const syn_author *author;
    /** These say which types are local, in a world that shares them all. NULL in any other. */
    const syn_engine *schemas;
    /** Also destroys the persistent entities that the scene lacks, and takes from the others the
     * shared components and the values that it lacks. */
    bool replace;
    /** Called between entities, where it may empty the journal and shed. May be NULL. */
    syn_status (*drain)(void *self);
    void *drain_self;

    syn_import_summary summary;
    bool has_disputes; /**< Whether the scene has marked a value as disputed so far. */
    syn_scene scene;
    syn_loader loader;
    SYN_ARRAY(uint32_t) filled; /**< The entities that were loaded since it last shed. */
    /* The entities that are left out, in a world of their own. They may bear on a child's pose. */
    syn_loader skipped;
    SYN_ARRAY(syn_id) skipped_parents;
} syn_import;

/** Loads the persistent entities of the scene, inside an edit. After SYN_PENDING, supply the reader
 * and call it again. */
syn_status syn_import_run(syn_import *import);

/** Destroys every persistent entity that the import has not loaded. */
syn_status syn_import_destroy_surplus(syn_import *import);

/** Removes the components of what it has loaded so far, but for the poses that a later entity may
 * need. For a caller that has taken the journal's entries, and forgets the ones that this makes. */
syn_status syn_import_shed(syn_import *import);

void syn_import_free(syn_import *import);

#endif
