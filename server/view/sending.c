/* Writes to a view's stream the difference between its members and what its peer has. */
#include <float.h>
#include <math.h>

#include "view/state.h"

/* One chunk is read while the next is on its way. No more wait in front of an answer. */
enum { MAX_UNREAD_CHUNKS = 2 };

/* Turns. The nearest go first, and then the rest in the order of their siblings. */

static uint64_t turn_in_tree(const syn_views *views, uint32_t slot) {
    uint64_t turn = syn_parent_of(views, slot) ? SYN_MAX_ROWS + views->nodes[slot].rank : slot;
    return (UINT64_C(1) << 32) + turn;
}

static uint64_t turn_of(const syn_view *view, uint32_t slot) {
    if (!(syn_find_member(view, slot)->flags & (SYN_BY_DISTANCE | SYN_AS_TARGET)) ||
        !view->interest->has_center) {
        return turn_in_tree(view->views, slot);
    }
    const float *position = syn_points_get(&view->views->positions, slot);
    float distance =
        position ? (float)fmin(syn_squared_distance(view->interest->center, position), FLT_MAX) : 0;
    uint32_t bits = 0; /* Those of floats above zero are in the same order. */
    memcpy(&bits, &distance, sizeof bits);
    return bits;
}

static void push(syn_view *view, uint32_t slot, uint64_t turn) {
    if (!syn_views_survive(view->views, SYN_RESERVE(view->waiting, 1))) {
        return;
    }
    syn_waiting_entity *heap = view->waiting.items;
    uint32_t index = view->waiting.count++;
    for (; index > 0 && heap[(index - 1) / 2].turn > turn; index = (index - 1) / 2) {
        heap[index] = heap[(index - 1) / 2];
    }
    heap[index] = (syn_waiting_entity){turn, slot};
}

static uint32_t pop(syn_view *view) {
    syn_waiting_entity *heap = view->waiting.items;
    uint32_t slot = heap->slot;
    uint32_t count = --view->waiting.count;
    uint32_t index = 0;
    for (uint32_t child = 1; child < count; index = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1].turn < heap[child].turn;
        if (heap[child].turn >= heap[count].turn) {
            break;
        }
        heap[index] = heap[child];
    }
    heap[index] = heap[count];
    return slot;
}

static bool waits(const syn_view *view, uint32_t slot) {
    const syn_member *member = syn_find_member(view, slot);
    return member && (member->flags & SYN_SELECTED) && !(member->flags & SYN_SENT);
}

/* Its turn is worked out at the next chunk, when no edit is open and all positions are known. */
void syn_enqueue(syn_view *view, uint32_t slot) {
    syn_list_number(view->views, &view->newcomers, slot);
    syn_schedule(view, 0);
}

void syn_requeue(syn_view *view) {
    view->waiting.count = view->open_sync ? view->waiting.count : 0;
    view->newcomers.count = 0;
    for (uint32_t index = 0; index < view->slots.count; index++) {
        if (waits(view, view->slots.items[index])) {
            syn_enqueue(view, view->slots.items[index]);
        }
    }
}

static void give_turns(syn_view *view) {
    /* Those that left while they waited must not pile up for a peer that reads nothing. */
    if ((view->open_sync ? view->newcomers.count : view->waiting.count) > 2 * view->slots.count) {
        syn_requeue(view);
    }
    if (view->open_sync) {
        return; /* Nearer ones that kept coming would put it off for ever. */
    }
    for (uint32_t index = 0; index < view->newcomers.count; index++) {
        uint32_t slot = view->newcomers.items[index];
        if (waits(view, slot)) {
            push(view, slot, turn_of(view, slot));
        }
    }
    view->newcomers.count = 0;
    /* What is due is known only once the view has looked around. */
    if (!view->has_moved) {
        view->open_sync = view->asked_sync;
        view->asked_sync = 0;
        view->open_tail = view->asked_tail;
        view->asked_tail = (syn_buffer){0};
    }
}

void syn_view_sync(syn_view *view, uint64_t number) {
    view->asked_sync = number + 1;
    syn_schedule(view, 0);
}

void syn_view_tell_after_sync(syn_view *view, const syn_buffer *records) {
    SYN_ASSERT(view->asked_sync);
    syn_buffer_append_buffer(&view->asked_tail, records);
}

