/* The server's life and its event loop. */
#include <errno.h>
#include <time.h>

#include "access/token.h"
#include "base/text.h"
#include "front/front.h"
#include "net/transport.h"

/* A clock that runs on while the machine sleeps, since tokens expire by it. */
#if defined(CLOCK_BOOTTIME)
#define STEADY_CLOCK CLOCK_BOOTTIME
#else
#define STEADY_CLOCK CLOCK_MONOTONIC
#endif

enum {
    /** How long a stop waits for peers to take their goodbyes. It always waits for the disk. */
    FAREWELL_MS = 2000,
    REQUEST_SECONDS = 10,
    LONGEST_DOZE_MS = 25
};

syn_server_config syn_server_defaults(void) {
    return (syn_server_config){
        .listen = "127.0.0.1:7420",
        .data_folder = "syntity-data",
        .max_connections = 10000,
        .hub = {.limits = syn_space_default_limits(), .max_spaces = 10000, .idle_ms = 60000},
    };
}

static uint64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

uint64_t syn_server_now(const syn_server *server) {
    return read_clock(STEADY_CLOCK) + server->clock_offset;
}

static void on_timer(lws_sorted_usec_list_t *timer);

/* libwebsockets rounds its waits down, and spins through the last millisecond before a timer. So
 * the timer is set a millisecond late: it ends the wait in time, and the step that follows every
 * wait does the work and moves it on. */
static void set_timer(syn_server *server, uint64_t due, uint64_t now) {
    enum { LONGEST_WAIT_MS = 60000 };
    if (due != server->timer_due) {
        uint64_t wait = due > now ? due - now : 0;
        wait = wait < LONGEST_WAIT_MS ? wait : LONGEST_WAIT_MS;
        server->timer_due = due;
        lws_sul_schedule(server->context, 0, &server->timer, on_timer,
                         (lws_usec_t)(wait ? wait + 1 : 0) * LWS_US_PER_MS + 1);
    }
}

/** The relay goes on both sides of the hub: it feeds it, then sends what it gives. */
static uint64_t step_in_cluster(syn_server *server, uint64_t now) {
    (void)syn_relay_step(server->relay, now);
    uint64_t due = syn_hub_step(server->hub, now);
    uint64_t relay_due =
        syn_relay_step(server->relay, now) ? now : syn_relay_deadline(server->relay);
    return due < relay_due ? due : relay_due;
}

static void step(syn_server *server) {
    enum { STOPPING_STEP_MS = 20 };
    uint64_t now = syn_server_now(server);
    uint64_t due = server->relay ? step_in_cluster(server, now) : syn_hub_step(server->hub, now);
    if (atomic_load(&server->stop_requested) && due > now + STOPPING_STEP_MS) {
        due = now + STOPPING_STEP_MS;
    }
    set_timer(server, due, now);
}

static void on_timer(lws_sorted_usec_list_t *timer) {
    syn_server *server = lws_container_of(timer, syn_server, timer);
    server->timer_due = 0;
    step(server);
}

void syn_server_hurry(syn_server *server) {
    if (server->context) {
        set_timer(server, 1, 1);
    }
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *input,
                    size_t length) {
    (void)user;
    switch (reason) {
    case LWS_CALLBACK_RECEIVE:
        return syn_peer_receive(socket, input, length);
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return syn_peer_write(socket);
    case LWS_CALLBACK_ESTABLISHED:
        return syn_peer_open(socket);
    case LWS_CALLBACK_TIMER:
        syn_peer_timer(socket);
        return 0;
    case LWS_CALLBACK_CLOSED:
        syn_peer_close(socket);
        return 0;
    case LWS_CALLBACK_HTTP:
        return syn_route_request(socket, input);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return syn_route_write(socket);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return syn_route_upgrade(socket, input);
    case LWS_CALLBACK_RAW_RX_FILE:
        if (atomic_load(&syn_server_of(socket)->stop_requested)) {
            return -1;
        }
        syn_listener_accept(syn_server_of(socket), lws_get_socket_fd(socket));
        return 0;
    case LWS_CALLBACK_WSI_CREATE:
        syn_server_of(socket)->sockets++;
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        syn_peer_close(socket);
        syn_server_of(socket)->sockets--;
        return 0;
    default:
        return 0;
    }
}

