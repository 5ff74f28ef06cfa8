/* The transport of Emscripten builds: the host's WebSocket, through transport_browser.js. */
#include <emscripten/emscripten.h>

#include "net/transport.h"

/* The functions of transport_browser.js, which describes them. */
int32_t syn_socket_open(const char *url, const char *protocol, const char *ca_file,
                        uint32_t max_message_bytes, char *out_reason, uint32_t capacity);
void syn_socket_close(int32_t socket);
syn_transport_state syn_socket_state(int32_t socket, char *out_reason, uint32_t capacity);
bool syn_socket_send(int32_t socket, const uint8_t *bytes, uint32_t length);
void syn_socket_set_farewell(int32_t socket, const uint8_t *bytes, uint32_t length);
void syn_console_error(const char *text);
double syn_socket_unsent(int32_t socket);
int32_t syn_socket_peek(int32_t socket);
void syn_socket_take(int32_t socket, uint8_t *out_bytes);

enum { REASON_BYTES = 512 };

struct syn_transport {
    int32_t socket;
    uint8_t *message; /* The one that was received last. */
    syn_error error;  /* Its status is SYN_OK until the transport closes. */
};

syn_status syn_transport_open(const char *url, const char *ca_file, uint32_t max_message_bytes,
                              syn_transport **out_transport, syn_error *error) {
    syn_transport *transport = syn_calloc(1, sizeof *transport);
    if (!transport) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    char reason[REASON_BYTES];
    transport->socket =
        syn_socket_open(url, SYN_SUBPROTOCOL, ca_file, max_message_bytes, reason, sizeof reason);
    if (!transport->socket) {
        syn_free(transport);
        return syn_error_set(error, SYN_ERR_NETWORK, "%s", reason);
    }
    *out_transport = transport;
    return SYN_OK;
}

static void drop_message(syn_transport *transport) {
    syn_free(transport->message);
    transport->message = NULL;
}

void syn_transport_close(syn_transport *transport) {
    if (transport) {
        syn_socket_close(transport->socket);
        drop_message(transport);
        syn_free(transport);
    }
}

void syn_transport_disown(syn_transport *transport) {
    syn_transport_close(transport); /* WebAssembly has no fork. */
}

void syn_transport_set_farewell(syn_transport *transport, const uint8_t *bytes, uint32_t length) {
    syn_socket_set_farewell(transport->socket, bytes, length);
}

syn_transport_state syn_transport_pump(syn_transport *transport, uint32_t timeout_ms) {
    (void)timeout_ms;
    drop_message(transport);
    if (transport->error.status != SYN_OK) {
        return SYN_TRANSPORT_CLOSED;
    }
    char reason[REASON_BYTES];
    syn_transport_state state = syn_socket_state(transport->socket, reason, sizeof reason);
    if (state == SYN_TRANSPORT_CLOSED) {
        syn_error_set(&transport->error, SYN_ERR_NETWORK, "%s", reason);
    }
    return state;
}

const syn_error *syn_transport_error(const syn_transport *transport) {
    return &transport->error;
}

syn_status syn_transport_send(syn_transport *transport, const uint8_t *bytes, uint32_t length) {
    if (transport->error.status == SYN_OK && !syn_socket_send(transport->socket, bytes, length)) {
        syn_error_set(&transport->error, SYN_ERR_NETWORK, "the connection takes no more data");
    }
    return transport->error.status;
}

uint64_t syn_transport_unsent(const syn_transport *transport) {
    return (uint64_t)syn_socket_unsent(transport->socket);
}

bool syn_transport_receive(syn_transport *transport, const uint8_t **out_bytes,
                           uint32_t *out_length) {
    drop_message(transport);
    int32_t length = syn_socket_peek(transport->socket);
    if (length < 0) {
        return false;
    }
    transport->message =
        syn_malloc((size_t)length + 1); /* An empty message needs an address too. */
    if (!transport->message) {
        syn_error_set(&transport->error, SYN_ERR_MEMORY, "out of memory");
        return false;
    }
    syn_socket_take(transport->socket, transport->message);
    *out_bytes = transport->message;
    *out_length = (uint32_t)length;
    return true;
}

bool syn_transport_can_wait(void) {
    return false;
}

void syn_transport_sleep(uint32_t timeout_ms) {
    (void)timeout_ms;
}

void syn_transport_complain(const char *text) {
    syn_console_error(text);
}

uint64_t syn_transport_now(void) {
    return (uint64_t)emscripten_get_now();
}
