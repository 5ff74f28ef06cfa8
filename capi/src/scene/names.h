/* Checking the names in a scene of version 1 against its numbers.
 *
 * Numbers decide what a scene means. A name beside one must agree with the scene's own `types`,
 * which a later renaming in the schema does not touch, or failing that with the schema.
 */
#ifndef SYN_SCENE_NAMES_H
#define SYN_SCENE_NAMES_H

#include "base/json.h"
#include "world/world.h"

/** Reads the array of `types` into `names`. */
void syn_scene_read_names(syn_world *world, syn_json *json, syn_table *names);

/* These refuse with a message in `error`. */

syn_status syn_scene_check_type_name(const syn_table *names, const syn_engine *engine,
                                     syn_type_id type_id, syn_text name, syn_error *error);

/** `type` is NULL if the engine does not know `type_id`. */
syn_status syn_scene_check_key_name(const syn_table *names, const syn_type *type,
                                    syn_type_id type_id, uint32_t key, syn_text name,
                                    syn_error *error);

#endif
