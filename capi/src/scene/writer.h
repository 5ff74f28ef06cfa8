/* Writes a world, or a subtree of one, as a canonical scene, a piece at a time. */
#ifndef SYN_SCENE_WRITER_H
#define SYN_SCENE_WRITER_H

#include "scene/data.h"

/** What follows a scene's last member. */
#define SYN_SCENE_END "\n}\n"

/** Set the first three, and zero the rest. The world must not change until it is done. */
typedef struct syn_scene_writer {
    syn_world *world;
    uint32_t root; /**< Or 0 for the world. */
    /** For an export, or NULL. It marks what the space holds although these say otherwise. */
    const syn_engine *schemas;

    uint32_t written; /**< Entities. */
    bool has_begun;
    bool is_done;
    SYN_ARRAY(uint32_t) roots;
    uint32_t root_index;
    uint32_t slot; /**< The next entity. */
    SYN_ARRAY(syn_ref) components;
    SYN_ARRAY(const syn_column *) columns;
} syn_scene_writer;

/** Replaces the contents of `text` with what comes next, up to the entity that takes it over
 * `enough` bytes. */
syn_status syn_scene_write(syn_scene_writer *writer, syn_buffer *text, uint32_t enough);

void syn_scene_writer_free(syn_scene_writer *writer);

#endif
