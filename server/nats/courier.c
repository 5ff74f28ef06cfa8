#include "nats/courier.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct nats_courier {
    syn_courier interface;
    const syn_bus *bus;
    syn_storage_signal signal;
    natsSubscription *subscription;
    pthread_t thread;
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

static void *receive_parcels(void *argument) {
    enum { WAIT_MS = 60000 };
    nats_courier *self = argument;
    while (natsSubscription_IsValid(self->subscription)) {
        natsMsg *message = NULL;
        if (natsSubscription_NextMsg(&message, self->subscription, WAIT_MS) != NATS_OK) {
            continue;
        }
        const char *prober = natsMsg_GetReply(message);
        if (prober && prober[0]) {
            (void)natsConnection_PublishString(self->bus->connection, prober, "here");
        } else {
            keep(self, message);
        }
        natsMsg_Destroy(message);
    }
    return NULL;
}

static void send_parcel(syn_courier *interface, syn_node to, const uint8_t *bytes,
                        uint32_t length) {
    (void)natsConnection_Publish(((nats_courier *)interface)->bus->connection,
                                 syn_node_subject("node", to).text, bytes, (int)length);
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

syn_status syn_courier_start(const syn_bus *bus, syn_storage_signal signal,
                             syn_courier **out_courier, syn_error *error) {
    nats_courier *self = malloc(sizeof *self);
    if (!self) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    *self = (nats_courier){.interface = {bus->node, bus->max_bytes, send_parcel, take_parcels},
                           .bus = bus,
                           .signal = signal};
    natsStatus status = natsConnection_SubscribeSync(&self->subscription, bus->connection,
                                                     syn_node_subject("node", bus->node).text);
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
    (void)natsSubscription_Unsubscribe(self->subscription);
    pthread_join(self->thread, NULL);
    natsSubscription_Destroy(self->subscription);
    for (syn_parcel *parcel = take_parcels(courier); parcel;) {
        syn_parcel *next = parcel->next;
        free(parcel);
        parcel = next;
    }
    free(self);
}

syn_status syn_courier_probe(const syn_bus *bus, syn_node node, syn_error *error) {
    natsMsg *reply = NULL;
    natsStatus status = natsConnection_RequestString(
        &reply, bus->connection, syn_node_subject("node", node).text, "", SYN_PROBE_MS);
    natsMsg_Destroy(reply);
    return status == NATS_OK ? SYN_OK : syn_bus_fail(status, "reach the space's owner", error);
}
