/* Peers that join, send and read their sockets as any world does, but throw away what they read.
 * The server cannot tell, and one core can run a thousand of them, where it could not apply every
 * update to a thousand worlds. */
#include <math.h>
#include <stdlib.h>

#include "client/client.h"
#include "load.h"
#include "net/transport.h"
#include "wire/format.h"

enum { JOINING_AT_ONCE = 50 };

typedef struct member {
    avatar avatar;
    syn_client *client;
    syn_transport *transport;
    bool is_linked;
} member;

static void dial(const load *run, member *self, uint32_t peer) {
    self->avatar = new_avatar(peer);
    syn_world *world = prepare_world(run, &self->avatar);
    syn_connect_options options = options_of(run, &self->avatar);
    syn_ticket ticket = 0;
    syn_error error;
    check(world, syn_client_attach(world, &options, &self->client, &ticket));
    require(syn_transport_open(run->url, "", SYN_MAX_WIRE_BYTES, &self->transport, &error) ==
                SYN_OK,
            "open a connection");
}

static void send_edits(member *self) {
    const uint8_t *bytes = NULL;
    uint32_t length = 0;
    syn_client_send(self->client, syn_transport_now(), false);
    while (syn_client_next_message(self->client, &bytes, &length)) {
        require(syn_transport_send(self->transport, bytes, length) == SYN_OK, "send");
    }
}

/** Gives the client what has arrived until it has its avatar, and nothing after that. */
static void attend(load *run, member *self) {
    syn_transport_state state = syn_transport_pump(self->transport, 0);
    require(state != SYN_TRANSPORT_CLOSED, "stay connected");
    if (state == SYN_TRANSPORT_OPEN && !self->is_linked) {
        self->is_linked = true;
        syn_client_link_up(self->client, syn_transport_now());
    }
    const uint8_t *bytes = NULL;
    uint32_t length = 0;
    while (syn_transport_receive(self->transport, &bytes, &length)) {
        require(length > 0 && bytes[0] != SYN_WIRE_BEHIND, "keep up with the server");
        if (!self->avatar.transform) {
            syn_client_receive(self->client, bytes, length, syn_transport_now());
            syn_client_apply(self->client, syn_transport_now());
        }
        if (!self->avatar.transform && syn_client_state(self->client) == SYN_CONNECTION_CONNECTED) {
            spawn_avatar(run, &self->avatar);
        }
    }
    send_edits(self);
}

static void join_all(load *run, member *members, uint32_t count) {
    for (uint32_t dialled = 0; run->start == 0;) {
        while (dialled < count && dialled < run->joined + JOINING_AT_ONCE) {
            dial(run, &members[dialled], run->observers + dialled);
            dialled++;
        }
        for (uint32_t index = 0; index < dialled; index++) {
            attend(run, &members[index]);
        }
        sleep_until(wall_seconds() + 0.002);
    }
}

void *run_crowd(void *argument) {
    load *run = argument;
    uint32_t count = run->peers - run->observers;
    require(count == 0 || run->steps < SYN_MAX_BATCHES_IN_FLIGHT,
            "get few enough steps for peers that read no answers");
    member *members = allocate(count, sizeof *members);
    join_all(run, members, count);
    for (uint32_t step = 0; step < run->steps; step++) {
        for (member *each = members; each < members + count && !run->is_over; each++) {
            /* Waking once a millisecond costs far less than waking for each peer. */
            sleep_until(ceil(step_due(run, &each->avatar) * 1000) / 1000);
            take_step(run, &each->avatar);
            send_edits(each);
            attend(run, each);
        }
    }
    while (!run->is_over) {
        sleep_until(wall_seconds() + run->step_seconds);
    }
    for (member *each = members; each < members + count; each++) {
        syn_transport_close(each->transport);
        syn_world_destroy(each->avatar.world);
    }
    free(members);
    return NULL;
}
