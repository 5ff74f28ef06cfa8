/* Whether NATS syncs a message to disk before it acknowledges it. */
#ifndef SYN_SERVER_NATS_SYNCING_H
#define SYN_SERVER_NATS_SYNCING_H

#include "nats/bus.h"

/** Fails if a NATS node shows that it does not, and logs a line if none shows whether it does. */
syn_status syn_check_syncing(natsConnection *connection, syn_error *error);

#endif
