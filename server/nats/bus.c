#include "nats/bus.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "base/hash.h"
#include "log.h"

enum {
    MAX_SERVERS = 32,
    MAX_MESSAGE_BYTES = 256 << 10,
    LEAST_PAYLOAD_BYTES = 64 << 10,
    /** NATS servers that start with us need a while to elect their leaders. */
    START_MS = 30000,
    /** How long JetStream remembers the id of a message. See `publish` in ledger.c. */
    DUPLICATE_MS = 5000,
    DEFAULT_REPLICAS = 3,
    NANOSECONDS_PER_MS = 1000000
};

uint64_t syn_bus_now(void) {
    struct timespec now = {0};
#if defined(CLOCK_BOOTTIME)
    (void)clock_gettime(CLOCK_BOOTTIME, &now);
#else
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / NANOSECONDS_PER_MS;
}

syn_subject syn_space_subject(const char *kind, const char *space) {
    syn_subject subject;
    int length = snprintf(subject.text, sizeof subject.text, "syntity.%s.%s", kind, space);
    /* A dot would divide the subject, and no name has a tilde. */
    for (char *dot = subject.text + length - strlen(space); (dot = strchr(dot, '.'));) {
        *dot = '~';
    }
    return subject;
}

syn_subject syn_node_subject(const char *kind, syn_node node) {
    syn_subject subject;
    (void)snprintf(subject.text, sizeof subject.text, "syntity.%s.%016" PRIx64, kind, node);
    return subject;
}

syn_status syn_bus_fail(natsStatus status, const char *action, syn_error *error) {
    natsStatus last = NATS_OK;
    const char *detail = nats_GetLastError(&last);
    /* The library puts the place in its own source first. */
    const char *place_end = detail && last == status ? strstr(detail, "): ") : NULL;
    return syn_error_set(error, SYN_ERR_NETWORK, "NATS failed to %s: %s", action,
                         place_end ? place_end + 3 : natsStatus_GetText(status));
}

syn_status syn_bus_last(const syn_bus *bus, const char *stream, const char *subject,
                        natsMsg **out_message, syn_error *error) {
    jsOptions options = {.Wait = SYN_PROBE_MS};
    jsErrCode code = 0;
    *out_message = NULL;
    natsStatus status = js_GetLastMsg(out_message, bus->streams, stream, subject, &options, &code);
    return status == NATS_OK || code == JSNoMessageFoundErr
               ? SYN_OK
               : syn_bus_fail(status, "find the owner", error);
}

static void on_disconnected(natsConnection *connection, void *user) {
    (void)user;
    if (!natsConnection_IsClosed(connection)) {
        syn_server_log("the connection to NATS is lost");
    }
}

static void on_reconnected(natsConnection *connection, void *user) {
    (void)connection;
    (void)user;
    syn_server_log("the connection to NATS is back");
}

static void on_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                     void *user) {
    (void)connection;
    (void)subscription;
    (void)user;
    syn_server_log("NATS reports: %s", natsStatus_GetText(status));
}

/* No message quotes an address, since it may hold a password. */
static syn_status set_servers(natsOptions *options, char *urls, syn_error *error) {
    const char *servers[MAX_SERVERS];
    int count = 0;
    for (char *url = NULL; (url = strsep(&urls, ","));) {
        bool secure = strncmp(url, "tls://", 6) == 0;
        if (count == MAX_SERVERS || (!secure && strncmp(url, "nats://", 7) != 0)) {
            return syn_error_set(error, SYN_ERR_ARGUMENT,
                                 "NATS needs 1 to %d addresses like nats://127.0.0.1:4222 or "
                                 "tls://nats.example.com:4222, with commas between them",
                                 MAX_SERVERS);
        }
        if (secure && natsOptions_SetSecure(options, true) != NATS_OK) {
            return syn_error_set(error, SYN_ERR_UNSUPPORTED, "the NATS library has no TLS");
        }
        servers[count++] = url;
    }
    natsStatus status = natsOptions_SetServers(options, servers, count);
    return status == NATS_OK ? SYN_OK : syn_bus_fail(status, "take its addresses", error);
}

