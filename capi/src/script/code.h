/* What running a Script and running a Plugin have in common. */
#ifndef SYN_SCRIPT_CODE_H
#define SYN_SCRIPT_CODE_H

#include "syntity/script.h"
#include "world/code.h"

/** 0 unless this world is to run the component's code now; else the election's term. */
uint32_t syn_code_term(const syn_world *world, syn_ref component);

const syn_script_limits *syn_code_limits(const syn_world *world);

/** The author of all that the code of `entity` does. */
syn_author syn_code_author(syn_entity entity, bool local_scope, syn_guard guard, void *self);

/** Refuses what no code of `entity` in this scope may do. */
syn_status syn_code_guard(syn_world *world, syn_entity entity, bool local_scope,
                          const syn_write *write);

/** Raises a SYN_EVENT_SCRIPT_ERROR, and tells the other peers if the code runs for them. The entity
 * and the component may be gone. */
void syn_code_raise(syn_world *world, const syn_author *author, syn_entity entity,
                    syn_component component, syn_type_id type_id, syn_status status, syn_text text);

#endif
