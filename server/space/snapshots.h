/* What a peer is sent when it joins, or has fallen behind. */
#ifndef SYN_SERVER_SPACE_SNAPSHOTS_H
#define SYN_SERVER_SPACE_SNAPSHOTS_H

#include "space/packets.h"
#include "view/stream.h"

/** The entities as a joiner once got them, and the effects since, which later joiners share. It
 * belongs to snapshots.c. */
typedef struct syn_shared_snapshot {
    syn_shared_parts parts; /**< Empty while there is none. */
    syn_stream since;       /**< The effects that are not among the parts yet. */
    uint64_t entity_bytes;
    uint64_t effect_bytes; /**< Among the parts. */
    uint64_t kept_until;
} syn_shared_snapshot;

/** The link gets frames from then on. `for_interest` says that a new interest is the only reason.
 */
void syn_send_snapshot(syn_link *link, bool for_interest);

/** Answers a READY, from a link that fell behind or could not follow a change. */
void syn_handle_ready(syn_link *link);

void syn_snapshots_note_edit(syn_space *space, const syn_entry *entries, uint32_t count);

/** Has the next joiner's made afresh. Links keep what they have queued. */
void syn_snapshots_drop_shared(syn_space *space);

/** Does so once no one has needed it for a while. */
void syn_snapshots_expire(syn_space *space);

#endif
