/* Who holds what: authority over a type on an entity, or the running of its scripts. This part and
 * the rules' holds belong to authority.c. */
#ifndef SYN_SERVER_SPACE_AUTHORITY_H
#define SYN_SERVER_SPACE_AUTHORITY_H

#include "space/space.h"
#include "wire/encoder.h"

typedef struct syn_authority {
    uint64_t last_epoch;
} syn_authority;

/** Gives something to `peer`, or to none for 0, under a new epoch, and tells everyone. */
void syn_set_holder(syn_space *space, syn_id entity, syn_type_id type_id, syn_peer peer);

/** Makes `peer` the runner of an entity's scripts, at its own wish. */
void syn_set_claimed_runner(syn_space *space, syn_id entity, syn_peer peer);

/** Ends all that a peer holds. */
void syn_release_holds(syn_space *space, syn_peer peer);

/** Has new epochs follow this one, which a stored or a failed space has given out. */
void syn_set_last_epoch(syn_space *space, uint64_t epoch);

/** Runners are left out for storage. */
void syn_write_holders(const syn_space *space, syn_buffer *out, syn_audience audience);

/** False when out of memory. */
bool syn_holder_load(syn_space *space, syn_reader *fields);

#endif
