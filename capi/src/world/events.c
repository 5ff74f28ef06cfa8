/* The queue of events that the host has yet to read. */
#include "base/text.h"
#include "world/edit.h"
#include "world/store.h"

static const char *const kind_names[] = {
    [SYN_EVENT_OVERFLOW] = "overflow",
    [SYN_EVENT_ENTITY_CREATED] = "entity_created",
    [SYN_EVENT_ENTITY_DESTROYED] = "entity_destroyed",
    [SYN_EVENT_PARENT_CHANGED] = "parent_changed",
    [SYN_EVENT_NAME_CHANGED] = "name_changed",
    [SYN_EVENT_COMPONENT_ADDED] = "component_added",
    [SYN_EVENT_COMPONENT_REMOVED] = "component_removed",
    [SYN_EVENT_PROPERTY_CHANGED] = "property_changed",
    [SYN_EVENT_MESSAGE] = "message",
    [SYN_EVENT_ACTION] = "action",
    [SYN_EVENT_AUTHORITY_GAINED] = "authority_gained",
    [SYN_EVENT_AUTHORITY_LOST] = "authority_lost",
    [SYN_EVENT_AUTHORITY_CHANGED] = "authority_changed",
    [SYN_EVENT_PEER_JOINED] = "peer_joined",
    [SYN_EVENT_PEER_LEFT] = "peer_left",
    [SYN_EVENT_REFUSED] = "refused",
    [SYN_EVENT_CONNECTION] = "connection",
    [SYN_EVENT_SCRIPT_ERROR] = "script_error",
};

_Static_assert(SYN_COUNT_OF(kind_names) <= 64, "each kind has a bit in the mask");

void syn_event_kind_name(syn_event_kind kind, syn_text *out_name) {
    if (out_name) {
        *out_name =
            syn_text_of((size_t)kind < SYN_COUNT_OF(kind_names) ? kind_names[kind] : "unknown");
    }
}

bool syn_hold_event(const syn_event *event, syn_held_event *out_held) {
    *out_held = (syn_held_event){.event = *event};
    if (syn_blob_create(event->name, &out_held->name) &&
        syn_blob_create(event->text, &out_held->text)) {
        return true;
    }
    syn_release_event(out_held);
    return false;
}

void syn_release_event(syn_held_event *held) {
    syn_blob_release(held->name);
    syn_blob_release(held->text);
    held->name = held->text = NULL;
}

static bool is_recorded(const syn_event_queue *queue, syn_event_kind kind) {
    return (queue->mask >> kind & 1) && !queue->overflowed;
}

void syn_queue_event(syn_world *world, const syn_held_event *held) {
    syn_event_queue *queue = &world->events;
    if (!is_recorded(queue, held->event.kind)) {
        return;
    }
    uint32_t unread = queue->held.count - queue->read;
    if (queue->read > unread) {
        memmove(queue->held.items, queue->held.items + queue->read, (size_t)unread * sizeof *held);
        queue->held.count = unread;
        queue->read = 0;
    }
    if (unread >= queue->limit || !SYN_PUSH(queue->held, *held)) {
        queue->overflowed = true;
        return;
    }
    syn_blob_retain(held->name);
    syn_blob_retain(held->text);
}

void syn_emit(syn_world *world, const syn_event *event) {
    syn_held_event held;
    if (!is_recorded(&world->events, event->kind)) {
        return;
    }
    if (syn_hold_event(event, &held)) {
        syn_queue_event(world, &held);
        syn_release_event(&held);
    } else {
        world->events.overflowed = true;
    }
}

void syn_events_free(syn_event_queue *queue) {
    for (uint32_t index = queue->read; index < queue->held.count; index++) {
        syn_release_event(&queue->held.items[index]);
    }
    syn_release_event(&queue->last);
    free(queue->held.items);
}

syn_status syn_world_set_event_mask(syn_world *world, uint64_t mask) {
    SYN_REQUIRE(world, true);
    world->events.mask = mask;
    syn_world_refresh(world);
    return SYN_OK;
}

syn_status syn_world_next_event(syn_world *world, syn_event *out_event) {
    SYN_REQUIRE(world, out_event && out_event->size > sizeof out_event->size);
    syn_event_queue *queue = &world->events;
    syn_release_event(&queue->last);
    if (queue->read < queue->held.count) {
        queue->last = queue->held.items[queue->read++];
    } else if (queue->overflowed) {
        queue->overflowed = false;
        queue->last.event = (syn_event){.kind = SYN_EVENT_OVERFLOW};
    } else {
        return SYN_DONE;
    }
    queue->last.event.name = syn_blob_text(queue->last.name);
    queue->last.event.text = syn_blob_text(queue->last.text);
    syn_sized_write(out_event, &queue->last.event, sizeof queue->last.event);
    return SYN_OK;
}
