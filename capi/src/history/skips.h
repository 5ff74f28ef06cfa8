/* The skips that wait to be read. */
#ifndef SYN_HISTORY_SKIPS_H
#define SYN_HISTORY_SKIPS_H

#include "history/history.h"

typedef struct syn_kept_skip {
    syn_tracked_edit part;
    syn_status status;
    syn_blob *reason;
} syn_kept_skip;

/** A zeroed one is empty. */
typedef struct syn_skips {
    SYN_QUEUE(syn_kept_skip) all;
    syn_blob *lent;
} syn_skips;

/** Without memory it keeps less. */
void syn_skips_add(syn_skips *skips, const syn_tracked_edit *part, syn_status status,
                   syn_text reason);

/** False if the ticket has no more. */
bool syn_skips_take(syn_skips *skips, syn_ticket ticket, syn_skip *out_skip);

void syn_skips_free(syn_skips *skips);

#endif
