/* One entry of a schema document, read on its own and not yet checked against the others. */
#ifndef SYN_SCHEMA_DRAFT_H
#define SYN_SCHEMA_DRAFT_H

#include "schema/reader.h"

typedef struct syn_draft_property {
    syn_property property;
    const cJSON *item;
    bool reserved;
    bool has_key;
    bool valid;
} syn_draft_property;

typedef struct syn_draft {
    syn_type type; /**< Without its properties and interfaces. */
    const cJSON *item;
    syn_draft_property *properties; /**< Stubs too, in the order written. In the scratch arena. */
    uint32_t property_count;
    bool reserved;
    bool has_identity;   /**< Whether its typeId, if it needs one, and its name could be read. */
    bool has_properties; /**< Whether its list of properties could be. */
} syn_draft;

/** Whether an entry declares an interface. */
bool syn_is_interface_entry(const cJSON *item);

void syn_read_entry(syn_schema_reader *reader, const cJSON *item, syn_draft *out_draft);

/** Reads the `formerNames` of a component or a property, if it has any. */
syn_former_names syn_read_former_names(syn_schema_reader *reader, const cJSON *object);

/** Reads the `access` of a component or a stub, if it has one. */
syn_access_rules syn_read_access(syn_schema_reader *reader, const cJSON *object);

void syn_read_property(syn_schema_reader *reader, syn_draft_property *draft);

void syn_read_interface_property(syn_schema_reader *reader, syn_draft_property *draft);

#endif
