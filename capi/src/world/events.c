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

syn_held_event *syn_append_event(syn_world *world, syn_event_kind kind) {
    syn_event_queue *queue = &world->events;
    if (!is_recorded(queue, kind)) {
        return NULL;
    }
    uint32_t unread = queue->held.count - queue->read;
    if (queue->read > unread) {
        memmove(queue->held.items, queue->held.items + queue->read,
                unread * sizeof(syn_held_event));
        queue->held.count = unread;
        queue->read = 0;
    }
    if (unread >= queue->limit || !SYN_RESERVE(queue->held, 1)) {
        queue->overflowed = true;
        return NULL;
    }
    return &queue->held.items[queue->held.count++];
}

void syn_queue_event(syn_world *world, const syn_held_event *held) {
    syn_held_event *queued = syn_append_event(world, held->event.kind);
    if (queued) {
        *queued = *held;
        syn_blob_retain(held->name);
        syn_blob_retain(held->text);
    }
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

static void release_last(syn_event_queue *queue) {
    if (queue->last_name || queue->last_text) {
        syn_blob_release(queue->last_name);
        syn_blob_release(queue->last_text);
        queue->last_name = queue->last_text = NULL;
    }
}

void syn_events_free(syn_event_queue *queue) {
    for (uint32_t index = queue->read; index < queue->held.count; index++) {
        syn_release_event(&queue->held.items[index]);
    }
    release_last(queue);
    syn_free(queue->held.items);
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
    static const syn_held_event overflow = {.event = {.kind = SYN_EVENT_OVERFLOW}};
    const syn_held_event *next = &overflow;
    release_last(queue);
    if (queue->read < queue->held.count) {
        next = &queue->held.items[queue->read++];
    } else if (queue->overflowed) {
        queue->overflowed = false;
    } else {
        return SYN_DONE;
    }
    queue->last_name = next->name;
    queue->last_text = next->text;
    /* Nearly every caller has today's struct, which is filled in place. */
    syn_event other;
    syn_event *event = out_event->size == sizeof other ? out_event : &other;
    *event = next->event;
    event->size = sizeof other;
    event->name = syn_blob_text(next->name);
    event->text = syn_blob_text(next->text);
    if (event == &other) {
        syn_sized_write(out_event, &other, sizeof other);
    }
    return SYN_OK;
}
