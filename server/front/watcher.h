/* A set of sockets that can be waited for at a cost that follows their events, not their number.
 * Only Linux has one here. */
#ifndef SYN_SERVER_FRONT_WATCHER_H
#define SYN_SERVER_FRONT_WATCHER_H

#include "system.h"

typedef struct syn_watcher syn_watcher;

enum {
    SYN_READABLE = 1,
    SYN_WRITABLE = 2,
    /** Readable, for a socket that something else serves. Also a hang-up or an error, of any. */
    SYN_STIRRED = 4
};

/** How one socket is watched. With no events it is not. Closing the socket ends that too. */
typedef struct syn_watch {
    syn_watcher *watcher;
    uint8_t events;
} syn_watch;

/** Gives NULL, and no error, on a system that has none. */
syn_status syn_watcher_create(syn_watcher **out_watcher, syn_error *error);

/** Accepts NULL. */
void syn_watcher_destroy(syn_watcher *watcher);

/** Changes `watch` to `wanted`. False if the system is out of memory. */
bool syn_watch_change(syn_watch *watch, syn_socket socket, syn_watch wanted);

/** Waits so long at most, and calls `serve` for the sockets that have events, until it has served
 * `most` or a few more. False if the wait failed. */
bool syn_watcher_serve(syn_watcher *watcher, int timeout_ms, uint32_t most,
                       void (*serve)(void *user, syn_socket socket, uint8_t events), void *user);

#endif
