/* What the parts of the libwebsockets front share. */
#ifndef SYN_SERVER_FRONT_H
#define SYN_SERVER_FRONT_H

#include <libwebsockets.h>
#include <stdatomic.h>

#include "cluster/relay.h"
#include "server.h"
#include "system.h"

struct syn_server {
    syn_server_config config;
    struct lws_context *context;
    struct lws_vhost *vhost;
    lws_sorted_usec_list_t timer;
    uint64_t timer_due;
    syn_storage *storage;
    syn_hub *hub;
    syn_relay *relay; /**< NULL outside a cluster. */
    uint64_t clock_offset;
    atomic_bool stop_requested;
    syn_socket listener; /**< SYN_NO_SOCKET once libwebsockets owns it. */
    char address[SYN_MAX_URL_BYTES];
    int64_t sockets;     /**< All that libwebsockets holds, the listener included. */
    uint32_t peers;      /**< Those that are WebSockets. */
    bool is_mid_message; /**< The last turn of the loop read part of a long message. */
    uint64_t connections_refused;
    uint64_t requests_refused;
};

static inline syn_server *syn_server_of(struct lws *socket) {
    return lws_context_user(lws_get_context(socket));
}

/** Milliseconds since 1970, on a clock that does not jump when the system's is set. */
uint64_t syn_server_now(const syn_server *server);

/** Has the hub stepped before the loop next waits. */
void syn_server_hurry(syn_server *server);

/* listener.c */

/** Binds the configured address, and fills in `listener` and `address`. */
syn_status syn_listener_open(syn_server *server, syn_error *error);

/** Hands the connections that wait to libwebsockets. */
void syn_listener_accept(syn_server *server, syn_socket listener);

/* routes.c. Those with an int give what the libwebsockets callback should return. */

/** What libwebsockets keeps for each connection, zeroed at first. */
typedef struct syn_download {
    syn_text unsent; /**< The rest of an embedded file. */
} syn_download;

int syn_route_request(struct lws *socket, const char *path);
int syn_route_write(struct lws *socket);
int syn_route_upgrade(struct lws *socket, const char *protocol);

/** Reads the name of the space from the path of an upgrade. */
syn_status syn_route_space(struct lws *socket, char out_name[SYN_MAX_SPACE_NAME_BYTES + 1],
                           syn_error *error);

/* metrics.c */

/** Appends the server's figures in Prometheus's text format. */
void syn_write_metrics(const syn_server *server, syn_buffer *out_text);

/* peer.c. Those with a result give what the libwebsockets callback should return. */

int syn_peer_open(struct lws *socket);
int syn_peer_receive(struct lws *socket, const uint8_t *bytes, size_t length);
int syn_peer_write(struct lws *socket);
void syn_peer_timer(struct lws *socket);
void syn_peer_close(struct lws *socket);

#endif
