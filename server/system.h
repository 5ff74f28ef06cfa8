/* What the server does differently on each system, apart from storage/disk.h. */
#ifndef SYN_SERVER_SYSTEM_H
#define SYN_SERVER_SYSTEM_H

#include "base/error.h"

#if defined(_WIN32)
#include <ws2tcpip.h>
typedef SOCKET syn_socket;
#define SYN_NO_SOCKET INVALID_SOCKET
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <sys/socket.h>
typedef int syn_socket;
#define SYN_NO_SOCKET (-1)
#endif

/** Readies the process for so many connections, or lowers the number. */
void syn_system_prepare(uint32_t *max_connections);

/** How many cores this process may use. At least 1. */
uint32_t syn_system_count_cores(void);

/** Has the calling thread give way to the others of the process, where the system can. */
void syn_system_lower_priority(void);

/** On a clock that never goes back. */
uint64_t syn_system_microseconds(void);

/** Gives the system's words, as `text`, for one of its codes of error. */
syn_error syn_system_describe(int code);

/** The same for the last failure on this thread. */
syn_error syn_system_fault(void);

/** Before binding: the socket will not block, and a server that restarts can have its port. */
bool syn_socket_prepare_listener(syn_socket socket);

/** The socket will not block, nor delay short writes. */
bool syn_socket_prepare_connection(syn_socket socket);

/** Whether that was the last failure on this thread. */
bool syn_socket_address_was_in_use(void);

/** Makes two sockets that will not block, of which the first reads what the second sends. Close
 * those that are not SYN_NO_SOCKET, also after a failure. */
bool syn_socket_make_pair(syn_socket out_pair[2]);

typedef struct syn_socket_readiness {
    bool has_input; /**< Its end counts too. */
    bool is_full;   /**< A write would have to wait. */
} syn_socket_readiness;

/** Does not wait. */
syn_socket_readiness syn_socket_look(syn_socket socket);

void syn_socket_close(syn_socket socket);

#endif
