/* The applier's operations that merge: differences and conditions. */
#ifndef SYN_RULES_MERGES_H
#define SYN_RULES_MERGES_H

#include "rules/applier.h"

/** For a DIFFERENCE whose column is bound, and whose component has been found. */
syn_status syn_apply_difference(syn_applier *applier, const syn_operation *operation,
                                syn_ref component);

/** The same for a LIST. */
syn_status syn_apply_list(syn_applier *applier, const syn_operation *operation, syn_ref component);

/** Fails with SYN_ERR_CONFLICT unless a REQUIRE_VALUE or a REQUIRE_ENTITY holds. */
syn_status syn_check_condition(syn_applier *applier, const syn_operation *operation);

/* These refuse an undo that would take away a value which it has not required. */

syn_status syn_check_component_required(const syn_applier *applier, syn_ref component);
syn_status syn_check_entity_required(const syn_applier *applier, uint32_t entity);

#endif
