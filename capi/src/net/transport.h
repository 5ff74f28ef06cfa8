/* One WebSocket connection and the clocks: all that differs between native builds and browsers. */
#ifndef SYN_NET_TRANSPORT_H
#define SYN_NET_TRANSPORT_H

#include "base/error.h"

typedef struct syn_transport syn_transport;

typedef enum syn_transport_state {
    SYN_TRANSPORT_OPENING,
    SYN_TRANSPORT_OPEN,
    SYN_TRANSPORT_CLOSED
} syn_transport_state;

/** The WebSocket subprotocol that both sides name. */
#define SYN_SUBPROTOCOL "syntity"

/** Starts to connect, without blocking. `ca_file` may be empty. A message longer than
 * `max_message_bytes` closes the connection. */
syn_status syn_transport_open(const char *url, const char *ca_file, uint32_t max_message_bytes,
                              syn_transport **out_transport, syn_error *error);

/** Sends what it can at once, closes and frees. Never blocks. Accepts NULL. */
void syn_transport_close(syn_transport *transport);

/** In the child of a fork, forgets a transport without touching its socket. Accepts NULL. */
void syn_transport_disown(syn_transport *transport);

/** Keeps a copy of a last message, for a browser to send when it leaves the page: the program is
 * not told of that. Does nothing elsewhere. */
void syn_transport_set_farewell(syn_transport *transport, const uint8_t *bytes, uint32_t length);

/** Moves bytes both ways, waiting up to `timeout_ms` for a message or a new state where the
 * platform can wait. Messages that arrived before a close can still be received. */
syn_transport_state syn_transport_pump(syn_transport *transport, uint32_t timeout_ms);

/** Why a closed transport ended. */
const syn_error *syn_transport_error(const syn_transport *transport);

/** Queues a copy of one binary message on an open transport. */
syn_status syn_transport_send(syn_transport *transport, const uint8_t *bytes, uint32_t length);

/** Roughly how many of the queued bytes have yet to leave. */
uint64_t syn_transport_unsent(const syn_transport *transport);

/** Takes the next message, which lives until the next receive or pump. False if there is none. */
bool syn_transport_receive(syn_transport *transport, const uint8_t **out_bytes,
                           uint32_t *out_length);

/** Whether this platform can block at all. */
bool syn_transport_can_wait(void);

/** Passes time while there is no transport to wait on. Does nothing where blocking is impossible.
 */
void syn_transport_sleep(uint32_t timeout_ms);

/** Writes a line to the error stream, or to a browser's console. */
void syn_transport_complain(const char *text);

/** Milliseconds on a clock that never goes back. */
uint64_t syn_transport_now(void);

#endif
