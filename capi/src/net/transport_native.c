/* The native transport: libcurl makes the connection (DNS, proxy, TLS), and we frame it. */
#include "net/transport.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>

#include "base/hash.h"
#include "base/text.h"
#include "net/curl_handle.h"
#include "net/framer.h"
#include "net/handshake.h"

#if defined(_WIN32)
#include <windows.h>
#define poll WSAPoll
#else
#include <poll.h>
#endif

enum {
    CHUNK_BYTES = 32768,
    /** One pump reads no more than this, so that a flood cannot hold the host. */
    READ_BUDGET_BYTES = 8 << 20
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
    syn_framer framer;

    /* TLS must be offered the same bytes at the same address after a write that would block, so
     * they wait here, and nothing joins them while `stalled`. */
    uint8_t outgoing[CHUNK_BYTES];
    uint32_t outgoing_start;
    uint32_t outgoing_end;
    bool stalled;
    bool unwritable; /**< Reading goes on, since the server's reason may be waiting. */
};

/** Keeps the first reason. */
static void end(syn_transport *transport, syn_status status, const char *reason) {
    if (transport->phase != PHASE_CLOSED) {
        transport->phase = PHASE_CLOSED;
        syn_error_set(&transport->error, status, "%s", reason);
    }
}

/* libcurl waits until a whole record of Schannel's has left. Windows takes any amount at once while
 * its buffer is not full, so asking first keeps that from blocking. */
static bool may_write(const syn_transport *transport) {
#if defined(_WIN32)
    return poll(&(struct pollfd){.fd = transport->socket, .events = POLLOUT}, 1, 0) != 0;
#else
    (void)transport;
    return true;
#endif
}

/** Writes until nothing is left or the socket is full. */
static void write_pending(syn_transport *transport) {
    while (!transport->unwritable) {
        if (!transport->stalled && !syn_framer_write(&transport->framer, transport->outgoing,
                                                     CHUNK_BYTES, &transport->outgoing_end)) {
            end(transport, SYN_ERR_NETWORK, "a WebSocket frame could not be made");
            return;
        }
        uint32_t length = transport->outgoing_end - transport->outgoing_start;
        if (length == 0) {
            return;
        }
        size_t sent = 0;
        const uint8_t *bytes = transport->outgoing + transport->outgoing_start;
        CURLcode code = may_write(transport)
                            ? curl_easy_send(transport->curl.easy, bytes, length, &sent)
                            : CURLE_AGAIN;
        transport->stalled = sent < length;
        transport->unwritable = code != CURLE_OK && code != CURLE_AGAIN;
        transport->outgoing_start += (uint32_t)sent;
        if (sent == 0) {
            return;
        }
        if (!transport->stalled) {
            transport->outgoing_start = transport->outgoing_end = 0;
        }
    }
}

static void read_frames(syn_transport *transport, syn_text bytes) {
    if (syn_framer_read(&transport->framer, bytes, &transport->error) != SYN_OK) {
        transport->phase = PHASE_CLOSED;
    }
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

static syn_transport_state state_of(const syn_transport *transport) {
    if (transport->phase == PHASE_CLOSED) {
        return SYN_TRANSPORT_CLOSED;
    }
    return transport->phase == PHASE_OPEN ? SYN_TRANSPORT_OPEN : SYN_TRANSPORT_OPENING;
}

syn_transport_state syn_transport_pump(syn_transport *transport, uint32_t timeout_ms) {
    syn_framer_release(&transport->framer);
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
        if (syn_framer_has_messages(&transport->framer) || state_of(transport) != before ||
            now >= deadline || (drained && !await(transport, (int)(deadline - now)))) {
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
    uint8_t nonce[SYN_HANDSHAKE_NONCE_BYTES];
    if (!syn_random_bytes(nonce, sizeof nonce)) {
        return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
    }
    syn_buffer request = {0};
    syn_handshake_begin(&transport->handshake, url, nonce, &request);
    _Static_assert(2 * SYN_MAX_URL_BYTES < CHUNK_BYTES, "a request fits in one chunk");
    if (!request.failed) {
        memcpy(transport->outgoing, request.data, request.length);
        transport->outgoing_end = syn_short_length(&request);
    }
    syn_buffer_free(&request);
    return transport->outgoing_end ? SYN_OK : syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
}

syn_status syn_transport_open(const char *url, const char *ca_file, uint32_t max_message_bytes,
                              syn_transport **out_transport, syn_error *error) {
    *out_transport = NULL;
    syn_url parsed;
    SYN_TRY(syn_url_parse_space(syn_text_of(url), &parsed, error));
    syn_transport *transport = syn_calloc(1, sizeof *transport);
    if (!transport) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    transport->framer.max_message_bytes = max_message_bytes;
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
         * They are written before the close is queued, since that would overtake them. */
        write_pending(transport);
        (void)read_available(transport);
        syn_framer_close(&transport->framer);
        write_pending(transport);
    }
    if (transport->multi) {
        (void)curl_multi_remove_handle(transport->multi, transport->curl.easy);
    }
    syn_curl_close(&transport->curl);
    if (transport->multi) {
        (void)curl_multi_cleanup(transport->multi);
    }
    syn_framer_free(&transport->framer);
    syn_buffer_free(&transport->response);
    syn_free(transport);
}

/* libcurl's handles are left as they are: freeing them would end the parent's TLS session, and
 * close a descriptor whose number the child may have used again. */
void syn_transport_disown(syn_transport *transport) {
    if (transport) {
        syn_framer_free(&transport->framer);
        syn_buffer_free(&transport->response);
        syn_free(transport);
    }
}

void syn_transport_set_farewell(syn_transport *transport, const uint8_t *bytes, uint32_t length) {
    (void)transport, (void)bytes, (void)length;
}

const syn_error *syn_transport_error(const syn_transport *transport) {
    return &transport->error;
}

syn_status syn_transport_send(syn_transport *transport, const uint8_t *bytes, uint32_t length) {
    if (transport->phase != PHASE_OPEN) {
        return SYN_ERR_NETWORK;
    }
    if (!syn_framer_send(&transport->framer, bytes, length)) {
        end(transport, SYN_ERR_MEMORY, "out of memory");
        return SYN_ERR_MEMORY;
    }
    write_pending(transport);
    return SYN_OK;
}

uint64_t syn_transport_unsent(const syn_transport *transport) {
    return (uint64_t)syn_framer_unwritten(&transport->framer) + transport->outgoing_end -
           transport->outgoing_start;
}

bool syn_transport_receive(syn_transport *transport, const uint8_t **out_bytes,
                           uint32_t *out_length) {
    return syn_framer_receive(&transport->framer, out_bytes, out_length);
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

void syn_transport_complain(const char *text) {
    (void)fprintf(stderr, "syntity: %s\n", text);
}

uint64_t syn_transport_now(void) {
#if defined(_WIN32)
    /* GetTickCount64 moves in steps as long as a frame. */
    LARGE_INTEGER counter;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)((double)counter.QuadPart * 1e3 / (double)frequency.QuadPart);
#else
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
#endif
}