size_t syn_view_tail_bytes(const syn_view *view) {
    return view->asked_tail.length + view->open_tail.length;
}

static void end_sync(syn_view *view) {
    size_t start = syn_record_begin(&view->stream.records, SYN_RECORD_SYNCED);
    syn_write_number(&view->stream.records, view->open_sync - 1);
    syn_record_end(&view->stream.records, start);
    syn_buffer_append_buffer(&view->stream.records, &view->open_tail);
    syn_buffer_free(&view->open_tail);
    view->open_sync = 0;
}

/* Sending entities. */

void syn_open_entity_record(syn_view *view, bool is_effect) {
    const syn_views *views = view->views;
    syn_stream_continue(&view->stream, is_effect ? SYN_RECORD_EFFECTS : SYN_RECORD_ENTERED,
                        (syn_stream_mark){*views->config.now, is_effect ? views->author : 0});
}

void syn_write_view_change(syn_view *view, uint8_t change, uint32_t slot) {
    syn_stream *stream = &view->stream;
    syn_stream_continue(stream, SYN_RECORD_VIEW, stream->mark);
    syn_buffer_append_byte(&stream->records, change);
    if (slot) {
        syn_encode_reference(&stream->encoder, &stream->records,
                             syn_slot_id(view->views->entities, slot));
    }
}

/* The peer has just made it the last child of its parent. */
static void note_placed(syn_view *view, uint32_t slot, syn_member *member) {
    syn_views *views = view->views;
    uint32_t parent = syn_parent_of(views, slot);
    member->flags |= SYN_SENT | SYN_PLACED;
    if (!parent) {
        return;
    }
    syn_member *above = syn_find_member(view, parent);
    above->placed_children++;
    syn_doubt(view, parent, above);
    if (views->nodes[slot].rank > above->last_rank) {
        above->last_rank = views->nodes[slot].rank;
    } else if (!view->is_spared) {
        syn_list_number(views, &views->misplaced, slot);
    }
}

static void write_entity(syn_view *view, uint32_t slot, const syn_member *member) {
    const syn_views *views = view->views;
    syn_stream *stream = &view->stream;
    syn_open_entity_record(view, views->nodes[slot].flags & SYN_CREATED);
    syn_encode_creation(&stream->encoder, &stream->records, slot, syn_parent_of(views, slot));
    for (syn_ref component = syn_first_component(views->config.world, slot); component.pool;
         component = syn_next_component(views->config.world, component)) {
        if (syn_member_shows(view, member, component.pool)) {
            syn_encode_component(&stream->encoder, &stream->records, component);
        }
    }
}

static void send_one(syn_view *view, uint32_t slot) {
    syn_views *views = view->views;
    syn_member *member = syn_find_member(view, slot);
    syn_sight sight = syn_view_sight(view, slot);
    SYN_ASSERT(sight != SYN_HIDDEN);
    member->flags =
        (member->flags & ~(uint32_t)SYN_AS_OWNER) | (sight == SYN_OWNED ? SYN_AS_OWNER : 0U);
    /* If that ever fails, loading the space again is better than a leak. */
    if (syn_views_survive(views, sight != SYN_HIDDEN) && !view->is_spared) {
        write_entity(view, slot, member);
    }
    note_placed(view, slot, member);
    if (views->nodes[slot].child_count > 0) {
        syn_doubt(view, slot, member);
    }
    if (!syn_holds_empty(&views->config.rules->holds) || views->config.script_errors->count > 0) {
        syn_list_number(views, &views->entered, slot);
    }
}

/* Sends a member, after those of its ancestors that the peer lacks. Accepts 0. */
static void send(syn_view *view, uint32_t slot) {
    syn_views *views = view->views;
    views->path.count = 0;
    for (; slot && !(syn_find_member(view, slot)->flags & SYN_SENT);
         slot = syn_parent_of(views, slot)) {
        syn_list_number(views, &views->path, slot);
    }
    while (views->path.count > 0) {
        send_one(view, views->path.items[--views->path.count]);
    }
}