/* While changes gather, reading each as it comes would send none sooner, and waking for each costs
 * more than sending them all. Requests, handshakes and long messages take many turns, so they are
 * not kept waiting. */
static uint64_t time_to_doze(const syn_server *server) {
    uint64_t now = syn_server_now(server);
    uint64_t left = server->timer_due > now ? server->timer_due - now : 0;
    bool has_only_peers = server->sockets <= (int64_t)server->peers + 1;
    if (left == 0 || left > server->config.hub.limits.send_interval_ms || !has_only_peers ||
        server->is_mid_message || syn_hub_has_backlog(server->hub)) {
        return 0;
    }
    return left < LONGEST_DOZE_MS ? left : LONGEST_DOZE_MS;
}

static bool serve_sockets(syn_server *server) {
    enum { WAIT = 0, DO_NOT_WAIT = -1 };
    uint64_t doze = time_to_doze(server);
    server->is_mid_message = false;
    if (doze > 0) {
        /* The timer would send the changes before those that came meanwhile were read. */
        lws_sul_cancel(&server->timer);
        server->timer_due = 0;
        (void)nanosleep(&(struct timespec){.tv_nsec = (long)doze * 1000000}, NULL);
    }
    return lws_service(server->context, doze > 0 ? DO_NOT_WAIT : WAIT) >= 0;
}

bool syn_server_run(syn_server *server) {
    while (!atomic_load(&server->stop_requested)) {
        if (!serve_sockets(server)) {
            return false;
        }
        step(server);
    }
    syn_hub_stop(server->hub);
    if (server->relay) {
        syn_relay_stop(server->relay);
    }
    step(server);
    uint64_t deadline = syn_server_now(server) + FAREWELL_MS;
    while (syn_hub_is_saving(server->hub) ||
           (server->peers > 0 && syn_server_now(server) < deadline)) {
        if (lws_service(server->context, 0) < 0) {
            return false;
        }
        step(server);
    }
    return true;
}

static void interrupt_wait(void *server) {
    lws_cancel_service(((syn_server *)server)->context);
}

void syn_server_request_stop(syn_server *server) {
    atomic_store(&server->stop_requested, true);
    interrupt_wait(server);
}

const char *syn_server_address(const syn_server *server) {
    return server->address;
}

static syn_status check_config(const syn_server_config *config, syn_error *error) {
    const char *files[] = {config->certificate_file, config->key_file};
#if !defined(LWS_WITH_TLS)
    if (files[0] || files[1]) {
        return syn_error_set(error, SYN_ERR_UNSUPPORTED,
                             "this program was built without TLS for its server: "
                             "serve wss:// from Linux");
    }
#endif
    if (!files[0] != !files[1]) {
        return syn_error_set(error, SYN_ERR_ARGUMENT, "TLS needs both a certificate and a key");
    }
    for (size_t index = 0; index < SYN_COUNT_OF(files); index++) {
        if (files[index] && access(files[index], R_OK) != 0) {
            return syn_error_set(error, SYN_ERR_ARGUMENT, "cannot read %s: %s", files[index],
                                 strerror(errno));
        }
    }
    const syn_token_rules *tokens = &config->hub.tokens;
    if (tokens->secret.length > 0) {
        SYN_TRY(syn_check_secret(tokens->secret, error));
    } else if (tokens->audience.length > 0) {
        return syn_error_set(error, SYN_ERR_ARGUMENT, "--audience needs a secret: %s",
                             syn_secret_advice);
    }
    return syn_admission_check(&config->admission, tokens->secret.length > 0, error);
}

