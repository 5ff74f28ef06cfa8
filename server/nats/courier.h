/* The courier, on plain NATS messages: each node has a subject. */
#ifndef SYN_SERVER_NATS_COURIER_H
#define SYN_SERVER_NATS_COURIER_H

#include "nats/bus.h"

syn_status syn_courier_start(syn_bus *bus, syn_storage_signal signal, syn_courier **out_courier,
                             syn_error *error);

/** Accepts NULL. */
void syn_courier_stop(syn_courier *courier);

/** Waits a moment for a sign of life from a node's courier. Safe on any thread. */
syn_status syn_courier_probe(syn_bus *bus, syn_node node, syn_error *error);

#endif