static void write_holds(syn_view *view, syn_buffer *out) {
    syn_views *views = view->views;
    for (uint32_t index = 0; index < views->entered.count; index++) {
        syn_id id = syn_slot_id(views->entities, views->entered.items[index]);
        const syn_member *member = syn_find_member(view, views->entered.items[index]);
        for (const syn_hold *hold = syn_holds_first(&views->config.rules->holds, id); hold;
             hold = syn_holds_next(&views->config.rules->holds, hold)) {
            if (syn_member_shows(view, member, syn_find_pool(views->config.world, hold->type_id))) {
                syn_write_hold(out, SYN_RECORD_HOLDER, hold);
            }
        }
    }
}

static void write_script_errors(syn_view *view) {
    const syn_views *views = view->views;
    const syn_script_errors *errors = views->config.script_errors;
    for (uint32_t index = 0; index < views->entered.count; index++) {
        syn_id id = syn_slot_id(views->entities, views->entered.items[index]);
        for (uint32_t each = 0; each < errors->count; each++) {
            const syn_script_error *error = &errors->items[each];
            if (syn_same_id(error->entity, id) && views->config.hears(view->owner, error) &&
                syn_script_error_current(views->config.world, error).pool) {
                syn_write_script_error_record(&view->stream.records, error);
            }
        }
    }
}

/* Leaving. */

static bool is_own(const syn_view *view, uint32_t slot) {
    const syn_entities *entities = view->views->entities;
    const syn_holds *holds = &view->views->config.rules->holds;
    if (syn_slot_lifetime(entities, slot) == SYN_LIFETIME_SESSION) {
        return syn_slot_creator(entities, slot) == view->reader.peer;
    }
    const syn_hold *hold = syn_holds_first(holds, syn_slot_id(entities, slot));
    while (hold && hold->peer != view->reader.peer) {
        hold = syn_holds_next(holds, hold);
    }
    return hold != NULL;
}

static void leave(syn_view *view, uint32_t slot, syn_member *member) {
    if (member->flags & SYN_SENT) {
        bool is_parent = syn_lacks_children(view, slot, &(syn_member){0});
        syn_write_view_change(view, is_parent ? SYN_VIEW_LEAVE_PARENT : SYN_VIEW_LEAVE, slot);
    }
    uint32_t parent = syn_parent_of(view->views, slot);
    if (parent) {
        /* It may have stayed earlier in this walk, for the sake of this child. */
        syn_find_member(view, parent)->flags &= ~(uint32_t)SYN_IN_DOUBT;
    }
    syn_detach_member(view, member, parent);
    syn_remove_member(view, slot);
}

/* An entity that the open edit has destroyed stays a member until that ends. */
static void drop_unwanted(syn_view *view) {
    for (uint32_t index = 0; index < view->doubted.count && !view->views->has_failed; index++) {
        uint32_t slot = view->doubted.items[index];
        syn_member *member = syn_find_member(view, slot);
        if (member && !(member->flags & (SYN_SELECTED | SYN_KEPT)) && member->children == 0 &&
            syn_slot_visible(view->views->entities, slot) &&
            (!is_own(view, slot) || syn_view_sight(view, slot) == SYN_HIDDEN)) {
            leave(view, slot, member);
        }
    }
}

/* Arriving. */

static bool is_unplaced(const syn_member *member) {
    return member && (member->flags & (SYN_SENT | SYN_PLACED)) == SYN_SENT;
}

static void write_parent(syn_view *view, uint32_t slot, uint32_t parent) {
    if (!view->is_spared) {
        syn_open_entity_record(view, true);
        syn_encode_parent(&view->stream.encoder, &view->stream.records, slot, parent);
    }
}

/* All that have moved go to the root first, so that no step makes a cycle. */
static void send_arrivals(syn_view *view) {
    for (uint32_t index = 0; index < view->arrivals.count; index++) {
        if (is_unplaced(syn_find_member(view, view->arrivals.items[index]))) {
            write_parent(view, view->arrivals.items[index], 0);
        }
    }
    for (uint32_t index = 0; index < view->arrivals.count && !view->views->has_failed; index++) {
        uint32_t slot = view->arrivals.items[index];
        uint32_t parent = syn_parent_of(view->views, slot);
        syn_member *member = syn_find_member(view, slot);
        if (is_unplaced(member)) {
            send(view, parent);
            if (parent) {
                write_parent(view, slot, parent);
            }
            note_placed(view, slot, member);
        } else if (member) {
            send(view, slot);
        }
    }
    view->arrivals.count = 0;
}

