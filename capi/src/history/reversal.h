/* Takes changes back, as ordinary edits of the host.
 *
 * Each part is an edit of its own. It is left out if this world shows that it has changed since,
 * and else has conditions by which the server judges the same.
 */
#ifndef SYN_HISTORY_REVERSAL_H
#define SYN_HISTORY_REVERSAL_H

#include "history/change.h"

typedef struct syn_reversal {
    syn_world *world;
    const syn_change *part; /**< The change that the part under way is about, or NULL. */
    /** That part is skipped, for the reason that is the world's error. */
    void (*skip)(struct syn_reversal *reversal);
} syn_reversal;

/** Fails if the changes need an entity that has left the world's view. */
syn_status syn_check_in_view(syn_world *world, const syn_change_list *changes);

/** Takes the changes back, from the last. Outside an edit. */
void syn_reverse_changes(syn_reversal *reversal, syn_change_list *changes);

#endif
