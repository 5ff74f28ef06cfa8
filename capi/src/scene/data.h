/* A scene as flat arrays. It is read from text or captured from a world, and then written as text
 * or applied to a world; saving, loading, prefabs, clones and moves are pairs of those steps. */
#ifndef SYN_SCENE_DATA_H
#define SYN_SCENE_DATA_H

#include "scene/scene.h"
#include "schema/arena.h"
#include "world/world.h"

#define SYN_SCENE_FORMAT "syntity-scene"
#define SYN_SCENE_VERSION 1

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
    uint32_t number; /**< Or SYN_NEXT_NUMBER. */
    uint32_t first_value;
    uint32_t value_count;
    bool stored; /**< A space held it, although its type does not replicate. */
} syn_scene_component;

typedef struct syn_scene_entity {
    syn_id id;
    syn_id parent_id; /**< Zero for a root. */
    syn_text name;
    uint32_t parent; /**< An index, or SYN_NOT_IN_SCENE. */
    uint32_t first_component;
    uint32_t component_count;
    uint32_t slot;   /**< In the world that it was last captured from or applied to. */
    uint32_t offset; /**< Of its parent in the text. */
    syn_lifetime lifetime;
    bool has_name;
    bool has_parent; /**< False leaves an existing entity where it is. */
    bool created;    /**< By applying it. */
    bool changed;
} syn_scene_entity;

/** A zeroed scene is empty. */
typedef struct syn_scene {
    SYN_ARRAY(syn_scene_entity) entities;
    SYN_ARRAY(syn_scene_component) components;
    SYN_ARRAY(syn_scene_value) values;
    syn_table indexes; /**< From entity ids. Empty until needed in a captured scene. */
    uint32_t *order;   /**< Indexes with parents first, or NULL if the entities are so already. */
    syn_arena texts;
} syn_scene;

void syn_scene_free(syn_scene *scene);

static inline bool syn_id_is_none(syn_id id) {
    return !id.high && !id.low;
}

/** The index of the entity with this id, or SYN_NOT_IN_SCENE. Needs `indexes`. */
static inline uint32_t syn_scene_find(const syn_scene *scene, syn_id id) {
    const uint64_t *index = syn_table_find(&scene->indexes, id.high, id.low);
    return index ? (uint32_t)*index : SYN_NOT_IN_SCENE;
}

/** "session". */
const char *syn_lifetime_word(syn_lifetime lifetime);

/** Captures the subtree at `root`, or for 0 the world, which gives a scene fit only for writing.
 * Texts are borrowed from the world. */
syn_status syn_scene_capture(syn_world *world, uint32_t root, bool with_local, syn_scene *scene);

/** Sorts the entities, and replaces the contents of `text`. */
syn_status syn_scene_write(syn_world *world, syn_scene *scene, syn_buffer *text);

/** Reads and checks a scene, and changes nothing in the world. A parent must be in the scene, or
 * unless `is_prefab`, in the world. */
syn_status syn_scene_read(syn_world *world, const uint8_t *bytes, uint32_t byte_count,
                          bool is_prefab, syn_scene *scene);

typedef struct syn_scene_plan {
    uint32_t parent;      /**< For the new entities that have none in the scene, or 0. */
    bool new_ids;         /**< Also remaps `entity` references. */
    bool persistent_only; /**< Leaves the `slot` of the others 0. */
    bool replace;
    bool validates; /**< Values are new writes, which need a schema and must pass its rules. */
    const syn_engine *schemas; /**< If set, what is local by these is left out unless `stored`. */
} syn_scene_plan;

/** Whether the plan leaves a component out because it was never meant to leave its world. */
bool syn_scene_leaves_out(const syn_world *world, syn_scene_plan plan,
                          const syn_scene_component *component);

/** Call it inside an edit. */
syn_status syn_scene_apply(syn_world *world, const syn_author *author, syn_scene *scene,
                           syn_scene_plan plan);

#endif
