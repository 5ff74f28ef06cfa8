/* The queue of events that the host has yet to read. */
#ifndef SYN_WORLD_EVENTS_H
#define SYN_WORLD_EVENTS_H

#include "syntity/event.h"
#include "world/pool.h"

/** Kinds of event that only extensions get. Each has `peer`, its role in `number`, and its user in
 * `text`. */
enum {
    SYN_NOTICE_SENDER = 64, /**< Of the next message, with its groups in `name`. */
    SYN_NOTICE_CONNECTED,   /**< Like the next, with its `name`. */
    SYN_NOTICE_LEFT
};

/** An event with the blobs that its texts point into. */
typedef struct syn_held_event {
    syn_event event;
    syn_blob *name;
    syn_blob *text;
} syn_held_event;

/** The event of a lone write, which is spelt out only when it is read or another must follow it.
 * Until then no edit has begun, so its entity is still there. */
typedef struct syn_write_event {
    syn_component component;
    unsigned entity : 24;
    unsigned origin : 8;
    uint16_t key;
    uint16_t number;
} syn_write_event;

typedef struct syn_event_queue {
    SYN_ARRAY(syn_held_event) held;
    SYN_ARRAY(syn_write_event) writes; /**< These follow `held`. */
    uint32_t writes_read;
    uint64_t mask;
    uint32_t read;
    uint32_t limit;
    bool overflowed;
    bool include_unknown; /**< Report types and keys that the engine does not know, too. */
    bool mute_own;        /**< Leave out what has a local or a script origin, notices aside. */
    syn_blob *last_name;  /**< The texts of the one that the host is reading. */
    syn_blob *last_text;
} syn_event_queue;

/** Whether the change is this world's doing, and no repetition of what was decided elsewhere. */
static inline bool syn_origin_is_own(uint32_t origin) {
    return origin == SYN_ORIGIN_LOCAL || origin == SYN_ORIGIN_SCRIPT;
}

/** Whether the host wants to hear of a change. `known` is about its type and its key. */
static inline bool syn_is_reported(const syn_event_queue *queue, uint32_t origin,
                                   syn_event_kind kind, bool known) {
    return (queue->mask >> kind & 1) && !(queue->mute_own && syn_origin_is_own(origin)) &&
           (known || queue->include_unknown);
}

/** Queues an event at once, outside any edit. Out of memory counts as an overflow. */
void syn_emit(syn_world *world, const syn_event *event);

/* For the world's own use. */

bool syn_hold_event(const syn_event *event, syn_held_event *out_held);
void syn_release_event(syn_held_event *held);

/** Queues an event if the host wants its kind, with references of its own. */
void syn_queue_event(syn_world *world, const syn_held_event *held);

/** Adds an event of this kind to the queue, for the caller to fill in; or gives NULL if the host
 * does not want it, or the queue has overflowed. */
syn_held_event *syn_append_event(syn_world *world, syn_event_kind kind);

static inline uint32_t syn_unread_events(const syn_event_queue *queue) {
    return queue->held.count - queue->read + queue->writes.count - queue->writes_read;
}

/** Makes room for one more of `writes`. False if the queue has overflowed. */
bool syn_reserve_write_event(syn_event_queue *queue);

static inline bool syn_has_room_for_write(const syn_event_queue *queue) {
    return queue->writes.count < queue->writes.capacity && !queue->overflowed &&
           syn_unread_events(queue) < queue->limit;
}

/** Needs room. */
static inline void syn_queue_write(syn_event_queue *queue, syn_ref component,
                                   const syn_column *column, syn_origin origin) {
    const syn_row *row = syn_row_of(component);
    queue->writes.items[queue->writes.count++] =
        (syn_write_event){syn_ref_handle(component), row->entity, (uint8_t)origin,
                          (uint16_t)column->key, row->number};
}

/** Moves `writes` to `held`. */
void syn_expand_writes(syn_world *world);

void syn_events_free(syn_event_queue *queue);

#endif
