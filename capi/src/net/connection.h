/* What the network layer offers beyond the public API. */
#ifndef SYN_NET_CONNECTION_H
#define SYN_NET_CONNECTION_H

#include "base/error.h"
#include "syntity/connection.h"

/** How long until syn_world_poll has work if nothing arrives, or UINT32_MAX for never. */
uint32_t syn_connection_idle_ms(const syn_world *world);

/** Roughly how many bytes wait in the transport. Not in builds without networking. */
uint64_t syn_connection_unsent_bytes(const syn_world *world);

/** In the child of a fork, closes the connection that it inherited, with no word to the server. Not
 * in builds without networking. */
void syn_connection_notice_fork(const syn_world *world);

/** Lays a caller's options, which may be NULL, over the defaults, and checks them. Texts that were
 * NULL become empty ones. */
syn_status syn_connect_options_read(const syn_connect_options *given,
                                    syn_connect_options *out_options, syn_error *error);

/** Gives SYN_ERR_STATE, saying that the world cannot do `action`, inside a transaction or a tick.
 */
syn_status syn_connection_check_moment(syn_world *world, const char *action);

/** Does syn_ticket_wait in a world that has never connected, where only a call can be pending. */
syn_status syn_ticket_wait_offline(syn_world *world, syn_ticket ticket);

#endif
