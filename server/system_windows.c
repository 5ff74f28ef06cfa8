#include "system.h"

#include "log.h"

/** libwebsockets has tables for 30,000 sockets here. */
enum { MOST_CONNECTIONS = 29000 };

void syn_system_prepare(uint32_t *max_connections) {
    /* A failure shows when the listener is made. */
    (void)WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    if (*max_connections > MOST_CONNECTIONS) {
        *max_connections = MOST_CONNECTIONS;
        syn_server_log("Windows leaves room for %u connections", *max_connections);
    }
}

syn_error syn_system_describe(int code) {
    syn_error fault = {0};
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  (DWORD)code, 0, fault.text, sizeof fault.text, NULL);
    while (length > 0 && strchr(". \r\n", fault.text[length - 1])) {
        fault.text[--length] = 0;
    }
    if (length == 0) {
        syn_error_set(&fault, SYN_OK, "Windows error %d", code);
    }
    return fault;
}

syn_error syn_system_fault(void) {
    return syn_system_describe((int)GetLastError());
}

static bool make_nonblocking(syn_socket socket) {
    return ioctlsocket(socket, (long)FIONBIO, &(u_long){1}) == 0;
}

/* A port is free at once here, and SO_REUSEADDR would let two servers share one. */
bool syn_socket_prepare_listener(syn_socket socket) {
    return make_nonblocking(socket);
}

bool syn_socket_prepare_connection(syn_socket socket) {
    return make_nonblocking(socket) &&
           setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int)) == 0;
}

bool syn_socket_address_was_in_use(void) {
    return WSAGetLastError() == WSAEADDRINUSE;
}

void syn_socket_close(syn_socket socket) {
    (void)closesocket(socket);
}
