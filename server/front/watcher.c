#include "front/watcher.h"

#if defined(__linux__)

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { EVENTS_AT_ONCE = 256, STIRRED_BIT = 32 };

struct syn_watcher {
    int descriptor;
    struct epoll_event ready[EVENTS_AT_ONCE];
};

syn_status syn_watcher_create(syn_watcher **out_watcher, syn_error *error) {
    syn_watcher *watcher = *out_watcher = syn_malloc(sizeof *watcher);
    if (!watcher) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    watcher->descriptor = epoll_create1(EPOLL_CLOEXEC);
    return watcher->descriptor >= 0
               ? SYN_OK
               : syn_error_set(error, SYN_ERR_NETWORK, "cannot watch sockets: %s",
                               syn_system_fault().text);
}

void syn_watcher_destroy(syn_watcher *watcher) {
    if (watcher && watcher->descriptor >= 0) {
        (void)close(watcher->descriptor);
    }
    syn_free(watcher);
}

static bool control(syn_watch watch, int operation, syn_socket socket) {
    struct epoll_event event = {
        .events = (watch.events & (SYN_READABLE | SYN_STIRRED) ? EPOLLIN : 0U) |
                  (watch.events & SYN_WRITABLE ? EPOLLOUT : 0U),
        .data.u64 = (uint64_t)socket | (uint64_t)(watch.events == SYN_STIRRED) << STIRRED_BIT};
    return epoll_ctl(watch.watcher->descriptor, operation, socket, &event) == 0;
}

bool syn_watch_change(syn_watch *watch, syn_socket socket, syn_watch wanted) {
    if (watch->events && (!wanted.events || wanted.watcher != watch->watcher)) {
        (void)control(*watch, EPOLL_CTL_DEL, socket);
        watch->events = 0;
    }
    if (wanted.events != watch->events &&
        !control(wanted, watch->events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, socket)) {
        return false;
    }
    *watch = wanted;
    return true;
}

static uint8_t events_of(struct epoll_event event) {
    if (event.data.u64 >> STIRRED_BIT || event.events & (EPOLLHUP | EPOLLERR)) {
        return SYN_STIRRED;
    }
    return (uint8_t)((event.events & EPOLLIN ? SYN_READABLE : 0) |
                     (event.events & EPOLLOUT ? SYN_WRITABLE : 0));
}

bool syn_watcher_serve(syn_watcher *watcher, int timeout_ms, uint32_t most,
                       void (*serve)(void *user, syn_socket socket, uint8_t events), void *user) {
    int count = EVENTS_AT_ONCE;
    for (uint32_t served = 0; count == EVENTS_AT_ONCE && served < most; served += EVENTS_AT_ONCE) {
        count = epoll_wait(watcher->descriptor, watcher->ready, EVENTS_AT_ONCE,
                           served > 0 ? 0 : timeout_ms);
        for (int index = 0; index < count; index++) {
            struct epoll_event event = watcher->ready[index];
            serve(user, (syn_socket)(uint32_t)event.data.u64, events_of(event));
        }
    }
    return count >= 0 || errno == EINTR;
}

#else

syn_status syn_watcher_create(syn_watcher **out_watcher, syn_error *error) {
    (void)error;
    *out_watcher = NULL;
    return SYN_OK;
}

void syn_watcher_destroy(syn_watcher *watcher) {
    (void)watcher;
}

bool syn_watch_change(syn_watch *watch, syn_socket socket, syn_watch wanted) {
    (void)socket;
    *watch = wanted;
    return true;
}

bool syn_watcher_serve(syn_watcher *watcher, int timeout_ms, uint32_t most,
                       void (*serve)(void *user, syn_socket socket, uint8_t events), void *user) {
    (void)watcher, (void)timeout_ms, (void)most, (void)serve, (void)user;
    return false;
}

#endif
