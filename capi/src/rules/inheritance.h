/* An entity that goes to the root because its parent is gone keeps its owner and its rules. It gets
 * a copy of each Access that was above it, with the owner spelt out. */
#ifndef SYN_RULES_INHERITANCE_H
#define SYN_RULES_INHERITANCE_H

#include "rules/owners.h"
#include "wire/bytes.h"

/** Writes what an entity inherits from above. That is nothing where there is no Access. */
void syn_write_inherited(syn_rules *rules, uint32_t entity, syn_buffer *out);

/** Gives an entity what syn_write_inherited wrote. No guard is asked, and the cause is authority.
 */
syn_status syn_edit_inherit(syn_rules *rules, const syn_author *by, uint32_t entity,
                            syn_reader inherited);

/** Adds to `heirs` an entity whose parent is about to go. */
void syn_note_heir(syn_rules *rules, uint32_t entity, syn_buffer *heirs);

/** Has those that are roots now inherit. */
syn_status syn_edit_heirs(syn_rules *rules, const syn_author *author, const syn_buffer *heirs);

/** syn_edit_destroy, after which its children inherit. */
syn_status syn_destroy_keeping_rules(syn_rules *rules, const syn_author *author, uint32_t entity);

#endif
