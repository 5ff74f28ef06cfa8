/* What a world keeps for its host, connected or not: its interest, and its last search's results.
 */
#ifndef SYN_INTEREST_KEPT_H
#define SYN_INTEREST_KEPT_H

#include "interest/interest.h"
#include "interest/search.h"

typedef struct syn_kept {
    syn_interest *interest; /**< The one to join with, or NULL for everything. */
    syn_matches matches;
} syn_kept;

/** Makes it at the first call. NULL when out of memory. */
syn_kept *syn_kept_of(syn_world *world);

/* These take over what they are given. */

void syn_keep_interest(syn_kept *kept, syn_interest *interest);
void syn_keep_matches(syn_kept *kept, syn_matches *matches);

#endif