static natsStatus set_credentials(natsOptions *options, const syn_cluster_config *config) {
    natsStatus status = NATS_OK;
    if (config->user) {
        status = natsOptions_SetUserInfo(options, config->user, config->password);
    } else if (config->password) {
        status = natsOptions_SetToken(options, config->password);
    }
    if (status == NATS_OK && config->credentials_file) {
        status = natsOptions_SetUserCredentialsFromFiles(options, config->credentials_file, NULL);
    }
    if (status == NATS_OK && (config->ca_file || config->certificate_file)) {
        status = natsOptions_SetSecure(options, true);
    }
    if (status == NATS_OK && config->ca_file) {
        status = natsOptions_LoadCATrustedCertificates(options, config->ca_file);
    }
    if (status == NATS_OK && config->certificate_file) {
        status =
            natsOptions_LoadCertificatesChain(options, config->certificate_file, config->key_file);
    }
    return status;
}

/* These fail only for values out of range. */
static void set_timing(natsOptions *options) {
    (void)natsOptions_SetSendAsap(options, true);
    (void)natsOptions_SetMaxReconnect(options, -1);
    (void)natsOptions_SetReconnectWait(options, SYN_RETRY_MS);
    (void)natsOptions_SetPingInterval(options, SYN_PROBE_MS);
    (void)natsOptions_SetWriteDeadline(options, SYN_REQUEST_MS);
    (void)natsOptions_SetFailRequestsOnDisconnect(options, true);
    (void)natsOptions_SetDisconnectedCB(options, on_disconnected, NULL);
    (void)natsOptions_SetReconnectedCB(options, on_reconnected, NULL);
    (void)natsOptions_SetErrorHandler(options, on_error, NULL);
}

static syn_status connect_with(syn_bus *bus, natsOptions *options, const syn_cluster_config *config,
                               syn_error *error) {
    set_timing(options);
    natsStatus status = natsOptions_SetName(options, syn_node_subject("node", bus->node).text);
    status = status == NATS_OK ? set_credentials(options, config) : status;
    if (status != NATS_OK) {
        return syn_bus_fail(status, "take the credentials", error);
    }
    jsOptions defaults = {.Wait = SYN_REQUEST_MS};
    status = natsConnection_Connect(&bus->connection, options);
    if (status == NATS_OK) {
        status = natsConnection_JetStream(&bus->streams, bus->connection, &defaults);
    }
    if (status != NATS_OK) {
        return syn_bus_fail(status, "connect", error);
    }
    int64_t payload = natsConnection_GetMaxPayload(bus->connection);
    if (payload < LEAST_PAYLOAD_BYTES) {
        return syn_error_set(error, SYN_ERR_STORAGE, "NATS needs a max_payload of at least %d",
                             LEAST_PAYLOAD_BYTES);
    }
    bus->max_bytes = payload / 2 < MAX_MESSAGE_BYTES ? (uint32_t)(payload / 2) : MAX_MESSAGE_BYTES;
    return SYN_OK;
}

static syn_status connect_bus(syn_bus *bus, const syn_cluster_config *config, syn_error *error) {
    natsOptions *options = NULL;
    char *urls = strdup(config->urls);
    syn_status status = urls && natsOptions_Create(&options) == NATS_OK
                            ? set_servers(options, urls, error)
                            : syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    status = status == SYN_OK ? connect_with(bus, options, config, error) : status;
    natsOptions_Destroy(options);
    free(urls);
    return status;
}

