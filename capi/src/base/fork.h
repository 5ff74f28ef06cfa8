/* Noticing a fork, after which a child must neither repeat its parent's random numbers nor use its
 * parent's sockets. */
#ifndef SYN_BASE_FORK_H
#define SYN_BASE_FORK_H

#include "base/common.h"

/** Differs between a process, its ancestors and its living siblings. Keep a copy beside what must
 * not be inherited. It changes only in a new child, which has one thread. */
extern uint64_t syn_process_mark; // NOLINT(*-non-const-global-variables)

/** Makes a sequence of syn_random_next go another way than in any other process. */
void syn_random_reseed(uint64_t *state);

#endif
