/* Authority that ended only because its holder stayed away past the grace period. What the holder
 * wrote under it still counts, until another peer claims or writes the same thing.
 *
 * Each is kept as a hold whose `peer` is a hash of the holder's session id, since after the
 * retention the holder comes back under another number. Its `epoch` is the first that lapsed: with
 * no rival since, any later one was the same holder's.
 * They belong to lapsed.c.
 */
#ifndef SYN_SERVER_SPACE_LAPSED_H
#define SYN_SERVER_SPACE_LAPSED_H

#include "rules/holds.h"
#include "space/sessions.h"
#include "world/edit.h"

void syn_lapsed_init(syn_space *space);
void syn_lapsed_free(syn_space *space);

/** Remembers what a session holds, whose grace period is about to end. */
void syn_lapse_holds(syn_space *space, syn_session *session);

/** Whether the running batch may write under this epoch, which has ended. */
bool syn_has_lapsed(const syn_space *space, const syn_hold *stated);

/* These forget what a rival has claimed or written. A NULL `user` is the server. */

void syn_lapsed_note_use(syn_space *space, syn_id entity, syn_type_id type_id,
                         const syn_session *user);
void syn_lapsed_note_edit(syn_space *space, const syn_entry *entries, uint32_t count);

void syn_write_lapsed(const syn_space *space, syn_buffer *out);

/** False when out of memory. */
bool syn_lapsed_load(syn_space *space, syn_reader *fields);

#endif
