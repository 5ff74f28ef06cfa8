/* Makes a world hold what a scene says, an entity at a time and inside an edit of the caller's.
 *
 * What the world holds already is not written again, so a scene needs no right to what it leaves as
 * it is. place.c has the entities and their hierarchy, apply.c the components.
 */
#ifndef SYN_SCENE_LOADER_H
#define SYN_SCENE_LOADER_H

#include "base/json.h"
#include "scene/data.h"

typedef struct syn_scene_plan {
    uint32_t parent; /**< For the new entities that have none in the scene, or 0. */
    bool new_ids;    /**< Also remaps `entity` references. The scene must be whole. */
    bool reorders;   /**< Siblings that the world has already take the scene's order. */
    bool is_import;  /**< Leaves out the components that are local. */
    bool replace;
    bool validates; /**< Values are new writes, which need a schema and must pass its rules. */
    const syn_engine *schemas; /**< If set, what is local by these is left out unless `stored`. */
    syn_json *text;            /**< What the scene is being read from, for messages; or NULL. */
} syn_scene_plan;

/** What has become of an entity of the world. */
typedef struct syn_loaded {
    uint32_t position;        /**< One more than its position in the scene, or 0. */
    unsigned last_child : 24; /**< The last that the scene has put under it. */
    bool created : 1;
    bool changed : 1;
} syn_loaded;

/** An entity that cannot go under its parent until the rest of the scene is placed. */
typedef struct syn_waiting_child {
    syn_id parent_id;
    uint32_t slot; /**< 0 once it waits no more. */
    syn_json_place place;
} syn_waiting_child;

/** Set the first four, and zero the rest. */
typedef struct syn_loader {
    syn_world *world;
    const syn_author *author;
    syn_scene *scene;
    syn_scene_plan plan;
    SYN_ARRAY(syn_loaded) loaded; /**< By slot. */
    SYN_ARRAY(syn_waiting_child) waiting;
    syn_table awaited; /**< The ids of their parents. */
} syn_loader;

void syn_loader_free(syn_loader *loader);

static inline syn_loaded syn_loaded_at(const syn_loader *loader, uint32_t slot) {
    return slot < loader->loaded.count ? loader->loaded.items[slot] : (syn_loaded){0};
}

/** The loader's author, for what is checked for its type only. */
static inline syn_author syn_loader_copier(const syn_loader *loader) {
    syn_author copier = *loader->author;
    copier.copied = true;
    return copier;
}

/** Finds or makes the entity, names it, and puts it under its parent or has it wait. */
syn_status syn_loader_place(syn_loader *loader, syn_scene_entity *entity);

/** Gives a placed entity its components. */
syn_status syn_loader_fill(syn_loader *loader, const syn_scene_entity *entity);

/** Puts those that wait under their parents, once all are placed. */
syn_status syn_loader_link(syn_loader *loader);

#define SYN_PARENT_IS_LOCAL "is local, so its children must be local too"
#define SYN_PARENT_MAKES_CYCLE "makes a cycle; give one of its entities another parent"

/** Fails because of a child's parent. `fault` completes "the parent ID". */
syn_status syn_loader_refuse_parent(const syn_loader *loader, const syn_waiting_child *child,
                                    const char *fault);

/** Whether the plan leaves a component out because it was never meant to leave its world. */
bool syn_scene_leaves_out(const syn_world *world, syn_scene_plan plan,
                          const syn_scene_component *component);

/** Does all of the above for a whole scene. */
syn_status syn_scene_apply(syn_world *world, const syn_author *author, syn_scene *scene,
                           syn_scene_plan plan);

#endif
