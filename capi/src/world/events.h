/* The queue of events that the host has yet to read. */
#ifndef SYN_WORLD_EVENTS_H
#define SYN_WORLD_EVENTS_H

#include "base/array.h"
#include "base/blob.h"
#include "syntity/event.h"

/** An event with the blobs that its texts point into. */
typedef struct syn_held_event {
    syn_event event;
    syn_blob *name;
    syn_blob *text;
} syn_held_event;

typedef struct syn_event_queue {
    SYN_ARRAY(syn_held_event) held;
    uint64_t mask;
    uint32_t read;
    uint32_t limit;
    bool overflowed;
    bool include_unknown; /**< Report types and keys that the engine does not know, too. */
    bool mute_own;        /**< Leave out what has a local or a script origin, notices aside. */
    syn_blob *last_name;  /**< The texts of the one that the host is reading. */
    syn_blob *last_text;
} syn_event_queue;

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

void syn_events_free(syn_event_queue *queue);

#endif
