/* The inside of a connection, shared by connection.c and leaving.c. */
#ifndef SYN_NET_CONNECTION_STATE_H
#define SYN_NET_CONNECTION_STATE_H

#include "client/client.h"
#include "net/connection.h"
#include "net/transport.h"
#include "world/world.h"

typedef enum syn_stay { SYN_STAYING, SYN_LEAVING, SYN_LEFT } syn_stay;

/** The last time that a save was seen to advance, and how things stood then. */
typedef struct syn_progress {
    uint64_t at;
    uint64_t moved_bytes;
    uint32_t unsaved_bytes;
    uint32_t links;
} syn_progress;

typedef struct syn_connection {
    syn_client *client;
    syn_transport *transport; /**< NULL between attempts, and once closed. */
    bool linked;              /**< Whether the client has been told that the transport is open. */
    uint64_t attended_at;
    uint32_t opening_ms;
    uint64_t retry_at;
    uint32_t retry_ms;
    uint64_t random;
    syn_world *world;

    syn_stay stay;
    syn_progress progress;
    uint64_t carried_bytes; /**< Given to and taken from transports, so far. */
    uint32_t links;         /**< How many transports have opened. */

    uint32_t address_count;
    uint32_t address_index;
    uint32_t failures; /**< Since it was last connected. */
    char *url;         /**< The address in use. */
    const char *ca_file;
    char addresses[]; /**< Followed by the texts of `url` and `ca_file`. */
} syn_connection;

/* connection.c */

/** NULL for a world that has never connected. In the child of a fork, it closes it first. */
syn_connection *syn_connection_of(const syn_world *world);

/** Forgets the delay that failed attempts have built up. */
void syn_connection_retry_now(syn_connection *self);

/** Writes what the client has queued, as far as that needs no wait, and closes the transport. */
void syn_connection_hang_up(syn_connection *self);

/* leaving.c */

/** Leaves as syn_world_disconnect does, for a world whose host will not hear the outcome. */
void syn_connection_leave_and_report(syn_connection *self);

#endif
