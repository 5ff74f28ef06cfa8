/* A connection's way from the lobby to its space, and the messages that it sends. */
#include "access/token.h"
#include "hub/room.h"
#include "wire/messages.h"

enum { MAX_HELLO_BYTES = 2 * SYN_MAX_TOKEN_BYTES };

void syn_member_wake(syn_hub *hub, syn_member *member) {
    if (!member->woken) {
        member->woken = true;
        LIST_INSERT_HEAD(&hub->woken, member, among_woken);
    }
}

syn_status syn_member_verify(const syn_hub *hub, const syn_member *member, syn_text token,
                             syn_grant *out_grant, syn_error *error) {
    /* The other server may face the public. With no secret, we would make its readers admins. */
    if (member->is_relayed && token.length > 0 && hub->config.tokens.secret.length == 0) {
        return syn_error_set(error, SYN_ERR_PERMISSION,
                             "the server that has this space has no secret to check the token "
                             "with; give every server of the cluster the same secret");
    }
    return syn_token_verify(&hub->config.tokens, token, member->space, hub->now, out_grant, error);
}

static bool only_reads(const syn_member *member) {
    syn_hello hello;
    return syn_read_hello(member->hello.data, member->hello.length, &hello) &&
           (hello.flags & (SYN_HELLO_MUST_EXIST | SYN_HELLO_DRY_RUN));
}

void syn_member_link(syn_member *member) {
    room *self = member->room;
    member->link = self->space ? syn_space_open_link(self->space, member, self->hub->now) : NULL;
    member->broken = !member->link;
    if (member->link && member->hello.length > 0 && !syn_link_ended(member->link)) {
        syn_link_receive(member->link, member->hello.data, syn_short_length(&member->hello),
                         self->hub->now);
    }
    syn_buffer_free(&member->hello);
    syn_member_wake(self->hub, member);
}

static void attach(syn_member *member, room *self) {
    member->room = self;
    LIST_INSERT_HEAD(&self->members, member, in_room);
    self->only_reads = self->only_reads && only_reads(member);
    if (self->state == ROOM_OPEN && self->is_unclaimed) {
        self->has_waiting = true;
    } else if (self->state != ROOM_LOADING) {
        syn_member_link(member);
    }
    syn_room_touch(self);
}

void syn_member_detach(syn_member *member) {
    if (member->link) {
        syn_link_close(member->link, member->room->hub->now);
        member->link = NULL;
    }
    if (member->room) {
        LIST_REMOVE(member, in_room);
        syn_room_touch(member->room);
        member->room = NULL;
    }
}

/** Moves a member that has its hello to the room that now has its space's name. */
static void move_to_space(syn_hub *hub, syn_member *member) {
    syn_member_detach(member);
    room *wanted =
        member->hello.failed ? NULL : syn_room_find(hub, member->space, only_reads(member));
    if (wanted) {
        attach(member, wanted);
    } else {
        member->broken = true;
        syn_member_wake(hub, member);
    }
}

void syn_room_admit_waiting(room *self) {
    bool moves_on = self->state != ROOM_OPEN && !self->hub->stopping;
    if (moves_on) {
        syn_room_retire(self);
    }
    self->has_waiting = false;
    syn_room_touch(self);
    for (syn_member *member = LIST_FIRST(&self->members); member;) {
        syn_member *next = LIST_NEXT(member, in_room);
        if (!member->link && !member->broken && moves_on) {
            move_to_space(self->hub, member);
        } else if (!member->link && !member->broken) {
            syn_member_link(member);
        }
        member = next;
    }
}

void syn_hub_enter(syn_hub *hub, syn_member *member, uint64_t now) {
    hub->now = now;
    attach(member, hub->lobby);
}

void syn_hub_leave(syn_hub *hub, syn_member *member, uint64_t now) {
    hub->now = now;
    syn_member_detach(member);
    if (member->woken) {
        LIST_REMOVE(member, among_woken);
    }
    syn_buffer_free(&member->hello);
}

uint32_t syn_hub_message_limit(const syn_member *member) {
    bool is_stranger = member->room ? member->room == member->room->hub->lobby : !member->owner;
    return is_stranger ? MAX_HELLO_BYTES : SYN_MAX_WIRE_BYTES;
}

bool syn_hub_may_receive(syn_member *member, uint64_t now) {
    /* An ended link is read to the end, since closing over unread bytes would lose its goodbye. */
    return member->link &&
           (syn_link_ended(member->link) || syn_link_may_receive(member->link, now));
}

/** If not, the lobby's own space comes to the same verdict, and says it. */
static bool is_welcome(const syn_hub *hub, const syn_member *member, const uint8_t *hello,
                       uint32_t length) {
    syn_text token;
    syn_grant grant;
    syn_error error;
    return syn_hello_token(hello, length, &token) &&
           syn_member_verify(hub, member, token, &grant, &error) == SYN_OK;
}

void syn_hub_receive(syn_hub *hub, syn_member *member, const uint8_t *bytes, uint32_t length,
                     uint64_t now) {
    hub->now = now;
    if (!member->link) {
        member->broken = true;
        syn_member_wake(hub, member);
        return;
    }
    if (hub->stopping || syn_link_ended(member->link)) {
        return;
    }
    if (member->room == hub->lobby && is_welcome(hub, member, bytes, length)) {
        syn_buffer_append(&member->hello, bytes, length);
        move_to_space(hub, member);
    } else {
        syn_link_receive(member->link, bytes, length, now);
        syn_room_touch(member->room);
    }
}

void syn_hub_wrote(syn_member *member) {
    syn_room_touch(member->room);
}
