/* Applies what the server has sent: snapshots, frames and answers. */
#ifndef SYN_CLIENT_INCOMING_H
#define SYN_CLIENT_INCOMING_H

#include "client/client.h"
#include "wire/definitions.h"

typedef struct syn_incoming {
    syn_definitions definitions;
    syn_author author; /**< Of what is being read. */
    uint64_t stream_time;
    syn_peer stream_author;
    bool leaves_out; /**< The space has components that this world does not. */
    /** It has asked for a snapshot, since what it holds may be incomplete. */
    bool is_stale;
} syn_incoming;

/** Forgets what only the last link's stream meant. */
void syn_incoming_reset(syn_incoming *incoming);

/** Asks for a snapshot, unless one is on its way. */
void syn_incoming_resync(syn_client *client);

/** Tells the host of the failure that is the world's message, as a refusal. */
syn_status syn_incoming_report(syn_client *client, syn_id entity, syn_log_level level);

#endif
