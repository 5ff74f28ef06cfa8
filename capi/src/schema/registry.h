/* The types declared so far, and the rules that hold between them. */
#ifndef SYN_SCHEMA_REGISTRY_H
#define SYN_SCHEMA_REGISTRY_H

#include "schema/draft.h"

typedef struct syn_registered {
    syn_type type;
    const syn_source *source;
    bool valid; /**< An invalid type holds its id and name, so that clashes with it are found. */
} syn_registered;

typedef struct syn_registered_stub {
    syn_stub stub;
    const syn_source *source;
} syn_registered_stub;

/** A zeroed registry is empty. */
typedef struct syn_registry {
    SYN_ARRAY(syn_registered *) types; /**< In the reader's scratch arena. */
    SYN_ARRAY(syn_registered_stub) stubs;
    syn_table stub_indexes; /**< From a typeId. */
} syn_registry;

void syn_registry_free(syn_registry *registry);

/** Reads and registers the interfaces of the reader's source, or else its other entries. */
void syn_registry_read(syn_registry *registry, syn_schema_reader *reader, bool interfaces);

#endif
