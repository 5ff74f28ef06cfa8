/* The `types` of a scene of version 2, which say what its names and its absent values mean.
 *
 * They are schema entries. Reading the scene takes only their numbers, names, value types and
 * defaults; the rest matters to a world that lacks one of them, and is checked then.
 */
#ifndef SYN_SCENE_DEFINITIONS_H
#define SYN_SCENE_DEFINITIONS_H

#include "base/json.h"
#include "world/world.h"

/** A zeroed set is empty. */
typedef struct syn_scene_definitions {
    SYN_ARRAY(syn_type) types;
    syn_table indexes; /**< From typeIds. */
    syn_names names;
    SYN_ARRAY(syn_type_id)
    with_access; /**< The types that may have an `access`, which is not read. */
    syn_arena arena;
} syn_scene_definitions;

/** Reads the array at the scanner's token. */
void syn_scene_read_definitions(syn_json *json, syn_scene_definitions *definitions);

void syn_scene_definitions_free(syn_scene_definitions *definitions);

/** NULL if the scene does not define it. */
const syn_type *syn_scene_definition(const syn_scene_definitions *definitions, syn_type_id type_id);

/** Whether they have a type or a key that both engines lack. */
bool syn_scene_defines_more(const syn_scene_definitions *definitions, const syn_engine *first,
                            const syn_engine *second);

/** Whether `engine`, which was made from them, has dropped a type that has an `access`. */
bool syn_scene_loses_access(const syn_scene_definitions *definitions, const syn_engine *engine);

#endif
