#include "nats/courier.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct nats_courier {
    syn_courier interface;
    syn_bus *bus;
    syn_storage_signal signal;
    natsSubscription *subscription;
    pthread_t thread;
    atomic_bool ending;
    _Atomic(syn_parcel *) arrived; /**< Newest first. */
} nats_courier;

static void keep(nats_courier *self, const natsMsg *message) {
    uint32_t length = (uint32_t)natsMsg_GetDataLength(message);
    syn_parcel *parcel = length ? malloc(sizeof *parcel + length) : NULL;
    if (!parcel) {
        return;
    }
    parcel->length = length;
    memcpy(parcel->bytes, natsMsg_GetData(message), length);
    syn_parcel *newest = atomic_load(&self->arrived);
    do {
        parcel->next = newest;
    } while (!atomic_compare_exchange_weak(&self->arrived, &newest, parcel));
    if (!newest) {
        self->signal.raise(self->signal.user);
    }
}

static natsStatus subscribe(nats_courier *self) {
    natsSubscription_Destroy(self->subscription);
    self->subscription = NULL;
    return syn_bus_subscribe(self->bus, syn_node_subject("node", self->interface.node).text,
                             &self->subscription);
}

static void *receive_parcels(void *argument) {
    nats_courier *self = argument;
    while (!atomic_load(&self->ending)) {
        /* A subscription ends with its connection, which the bus then replaces. */
        if (!natsSubscription_IsValid(self->subscription) && subscribe(self) != NATS_OK) {
            nats_Sleep(SYN_RETRY_MS);
            continue;
        }
        natsMsg *message = NULL;
        if (natsSubscription_NextMsg(&message, self->subscription, SYN_RETRY_MS) != NATS_OK) {
            continue;
        }
        const char *prober = natsMsg_GetReply(message);
        if (prober && prober[0]) {
            syn_bus_send(self->bus, prober, "here", 4);
        } else {
            keep(self, message);
        }
        natsMsg_Destroy(message);
    }
    return NULL;
}

static void send_parcel(syn_courier *interface, syn_node to, const uint8_t *bytes,
                        uint32_t length) {
    syn_bus_send(((nats_courier *)interface)->bus, syn_node_subject("node", to).text, bytes,
                 length);
}

static syn_parcel *take_parcels(syn_courier *interface) {
    syn_parcel *oldest = NULL;
    for (syn_parcel *each = atomic_exchange(&((nats_courier *)interface)->arrived, NULL); each;) {
        syn_parcel *older = each->next;
        each->next = oldest;
        oldest = each;
        each = older;
    }
    return oldest;
}

syn_status syn_courier_start(syn_bus *bus, syn_storage_signal signal, syn_courier **out_courier,
                             syn_error *error) {
    nats_courier *self = malloc(sizeof *self);
    if (!self) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    *self = (nats_courier){
        .interface = {syn_bus_node(bus), syn_bus_max_bytes(bus), send_parcel, take_parcels},
        .bus = bus,
        .signal = signal};
    natsStatus status = subscribe(self);
    if (status != NATS_OK || pthread_create(&self->thread, NULL, receive_parcels, self) != 0) {
        natsSubscription_Destroy(self->subscription);
        free(self);
        return syn_bus_fail(status == NATS_OK ? NATS_SYS_ERROR : status, "subscribe", error);
    }
    *out_courier = &self->interface;
    return SYN_OK;
}

void syn_courier_stop(syn_courier *courier) {
    nats_courier *self = (nats_courier *)courier;
    if (!self) {
        return;
    }
    atomic_store(&self->ending, true);
    pthread_join(self->thread, NULL);
    natsSubscription_Destroy(self->subscription);
    for (syn_parcel *parcel = take_parcels(courier); parcel;) {
        syn_parcel *next = parcel->next;
        free(parcel);
        parcel = next;
    }
    free(self);
}

syn_status syn_courier_probe(syn_bus *bus, syn_node node, syn_error *error) {
    natsMsg *reply = NULL;
    natsStatus status =
        syn_bus_request(bus, syn_node_subject("node", node).text, "", SYN_PROBE_MS, &reply);
    natsMsg_Destroy(reply);
    return status == NATS_OK ? SYN_OK : syn_bus_fail(status, "reach the space's owner", error);
}
