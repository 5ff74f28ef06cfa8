/* The connection to NATS, and the names that a cluster uses there. Safe on any thread.
 *
 * In this folder SYN_ERR_NETWORK marks a failure that may pass, and SYN_ERR_STORAGE one that stays.
 */
#ifndef SYN_SERVER_NATS_BUS_H
#define SYN_SERVER_NATS_BUS_H

#include <nats/nats.h>

#include "cluster/cluster.h"
#include "net/url.h"

#define SYN_SPACES_STREAM "SYNTITY_SPACES"
#define SYN_LEASES_STREAM "SYNTITY_LEASES"

enum {
    /** JetStream forgets a lease so long after its last renewal. */
    SYN_LEASE_MS = 3000,
    /** How long a request may take. */
    SYN_REQUEST_MS = 2000,
    /** The same for one that is repeated until it works, such as while NATS elects a leader. */
    SYN_PROBE_MS = 1000,
    SYN_RETRY_MS = 100
};

typedef struct syn_bus {
    natsConnection *connection;
    jsCtx *streams;
    syn_node node;
    uint32_t max_bytes; /**< Of a part or a parcel: half the payload limit at most. */
} syn_bus;

typedef struct syn_subject {
    char text[SYN_MAX_SPACE_NAME_BYTES + 32];
} syn_subject;

/** `kind` is "log" or "part". */
syn_subject syn_space_subject(const char *kind, const char *space);

/** `kind` is "lease" or "node". */
syn_subject syn_node_subject(const char *kind, syn_node node);

/** Connects, and makes the streams if need be. Close it after a failure too. */
syn_status syn_bus_open(syn_bus *bus, const syn_cluster_config *config, syn_error *error);
void syn_bus_close(syn_bus *bus);

/** Words the failure of this thread's last NATS call, and gives SYN_ERR_NETWORK. */
syn_status syn_bus_fail(natsStatus status, const char *action, syn_error *error);

/** Asks the stream's leader for a subject's last message, which is NULL if there is none. */
syn_status syn_bus_last(const syn_bus *bus, const char *stream, const char *subject,
                        natsMsg **out_message, syn_error *error);

/** Milliseconds on a clock that never goes back, and runs on while the machine sleeps. */
uint64_t syn_bus_now(void);

#endif
