/* One WebSocket connection: carries whole messages between its socket and its member in the hub, or
 * the tunnel to the server that owns its space. */
#include "front/front.h"
#include "log.h"

_Static_assert(LWS_PRE <= SYN_LINK_HEADROOM, "lws_write puts its header in front of a message");

enum {
    PAUSE_MICROSECONDS = 50000,
    /** How long an ended link may take to read its goodbye. */
    LINGER_SECONDS = 2,
    /** One turn writes little more than this to a peer, so that a snapshot delays no other. */
    WRITE_BUDGET_BYTES = 256 << 10,
    /** One read may hold hundreds of short messages that each take long. So once a peer's have
     * taken this time, the rest wait for a break, in which the others are served. */
    WORK_BUDGET_MS = 10,
    BREAK_MS = 2,
    /** A peer may have closed behind the messages that wait, and writing to it would then reset the
     * socket and lose them. So nothing is written until its breaks are over, or for so long. */
    LONGEST_HOLD_MS = 500
};

typedef enum peer_turn {
    TURN_ORDINARY,
    TURN_BREAK,
    TURN_RESUMED /**< The messages that waited are running, and may need another break. */
} peer_turn;

typedef struct peer {
    syn_member member; /**< First, so that a member is its peer. */
    struct lws *socket;
    syn_tunnel *tunnel;
    syn_buffer message; /**< One that arrives in pieces. */
    peer_turn turn;
    uint64_t worked_ms; /**< On its messages since its last break, less the time between them. */
    uint64_t worked_until;
    uint64_t held_until;
    bool was_costly; /**< Its messages have taken time since the turn began. */
    bool paused;
    bool lingering;
} peer;

static int hang_up(struct lws *socket, enum lws_close_status code, const char *reason) {
    lws_close_reason(socket, code, (unsigned char *)reason, strlen(reason));
    return -1;
}

/** Reads the socket only while the hub takes messages, so that TCP holds back a fast sender. */
static void pace(peer *self, uint64_t now) {
    bool is_full = self->tunnel ? !self->tunnel->has_ended && !syn_tunnel_has_room(self->tunnel)
                                : !syn_hub_may_receive(&self->member, now);
    bool paused = is_full || self->turn == TURN_BREAK;
    if (paused != self->paused) {
        self->paused = paused;
        (void)lws_rx_flow_control(self->socket, !paused);
    }
    if (paused && self->turn == TURN_ORDINARY) {
        lws_set_timer_usecs(self->socket, PAUSE_MICROSECONDS);
    }
}

static void begin_turn(peer *self, peer_turn turn) {
    self->turn = turn;
    self->was_costly = false;
    lws_set_timer_usecs(self->socket, BREAK_MS * LWS_US_PER_MS);
}

/* Whole milliseconds do for short messages too: a tick falls within one as often as it is long. */
static void charge_work(peer *self, uint64_t began, uint64_t ended) {
    uint64_t gap = began - self->worked_until;
    self->worked_ms = (self->worked_ms > gap ? self->worked_ms - gap : 0) + ended - began;
    self->was_costly |= ended > began;
    self->worked_until = ended;
    if (self->worked_ms >= WORK_BUDGET_MS) {
        self->worked_ms = 0;
        if (self->turn == TURN_ORDINARY) {
            self->held_until = ended + LONGEST_HOLD_MS;
        }
        begin_turn(self, TURN_BREAK);
    }
}

static bool has_ended(const peer *self) {
    if (self->tunnel) {
        return self->tunnel->has_ended;
    }
    return self->member.broken || (self->member.link && syn_link_ended(self->member.link));
}

static void notice(syn_member *member) {
    peer *self = (peer *)member;
    if (member->owner && !self->tunnel) {
        syn_server *server = syn_server_of(self->socket);
        self->tunnel = syn_relay_open(server->relay, member, syn_server_now(server));
        member->broken = !self->tunnel;
    }
    if (!self->lingering && has_ended(self)) {
        self->lingering = true;
        lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, LINGER_SECONDS);
    }
    if (self->paused) {
        pace(self, syn_server_now(syn_server_of(self->socket)));
    }
    (void)lws_callback_on_writable(self->socket);
}

int syn_peer_open(struct lws *socket) {
    syn_server *server = syn_server_of(socket);
    peer *self = syn_calloc(1, sizeof *self);
    syn_error error;
    if (!self || syn_route_space(socket, self->member.space, &error) != SYN_OK) {
        syn_free(self);
        return -1;
    }
    self->socket = socket;
    self->member.notice = notice;
    lws_set_opaque_user_data(socket, self);
    server->peers++;
    syn_hub_enter(server->hub, &self->member, syn_server_now(server));
    return 0;
}

