/* The native transport: libcurl makes the connection (DNS, proxy, TLS), and wslay frames it. */
#include "net/transport.h"

#include <errno.h>
#include <limits.h>
#include <time.h>

#include "base/hash.h"
#include "base/text.h"
#include "net/curl_handle.h"
#include "net/handshake.h"

#include <wslay/wslay.h>

#if defined(_WIN32)
#include <windows.h>
#define poll WSAPoll
#else
#include <poll.h>
#endif

enum {
    CHUNK_BYTES = 32768,
    /** One pump reads no more than this, so that a flood cannot hold the host. */
    READ_BUDGET_BYTES = 8 << 20,
    /** An inbox that grew past this for a snapshot is not kept. */
    KEPT_INBOX_BYTES = 1 << 20
};

typedef enum phase { PHASE_DIALING, PHASE_UPGRADING, PHASE_OPEN, PHASE_CLOSED } phase;

struct syn_transport {
    phase phase;
    syn_error error;
    syn_curl curl;
    CURLM *multi;
    curl_socket_t socket;
    syn_handshake handshake;
    syn_buffer response;
    wslay_event_context_ptr framer;
    uint32_t max_message_bytes;

    /* Messages, each after its length. Those in [taken, whole) are ready; the rest is arriving. */
    syn_buffer inbox;
    uint32_t taken;
    uint32_t whole;
    bool in_data_frame;
    syn_text unframed; /**< Bytes that have been read and that wslay has yet to see. */

    /* TLS must be offered the same bytes at the same address after a write that would block, so
     * they wait here, and nothing joins them while `stalled`. */
    uint8_t outgoing[CHUNK_BYTES];
    uint32_t outgoing_start;
    uint32_t outgoing_end;
    bool stalled;
    bool unwritable; /**< Reading goes on, since the server's reason may be waiting. */

    uint8_t masks[256];
    uint32_t masks_left;
};

/** Keeps the first reason. */
static void end(syn_transport *transport, syn_status status, const char *reason) {
    if (transport->phase != PHASE_CLOSED) {
        transport->phase = PHASE_CLOSED;
        syn_error_set(&transport->error, status, "%s", reason);
    }
}

