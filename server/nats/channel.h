/* The channel, on plain NATS messages: each node has a subject. */
#ifndef SYN_SERVER_NATS_CHANNEL_H
#define SYN_SERVER_NATS_CHANNEL_H

#include "nats/bus.h"

syn_status syn_channel_start(syn_bus *bus, syn_storage_signal signal, syn_channel **out_channel,
                             syn_error *error);

/** Accepts NULL. */
void syn_channel_stop(syn_channel *channel);

/** Waits a moment for a sign of life from a node's channel. Safe on any thread. */
syn_status syn_channel_probe(syn_bus *bus, syn_node node, syn_error *error);

#endif
