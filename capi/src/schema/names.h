/* A fixed index from names to what they name. A zeroed one is empty. */
#ifndef SYN_SCHEMA_NAMES_H
#define SYN_SCHEMA_NAMES_H

#include "schema/arena.h"

typedef struct syn_names {
    struct syn_name_slot *slots;
    uint32_t mask;
} syn_names;

/** Makes room for `count` names. False when out of memory. */
bool syn_names_create(syn_names *names, syn_arena *arena, uint32_t count);

/** Borrows `name`, which must be new. An empty name is left out. */
void syn_names_add(syn_names *names, syn_text name, const void *item);

/** NULL if absent. */
const void *syn_names_find(const syn_names *names, syn_text name);

#endif