static syn_status start_websockets(syn_server *server, syn_error *error) {
    static const struct lws_protocols protocols[] = {
        {.name = SYN_SUBPROTOCOL,
         .callback = on_event,
         .per_session_data_size = sizeof(syn_download),
         .rx_buffer_size = 32768,
         .tx_packet_size = SYN_MAX_WIRE_BYTES},
        {0},
    };
    /* Spaces watch for silence themselves. */
    static const lws_retry_bo_t no_pings = {0};
    const syn_server_config *config = &server->config;
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .user = server,
        .gid = -1,
        .uid = -1,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS |
                   (config->certificate_file ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
#if defined(LWS_WITH_TLS)
        .ssl_cert_filepath = config->certificate_file,
        .ssl_private_key_filepath = config->key_file,
        .ssl_options_set = SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1 | SSL_OP_NO_RENEGOTIATION,
        .alpn = "http/1.1",
#endif
        .pt_serv_buf_size = 65536,
        .max_http_header_data = 2 * SYN_MAX_TOKEN_BYTES,
        .timeout_secs = REQUEST_SECONDS,
        .timeout_secs_ah_idle = REQUEST_SECONDS,
        .retry_and_idle_policy = &no_pings,
    };
    lws_set_log_level(0, NULL);
    server->context = lws_create_context(&info);
    server->vhost = server->context ? lws_create_vhost(server->context, &info) : NULL;
    if (server->vhost) {
        return SYN_OK;
    }
    if (server->context && config->certificate_file) {
        return syn_error_set(error, SYN_ERR_ARGUMENT,
                             "cannot use %s with %s: TLS needs a certificate and its own key, "
                             "both in PEM form and with no passphrase",
                             config->certificate_file, config->key_file);
    }
    return syn_error_set(error, SYN_ERR_NETWORK, "libwebsockets could not start");
}

/** Whether other machines reach it, directly or through a proxy that passes on its own name. */
static bool is_beyond_loopback(const syn_server *server) {
    syn_url url;
    syn_error error;
    return server->config.admission.hosts.count > 0 ||
           syn_url_parse(syn_text_of(server->address), &url, &error) != SYN_OK ||
           !syn_host_is_loopback(url.host);
}

static syn_status start_spaces(syn_server *server, syn_error *error) {
    const syn_server_config *config = &server->config;
    syn_storage_signal signal = {interrupt_wait, server};
    syn_channel *channel = NULL;
    syn_cluster_config cluster = config->cluster;
    cluster.needs_sync = is_beyond_loopback(server);
    SYN_TRY(cluster.urls
                ? syn_cluster_join(&cluster, signal, &server->storage, &channel, error)
                : syn_storage_open_folder(config->data_folder, signal, &server->storage, error));
    SYN_TRY(
        syn_hub_create(&config->hub, server->storage, syn_server_now(server), &server->hub, error));
    server->relay = channel ? syn_relay_create(channel, server->hub) : NULL;
    return channel && !server->relay ? syn_error_set(error, SYN_ERR_MEMORY, "out of memory")
                                     : SYN_OK;
}

static syn_status start(syn_server *server, syn_error *error) {
    syn_server_config *config = &server->config;
    SYN_TRY(check_config(config, error));
    syn_system_prepare(&config->max_connections);
    SYN_TRY(syn_listener_open(server, error));
    SYN_TRY(start_websockets(server, error));
    SYN_TRY(start_spaces(server, error));
    lws_sock_file_fd_type listener = {.sockfd = server->listener};
    server->listener = SYN_NO_SOCKET;
    if (!lws_adopt_descriptor_vhost(server->vhost, LWS_ADOPT_RAW_FILE_DESC, listener,
                                    SYN_SUBPROTOCOL, NULL)) {
        return syn_error_set(error, SYN_ERR_NETWORK, "libwebsockets could not take the socket");
    }
    return SYN_OK;
}

syn_status syn_server_create(const syn_server_config *config, syn_server **out_server,
                             syn_error *error) {
    syn_server *server = syn_calloc(1, sizeof *server);
    if (!server) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    server->config = *config;
    server->listener = SYN_NO_SOCKET;
    server->clock_offset = read_clock(CLOCK_REALTIME) - read_clock(STEADY_CLOCK);
    syn_status status = start(server, error);
    if (status != SYN_OK) {
        syn_server_destroy(server);
        return status;
    }
    *out_server = server;
    return SYN_OK;
}

void syn_server_destroy(syn_server *server) {
    if (!server) {
        return;
    }
    /* In this order: the storage signals the context, and closing sockets calls the hub. */
    if (server->storage) {
        server->storage->close(server->storage);
        server->storage = NULL;
    }
    struct lws_context *context = server->context;
    server->context = NULL;
    if (context) {
        lws_sul_cancel(&server->timer);
        lws_context_destroy(context);
    }
    syn_relay_destroy(server->relay, syn_server_now(server));
    syn_hub_destroy(server->hub);
    if (server->listener != SYN_NO_SOCKET) {
        syn_socket_close(server->listener);
    }
    syn_free(server);
}
