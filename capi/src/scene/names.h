/* Checking the names in a scene against its numbers.
 *
 * Numbers decide what a scene means. In version 1, a name beside one must agree with the scene's
 * own `types`, which a later renaming in the schema does not touch, or else with the schema.
 */
#ifndef SYN_SCENE_NAMES_H
#define SYN_SCENE_NAMES_H

#include "base/json.h"
#include "world/world.h"

/** Logs each name of a scene's definition that the world has under another typeId or key. */
void syn_scene_warn_of_moved_names(syn_world *world, const syn_type *definition);

/** Reads the array of `types` of version 1 into `names`. */
void syn_scene_read_names(syn_world *world, syn_json *json, syn_table *names);

/* These refuse with a message in `error`. */

syn_status syn_scene_check_type_name(const syn_table *names, const syn_engine *engine,
                                     syn_type_id type_id, syn_text name, syn_error *error);

/** `type` is NULL if the engine does not know `type_id`. */
syn_status syn_scene_check_key_name(const syn_table *names, const syn_type *type,
                                    syn_type_id type_id, uint32_t key, syn_text name,
                                    syn_error *error);

#endif
