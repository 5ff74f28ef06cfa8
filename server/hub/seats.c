/* A connection's way from the lobby to its space, and the messages that it sends. */
#include "access/token.h"
#include "hub/room.h"
#include "wire/messages.h"

enum { MAX_HELLO_BYTES = 2 * SYN_MAX_TOKEN_BYTES };

void syn_seat_wake(syn_hub *hub, syn_seat *seat) {
    if (!seat->woken) {
        seat->woken = true;
        LIST_INSERT_HEAD(&hub->woken, seat, among_woken);
    }
}

syn_status syn_seat_verify(const syn_hub *hub, const syn_seat *seat, syn_text token,
                           syn_grant *out_grant, syn_error *error) {
    /* The other server may face the public. With no secret, we would make its readers admins. */
    if (seat->is_relayed && token.length > 0 && hub->config.tokens.secret.length == 0) {
        return syn_error_set(error, SYN_ERR_PERMISSION,
                             "the server that has this space has no secret to check the token "
                             "with; give every server of the cluster the same secret");
    }
    return syn_token_verify(&hub->config.tokens, token, seat->space, hub->now, out_grant, error);
}

static bool only_reads(const syn_seat *seat) {
    syn_hello hello;
    return syn_read_hello(seat->hello.data, seat->hello.length, &hello) &&
           (hello.flags & (SYN_HELLO_MUST_EXIST | SYN_HELLO_DRY_RUN));
}

void syn_seat_link(syn_seat *seat) {
    room *self = seat->room;
    seat->link = self->space ? syn_space_open_link(self->space, seat, self->hub->now) : NULL;
    seat->broken = !seat->link;
    if (seat->link && seat->hello.length > 0 && !syn_link_ended(seat->link)) {
        syn_link_receive(seat->link, seat->hello.data, seat->hello.length, self->hub->now);
    }
    syn_buffer_free(&seat->hello);
    syn_seat_wake(self->hub, seat);
}

static void sit(syn_seat *seat, room *self) {
    seat->room = self;
    LIST_INSERT_HEAD(&self->seats, seat, in_room);
    self->only_reads = self->only_reads && only_reads(seat);
    if (self->state == ROOM_OPEN && self->is_unclaimed) {
        self->has_waiting = true;
    } else if (self->state != ROOM_LOADING) {
        syn_seat_link(seat);
    }
    syn_room_touch(self);
}

void syn_seat_stand_up(syn_seat *seat) {
    if (seat->link) {
        syn_link_close(seat->link, seat->room->hub->now);
        seat->link = NULL;
    }
    if (seat->room) {
        LIST_REMOVE(seat, in_room);
        syn_room_touch(seat->room);
        seat->room = NULL;
    }
}

/** Moves a seat that has its hello to the room that now has its space's name. */
static void move_to_space(syn_hub *hub, syn_seat *seat) {
    syn_seat_stand_up(seat);
    room *wanted = seat->hello.failed ? NULL : syn_room_find(hub, seat->space, only_reads(seat));
    if (wanted) {
        sit(seat, wanted);
    } else {
        seat->broken = true;
        syn_seat_wake(hub, seat);
    }
}

void syn_room_admit_waiting(room *self) {
    bool moves_on = self->state != ROOM_OPEN && !self->hub->stopping;
    if (moves_on) {
        syn_room_retire(self);
    }
    self->has_waiting = false;
    syn_room_touch(self);
    for (syn_seat *seat = LIST_FIRST(&self->seats); seat;) {
        syn_seat *next = LIST_NEXT(seat, in_room);
        if (!seat->link && !seat->broken && moves_on) {
            move_to_space(self->hub, seat);
        } else if (!seat->link && !seat->broken) {
            syn_seat_link(seat);
        }
        seat = next;
    }
}

void syn_hub_enter(syn_hub *hub, syn_seat *seat, uint64_t now) {
    hub->now = now;
    sit(seat, hub->lobby);
}

void syn_hub_leave(syn_hub *hub, syn_seat *seat, uint64_t now) {
    hub->now = now;
    syn_seat_stand_up(seat);
    if (seat->woken) {
        LIST_REMOVE(seat, among_woken);
    }
    syn_buffer_free(&seat->hello);
}

uint32_t syn_hub_message_limit(const syn_seat *seat) {
    bool is_stranger = seat->room ? seat->room == seat->room->hub->lobby : !seat->owner;
    return is_stranger ? MAX_HELLO_BYTES : SYN_MAX_WIRE_BYTES;
}

bool syn_hub_may_receive(syn_seat *seat, uint64_t now) {
    /* An ended link is read to the end, since closing over unread bytes would lose its goodbye. */
    return seat->link && (syn_link_ended(seat->link) || syn_link_may_receive(seat->link, now));
}

/** If not, the lobby's own space comes to the same verdict, and says it. */
static bool is_welcome(const syn_hub *hub, const syn_seat *seat, const uint8_t *hello,
                       uint32_t length) {
    syn_text token;
    syn_grant grant;
    syn_error error;
    return syn_hello_token(hello, length, &token) &&
           syn_seat_verify(hub, seat, token, &grant, &error) == SYN_OK;
}

void syn_hub_receive(syn_hub *hub, syn_seat *seat, const uint8_t *bytes, uint32_t length,
                     uint64_t now) {
    hub->now = now;
    if (!seat->link) {
        seat->broken = true;
        syn_seat_wake(hub, seat);
        return;
    }
    if (hub->stopping || syn_link_ended(seat->link)) {
        return;
    }
    if (seat->room == hub->lobby && is_welcome(hub, seat, bytes, length)) {
        syn_buffer_append(&seat->hello, bytes, length);
        move_to_space(hub, seat);
    } else {
        syn_link_receive(seat->link, bytes, length, now);
        syn_room_touch(seat->room);
    }
}

void syn_hub_wrote(syn_seat *seat) {
    syn_room_touch(seat->room);
}
