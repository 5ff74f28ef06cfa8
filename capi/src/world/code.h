/* The two built-in types that hold code, Script and Plugin, which share a scope and a runner. */
#ifndef SYN_WORLD_CODE_H
#define SYN_WORLD_CODE_H

#include "world/world.h"

static inline bool syn_is_code_type(syn_type_id type_id) {
    return type_id == SYN_SCRIPT || type_id == SYN_PLUGIN;
}

/** For messages. The type itself may have yielded this name. */
static inline const char *syn_code_type_name(syn_type_id type_id) {
    return type_id == SYN_SCRIPT ? "Script" : "Plugin";
}

/** The column of a Script's source or a Plugin's module. */
const syn_column *syn_code_column(const syn_pool *pool);

syn_blob *syn_code_of(syn_ref component);

bool syn_has_local_scope(syn_ref component);

/** The entity's first Script or Plugin of either scope, or none. */
syn_ref syn_any_code(const syn_world *world, uint32_t entity);

/* These give the entity's first of their kind that one peer runs for all, or none. */

syn_ref syn_owner_script(const syn_world *world, uint32_t entity);
syn_ref syn_owner_plugin(const syn_world *world, uint32_t entity);
syn_ref syn_owner_code(const syn_world *world, uint32_t entity);

#endif
