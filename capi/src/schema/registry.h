/* The types declared so far, and the rules that hold between them. */
#ifndef SYN_SCHEMA_REGISTRY_H
#define SYN_SCHEMA_REGISTRY_H

#include "schema/draft.h"

typedef struct syn_registered {
    syn_type type;
    const syn_source *source;
    bool valid; /**< An invalid type holds its id and name, so that clashes with it are found. */
} syn_registered;

/** A zeroed registry is empty. */
typedef struct syn_registry {
    SYN_ARRAY(syn_registered *) types; /**< In the reader's scratch arena. */
    syn_table reserved;                /**< From a stub's typeId to its source's index. */
    const syn_source *sources;
} syn_registry;

void syn_registry_free(syn_registry *registry);

/** Reads and registers the interfaces of the reader's source, or else its other entries. */
void syn_registry_read(syn_registry *registry, syn_schema_reader *reader, bool interfaces);

#endif
