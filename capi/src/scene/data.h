/* Some of a scene's entities, as flat arrays. They are read from text or captured from a world, and
 * then applied to a world. A load passes a few at a time; prefabs, clones and moves hold them all.
 */
#ifndef SYN_SCENE_DATA_H
#define SYN_SCENE_DATA_H

#include "scene/scene.h"
#include "schema/arena.h"
#include "world/world.h"

#define SYN_SCENE_FORMAT "syntity-scene"
#define SYN_SCENE_VERSION 2

/** In place of an index into a scene's entities. */
#define SYN_NOT_IN_SCENE UINT32_MAX

typedef struct syn_scene_value {
    syn_value value;
    uint32_t key;
    bool disputed; /**< Its writer's schema had another type for the key. */
} syn_scene_value;

typedef struct syn_scene_component {
    syn_type_id type_id;
    uint64_t id;
    syn_text name;
    const syn_type *definition; /**< The scene's, or NULL. Its defaults stand for absent values. */
    uint32_t number;            /**< Or SYN_NEXT_NUMBER. */
    uint32_t first_value;
    uint32_t value_count;
    uint32_t offset; /**< In the text. */
    bool stored;     /**< A space held it, although its type does not replicate. */
} syn_scene_component;

typedef struct syn_scene_entity {
    syn_id id;
    syn_id parent_id; /**< Zero for a root. */
    syn_text name;
    uint32_t position; /**< Among all of the scene's. */
    uint32_t first_component;
    uint32_t component_count;
    uint32_t slot;      /**< In the world that it was last captured from or applied to. */
    uint32_t id_offset; /**< In the text. */
    uint32_t parent_offset;
    syn_lifetime lifetime;
    bool has_name;
    bool has_parent; /**< False leaves an existing entity where it is. */
} syn_scene_entity;

/** A zeroed scene is empty. */
typedef struct syn_scene {
    SYN_ARRAY(syn_scene_entity) entities;
    SYN_ARRAY(syn_scene_component) components;
    SYN_ARRAY(syn_scene_value) values;
    syn_table indexes; /**< From entity ids, once a copy with new ids has been placed. */
    syn_arena texts;
} syn_scene;

void syn_scene_free(syn_scene *scene);

/** Empties the scene, and keeps its arrays' memory. */
void syn_scene_clear(syn_scene *scene);

static inline bool syn_id_is_none(syn_id id) {
    return !id.high && !id.low;
}

static inline bool syn_scene_is_root(const syn_scene_entity *entity) {
    return !entity->has_parent || syn_id_is_none(entity->parent_id);
}

/** The index of the entity with this id, or SYN_NOT_IN_SCENE. Needs `indexes`. */
static inline uint32_t syn_scene_find(const syn_scene *scene, syn_id id) {
    const uint64_t *index = syn_table_find(&scene->indexes, id.high, id.low);
    return index ? (uint32_t)*index : SYN_NOT_IN_SCENE;
}

/** The numbers that go without saying, for an entity's components in the order of their typeIds:
 * each follows the one before it, among the shared or among the local. Start from zero. */
typedef struct syn_numbering {
    uint32_t next[2];
} syn_numbering;

static inline uint32_t syn_implied_number(const syn_numbering *numbering,
                                          const syn_type *definition) {
    return definition && !definition->replicate ? SYN_FIRST_LOCAL_NUMBER + numbering->next[1]
                                                : numbering->next[0];
}

static inline void syn_note_number(syn_numbering *numbering, uint32_t number) {
    numbering->next[number >= SYN_FIRST_LOCAL_NUMBER] = number % SYN_FIRST_LOCAL_NUMBER + 1;
}

/** Whether a type does not replicate, by `schemas` or by its definition, which may be NULL. */
static inline bool syn_is_local_by(const syn_engine *schemas, syn_type_id type_id,
                                   const syn_type *definition) {
    const syn_type *type = syn_schema_type(schemas, type_id);
    return (type && !type->replicate) || (definition && !definition->replicate);
}

/** "session". */
const char *syn_lifetime_word(syn_lifetime lifetime);

/** Captures the subtree at `root`, parents first. Texts are borrowed from the world. */
syn_status syn_scene_capture(syn_world *world, uint32_t root, syn_scene *scene);

#endif
