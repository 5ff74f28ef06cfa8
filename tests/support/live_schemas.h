/* Changing a world's types as a space or a scene would, from JSON in which ' stands for ". */
#ifndef SYN_TESTS_LIVE_SCHEMAS_H
#define SYN_TESTS_LIVE_SCHEMAS_H

#include "syntity/syntity.h"

/** The caller destroys it. */
syn_engine *live_engine(const char *schemas);

void live_set_space(syn_world *world, const char *schemas);
void live_add_scene(syn_world *world, const char *schemas);

/** Adds a component of any type, as a peer or a scene would. */
syn_component live_add_unknown(syn_world *world, syn_entity entity, syn_type_id type_id);

/** Writes a value under any key, likewise. */
void live_write_unknown(syn_world *world, syn_component component, uint32_t key, syn_value value);

#endif
