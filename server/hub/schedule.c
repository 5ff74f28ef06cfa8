/* The rooms in the order in which they are due: a binary heap, whose places count from 1. */
#include "hub/room.h"

static room *at(const syn_hub *hub, uint32_t place) {
    return hub->schedule.items[place - 1];
}

static void put(room *self, uint32_t place) {
    self->hub->schedule.items[place - 1] = self;
    self->place = place;
}

/** Puts the room where it belongs, starting from a place that is free. */
static void settle(room *self, uint32_t place) {
    const syn_hub *hub = self->hub;
    for (; place > 1 && self->due < at(hub, place / 2)->due; place /= 2) {
        put(at(hub, place / 2), place);
    }
    for (uint32_t child = 2 * place; child <= hub->schedule.count; child = 2 * place) {
        child += child < hub->schedule.count && at(hub, child + 1)->due < at(hub, child)->due;
        if (at(hub, child)->due >= self->due) {
            break;
        }
        put(at(hub, child), place);
        place = child;
    }
    put(self, place);
}

void syn_room_schedule(room *self, uint64_t due) {
    syn_hub *hub = self->hub;
    self->due = due;
    if (due != UINT64_MAX) {
        SYN_ASSERT(self->place || hub->schedule.count < hub->schedule.capacity);
        settle(self, self->place ? self->place : ++hub->schedule.count);
    } else if (self->place) {
        room *last = at(hub, hub->schedule.count--);
        if (last != self) {
            settle(last, self->place);
        }
        self->place = 0;
    }
}

room *syn_hub_first_due(const syn_hub *hub) {
    return hub->schedule.count > 0 ? at(hub, 1) : NULL;
}
