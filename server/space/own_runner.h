/* The server's own runner of scripts, as a space knows it. This part belongs to own_runner.c.
 *
 * It is always SYN_SERVER_PEER, and has the scripts even while it has no session, so that they
 * never pass to a peer. No peer is told of its session, which has no grace and is never stored.
 *
 * Its frames do not wait for the disk. What it does about them comes later in the log than they do,
 * so that is never saved without them; and its link ends when a commit fails.
 */
#ifndef SYN_SERVER_SPACE_OWN_RUNNER_H
#define SYN_SERVER_SPACE_OWN_RUNNER_H

#include "space/sessions.h"

typedef struct syn_own_runner {
    uint32_t entities;   /**< Those whose scripts it has. */
    syn_buffer messages; /**< The records that wait for its link. */
} syn_own_runner;

static inline bool syn_session_is_own(const syn_session *session) {
    return session->peer == SYN_SERVER_PEER;
}

void syn_own_runner_free(syn_space *space);

/** Its link, once that has a session; or NULL. */
syn_link *syn_own_runner_link(const syn_space *space);

/** The sessions that have not ended, without its own. */
uint32_t syn_count_peers(const syn_space *space);

void syn_own_runner_note_holder(syn_space *space, syn_peer from, syn_peer to);

/** Passes on the news, which waits if the runner has yet to join. */
void syn_tell_own_runner(syn_space *space);

/** Follows its first snapshot. */
void syn_own_runner_welcome(syn_link *link);

#endif
