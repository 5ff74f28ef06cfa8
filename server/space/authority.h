/* Who holds what: authority over a type on an entity, or the running of its scripts. This part, the
 * rules' holds and each session's list of them belong to authority.c. */
#ifndef SYN_SERVER_SPACE_AUTHORITY_H
#define SYN_SERVER_SPACE_AUTHORITY_H

#include "space/sessions.h"
#include "wire/encoder.h"

typedef struct syn_authority {
    uint64_t last_epoch;
} syn_authority;

/** Gives something to `peer`, or to none for 0, under a new epoch, and tells everyone. */
void syn_set_holder(syn_space *space, syn_id entity, syn_type_id type_id, syn_peer peer);

/** Makes `peer` the runner of an entity's scripts, at its own wish. */
void syn_set_claimed_runner(syn_space *space, syn_id entity, syn_peer peer);

/** Lists each session's holds afresh, after a load or after sessions have come from another space.
 */
void syn_list_all_holds(syn_space *space);

/** The indexes of its holds among the rules'. They stay right until it is given another. */
const syn_index_list *syn_holds_of(syn_space *space, syn_session *session);

/** Ends all that a session holds. */
/** Judges whether a peer may hold a type, by the access rules. */
syn_status syn_check_holder(syn_space *space, const syn_writer *holder, uint32_t entity,
                            syn_type_id type_id);

/** Ends the holds of those who have lost the right to them. */
void syn_review_holds(syn_space *space);

/** Does so if an edit may have changed someone's rights. */
void syn_holds_note_edit(syn_space *space, const syn_entry *entries, uint32_t count);

void syn_release_holds(syn_space *space, syn_session *session);

/** Has new epochs follow this one, which a stored or a failed space has given out. */
void syn_set_last_epoch(syn_space *space, uint64_t epoch);

/** Runners are left out for storage. */
void syn_write_holders(const syn_space *space, syn_buffer *out, syn_audience audience);

/** False when out of memory. */
bool syn_holder_load(syn_space *space, syn_reader *fields);

#endif
