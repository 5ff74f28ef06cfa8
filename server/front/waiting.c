/* How the event loop waits for its sockets.
 *
 * libwebsockets polls every socket in each wait, so a message would cost time for every peer. The
 * loop therefore watches the sockets itself, and has libwebsockets serve those that have events.
 * Waking for a message costs more than sending one, so those of a space that gathers changes are
 * deferred: they are read together, just before its next frame.
 *
 * Only libwebsockets knows what requests, handshakes and closing sockets wait for. It does the
 * waiting while they are active, and otherwise sweeps all sockets now and then.
 */
#include <errno.h>

#include "front/front.h"

enum {
    /** A deferred message, which may be a ping, waits so long at most. */
    LONGEST_DEFERRAL_MS = 25,
    /** libwebsockets does the waiting for so long after an event of its own. */
    LENT_MS = 2,
    /** Between sweeps while a connection is no WebSocket, and while all are. */
    REQUEST_SWEEP_MS = 25,
    PEER_SWEEP_MS = 500,
    LONGEST_WAIT_MS = 60000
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

void syn_server_lend_waiting(syn_server *server) {
    server->lent_until = syn_server_now(server) + LENT_MS;
}

bool syn_server_has_read_ahead(const syn_server *server) {
    enum { FOR_EVER = -1 }; /* No timer shortens that wait, so 0 means input. */
    return lws_service_adjust_timeout(server->context, FOR_EVER, 0) == 0;
}

/* Watching. */

static void serve_socket(void *user, syn_socket socket, uint8_t events) {
    syn_server *server = user;
    struct lws_pollfd event = {.fd = socket};
    event.events = event.revents = (short)((events & SYN_READABLE ? LWS_POLLIN : 0) |
                                           (events & SYN_WRITABLE ? LWS_POLLOUT : 0));
    server->was_called_back = false;
    if (events != SYN_STIRRED) {
        (void)lws_service_fd(server->context, &event);
    }
    if (!server->was_called_back) {
        syn_server_lend_waiting(server);
    }
}

static uint64_t sweep_due(const syn_server *server) {
    if (server->sockets > (int64_t)server->peers + SYN_OWN_SOCKETS) {
        return server->swept_at + REQUEST_SWEEP_MS;
    }
    return server->swept_at + (server->peers > 0 ? PEER_SWEEP_MS : LONGEST_WAIT_MS);
}

static bool watch(syn_server *server, uint64_t due, uint64_t now) {
    if (server->deferred_peers == 0) {
        server->deferred_since = now;
    } else if (due > server->deferred_since + LONGEST_DEFERRAL_MS) {
        due = server->deferred_since + LONGEST_DEFERRAL_MS;
    }
    uint64_t end = due < sweep_due(server) ? due : sweep_due(server);
    if (!syn_watcher_serve(server->urgent, end > now ? (int)(end - now) : 0, 1, serve_socket,
                           server)) {
        return false;
    }
    if (server->deferred_peers == 0 || syn_server_now(server) < due) {
        return true;
    }
    server->deferred_since = syn_server_now(server);
    return syn_watcher_serve(server->deferred, 0, server->deferred_peers, serve_socket, server);
}

bool syn_serve_sockets(syn_server *server, uint64_t due) {
    uint64_t now = syn_server_now(server);
    syn_stalls_mind(server, now);
    if (!server->urgent || server->farewell_ends_at || now < server->lent_until) {
        return due > now ? wait_for_all(server, due, now) : sweep(server);
    }
    bool has_input_put_aside = lws_service_adjust_timeout(server->context, 1, 0) == 0;
    return has_input_put_aside || now >= sweep_due(server) ? sweep(server)
                                                           : watch(server, due, now);
}
