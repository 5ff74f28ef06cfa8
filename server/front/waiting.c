/* How the event loop waits for its sockets.
 *
 * libwebsockets polls them all, and returns for each message. While a space gathers changes that
 * sends none sooner, and costs more than all the sending. So the loop then dozes: it watches only
 * the sockets that cannot wait, and has libwebsockets sweep all of them when the space is due.
 */
#include <errno.h>

#include "front/front.h"

enum {
    /** Whatever a doze does not watch for, such as a reply to a ping, waits so long at most. */
    LONGEST_DOZE_MS = 25,
    /** A sweep takes time for each socket. So with many, spaces that are due nearly together share
     * one: sweeps are a millisecond apart for each so many peers. */
    PEERS_PER_MS = 250,
    LONGEST_GAP_MS = 8,
    LONGEST_WAIT_MS = 60000,
    WAKER = 0,
    LISTENER = 1
};

/* Waking. */

void syn_server_wake(syn_server *server) {
    if (!atomic_exchange(&server->is_woken, true)) {
        int cause = errno; /* This may be a signal handler. */
        (void)send(server->waker[1], "", 1, 0);
        errno = cause;
    }
}

void syn_server_note_waking(syn_server *server) {
    char bytes[8];
    (void)recv(server->waker[0], bytes, sizeof bytes, 0);
    atomic_store(&server->is_woken, false);
}

/* Waiting in libwebsockets. */

/* It runs its timers and then waits, without returning in between. */
static void on_timer(lws_sorted_usec_list_t *timer) {
    syn_server *server = lws_container_of(timer, syn_server, timer);
    server->timer_due = 0;
    syn_server_wake(server);
}

/* libwebsockets rounds its waits down, and spins through the last millisecond before a timer. So
 * the timer is set a millisecond late: it ends the wait in time, and the step that follows every
 * wait does the work and moves it on. */
static void set_timer(syn_server *server, uint64_t due, uint64_t now) {
    if (due != server->timer_due) {
        uint64_t wait = due - now < LONGEST_WAIT_MS ? due - now : LONGEST_WAIT_MS;
        server->timer_due = due;
        lws_sul_schedule(server->context, 0, &server->timer, on_timer,
                         (lws_usec_t)(wait + 1) * LWS_US_PER_MS + 1);
    }
}

static bool wait_for_all(syn_server *server, uint64_t due, uint64_t now) {
    enum { WAIT = 0 };
    set_timer(server, due, now);
    bool is_served = lws_service(server->context, WAIT) >= 0;
    server->swept_at = syn_server_now(server);
    return is_served;
}

static bool sweep(syn_server *server) {
    enum { DO_NOT_WAIT = -1 };
    lws_sul_cancel(&server->timer);
    server->timer_due = 0;
    server->swept_at = syn_server_now(server);
    return lws_service(server->context, DO_NOT_WAIT) >= 0;
}

/* Dozing. */

/* Requests and handshakes take many turns, for events that only libwebsockets knows. */
static bool may_doze(const syn_server *server, uint64_t now) {
    bool has_only_peers = server->sockets <= (int64_t)server->peers + SYN_OWN_SOCKETS;
    return syn_hub_can_any_wait(server->hub) && !server->farewell_ends_at &&
           (has_only_peers || now >= server->requested_at + LONGEST_DOZE_MS) &&
           lws_service_adjust_timeout(server->context, 1, 0) > 0;
}

static bool list_watched(syn_server *server, uint64_t now) {
    server->watched.count = 0;
    if (!SYN_RESERVE(server->watched, server->peers + SYN_OWN_SOCKETS)) {
        return false;
    }
    struct pollfd *watched = server->watched.items;
    watched[WAKER] = (struct pollfd){.fd = server->waker[0], .events = POLLIN};
    watched[LISTENER] = (struct pollfd){.fd = server->listener, .events = POLLIN};
    server->watched.count =
        SYN_OWN_SOCKETS + syn_peers_list_urgent(server, now, watched + SYN_OWN_SOCKETS);
    return true;
}

/** False if it is an event that a sweep must take. */
static bool serve_watched(syn_server *server, uint32_t index) {
    struct pollfd *entry = &server->watched.items[index];
    if (index == LISTENER || (entry->revents & ~(POLLIN | POLLOUT))) {
        return false;
    }
    struct lws_pollfd event = {.fd = entry->fd};
    event.events = event.revents = (short)((entry->revents & POLLIN ? LWS_POLLIN : 0) |
                                           (entry->revents & POLLOUT ? LWS_POLLOUT : 0));
    return lws_service_fd(server->context, &event) >= 0;
}

static uint64_t end_of_doze(const syn_server *server, uint64_t due) {
    uint32_t gap = server->peers / PEERS_PER_MS;
    uint64_t earliest = server->swept_at + (gap < LONGEST_GAP_MS ? gap : LONGEST_GAP_MS);
    uint64_t latest = server->swept_at + LONGEST_DOZE_MS;
    return due < earliest ? earliest : due < latest ? due : latest;
}

static bool doze(syn_server *server, uint64_t due, uint64_t now) {
    uint64_t end = end_of_doze(server, due);
    if (now >= end || !list_watched(server, now)) {
        return sweep(server);
    }
    int ready = syn_socket_poll(server->watched.items, server->watched.count, (int)(end - now));
    bool is_served = ready > 0;
    for (uint32_t index = 0; is_served && index < server->watched.count; index++) {
        is_served = !server->watched.items[index].revents || serve_watched(server, index);
    }
    return (is_served && syn_server_now(server) < end) || sweep(server);
}

bool syn_serve_sockets(syn_server *server, uint64_t due) {
    uint64_t now = syn_server_now(server);
    if (may_doze(server, now)) {
        return doze(server, due, now);
    }
    return due > now ? wait_for_all(server, due, now) : sweep(server);
}
