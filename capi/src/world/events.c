#include "base/text.h"
#include "world/edit.h"
#include "world/store.h"

enum { SLOTS_AHEAD = 8, KEPT_EVENTS = 1 << 16 };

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
    [SYN_EVENT_SCHEMA_CHANGED] = "schema_changed",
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

/* Out of memory, it gives NULL and the queue has overflowed. */
static syn_held_event *append_held(syn_event_queue *queue) {
    uint32_t unread = queue->held.count - queue->read;
    if (queue->read > unread) {
        memmove(queue->held.items, queue->held.items + queue->read,
                unread * sizeof(syn_held_event));
        queue->held.count = unread;
        queue->read = 0;
    }
    if (!SYN_RESERVE(queue->held, 1)) {
        queue->overflowed = true;
        return NULL;
    }
    return &queue->held.items[queue->held.count++];
}

bool syn_reserve_write_event(syn_event_queue *queue) {
    uint32_t unread = queue->writes.count - queue->writes_read;
    if (queue->writes_read > unread) {
        memmove(queue->writes.items, queue->writes.items + queue->writes_read,
                unread * sizeof(syn_write_event));
        queue->writes.count = unread;
        queue->writes_read = 0;
    }
    queue->overflowed = queue->overflowed || syn_unread_events(queue) >= queue->limit ||
                        !SYN_RESERVE(queue->writes, 1);
    return !queue->overflowed;
}

static inline void take_write(syn_world *world, syn_event *event) {
    syn_event_queue *queue = &world->events;
    const syn_write_event write = queue->writes.items[queue->writes_read++];
    if (queue->writes.count - queue->writes_read > SLOTS_AHEAD) {
        SYN_PREFETCH(
            &world->entities.slots[queue->writes.items[queue->writes_read + SLOTS_AHEAD].entity]);
    } else if (queue->writes_read == queue->writes.count) {
        queue->writes_read = queue->writes.count = 0;
    }
    syn_author author = {.origin = write.origin};
    syn_describe_event(world, &author, SYN_EVENT_PROPERTY_CHANGED, write.entity, event);
    event->component = write.component;
    event->type_id = world->pools.items[syn_handle_kind(write.component)]->type_id;
    event->key = write.key;
    event->number = write.number;
}

void syn_expand_writes(syn_world *world) {
    syn_event_queue *queue = &world->events;
    for (syn_held_event *held = NULL; queue->writes.count > 0 && (held = append_held(queue));) {
        take_write(world, &held->event);
        held->name = held->text = NULL;
    }
    queue->writes_read = queue->writes.count = 0;
}

syn_held_event *syn_append_event(syn_world *world, syn_event_kind kind) {
    syn_event_queue *queue = &world->events;
    if (queue->writes.count > 0) {
        syn_expand_writes(world);
    }
    if (!is_recorded(queue, kind)) {
        return NULL;
    }
    queue->overflowed = syn_unread_events(queue) >= queue->limit;
    return queue->overflowed ? NULL : append_held(queue);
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
    syn_free(queue->writes.items);
}

syn_status syn_world_set_event_mask(syn_world *world, uint64_t mask) {
    SYN_REQUIRE(world, true);
    syn_expand_writes(world);
    world->events.mask = mask;
    syn_world_refresh(world);
    return SYN_OK;
}

/* After a burst, an empty queue gives its memory back. */
static void shrink(syn_event_queue *queue) {
    if (queue->held.capacity > KEPT_EVENTS) {
        SYN_ARRAY_FREE(queue->held);
        queue->read = 0;
    }
    if (queue->writes.capacity > KEPT_EVENTS * 8) {
        SYN_ARRAY_FREE(queue->writes);
    }
}

syn_status syn_world_next_event(syn_world *world, syn_event *out_event) {
    SYN_REQUIRE(world, out_event && out_event->size > sizeof out_event->size);
    syn_event_queue *queue = &world->events;
    release_last(queue);
    /* Nearly every caller has today's struct, which is filled in place. */
    syn_event other;
    syn_event *event = out_event->size == sizeof other ? out_event : &other;
    if (queue->read < queue->held.count) {
        const syn_held_event *next = &queue->held.items[queue->read++];
        queue->last_name = next->name;
        queue->last_text = next->text;
        *event = next->event;
    } else if (queue->writes.count > 0) {
        take_write(world, event);
    } else if (queue->overflowed) {
        queue->overflowed = false;
        memset(event, 0, sizeof *event);
        event->kind = SYN_EVENT_OVERFLOW;
    } else {
        shrink(queue);
        return SYN_DONE;
    }
    event->size = sizeof other;
    event->name = syn_blob_text(queue->last_name);
    event->text = syn_blob_text(queue->last_text);
    if (event == &other) {
        syn_sized_write(out_event, &other, sizeof other);
    }
    return SYN_OK;
}
