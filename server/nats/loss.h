/* Saved commits that are missing from the end of a log: finding that, and going on without them. */
#ifndef SYN_SERVER_NATS_LOSS_H
#define SYN_SERVER_NATS_LOSS_H

#include "nats/chain.h"
#include "nats/tally.h"

/** Gives SYN_ERR_STORAGE if the log ends before `count`, which was read before that end was. */
syn_status syn_loss_check(syn_tally *tally, const syn_chain *chain, syn_count count,
                          syn_error *error);

/** Lets every node serve what is left of a space. `loss` is SPACE:COMMIT, as the check words it, so
 * a flag that is left in place accepts no later loss. */
syn_status syn_loss_accept(syn_bus *bus, syn_tally *tally, const char *loss, syn_error *error);

#endif
