/* What a space records of data that its schema does not define. The rules' type records belong to
 * types.c. */
#ifndef SYN_SERVER_SPACE_TYPES_H
#define SYN_SERVER_SPACE_TYPES_H

#include "space/space.h"
#include "wire/bytes.h"
#include "world/edit.h"

/** Records the types and keys that an edit is the first to use, and tells everyone. */
void syn_types_note_edit(syn_space *space, const syn_entry *entries, uint32_t count);

/** Records what the schema defines and `next` does not, of the types that have components. */
void syn_types_keep_retired(syn_space *space, const syn_engine *next);

/** Puts out of use the keys of a new schema for which the space has recorded other types. */
void syn_types_review(syn_space *space);

/** The policy's `may_dispute`. */
bool syn_types_may_dispute(const syn_space *space, const syn_type_record *brought);

/** Drops the record of a key, or for SYN_WHOLE_TYPE all of the type's, and tells everyone. False if
 * there was none. */
bool syn_types_drop(syn_space *space, syn_type_id type_id, uint32_t key);

void syn_write_type_records(const syn_space *space, syn_buffer *out);

/** False when out of memory. */
bool syn_type_record_load(syn_space *space, syn_reader *fields);

#endif
