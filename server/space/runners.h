/* Chooses the one peer that runs an entity's Owner scripts and plug-ins. This part and each
 * session's ticks belong to runners.c.
 */
#ifndef SYN_SERVER_SPACE_RUNNERS_H
#define SYN_SERVER_SPACE_RUNNERS_H

#include "space/sessions.h"
#include "world/edit.h"

typedef struct syn_runners {
    syn_peer fittest; /**< The first of the fittest sessions, or 0 if none is fit. */
} syn_runners;

bool syn_session_offers_to_run(const syn_session *session);

/** False if the entity has an Owner plug-in, and the session no way to run one. */
bool syn_session_can_run(const syn_space *space, const syn_session *session, uint32_t entity);

bool syn_session_may_claim_scripts(const syn_space *space, const syn_session *session);

/** Whether the entity has an Owner script that only the server's own runner may run. */
bool syn_server_has_scripts_of(const syn_space *space, uint32_t entity);

/** Gives an entity's scripts the runner that they should have, and returns it, or 0. */
syn_peer syn_choose_runner(syn_space *space, uint32_t entity);

/** Does so for every entity. Call it when a session may have become fitter. */
void syn_choose_runners(syn_space *space);

void syn_runners_note_edit(syn_space *space, const syn_entry *entries, uint32_t count);

void syn_note_tick(syn_space *space, syn_session *session);

/** Notes that the session no longer ticks, and gives its scripts to fitter ones. */
void syn_runner_stop(syn_space *space, syn_session *session);

/** Does the same if it has gone too long without a tick. Gives the time to look again. */
uint64_t syn_runner_expire(syn_space *space, syn_session *session);

#endif
