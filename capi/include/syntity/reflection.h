/* Everything that an engine's schemas say. Texts and values live with the engine. */
#ifndef SYNTITY_REFLECTION_H
#define SYNTITY_REFLECTION_H

#include "syntity/base.h"
#include "syntity/value.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A component type or an interface. */
typedef struct syn_type_info {
    uint32_t size;
    uint32_t property_count;
    syn_type_id type_id;
    uint32_t interface_count; /**< How many interfaces it implements. */
    bool is_interface;
    bool scriptable;
    bool replicate;
    bool built_in;
    syn_text name;
    syn_text id; /**< The namespaced name, or empty. */
    syn_text description;
    syn_text extras; /**< Unknown and `x-` members, as a JSON object. */
} syn_type_info;

/** A property. Those of an interface have only a name, a type and a description. */
typedef struct syn_property_info {
    uint32_t size;
    uint32_t key;
    syn_value_type type;
    uint32_t option_count;
    uint32_t max_bytes; /**< As declared, or 0. */
    bool scriptable;
    syn_value default_value;
    syn_value minimum; /**< Of type SYN_VALUE_NONE when there is no range. */
    syn_value maximum;
    syn_text name;
    syn_text description;
    syn_text format; /**< "color", "quaternion", "uri", "entity", "audience", or empty. */
    syn_text extras; /**< Unknown and `x-` members, as a JSON object. */
    syn_value_type element_type; /**< The type of one lane: float for a vector, else `type`. */
    uint32_t lane_count;         /**< 2 to 4 for a vector, else 1. */
    uint32_t packed_size; /**< The bytes of one value in a bulk call, or 0 if those refuse it. */
    uint32_t max_items;   /**< As declared, or 0. */
    /** A list's, else none. The lanes, range, options, format and `max_bytes` are then an item's.
     */
    syn_value_type item_type;
} syn_property_info;

/** One of the values that a property is limited to. */
typedef struct syn_option_info {
    uint32_t size;
    syn_value value;
    syn_text name;
    syn_text description;
    syn_text extras; /**< Unknown and `x-` members, as a JSON object. */
} syn_option_info;

/** Counts component types and interfaces together. */
SYN_API uint32_t syn_engine_get_type_count(const syn_engine *engine);

/** Lists component types by typeId, then interfaces by name. */
SYN_API syn_status syn_engine_get_type_at(const syn_engine *engine, uint32_t index,
                                          syn_type_id *out_type_id);

/** Finds a type or an interface by name, former name or namespaced id, else gives
 * SYN_ERR_NOT_FOUND. */
SYN_API syn_status syn_engine_find_type(const syn_engine *engine, const char *name,
                                        uint32_t name_length, syn_type_id *out_type_id);

/** Describes a type or an interface, or gives SYN_ERR_NOT_FOUND. */
SYN_API syn_status syn_engine_get_type(const syn_engine *engine, syn_type_id type_id,
                                       syn_type_info *out_type);

/** Lists a type's properties in the order of their keys. */
SYN_API syn_status syn_engine_get_property_at(const syn_engine *engine, syn_type_id type_id,
                                              uint32_t index, syn_property_info *out_property);

/** Lists a property's options in the order declared. */
SYN_API syn_status syn_engine_get_option_at(const syn_engine *engine, syn_type_id type_id,
                                            uint32_t key, uint32_t index,
                                            syn_option_info *out_option);

/** Lists the interfaces that a type implements. */
SYN_API syn_status syn_engine_get_interface_at(const syn_engine *engine, syn_type_id type_id,
                                               uint32_t index, syn_type_id *out_type_id);

/** Lists the other names that a property answers to, or for SYN_ANY_KEY the type: its
 * `formerNames`, and in a world what the space calls it. */
SYN_API syn_status syn_engine_get_former_name_at(const syn_engine *engine, syn_type_id type_id,
                                                 uint32_t key, uint32_t index, syn_text *out_name);

/** Lists who may read a type's components: "all" or "server" alone, or else "owner" and each
 * "group:NAME". In a world these are the space's, if it has the type. */
SYN_API syn_status syn_engine_get_read_audience_at(const syn_engine *engine, syn_type_id type_id,
                                                   uint32_t index, syn_text *out_name);

/** Lists who may write them, in the same way. */
SYN_API syn_status syn_engine_get_write_audience_at(const syn_engine *engine, syn_type_id type_id,
                                                    uint32_t index, syn_text *out_name);

#ifdef __cplusplus
}
#endif
#endif