int syn_peer_receive(struct lws *socket, const uint8_t *bytes, size_t length) {
    syn_server *server = syn_server_of(socket);
    peer *self = lws_get_opaque_user_data(socket);
    if (!lws_frame_is_binary(socket)) {
        return hang_up(socket, LWS_CLOSE_STATUS_UNACCEPTABLE_OPCODE, "messages must be binary");
    }
    if (self->message.length + length > syn_hub_message_limit(&self->member)) {
        return hang_up(socket, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, "the message is too long");
    }
    bool last = lws_is_final_fragment(socket) && lws_remaining_packet_payload(socket) == 0;
    server->is_mid_message |= !last;
    if (!last || self->message.length > 0) {
        syn_buffer_append(&self->message, bytes, length);
        if (self->message.failed) {
            return hang_up(socket, LWS_CLOSE_STATUS_UNEXPECTED_CONDITION, "out of memory");
        }
        bytes = self->message.data;
        length = self->message.length;
    }
    if (last) {
        uint64_t now = syn_server_now(server);
        if (self->tunnel) {
            syn_tunnel_put(self->tunnel, bytes, (uint32_t)length);
            syn_relay_touch(self->tunnel);
        } else {
            syn_hub_receive(server->hub, &self->member, bytes, (uint32_t)length, now);
        }
        syn_buffer_free(&self->message);
        uint64_t ended = syn_server_now(server);
        charge_work(self, now, ended);
        pace(self, ended);
    }
    return 0;
}

int syn_peer_write(struct lws *socket) {
    peer *self = lws_get_opaque_user_data(socket);
    syn_link *link = self->member.link;
    syn_tunnel *tunnel = self->tunnel;
    if (self->member.broken) {
        return hang_up(socket, LWS_CLOSE_STATUS_UNEXPECTED_CONDITION, "out of memory");
    }
    if (self->turn != TURN_ORDINARY && syn_server_now(syn_server_of(socket)) < self->held_until) {
        return 0;
    }
    if (tunnel) {
        syn_relay_touch(tunnel);
    } else if (link) {
        syn_hub_wrote(&self->member);
    } else {
        return 0;
    }
    uint8_t *bytes = NULL;
    uint32_t length = 0;
    uint32_t written = 0;
    while (tunnel ? syn_tunnel_peek(tunnel, &bytes, &length)
                  : syn_link_peek(link, &bytes, &length)) {
        /* libwebsockets copies what the socket does not take: of one message at most. */
        if (written >= WRITE_BUDGET_BYTES || lws_partial_buffered(socket)) {
            return lws_callback_on_writable(socket) < 0 ? -1 : 0;
        }
        if (lws_write(socket, bytes, length, LWS_WRITE_BINARY) < 0) {
            return -1;
        }
        if (tunnel) {
            syn_tunnel_pop(tunnel);
        } else {
            syn_link_pop(link);
        }
        written += length;
    }
    if (!has_ended(self)) {
        return 0;
    }
    if (lws_partial_buffered(socket)) {
        return lws_callback_on_writable(socket) < 0 ? -1 : 0;
    }
    return hang_up(socket, LWS_CLOSE_STATUS_NORMAL,
                   tunnel ? "the way to the space's owner has closed" : "");
}

void syn_peer_timer(struct lws *socket) {
    peer *self = lws_get_opaque_user_data(socket);
    if (!self) {
        return;
    }
    if (self->turn == TURN_BREAK || (self->turn == TURN_RESUMED && self->was_costly)) {
        begin_turn(self, TURN_RESUMED);
    } else if (self->turn == TURN_RESUMED) {
        self->turn = TURN_ORDINARY;
        (void)lws_callback_on_writable(socket);
    }
    pace(self, syn_server_now(syn_server_of(socket)));
}

void syn_peer_close(struct lws *socket) {
    syn_server *server = syn_server_of(socket);
    peer *self = lws_get_opaque_user_data(socket);
    if (!self) {
        return;
    }
    if (server->config.hub.verbose) {
        const syn_error *reason = self->member.link ? syn_link_ended(self->member.link) : NULL;
        syn_server_log("%s: a connection ended: %s", self->member.space,
                       reason ? reason->text : "its socket closed");
    }
    lws_set_opaque_user_data(socket, NULL);
    if (self->tunnel) {
        if (server->storage) {
            syn_tunnel_end(self->tunnel);
        }
        syn_relay_close(self->tunnel, syn_server_now(server));
    }
    syn_hub_leave(server->hub, &self->member, syn_server_now(server));
    syn_buffer_free(&self->message);
    syn_free(self);
    server->peers--;
    syn_server_hurry(server);
}
