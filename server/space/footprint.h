/* Roughly how much of the server's memory entities take, for the bounds on that. */
#ifndef SYN_SERVER_SPACE_FOOTPRINT_H
#define SYN_SERVER_SPACE_FOOTPRINT_H

#include "space/sessions.h"

/** Of its session entities. Outside an edit only. */
int64_t syn_session_footprint(syn_space *space, syn_session *session);

/** What the entries add, or below zero what they take away. The texts of a removed component are
 * not taken away, since its row may have been used again. */
int64_t syn_footprint_growth(const syn_world *world, const syn_entry *entries, uint32_t count);

#endif
