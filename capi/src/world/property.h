/* What scripts and bindings need of properties beyond the public API. The wrappers take their
 * declaration from generator/swig/syntity.i, since they see only the public headers. */
#ifndef SYN_WORLD_PROPERTY_H
#define SYN_WORLD_PROPERTY_H

#include "syntity/property.h"

/** Refuses a value that has no syn_value form, with the usual message and effect on a transaction.
 * `text` describes the value, such as "None". Gives SYN_ERR_TYPE. */
syn_status syn_refuse_value(syn_world *world, syn_component component, uint32_t key,
                            const char *text, uint32_t text_length);

#endif
