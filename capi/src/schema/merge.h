/* One engine with the types of several: a world's own, its space's, and its scenes'.
 *
 * The first to define a type or a key decides its name, value type, default and `replicate`. The
 * space adds to what the own engine defines: its names, its rules, its interfaces and what it hides
 * from scripts. A scene adds only types and keys that are neither defined nor reserved.
 * `access` is the space's, or if it lacks the type, the tightest that the others have.
 *
 * What cannot be merged is left out, and so stays unknown data: a type with another `id`, a key
 * with another value type, and whatever is over a limit. A name that is taken is left empty.
 */
#ifndef SYN_SCHEMA_MERGE_H
#define SYN_SCHEMA_MERGE_H

#include "base/table.h"
#include "schema/schema.h"

typedef struct syn_merge_sources {
    syn_engine *own;
    syn_engine *space; /**< Or NULL. */
    syn_engine *const *scenes;
    uint32_t scene_count;
    /** The typeIds that the world has room for already, as low keys. Others fill it up to
     * SYN_MAX_TYPES. */
    const syn_table *held;
} syn_merge_sources;

/** The caller owns a reference to the result, which keeps its sources alive. An interface has the
 * id that it has in `own`, or else one that follows from its name. NULL when out of memory. */
syn_engine *syn_merge_engines(const syn_merge_sources *sources);

/** Whether two definitions of one typeId have different `id`s. */
bool syn_is_other_type(const syn_type *first, const syn_type *second);

/** Whether `scene` defines a type or a key that `engine` neither defines nor reserves. */
bool syn_scene_adds_to(const syn_engine *scene, const syn_engine *engine);

/** Whether `scene` keeps someone from a type whom `engine` admits. */
bool syn_scene_restricts(const syn_engine *scene, const syn_engine *engine);

#endif
