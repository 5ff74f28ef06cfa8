/* A node's lease: a message that it renews and JetStream expires. It covers all the spaces whose
 * logs name the node, so that it costs the same for one space as for thousands. */
#ifndef SYN_SERVER_NATS_LEASE_H
#define SYN_SERVER_NATS_LEASE_H

#include "nats/bus.h"

typedef struct syn_lease syn_lease;

/** Takes the lease, and renews it on a thread, which raises `signal` when the term changes.
 * While it cannot, that thread logs why and replaces the connection. A NATS that has no room for a
 * lease does not stop the start. */
syn_status syn_lease_take(syn_bus *bus, syn_storage_signal signal, syn_lease **out_lease,
                          syn_error *error);

/** Lets others take this node's spaces at once, and frees the lease. Accepts NULL. */
void syn_lease_give_up(syn_lease *lease);

/** As `term` in storage.h. Safe on any thread. */
uint64_t syn_lease_term(syn_lease *lease);

/** Whether the last renewal failed because NATS has no room. Safe on any thread. */
bool syn_lease_lacks_room(syn_lease *lease);

/** When this node last got back a lapsed lease or a lost connection, on the clock of syn_bus_now;
 * or 0. Safe on any thread. */
uint64_t syn_lease_recovered_at(syn_lease *lease);

/** Whether JetStream still has a lease of that node's. */
syn_status syn_lease_is_held(syn_bus *bus, syn_node node, bool *out_held, syn_error *error);

#endif
