/* What a space records of the types that it holds. This part and the rules' type records belong to
 * types.c. */
#ifndef SYN_SERVER_SPACE_TYPES_H
#define SYN_SERVER_SPACE_TYPES_H

#include "space/space.h"
#include "wire/bytes.h"
#include "world/edit.h"

typedef struct syn_space_types {
    syn_table recorded_pools; /**< Those whose known columns all have records. */
} syn_space_types;

void syn_types_free(syn_space *space);

/** Records the types and keys that an edit is the first to use, and tells everyone. */
void syn_types_note_edit(syn_space *space, const syn_entry *entries, uint32_t count);

/** Drops the record of a key, or for SYN_WHOLE_TYPE all of the type's, and tells everyone. False if
 * there was none. */
bool syn_types_drop(syn_space *space, syn_type_id type_id, uint32_t key);

void syn_write_type_records(const syn_space *space, syn_buffer *out);

/** False when out of memory. */
bool syn_type_record_load(syn_space *space, syn_reader *fields);

#endif
