#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "log.h"

/** Files besides connections: the database, the listener, the standard streams. */
enum { SPARE_FILES = 64 };

/* libwebsockets sizes its tables by this limit, so it is lowered as well as raised. */
static void fit_open_files(uint32_t *max_connections) {
    struct rlimit files;
    rlim_t wanted = (rlim_t)*max_connections + SPARE_FILES;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) {
        return;
    }
    struct rlimit fitted = {wanted < files.rlim_max ? wanted : files.rlim_max, files.rlim_max};
    rlim_t granted = setrlimit(RLIMIT_NOFILE, &fitted) == 0 ? fitted.rlim_cur : files.rlim_cur;
    if (granted < wanted) {
        *max_connections = granted > SPARE_FILES ? (uint32_t)(granted - SPARE_FILES) : 1;
        syn_server_log("the limit on open files leaves room for %u connections", *max_connections);
    }
}

void syn_system_prepare(uint32_t *max_connections) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    fit_open_files(max_connections);
}

syn_error syn_system_describe(int code) {
    syn_error fault;
    syn_error_set(&fault, SYN_OK, "%s", strerror(code));
    return fault;
}

syn_error syn_system_fault(void) {
    return syn_system_describe(errno);
}

static bool turn_on(int descriptor, int level, int option) {
    return setsockopt(descriptor, level, option, &(int){1}, sizeof(int)) == 0;
}

static bool make_nonblocking(int descriptor) {
    return fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0 &&
           fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0;
}

bool syn_socket_prepare_listener(syn_socket socket) {
    return make_nonblocking(socket) && turn_on(socket, SOL_SOCKET, SO_REUSEADDR);
}

bool syn_socket_prepare_connection(syn_socket socket) {
    return make_nonblocking(socket) && turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
}

bool syn_socket_address_was_in_use(void) {
    return errno == EADDRINUSE;
}

void syn_socket_close(syn_socket socket) {
    (void)close(socket);
}