/* The end of any sending. */

static void tell_partial(syn_view *view) {
    for (uint32_t index = 0; index < view->doubted.count; index++) {
        uint32_t slot = view->doubted.items[index];
        syn_member *member = syn_find_member(view, slot);
        if (!member) {
            continue;
        }
        member->flags &= ~(uint32_t)SYN_IN_DOUBT;
        bool is_partial = (member->flags & SYN_SENT) && syn_lacks_children(view, slot, member);
        if ((member->flags & SYN_SENT) && is_partial != ((member->flags & SYN_PARTIAL) != 0)) {
            member->flags ^= SYN_PARTIAL;
            syn_write_view_change(view, is_partial ? SYN_VIEW_PARTIAL : SYN_VIEW_WHOLE, slot);
        }
    }
    view->doubted.count = 0;
}

/* `head` is that of a snapshot, which has the script errors itself and in their order, or NULL. */
static void finish(syn_view *view, syn_buffer *head) {
    syn_views *views = view->views;
    if (views->has_failed) {
        return;
    }
    syn_mend_order(view);
    tell_partial(view);
    syn_stream_end(&view->stream);
    write_holds(view, head ? head : &view->stream.records);
    if (!head) {
        write_script_errors(view);
    }
    views->entered.count = 0;
    view->is_unsettled = false;
    if (view->stream.records.length > 0) {
        views->config.wrote(view->owner);
    }
    syn_views_survive(views, !view->stream.records.failed);
}

static void restate_rejudged(syn_view *view) {
    for (uint32_t index = 0; index < view->rejudged.count && !view->views->has_failed; index++) {
        syn_member *member = syn_find_member(view, view->rejudged.items[index]);
        if (member && (member->flags & SYN_SENT)) {
            syn_restate(view, view->rejudged.items[index], member);
        }
    }
    view->rejudged.count = 0;
}

void syn_view_settle(syn_view *view) {
    drop_unwanted(view);
    restate_rejudged(view);
    send_arrivals(view);
    finish(view, NULL);
}

void syn_view_send_all(syn_view *view, syn_buffer *head) {
    view->waiting.count = view->newcomers.count = view->arrivals.count = 0;
    drop_unwanted(view);
    for (uint32_t index = 0; index < view->slots.count; index++) {
        push(view, view->slots.items[index], turn_in_tree(view->views, view->slots.items[index]));
    }
    while (view->waiting.count > 0 && !view->views->has_failed) {
        send(view, pop(view));
    }
    SYN_ARRAY_FREE(view->waiting);
    finish(view, head);
}

static uint64_t bytes_written(const syn_stream *stream) {
    return stream->records.length + stream->encoder.waiting_bytes;
}

static void send_waiting(syn_view *view) {
    give_turns(view);
    bool has_room = view->unread_chunks < MAX_UNREAD_CHUNKS;
    uint64_t end = bytes_written(&view->stream) + view->views->config.chunk_bytes;
    while (view->waiting.count > 0 && !view->views->has_failed) {
        if (waits(view, view->waiting.items->slot) &&
            (!has_room || bytes_written(&view->stream) >= end)) {
            break;
        }
        uint32_t slot = pop(view);
        if (waits(view, slot)) {
            send(view, slot);
        }
    }
    finish(view, NULL);
    if (view->waiting.count == 0 && view->open_sync) {
        end_sync(view);
    }
    if (view->waiting.count > 0 && has_room) {
        view->unread_chunks++;
        syn_write_view_change(view, SYN_VIEW_MORE, 0);
    } else if (view->waiting.count == 0 && view->newcomers.count == 0 && view->is_loading) {
        view->is_loading = false;
        syn_write_view_change(view, SYN_VIEW_LOADED, 0);
    }
    finish(view, NULL);
}

bool syn_send_chunk(syn_view *view) {
    bool was_syncing = view->open_sync != 0;
    send_waiting(view);
    if (was_syncing && !view->open_sync) {
        send_waiting(view); /* What has waited behind that. */
    }
    return view->waiting.count > 0 && view->unread_chunks < MAX_UNREAD_CHUNKS;
}
