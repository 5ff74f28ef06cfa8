/* Making one connection to NATS. */
#ifndef SYN_SERVER_NATS_CONNECTION_H
#define SYN_SERVER_NATS_CONNECTION_H

#include "nats/bus.h"

/** Reads the files of credentials and certificates afresh. The library then reconnects by itself
 * after most faults, but not all: see syn_bus_reconnect. */
syn_status syn_nats_connect(const syn_cluster_config *config, syn_node node,
                            natsConnection **out_connection, syn_error *error);

#endif