/** A limit that someone added would have JetStream drop saved edits, or keep dead leases. */
static syn_status check_stream(const jsStreamConfig *found, const jsStreamConfig *wanted,
                               syn_error *error) {
    bool is_bounded = found->MaxMsgs > 0 || found->MaxBytes > 0;
    if (found->MaxAge != wanted->MaxAge || found->Retention != wanted->Retention ||
        found->MaxMsgsPerSubject != wanted->MaxMsgsPerSubject ||
        found->Storage != wanted->Storage || found->AllowRollup != wanted->AllowRollup ||
        (is_bounded && found->Discard == js_DiscardOld)) {
        return syn_error_set(error, SYN_ERR_STORAGE,
                             "the NATS stream %s has limits or storage that could lose data: "
                             "give it the settings in docs/cluster.md",
                             wanted->Name);
    }
    return SYN_OK;
}

static syn_status try_stream(const syn_bus *bus, jsStreamConfig wanted, uint32_t replicas,
                             syn_error *error) {
    jsStreamInfo *info = NULL;
    jsErrCode code = 0;
    natsStatus status = js_GetStreamInfo(&info, bus->streams, wanted.Name, NULL, &code);
    if (code == JSStreamNotFoundErr) {
        wanted.Replicas = replicas ? replicas : DEFAULT_REPLICAS;
        status = js_AddStream(&info, bus->streams, &wanted, NULL, &code);
    }
    if (code == JSStreamReplicasNotSupportedErr && !replicas) {
        wanted.Replicas = 1;
        status = js_AddStream(&info, bus->streams, &wanted, NULL, &code);
    }
    if (status == NATS_OK) {
        syn_status verdict = check_stream(info->Config, &wanted, error);
        jsStreamInfo_Destroy(info);
        return verdict;
    }
    syn_bus_fail(status, "provide a stream", error);
    bool is_lasting = code == JSStreamReplicasNotSupportedErr || status == NATS_NO_RESPONDERS;
    return syn_error_set(error, is_lasting ? SYN_ERR_STORAGE : SYN_ERR_NETWORK,
                         "%s; it needs JetStream, on as many servers as --nats-replicas",
                         error->text);
}

static syn_status provide_stream(const syn_bus *bus, const jsStreamConfig *wanted,
                                 uint32_t replicas, syn_error *error) {
    uint64_t deadline = syn_bus_now() + START_MS;
    syn_status status = try_stream(bus, *wanted, replicas, error);
    while (status == SYN_ERR_NETWORK && syn_bus_now() < deadline) {
        nats_Sleep(SYN_RETRY_MS);
        status = try_stream(bus, *wanted, replicas, error);
    }
    return status;
}

syn_status syn_bus_open(syn_bus *bus, const syn_cluster_config *config, syn_error *error) {
    if (!config->certificate_file != !config->key_file) {
        return syn_error_set(error, SYN_ERR_ARGUMENT, "NATS needs both a certificate and its key");
    }
    if (!syn_random_bytes(&bus->node, sizeof bus->node)) {
        return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
    }
    bus->node |= 1;
    SYN_TRY(connect_bus(bus, config, error));

    jsStreamConfig spaces;
    (void)jsStreamConfig_Init(&spaces);
    spaces.Storage = js_FileStorage;
    spaces.MaxMsgsPerSubject = -1;
    jsStreamConfig leases = spaces;

    spaces.Name = SYN_SPACES_STREAM;
    spaces.Subjects = (const char *[]){"syntity.log.*", "syntity.part.*"};
    spaces.SubjectsLen = 2;
    spaces.Discard = js_DiscardNew;
    spaces.AllowRollup = true;
    spaces.Duplicates = (int64_t)DUPLICATE_MS * NANOSECONDS_PER_MS;
    SYN_TRY(provide_stream(bus, &spaces, config->replicas, error));

    leases.Name = SYN_LEASES_STREAM;
    leases.Subjects = (const char *[]){"syntity.lease.*"};
    leases.SubjectsLen = 1;
    leases.MaxMsgsPerSubject = 1;
    leases.MaxAge = leases.Duplicates = (int64_t)SYN_LEASE_MS * NANOSECONDS_PER_MS;
    return provide_stream(bus, &leases, config->replicas, error);
}

void syn_bus_close(syn_bus *bus) {
    jsCtx_Destroy(bus->streams);
    natsConnection_Destroy(bus->connection);
}
