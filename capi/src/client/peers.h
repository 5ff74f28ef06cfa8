/* What a client knows of the peers, of who holds what, and of who runs which scripts. */
#ifndef SYN_CLIENT_PEERS_H
#define SYN_CLIENT_PEERS_H

#include "client/client.h"
#include "rules/holds.h"

typedef struct syn_known_peer {
    syn_peer peer;
    syn_role role;
    uint32_t flags;
    bool restated;
    syn_blob *user;
    syn_blob *name;
} syn_known_peer;

/** A change of holder whose last events wait until the world has its final state. */
typedef struct syn_handover {
    syn_id entity;
    syn_type_id type_id;
    syn_peer to;
    bool gained;
    bool lost;
    bool follows_another; /**< Of the same thing, in the same remote edit. */
    bool precedes_another;
} syn_handover;

typedef struct syn_peers {
    SYN_ARRAY(syn_known_peer) known;
    SYN_ARRAY(syn_handover) handovers;
    syn_holds handover_index; /**< Each epoch is an index into `handovers`. */
    uint32_t base_term;
    uint32_t last_term;
} syn_peers;

void syn_peers_free(syn_client *client);
/** For the rules. */
syn_text syn_peers_user_of(void *self, syn_peer peer);

syn_status syn_peers_read_peer(syn_client *client, syn_reader *fields);
syn_status syn_peers_remove_peer(syn_client *client, syn_peer peer);
syn_status syn_peers_set_holder(syn_client *client, const syn_hold *hold);

/** Queues a SYN_NOTICE, if the world has ever had a script. */
syn_status syn_peers_tell_scripts(syn_client *client, uint32_t kind, syn_peer peer, syn_role role,
                                  syn_text user, syn_text name);

/** Ends all that this world holds. */
syn_status syn_peers_lose_all(syn_client *client);

/** Before a snapshot, and once it has listed the peers and the holders: drops those it has not. */
void syn_peers_doubt(syn_client *client);
syn_status syn_peers_sweep(syn_client *client);

/** Gives the events that waited, if `status` is SYN_OK, and forgets them. */
syn_status syn_peers_tell(syn_client *client, syn_status status);

/** The hooks of the scripts' election. */
uint32_t syn_peers_runs_scripts(void *self, uint32_t entity, bool local_scope);
syn_status syn_peers_claim_runner(void *self, uint32_t entity);
bool syn_peers_player_at(void *self, uint32_t index, syn_peer_info *out_peer);

#endif
