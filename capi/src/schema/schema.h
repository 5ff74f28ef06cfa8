/* The parsed schemas of an engine. All of it is immutable, and every text ends in a NUL. */
#ifndef SYN_SCHEMA_SCHEMA_H
#define SYN_SCHEMA_SCHEMA_H

#include "base/common.h"
#include "schema/access.h"
#include "schema/names.h"
#include "syntity/engine.h"
#include "syntity/value.h"

/** The types in one world, known and unknown together, which a handle has 12 bits for. */
#define SYN_MAX_TYPES 4000
#define SYN_MAX_PROPERTIES 1024
#define SYN_MAX_OPTIONS 1024
#define SYN_MAX_FORMER_NAMES 256
#define SYN_MAX_DOCUMENT_BYTES 16777216

/** These typeIds are for Syntity's own components. */
#define SYN_FIRST_KEPT_TYPE_ID 60000
#define SYN_LAST_KEPT_TYPE_ID 60999

/** An interface's id is this plus its index in the engine that was made from its document. */
#define SYN_FIRST_INTERFACE_ID (UINT64_C(1) << 53)

typedef enum syn_format {
    SYN_FORMAT_NONE,
    SYN_FORMAT_COLOR,
    SYN_FORMAT_QUATERNION,
    SYN_FORMAT_URI,
    SYN_FORMAT_ENTITY,
    SYN_FORMAT_AUDIENCE
} syn_format;

/** Other names that a type or a property answers to, unless another one has taken them. */
typedef struct syn_former_names {
    const syn_text *items;
    uint32_t count;
} syn_former_names;

typedef struct syn_option {
    syn_value value;
    syn_text name;
    syn_text description;
    syn_text extras;
} syn_option;

typedef struct syn_property {
    uint32_t key;
    syn_value_type type;
    syn_format format;
    uint32_t max_bytes; /**< Or 0. Of a list, this and the rules below are for each item. */
    uint32_t max_items; /**< Or 0. */
    bool scriptable;    /**< As declared: scripts also need a name, and the type's flag. */
    syn_value default_value;
    syn_value minimum; /**< Of type SYN_VALUE_NONE without a range. */
    syn_value maximum;
    const syn_option *options;
    uint32_t option_count;
    syn_text name;
    syn_text description;
    syn_text extras;       /**< Unknown members, as a JSON object. */
    syn_text range_extras; /**< Those of its range. */
    syn_former_names former_names;
    /* In a merged engine, the definitions whose rules a write must pass, if a space has one. The
     * rules above then say what both allow, or if that is not even a default, what the space does.
     */
    const struct syn_property *own_rules;
    const struct syn_property *space_rules;
} syn_property;

/** A component type, or an interface, whose properties are keyed from 0 in the order declared. */
typedef struct syn_type {
    syn_type_id type_id;
    uint32_t index; /**< In the engine's `types`. Its pool has another: see syn_find_pool. */
    bool is_interface;
    bool scriptable;
    bool replicate;
    bool built_in;
    bool declared;                  /**< By a document of the host, as a built-in may be again. */
    const syn_property *properties; /**< By key. */
    uint32_t property_count;
    syn_names property_names;
    const uint32_t *reserved_keys; /**< In order. */
    uint32_t reserved_key_count;
    const struct syn_type *const *interfaces; /**< By name. */
    uint32_t interface_count;
    syn_text name;
    syn_text id;
    syn_text description;
    syn_text extras;
    syn_former_names former_names;
    /* In a merged engine, those of the space if it has the type or a stub for it. */
    syn_access_rule read;
    syn_access_rule write;
    /** Whether the world's own engine, or a scene, restricts reading or writing to fewer than the
     * space does. A space restricts nothing of a type that it lacks, and so does no space. */
    bool lacks_access_in_space;
} syn_type;

/** A typeId that is no longer in use. Its rules hold for the data that remains. */
typedef struct syn_stub {
    syn_type_id type_id;
    syn_access_rules access;
} syn_stub;

struct syn_engine {
    const syn_type *types; /**< Component types by typeId, then interfaces by name. */
    uint32_t type_count;
    uint32_t component_type_count;
    const syn_stub *stubs; /**< By typeId. */
    uint32_t stub_count;
    const syn_type *pose;               /**< The built-in interface of position, rotation, scale. */
    struct syn_engine_storage *storage; /**< The reference count, and what all this points to. */
};

/** Takes a reference, which syn_engine_destroy gives up. Thread-safe. */
void syn_engine_retain(syn_engine *engine);

/* Lookups give NULL for what is absent, and never match an empty name. */

const syn_type *syn_schema_type(const syn_engine *engine, syn_type_id type_id);

/** By name, namespaced id or former name. */
const syn_type *syn_schema_type_named(const syn_engine *engine, syn_text name);

/** The general case of syn_schema_property. */
const syn_property *syn_schema_search_property(const syn_type *type, uint32_t key);

static inline const syn_property *syn_schema_property(const syn_type *type, uint32_t key) {
    /* Most schemas count their keys from 0. */
    if (SYN_LIKELY(key < type->property_count && type->properties[key].key == key)) {
        return &type->properties[key];
    }
    return syn_schema_search_property(type, key);
}

static inline const syn_property *syn_schema_property_named(const syn_type *type, syn_text name) {
    return syn_names_find(&type->property_names, name);
}

/** "color", and "" for none. */
const char *syn_format_word(syn_format format);

/** Whether `type` is `wanted` or implements it. */
bool syn_schema_matches(const syn_type *type, const syn_type *wanted);

/** Whether `type` has the properties that `required`, which may be NULL, asks for. */
bool syn_schema_satisfies(const syn_type *type, const syn_type *required);

bool syn_has_former_name(syn_former_names names, syn_text name);

static inline syn_access_rules syn_type_access(const syn_type *type) {
    return (syn_access_rules){type->read, type->write};
}

/** Whether another type may take `name` from `holder`. A built-in that came after 0.1.0 then has no
 * name, and is found by its `id`. */
bool syn_yields_name(const syn_type *holder, syn_text name);

/* For making a type. */

static inline void syn_type_set_access(syn_type *type, syn_access_rules access) {
    type->read = access.read;
    type->write = access.write;
}

/** Sorts the properties and indexes their names. Out of memory, the arena has `failed`. */
void syn_type_set_properties(syn_type *type, syn_property *properties, uint32_t count,
                             syn_arena *arena);

/** Sorts the keys, and drops repeats. */
void syn_type_set_reserved_keys(syn_type *type, uint32_t *keys, uint32_t count);

/** Adds those that are free. Call it once every current name is in. */
void syn_add_former_names(syn_names *names, syn_former_names former, const void *item);

#endif
