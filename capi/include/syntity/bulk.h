/* Many entities or values in one call. Each call is all or nothing, and its error names the row.
 *
 * A property is given by name, or by key in decimal, so the components may be of several types.
 * Values are packed: a bool in one byte, an int in an int64_t, a float or a vector in floats, and
 * a double in a double.
 */
#ifndef SYNTITY_BULK_H
#define SYNTITY_BULK_H

#include "syntity/base.h"
#include "syntity/entity.h"
#include "syntity/value.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Makes `count` unnamed root entities, each with one component of every type in `type_ids`.
 * `out_entities` gets `count` handles. `out_components` gets `count` handles for the first type,
 * then `count` for the next, and so on. Either may be NULL. */
SYN_API syn_status syn_bulk_create(syn_world *world, uint32_t count, const syn_type_id *type_ids,
                                   uint32_t type_count, syn_lifetime lifetime,
                                   syn_entity *out_entities, syn_component *out_components);

/** Copies a property of each component to `out_bytes`, which must have exactly the size needed. */
SYN_API syn_status syn_bulk_read(syn_world *world, const syn_component *components,
                                 uint32_t component_count, const char *name, uint32_t name_length,
                                 syn_value_type type, uint8_t *out_bytes, uint32_t byte_count);

/** Validates and writes a property of each component. */
SYN_API syn_status syn_bulk_write(syn_world *world, const syn_component *components,
                                  uint32_t component_count, const char *name, uint32_t name_length,
                                  syn_value_type type, const uint8_t *bytes, uint32_t byte_count);

#ifdef __cplusplus
}
#endif
#endif
