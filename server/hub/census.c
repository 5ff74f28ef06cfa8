/* Asking a space which assets it refers to. */
#include "hub/room.h"

void syn_hub_take_census(syn_hub *hub, syn_census *census) {
    bool is_loaded = syn_name_table_find(&hub->rooms_by_name, census->space) != NULL;
    room *self = hub->stopping ? NULL : syn_room_find(hub, census->space, true);
    if (!self || !self->name[0] || self->census) {
        census->is_done = true;
        return;
    }
    self->census = census;
    self->is_only_for_census = !is_loaded;
    syn_room_touch(self);
}

static void ask_space(room *self) {
    syn_census *census = self->census;
    census->is_sure = syn_space_drop_referred(self->space, census->assets, &census->count);
}

/* A sweep comes to every space, and must not fill the memory with them. */
static void end_census(room *self) {
    self->census->is_done = true;
    self->census = NULL;
    if (self->is_only_for_census && self->only_reads && LIST_EMPTY(&self->seats)) {
        self->retire_at = self->hub->now;
    }
    syn_room_touch(self);
}

/* A paused space may have lost edits that its peers will send again. */
void syn_room_mind_census(room *self) {
    if (!self->census || self->state == ROOM_LOADING) {
        return;
    }
    if (self->state == ROOM_OPEN && !syn_space_is_paused(self->space)) {
        syn_room_send_away(self, ask_space, end_census, false);
    } else {
        self->census->is_done = true;
        self->census = NULL;
    }
}