static ssize_t give_bytes(wslay_event_context_ptr framer, uint8_t *out_bytes, size_t capacity,
                          int flags, void *self) {
    (void)flags;
    syn_transport *transport = self;
    syn_text *unframed = &transport->unframed;
    uint32_t length = capacity < unframed->length ? (uint32_t)capacity : unframed->length;
    if (length == 0 || transport->phase == PHASE_CLOSED) {
        wslay_event_set_error(framer, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(out_bytes, unframed->data, length);
    *unframed = (syn_text){unframed->data + length, unframed->length - length};
    return (ssize_t)length;
}

static ssize_t take_bytes(wslay_event_context_ptr framer, const uint8_t *bytes, size_t length,
                          int flags, void *self) {
    (void)flags;
    syn_transport *transport = self;
    size_t room = transport->stalled ? 0 : CHUNK_BYTES - transport->outgoing_end;
    if (room == 0) {
        wslay_event_set_error(framer, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    length = length < room ? length : room;
    memcpy(transport->outgoing + transport->outgoing_end, bytes, length);
    transport->outgoing_end += (uint32_t)length;
    return (ssize_t)length;
}

static int make_mask(wslay_event_context_ptr framer, uint8_t *out_bytes, size_t length,
                     void *self) {
    syn_transport *transport = self;
    if (transport->masks_left < length) {
        if (!syn_random_bytes(transport->masks, sizeof transport->masks)) {
            wslay_event_set_error(framer, WSLAY_ERR_CALLBACK_FAILURE);
            return -1;
        }
        transport->masks_left = sizeof transport->masks;
    }
    transport->masks_left -= (uint32_t)length;
    memcpy(out_bytes, transport->masks + transport->masks_left, length);
    return 0;
}

static uint32_t arriving_length(const syn_transport *transport) {
    return transport->inbox.length - transport->whole - (uint32_t)sizeof(uint32_t);
}

static void on_frame(wslay_event_context_ptr framer,
                     const struct wslay_event_on_frame_recv_start_arg *frame, void *self) {
    (void)framer;
    syn_transport *transport = self;
    transport->in_data_frame = !wslay_is_ctrl_frame(frame->opcode);
    if (frame->opcode == WSLAY_TEXT_FRAME) {
        end(transport, SYN_ERR_PROTOCOL, "the server sent text, not a binary message");
    } else if (frame->opcode == WSLAY_BINARY_FRAME) {
        syn_buffer_append(&transport->inbox, &(uint32_t){0}, sizeof(uint32_t));
    }
    if (transport->inbox.failed) {
        end(transport, SYN_ERR_MEMORY, "out of memory");
    }
    if (transport->in_data_frame && transport->phase == PHASE_OPEN &&
        frame->payload_length > transport->max_message_bytes - arriving_length(transport)) {
        end(transport, SYN_ERR_LIMIT, "the server sent a message over the size limit");
    }
}

static void on_chunk(wslay_event_context_ptr framer,
                     const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *self) {
    (void)framer;
    syn_transport *transport = self;
    if (transport->in_data_frame && transport->phase == PHASE_OPEN) {
        syn_buffer_append(&transport->inbox, chunk->data, chunk->data_length);
        if (transport->inbox.failed) {
            end(transport, SYN_ERR_MEMORY, "out of memory");
        }
    }
}

static void on_message(wslay_event_context_ptr framer,
                       const struct wslay_event_on_msg_recv_arg *message, void *self) {
    (void)framer;
    syn_transport *transport = self;
    if (transport->phase != PHASE_OPEN) {
        return;
    }
    if (message->opcode == WSLAY_BINARY_FRAME) {
        uint32_t length = arriving_length(transport);
        memcpy(transport->inbox.data + transport->whole, &length, sizeof length);
        transport->whole = transport->inbox.length;
    } else if (message->opcode == WSLAY_CONNECTION_CLOSE) {
        syn_text reason = syn_text_of("");
        if (message->msg_length > 2) {
            reason = (syn_text){(const char *)message->msg + 2, (uint32_t)message->msg_length - 2};
        }
        transport->phase = PHASE_CLOSED;
        syn_error_set(&transport->error, SYN_ERR_NETWORK,
                      "the server closed the connection with code %u%s%s", message->status_code,
                      reason.length ? ": " : "", reason.length ? syn_quote(reason).text : "");
    }
}

/** Writes until nothing is left or the socket is full. */
static void write_pending(syn_transport *transport) {
    while (!transport->unwritable) {
        if (wslay_event_want_write(transport->framer) && wslay_event_send(transport->framer) != 0) {
            end(transport, SYN_ERR_NETWORK, "a WebSocket frame could not be made");
            return;
        }
        uint32_t length = transport->outgoing_end - transport->outgoing_start;
        if (length == 0) {
            return;
        }
        size_t sent = 0;
        CURLcode code = curl_easy_send(
            transport->curl.easy, transport->outgoing + transport->outgoing_start, length, &sent);
        transport->stalled = sent < length;
        transport->unwritable = code != CURLE_OK && code != CURLE_AGAIN;
        transport->outgoing_start += (uint32_t)sent;
        if (transport->stalled) {
            return;
        }
        transport->outgoing_start = transport->outgoing_end = 0;
    }
}

static void read_frames(syn_transport *transport, syn_text bytes) {
    transport->unframed = bytes;
    if (wslay_event_recv(transport->framer) != 0) {
        end(transport, SYN_ERR_MEMORY, "out of memory");
    } else if (!wslay_event_want_read(transport->framer)) {
        end(transport, SYN_ERR_PROTOCOL, "the server sent a malformed WebSocket frame");
    }
    transport->unframed = (syn_text){0};
}

/** No bytes mean that the connection has ended. */
static void read_response(syn_transport *transport, syn_text bytes) {
    syn_buffer_append(&transport->response, bytes.data, bytes.length);
    if (transport->response.failed) {
        end(transport, SYN_ERR_MEMORY, "out of memory");
        return;
    }
    syn_text received = syn_buffer_text(&transport->response);
    uint32_t length = 0;
    syn_status status = syn_handshake_finish(&transport->handshake, received, bytes.length == 0,
                                             &length, &transport->error);
    if (status == SYN_OK) {
        transport->phase = PHASE_OPEN;
        read_frames(transport, (syn_text){received.data + length, received.length - length});
        syn_buffer_free(&transport->response);
    } else if (status != SYN_PENDING) {
        transport->phase = PHASE_CLOSED;
    }
}

/** False if it stopped before the socket was empty. */
static bool read_available(syn_transport *transport) {
    char chunk[CHUNK_BYTES];
    for (size_t total = 0; total < READ_BUDGET_BYTES && transport->phase != PHASE_CLOSED;) {
        size_t length = 0;
        CURLcode code = curl_easy_recv(transport->curl.easy, chunk, sizeof chunk, &length);
        if (code == CURLE_AGAIN && !transport->unwritable) {
            return true;
        }
        syn_text bytes = {chunk, code == CURLE_OK ? (uint32_t)length : 0};
        if (transport->phase == PHASE_UPGRADING) {
            read_response(transport, bytes);
        } else if (bytes.length > 0) {
            read_frames(transport, bytes);
        } else {
            end(transport, SYN_ERR_NETWORK, "the connection was lost");
        }
        total += bytes.length;
    }
    return false;
}

static void dial(syn_transport *transport) {
    int count = 0;
    CURLMcode progress = curl_multi_perform(transport->multi, &count);
    if (progress != CURLM_OK) {
        end(transport, SYN_ERR_NETWORK, curl_multi_strerror(progress));
        return;
    }
    const CURLMsg *outcome = curl_multi_info_read(transport->multi, &count);
    if (!outcome) {
        return;
    }
    CURLcode code = outcome->data.result;
    if (code == CURLE_OK) {
        code = curl_easy_getinfo(transport->curl.easy, CURLINFO_ACTIVESOCKET, &transport->socket);
    }
    transport->phase = code == CURLE_OK ? PHASE_UPGRADING : PHASE_CLOSED;
    if (code != CURLE_OK) {
        syn_curl_error(&transport->curl, code, &transport->error);
    }
}

/** False if a signal came, which the host may want to act on. */
static bool await(syn_transport *transport, int timeout_ms) {
    if (transport->phase == PHASE_DIALING) {
        errno = 0;
        return curl_multi_poll(transport->multi, NULL, 0, timeout_ms, NULL) == CURLM_OK &&
               errno != EINTR;
    }
    struct pollfd watched = {.fd = transport->socket,
                             .events = transport->stalled ? POLLIN | POLLOUT : POLLIN};
    return poll(&watched, 1, timeout_ms) >= 0;
}

static void drop_taken(syn_transport *transport) {
    syn_buffer *inbox = &transport->inbox;
    if (transport->taken == 0) {
        return;
    }
    inbox->length -= transport->taken;
    memmove(inbox->data, inbox->data + transport->taken, inbox->length);
    transport->whole -= transport->taken;
    transport->taken = 0;
    if (inbox->length == 0 && inbox->capacity > KEPT_INBOX_BYTES) {
        syn_buffer_free(inbox);
    }
}

static syn_transport_state state_of(const syn_transport *transport) {
    if (transport->phase == PHASE_CLOSED) {
        return SYN_TRANSPORT_CLOSED;
    }
    return transport->phase == PHASE_OPEN ? SYN_TRANSPORT_OPEN : SYN_TRANSPORT_OPENING;
}

syn_transport_state syn_transport_pump(syn_transport *transport, uint32_t timeout_ms) {
    drop_taken(transport);
    syn_transport_state before = state_of(transport);
    uint64_t deadline = syn_transport_now() + (timeout_ms < INT_MAX ? timeout_ms : INT_MAX);
    while (transport->phase != PHASE_CLOSED) {
        bool drained = true;
        if (transport->phase == PHASE_DIALING) {
            dial(transport);
        }
        if (transport->phase == PHASE_UPGRADING || transport->phase == PHASE_OPEN) {
            write_pending(transport);
            drained = read_available(transport);
            write_pending(transport);
        }
        uint64_t now = syn_transport_now();
        if (transport->whole > 0 || state_of(transport) != before || now >= deadline ||
            (drained && !await(transport, (int)(deadline - now)))) {
            break;
        }
    }
    return state_of(transport);
}

static syn_status start_dialing(syn_transport *transport, const syn_url *url, const char *ca_file,
                                syn_error *error) {
    syn_buffer address = {0};
    syn_buffer_format(&address, "%s://%.*s/", url->secure ? "https" : "http",
                      (int)url->authority.length, url->authority.data);
    syn_status status =
        address.failed
            ? syn_error_set(error, SYN_ERR_MEMORY, "out of memory")
            : syn_curl_open(&transport->curl, syn_buffer_text(&address).data, ca_file, error);
    syn_buffer_free(&address);
    SYN_TRY(status);
    (void)curl_easy_setopt(transport->curl.easy, CURLOPT_CONNECT_ONLY, 1L);
    (void)curl_easy_setopt(transport->curl.easy, CURLOPT_HTTPPROXYTUNNEL, 1L);
    transport->multi = curl_multi_init();
    if (!transport->multi ||
        curl_multi_add_handle(transport->multi, transport->curl.easy) != CURLM_OK) {
        return syn_error_set(error, SYN_ERR_MEMORY, "libcurl could not start");
    }
    return SYN_OK;
}

static syn_status prepare_upgrade(syn_transport *transport, const syn_url *url, syn_error *error) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = give_bytes,
                                                           .send_callback = take_bytes,
                                                           .genmask_callback = make_mask,
                                                           .on_frame_recv_start_callback = on_frame,
                                                           .on_frame_recv_chunk_callback = on_chunk,
                                                           .on_msg_recv_callback = on_message};
    uint8_t nonce[SYN_HANDSHAKE_NONCE_BYTES];
    if (!syn_random_bytes(nonce, sizeof nonce)) {
        return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
    }
    syn_buffer request = {0};
    syn_handshake_begin(&transport->handshake, url, nonce, &request);
    _Static_assert(2 * SYN_MAX_URL_BYTES < CHUNK_BYTES, "a request fits in one chunk");
    wslay_event_context_ptr framer = NULL;
    if (!request.failed && wslay_event_context_client_init(&framer, &callbacks, transport) == 0) {
        transport->framer = framer;
        wslay_event_config_set_no_buffering(framer, 1);
        memcpy(transport->outgoing, request.data, request.length);
        transport->outgoing_end = request.length;
    }
    syn_buffer_free(&request);
    return transport->framer ? SYN_OK : syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
}

syn_status syn_transport_open(const char *url, const char *ca_file, uint32_t max_message_bytes,
                              syn_transport **out_transport, syn_error *error) {
    *out_transport = NULL;
    syn_url parsed;
    SYN_TRY(syn_url_parse_space(syn_text_of(url), &parsed, error));
    syn_transport *transport = calloc(1, sizeof *transport);
    if (!transport) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    transport->max_message_bytes = max_message_bytes;
    syn_status status = prepare_upgrade(transport, &parsed, error);
    if (status == SYN_OK) {
        status = start_dialing(transport, &parsed, ca_file, error);
    }
    if (status != SYN_OK) {
        syn_transport_close(transport);
        return status;
    }
    *out_transport = transport;
    return SYN_OK;
}

void syn_transport_close(syn_transport *transport) {
    if (!transport) {
        return;
    }
    if (transport->phase == PHASE_OPEN) {
        /* Closing with bytes unread resets the connection, and the last messages may go with it.
         * They are written before the close is queued, since wslay lets that overtake them. */
        write_pending(transport);
        (void)read_available(transport);
        (void)wslay_event_queue_close(transport->framer, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
        write_pending(transport);
    }
    if (transport->multi) {
        (void)curl_multi_remove_handle(transport->multi, transport->curl.easy);
    }
    syn_curl_close(&transport->curl);
    if (transport->multi) {
        (void)curl_multi_cleanup(transport->multi);
    }
    wslay_event_context_free(transport->framer);
    syn_buffer_free(&transport->response);
    syn_buffer_free(&transport->inbox);
    free(transport);
}

const syn_error *syn_transport_error(const syn_transport *transport) {
    return &transport->error;
}

syn_status syn_transport_send(syn_transport *transport, const uint8_t *bytes, uint32_t length) {
    if (transport->phase != PHASE_OPEN) {
        return SYN_ERR_NETWORK;
    }
    struct wslay_event_msg message = {WSLAY_BINARY_FRAME, bytes, length};
    if (wslay_event_queue_msg(transport->framer, &message) != 0) {
        end(transport, SYN_ERR_MEMORY, "out of memory");
        return SYN_ERR_MEMORY;
    }
    write_pending(transport);
    return SYN_OK;
}

uint64_t syn_transport_unsent(const syn_transport *transport) {
    return wslay_event_get_queued_msg_length(transport->framer) + transport->outgoing_end -
           transport->outgoing_start;
}

bool syn_transport_receive(syn_transport *transport, const uint8_t **out_bytes,
                           uint32_t *out_length) {
    if (transport->taken == transport->whole) {
        return false;
    }
    memcpy(out_length, transport->inbox.data + transport->taken, sizeof *out_length);
    *out_bytes = transport->inbox.data + transport->taken + sizeof *out_length;
    transport->taken += (uint32_t)sizeof *out_length + *out_length;
    return true;
}

bool syn_transport_can_wait(void) {
    return true;
}

void syn_transport_sleep(uint32_t timeout_ms) {
#if defined(_WIN32)
    Sleep(timeout_ms);
#else
    (void)poll(NULL, 0, timeout_ms < INT_MAX ? (int)timeout_ms : INT_MAX);
#endif
}

uint64_t syn_transport_now(void) {
#if defined(_WIN32)
    return GetTickCount64();
#else
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
#endif
}
