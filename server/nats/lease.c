#include "nats/lease.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    RENEWAL_MS = 500,
    /** We count the lease as lost so long before JetStream does, since clocks differ. */
    MARGIN_MS = 250,
    FIRST_RENEWAL_ATTEMPTS = 30
};

struct syn_lease {
    const syn_bus *bus;
    syn_storage_signal signal;
    pthread_t thread;
    atomic_bool ending;
    pthread_mutex_t mutex; /**< Guards what follows. The clock is read under it, so that a lapse
                              which one thread has seen cannot be missed by the other. */
    uint64_t term;
    uint64_t good_until;
};

/** An empty message says that the lease is given up. */
static natsStatus publish(const syn_bus *bus, const char *text) {
    jsPubOptions options = {.MaxWait = SYN_PROBE_MS};
    return js_Publish(NULL, bus->streams, syn_node_subject("lease", bus->node).text, text,
                      (int)strlen(text), &options, NULL);
}

static natsStatus renew(syn_lease *lease) {
    uint64_t asked_at = syn_bus_now();
    natsStatus status = publish(lease->bus, "held");
    if (status == NATS_OK) {
        pthread_mutex_lock(&lease->mutex);
        lease->term += syn_bus_now() >= lease->good_until;
        lease->good_until = asked_at + SYN_LEASE_MS - MARGIN_MS;
        pthread_mutex_unlock(&lease->mutex);
    }
    return status;
}

uint64_t syn_lease_term(syn_lease *lease) {
    pthread_mutex_lock(&lease->mutex);
    uint64_t term = syn_bus_now() < lease->good_until ? lease->term : 0;
    pthread_mutex_unlock(&lease->mutex);
    return term;
}

static void *keep_renewing(void *argument) {
    syn_lease *lease = argument;
    uint64_t due = 0;
    uint64_t reported = 0;
    while (!atomic_load(&lease->ending)) {
        uint64_t now = syn_bus_now();
        if (now >= due && renew(lease) == NATS_OK) {
            due = now + RENEWAL_MS;
        }
        uint64_t term = syn_lease_term(lease);
        if (term != reported) {
            reported = term;
            lease->signal.raise(lease->signal.user);
        }
        nats_Sleep(SYN_RETRY_MS);
    }
    return NULL;
}

syn_status syn_lease_take(const syn_bus *bus, syn_storage_signal signal, syn_lease **out_lease,
                          syn_error *error) {
    syn_lease *lease = malloc(sizeof *lease);
    if (!lease) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    *lease = (syn_lease){.bus = bus, .signal = signal, .mutex = PTHREAD_MUTEX_INITIALIZER};
    natsStatus status = renew(lease);
    for (int attempt = 1; status != NATS_OK && attempt < FIRST_RENEWAL_ATTEMPTS; attempt++) {
        nats_Sleep(RENEWAL_MS);
        status = renew(lease);
    }
    if (status != NATS_OK || pthread_create(&lease->thread, NULL, keep_renewing, lease) != 0) {
        free(lease);
        return syn_bus_fail(status == NATS_OK ? NATS_SYS_ERROR : status, "give a lease", error);
    }
    *out_lease = lease;
    return SYN_OK;
}

void syn_lease_give_up(syn_lease *lease) {
    if (lease) {
        atomic_store(&lease->ending, true);
        pthread_join(lease->thread, NULL);
        (void)publish(lease->bus, ""); /* Failing that, it expires. */
        pthread_mutex_destroy(&lease->mutex);
        free(lease);
    }
}

syn_status syn_lease_is_held(const syn_bus *bus, syn_node node, bool *out_held, syn_error *error) {
    natsMsg *message = NULL;
    SYN_TRY(syn_bus_last(bus, SYN_LEASES_STREAM, syn_node_subject("lease", node).text, &message,
                         error));
    *out_held = message && natsMsg_GetDataLength(message) > 0;
    natsMsg_Destroy(message);
    return SYN_OK;
}
