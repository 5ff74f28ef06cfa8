/* All the tunnels of a node: out to the owners of the spaces that its peers ask for, and in from
 * other nodes, whose peers it puts in the hub like its own. Only the event loop calls it. */
#ifndef SYN_SERVER_RELAY_H
#define SYN_SERVER_RELAY_H

#include "cluster/tunnel.h"
#include "hub/hub.h"

typedef struct syn_relay syn_relay;

/** Borrows both. NULL when out of memory. */
syn_relay *syn_relay_create(syn_channel *channel, syn_hub *hub);

/** Every tunnel from syn_relay_open must be closed. Does not use the channel. Accepts NULL. */
void syn_relay_destroy(syn_relay *relay);

/** Leads a member that has an `owner` there, and sends its hello. The member's notice is then
 * called when the tunnel has a message, has room or has ended. NULL when out of memory. */
syn_tunnel *syn_relay_open(syn_relay *relay, syn_member *member, uint64_t now);

/** Has the next step flush a tunnel from syn_relay_open. Call it after a put or a pop. */
void syn_relay_touch(syn_tunnel *tunnel);

/** Frees a tunnel from syn_relay_open. Call syn_tunnel_end first, while there is a channel. */
void syn_relay_close(syn_tunnel *tunnel);

/** Does all that is due. True if it called the hub, which then needs a step. */
bool syn_relay_step(syn_relay *relay, uint64_t now);

/** When the next step is due if nothing arrives, or UINT64_MAX. */
uint64_t syn_relay_deadline(const syn_relay *relay);

/** Ends the tunnels that lead out, so that their peers move to another node. */
void syn_relay_stop(syn_relay *relay);

/** How many tunnels lead out. Accepts NULL. */
uint32_t syn_relay_count(const syn_relay *relay);

#endif
