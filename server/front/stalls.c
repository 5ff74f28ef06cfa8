/* Requests that wait for room in their sockets. libwebsockets reads nothing during an answer, so it
 * spins on whatever the client sends meanwhile, or on its half of a close. And it writes nothing to
 * a socket that it has been told not to read. So such a socket is not read only while it is full.
 */
#include "front/http.h"

/** Each look at one is a call of the system, so the more there are, the rarer the looks. */
enum { LOOKS_PER_MS = 16 };

void syn_stall_begin(syn_web_request *request) {
    SYN_ASSERT(!request->is_stalled);
    request->is_stalled = true;
    LIST_INSERT_HEAD(&request->server->stalls, request, among_stalls);
}

void syn_stall_end(syn_web_request *request) {
    if (request->is_stalled) {
        request->is_stalled = request->is_unheard = false;
        LIST_REMOVE(request, among_stalls);
    }
}

/* One that is not read still ends libwebsockets' wait once it has room. */
void syn_stalls_mind(syn_server *server, uint64_t now) {
    if (LIST_EMPTY(&server->stalls) || now < server->stalls_due) {
        return;
    }
    bool has_read_ahead = syn_server_has_read_ahead(server);
    uint32_t count = 0;
    syn_web_request *each = NULL;
    LIST_FOREACH(each, &server->stalls, among_stalls) {
        syn_socket_readiness socket = syn_socket_look(lws_get_socket_fd(each->socket));
        bool is_unheard =
            socket.is_full && (each->is_unheard || socket.has_input || has_read_ahead);
        if (is_unheard != each->is_unheard) {
            each->is_unheard = is_unheard;
            (void)lws_rx_flow_control(each->socket, !is_unheard);
            syn_server_lend_waiting(server);
        }
        count++;
    }
    server->stalls_due = now + 1 + count / LOOKS_PER_MS;
}
