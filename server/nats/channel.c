#include "nats/channel.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct nats_channel {
    syn_channel interface;
    syn_bus *bus;
    syn_storage_signal signal;
    natsSubscription *subscription;
    pthread_t thread;
    atomic_bool ending;
    _Atomic(syn_datagram *) arrived; /**< Newest first. */
} nats_channel;

static void keep(nats_channel *self, const natsMsg *message) {
    uint32_t length = (uint32_t)natsMsg_GetDataLength(message);
    syn_datagram *datagram = length ? syn_malloc(sizeof *datagram + length) : NULL;
    if (!datagram) {
        return;
    }
    datagram->length = length;
    memcpy(datagram->bytes, natsMsg_GetData(message), length);
    syn_datagram *newest = atomic_load(&self->arrived);
    do {
        datagram->next = newest;
    } while (!atomic_compare_exchange_weak(&self->arrived, &newest, datagram));
    if (!newest) {
        self->signal.raise(self->signal.user);
    }
}

static natsStatus subscribe(nats_channel *self) {
    natsSubscription_Destroy(self->subscription);
    self->subscription = NULL;
    return syn_bus_subscribe(self->bus, syn_node_subject("node", self->interface.node).text,
                             &self->subscription);
}

static void *receive_datagrams(void *argument) {
    nats_channel *self = argument;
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

static void send_datagram(syn_channel *interface, syn_node to, const uint8_t *bytes,
                          uint32_t length) {
    syn_bus_send(((nats_channel *)interface)->bus, syn_node_subject("node", to).text, bytes,
                 length);
}

static syn_datagram *take_datagrams(syn_channel *interface) {
    syn_datagram *oldest = NULL;
    for (syn_datagram *each = atomic_exchange(&((nats_channel *)interface)->arrived, NULL); each;) {
        syn_datagram *older = each->next;
        each->next = oldest;
        oldest = each;
        each = older;
    }
    return oldest;
}

syn_status syn_channel_start(syn_bus *bus, syn_storage_signal signal, syn_channel **out_channel,
                             syn_error *error) {
    nats_channel *self = syn_malloc(sizeof *self);
    if (!self) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    *self = (nats_channel){
        .interface = {syn_bus_node(bus), syn_bus_max_bytes(bus), send_datagram, take_datagrams},
        .bus = bus,
        .signal = signal};
    natsStatus status = subscribe(self);
    if (status != NATS_OK || pthread_create(&self->thread, NULL, receive_datagrams, self) != 0) {
        natsSubscription_Destroy(self->subscription);
        syn_free(self);
        return syn_bus_fail(status == NATS_OK ? NATS_SYS_ERROR : status, "subscribe", error);
    }
    *out_channel = &self->interface;
    return SYN_OK;
}

void syn_channel_stop(syn_channel *channel) {
    nats_channel *self = (nats_channel *)channel;
    if (!self) {
        return;
    }
    atomic_store(&self->ending, true);
    pthread_join(self->thread, NULL);
    natsSubscription_Destroy(self->subscription);
    for (syn_datagram *datagram = take_datagrams(channel); datagram;) {
        syn_datagram *next = datagram->next;
        syn_free(datagram);
        datagram = next;
    }
    syn_free(self);
}

syn_status syn_channel_probe(syn_bus *bus, syn_node node, syn_error *error) {
    natsMsg *reply = NULL;
    natsStatus status =
        syn_bus_request(bus, syn_node_subject("node", node).text, "", SYN_PROBE_MS, &reply);
    natsMsg_Destroy(reply);
    return status == NATS_OK ? SYN_OK : syn_bus_fail(status, "reach the space's owner", error);
}
