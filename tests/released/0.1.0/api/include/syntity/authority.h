/* Authority: the sole right to add, change and remove one component type on one entity.
 *
 * It holds whether or not such a component exists. With no holder, any writer may write. Requests
 * follow this world's earlier edits, and their tickets carry the server's answer. Offline, and for
 * local entities, they are granted at once and change nothing.
 */
#ifndef SYNTITY_AUTHORITY_H
#define SYNTITY_AUTHORITY_H

#include "syntity/base.h"
#include "syntity/connection.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Takes the authority. The ticket fails with SYN_ERR_AUTHORITY if another peer holds it. */
SYN_API syn_status syn_authority_claim(syn_world *world, syn_entity entity, syn_type_id type_id,
                                       syn_ticket *out_ticket);

/** Gives up what this peer holds. */
SYN_API syn_status syn_authority_release(syn_world *world, syn_entity entity, syn_type_id type_id,
                                         syn_ticket *out_ticket);

/** Hands what this peer holds to `peer`. */
SYN_API syn_status syn_authority_transfer(syn_world *world, syn_entity entity, syn_type_id type_id,
                                          syn_peer peer, syn_ticket *out_ticket);

/** For an admin: gives it to `peer`, or to none for 0, whoever holds it. */
SYN_API syn_status syn_authority_assign(syn_world *world, syn_entity entity, syn_type_id type_id,
                                        syn_peer peer, syn_ticket *out_ticket);

/** Gives the holder as the server last said, or 0. A session entity is held by its creator. */
SYN_API syn_status syn_authority_get_holder(syn_world *world, syn_entity entity,
                                            syn_type_id type_id, syn_peer *out_peer);

/** Whether this world is the holder and its session lasts. It always is where requests are granted
 * at once: offline, for a local entity, and for a type that does not replicate. */
SYN_API syn_status syn_authority_is_own(syn_world *world, syn_entity entity, syn_type_id type_id,
                                        bool *out_own);

#ifdef __cplusplus
}
#endif
#endif
