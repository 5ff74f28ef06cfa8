/* Takes the place of libwebsockets 4.1's event loop for Windows, and is compiled as part of it.
 * That loop holds 63 sockets, mixes up their events when one closes, and never writes again to one
 * that was full. This one polls, and a datagram that it sends itself ends a wait. */
#include <stdbool.h>

#include "private-lib-core.h"

#define LONGEST_WAIT_MS 60000

/** 1 tells libwebsockets that the socket is not for it to watch. */
int lws_plat_pipe_create(struct lws *wsi) {
    struct sockaddr_in self = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *address = (struct sockaddr *)&self;
    int length = sizeof self;
    SOCKET waker = socket(AF_INET, SOCK_DGRAM, 0);
    if (bind(waker, address, length) || getsockname(waker, address, &length) ||
        connect(waker, address, length) || lws_plat_set_nonblocking(waker)) {
        closesocket(waker);
        waker = INVALID_SOCKET;
    }
    wsi->a.context->pt[(int)wsi->tsi].dummy_pipe_fds[0] = waker;
    return 1;
}

int lws_plat_pipe_signal(struct lws *wsi) {
    return send(wsi->a.context->pt[(int)wsi->tsi].dummy_pipe_fds[0], "", 1, 0) != 1;
}

void lws_plat_pipe_close(struct lws *wsi) {
    closesocket(wsi->a.context->pt[(int)wsi->tsi].dummy_pipe_fds[0]);
}

/** Serves the sockets that have events, and those with input that was put aside. */
int _lws_plat_service_forced_tsi(struct lws_context *context, int tsi) {
    struct lws_context_per_thread *thread = &context->pt[tsi];
    int forced = lws_service_flag_pending(context, tsi);
    for (unsigned index = 0; index < thread->fds_count;) {
        struct lws_pollfd *entry = &thread->fds[index];
        int closed = entry->revents ? lws_service_fd_tsi(context, entry, tsi) : 0;
        if (closed < 0) {
            return -1;
        }
        /* Another socket takes the place of a closed one. */
        index += !closed;
    }
    lws_service_do_ripe_rxflow(thread);
    return forced;
}

/* Windows reports a hang-up while input remains, so that is left for reading to find. */
static SHORT events_of(const WSAPOLLFD *polled) {
    bool ended = polled->revents & (POLLHUP | POLLERR | POLLNVAL);
    bool readable = polled->revents & POLLRDNORM || (ended && polled->events & POLLRDNORM);
    bool writable = polled->revents & POLLWRNORM || (ended && polled->events & POLLWRNORM);
    return (readable ? LWS_POLLIN : 0) | (writable ? LWS_POLLOUT : 0) |
           (polled->revents & (POLLERR | POLLNVAL) ? LWS_POLLHUP : 0);
}

static bool await_events(struct lws_context_per_thread *thread, int timeout_ms) {
    SOCKET waker = thread->dummy_pipe_fds[0];
    unsigned count = thread->fds_count;
    WSAPOLLFD *polled = waker == INVALID_SOCKET ? NULL : calloc(count + 1, sizeof *polled);
    if (!polled) {
        return false;
    }
    for (unsigned index = 0; index < count; index++) {
        const struct lws_pollfd *entry = &thread->fds[index];
        polled[index].events = (entry->events & LWS_POLLIN ? POLLRDNORM : 0) |
                               (entry->events & LWS_POLLOUT ? POLLWRNORM : 0);
        /* A paused socket that has hung up would end every wait at once. */
        polled[index].fd = polled[index].events ? entry->fd : INVALID_SOCKET;
    }
    polled[count] = (WSAPOLLFD){.fd = waker, .events = POLLRDNORM};
    bool waited = WSAPoll(polled, count + 1, timeout_ms) >= 0;
    for (unsigned index = 0; waited && index < count; index++) {
        thread->fds[index].revents = polled[index].events ? events_of(&polled[index]) : 0;
    }
    for (char byte = 0; polled[count].revents && recv(waker, &byte, 1, 0) > 0;) {
    }
    free(polled);
    return waited;
}

int _lws_plat_service_tsi(struct lws_context *context, int timeout_ms, int tsi) {
    struct lws_context_per_thread *thread = &context->pt[tsi];
    lws_usec_t until_timer =
        __lws_sul_service_ripe(thread->pt_sul_owner, LWS_COUNT_PT_SUL_OWNERS, lws_now_usecs());
    lws_usec_t wait_ms = LONGEST_WAIT_MS;
    if (timeout_ms < 0 || !lws_service_adjust_timeout(context, 1, tsi)) {
        wait_ms = 0;
    } else if (until_timer > 0 && until_timer / LWS_US_PER_MS < wait_ms) {
        wait_ms = until_timer / LWS_US_PER_MS;
    }
    bool served =
        await_events(thread, (int)wait_ms) && _lws_plat_service_forced_tsi(context, tsi) >= 0;
    return served ? 0 : -1;
}

int lws_plat_service(struct lws_context *context, int timeout_ms) {
    return _lws_plat_service_tsi(context, timeout_ms, 0);
}
