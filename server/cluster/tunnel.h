/* One end of a peer's connection as it runs between two nodes: whole messages both ways, in order,
 * over a channel that may lose datagrams. Nothing is sent twice. A gap or a silence ends the
 * tunnel, and the peer then resumes its session as after any lost connection. */
#ifndef SYN_SERVER_TUNNEL_H
#define SYN_SERVER_TUNNEL_H

#include "cluster/cluster.h"
#include "wire/bytes.h"

typedef enum syn_datagram_flag {
    SYN_PARCEL_TO_OWNER = 1, /**< It comes from the node that the peer is connected to. */
    SYN_PARCEL_LAST = 2
} syn_datagram_flag;

typedef struct syn_datagram_header {
    uint8_t flags;
    syn_node sender;
    uint64_t tunnel;   /**< A number that the peer's node chose. */
    uint64_t offset;   /**< How many bytes the sender has sent before these. */
    uint64_t consumed; /**< How many of ours it has passed on. */
} syn_datagram_header;

/** Zero it, and set the first five members. */
typedef struct syn_tunnel {
    syn_channel *channel;
    syn_node far_node;
    uint64_t number;
    bool leads_to_owner;
    uint64_t heard_at;

    bool has_ended; /**< Nothing more comes or goes. What has come can still be taken. */
    uint64_t spoke_at;
    syn_buffer outbox;
    uint64_t sent;
    uint64_t sent_and_consumed;
    syn_buffer inbox;
    uint32_t inbox_start;
    uint32_t peeked;
    uint64_t received;
    uint64_t consumed;
    uint64_t reported;
} syn_tunnel;

/** Leaves the reader at the datagram's bytes, or failed. */
syn_datagram_header syn_read_datagram_header(syn_reader *datagram);

void syn_tunnel_accept(syn_tunnel *tunnel, const syn_datagram_header *header, syn_reader bytes,
                       uint64_t now);

/** As syn_link_peek, headroom included. The bytes live until the next accept or pop. */
bool syn_tunnel_peek(syn_tunnel *tunnel, uint8_t **out_bytes, uint32_t *out_length);
void syn_tunnel_pop(syn_tunnel *tunnel);

/** False while the far end is behind, so that a slow reader holds back its writer. */
bool syn_tunnel_has_room(const syn_tunnel *tunnel);

/** Queues a message of at most SYN_MAX_WIRE_BYTES. */
void syn_tunnel_put(syn_tunnel *tunnel, const uint8_t *bytes, uint32_t length);

/** Sends what is queued or due, and notices silence. Call it several times a second. */
void syn_tunnel_flush(syn_tunnel *tunnel, uint64_t now);

/** Sends what is queued, and tells the far end that it is the last. */
void syn_tunnel_end(syn_tunnel *tunnel);

void syn_tunnel_free(syn_tunnel *tunnel);

#endif
