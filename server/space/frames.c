#include "space/state.h"

enum {
    MAX_DEFINITION_BYTES = 1 << 20,
    /* Up to this, a snapshot repeats the frames' definitions. Past it, frames start afresh. */
    MAX_REPEATED_BYTES = 1 << 13
};

void syn_frames_init(syn_space *space) {
    syn_encoder_init(&space->frames.open.encoder, space->world, SYN_FOR_PEERS);
}

void syn_frames_free(syn_space *space) {
    syn_stream_free(&space->frames.open);
}

void syn_link_free_frames(syn_link *link) {
    SYN_ARRAY_FREE(link->frames.private_parts);
    syn_buffer_free(&link->frames.private_bytes);
}

/* Filling the open frame. */

syn_stream *syn_frame_stream(syn_space *space) {
    return &space->frames.open;
}

syn_buffer *syn_frame_records(syn_space *space) {
    SYN_ASSERT(!space->frames.open.has_open_effects);
    return &space->frames.open.records;
}

uint32_t syn_private_open(syn_link *link) {
    syn_space *space = link->space;
    space->frames.has_private_parts = true;
    syn_private_part part = {.position = syn_frame_records(space)->length};
    return syn_space_survives(space, SYN_PUSH(link->frames.private_parts, part))
               ? link->frames.private_parts.count - 1
               : UINT32_MAX;
}

syn_buffer *syn_private_begin(syn_link *link, uint32_t index) {
    if (!link->space->has_stopped) {
        link->frames.private_parts.items[index].start = link->frames.private_bytes.length;
    }
    return &link->frames.private_bytes;
}

void syn_private_end(syn_link *link, uint32_t index) {
    if (syn_space_survives(link->space, !link->frames.private_bytes.failed)) {
        syn_private_part *part = &link->frames.private_parts.items[index];
        part->length = link->frames.private_bytes.length - part->start;
    }
}

static void drop_private_parts(syn_link *link) {
    link->frames.private_parts.count = 0;
    syn_buffer_recycle(&link->frames.private_bytes);
}

/* Sending it. */

static bool is_empty(const syn_space *space) {
    return space->frames.open.records.length == 0 && !space->frames.has_private_parts &&
           !space->frames.open.records.failed;
}

static void append_range(syn_buffer *out, const syn_buffer *from, size_t start, size_t end) {
    if (end > start) {
        syn_buffer_append(out, from->data + start, end - start);
    }
}

/* `link` may be NULL, for the frame with no private parts. */
static void write_frame(syn_space *space, const syn_link *link) {
    syn_buffer *out = &space->scratch;
    const syn_buffer *records = &space->frames.open.records;
    const syn_buffer *definitions = &space->frames.open.encoder.definitions;
    syn_buffer_clear(out);
    syn_buffer_append_byte(out, SYN_WIRE_FRAME);
    if (records->length > 0) {
        append_range(out, definitions, space->frames.definitions_sent, definitions->length);
    }
    size_t position = 0;
    for (uint32_t index = 0; link && index < link->frames.private_parts.count; index++) {
        syn_private_part part = link->frames.private_parts.items[index];
        append_range(out, records, position, part.position);
        append_range(out, &link->frames.private_bytes, part.start, part.start + part.length);
        position = part.position;
    }
    append_range(out, records, position, records->length);
}

static void leave_behind(syn_link *link) {
    link->frames.is_behind = true;
    syn_link_drop_all(link);
    syn_buffer_append_byte(&link->space->scratch, SYN_WIRE_BEHIND);
    syn_send_scratch(link);
}

static bool gets_frames(const syn_link *link) {
    return link->session && !link->frames.is_behind && !link->has_ended;
}

static void forget_definitions(syn_space *space) {
    syn_stream_restart(&space->frames.open);
    syn_write_empty_record(&space->frames.open.encoder.definitions, SYN_RECORD_RESET);
    syn_space_survives(space, !space->frames.open.encoder.definitions.failed);
    space->frames.definitions_sent = 0;
}

/* NULL if there is nothing to share or it is too long, and copies must serve. */
static syn_shared_frame *share_frame(syn_space *space) {
    size_t records = space->frames.open.records.length;
    size_t definitions =
        space->frames.open.encoder.definitions.length - space->frames.definitions_sent;
    if (!space->frames.has_private_parts || records == 0 ||
        (uint64_t)records + definitions >= SYN_MAX_WIRE_BYTES - SYN_MAX_SPLICED_BYTES) {
        return NULL;
    }
    write_frame(space, NULL);
    syn_shared_frame *shared = syn_shared_frame_create(&space->scratch);
    syn_buffer_clear(&space->scratch);
    syn_space_survives(space, shared != NULL);
    return shared;
}

static void send_with_private_parts(syn_link *link, syn_shared_frame *shared) {
    if (link->frames.has_imported) {
        syn_buffer_append_byte(&link->space->scratch, SYN_WIRE_FRAME);
        syn_buffer_append_buffer(&link->space->scratch, &link->frames.private_bytes);
        syn_send_scratch(link);
    } else if (shared && link->frames.private_bytes.length <= SYN_MAX_SPLICED_BYTES) {
        syn_send_spliced(link, shared);
    } else {
        write_frame(link->space, link);
        syn_send_scratch(link);
    }
}

/* Sends the frame to the links that have private parts in it, and lists the others. */
static uint32_t send_own_frames(syn_space *space, syn_link **out_others) {
    syn_shared_frame *shared = share_frame(space);
    uint32_t others = 0;
    for (uint32_t index = 0; index < space->links.count; index++) {
        syn_link *link = space->links.items[index];
        if (gets_frames(link) &&
            link->queue.bytes - link->queue.snapshot_bytes > space->config.limits.max_backlog) {
            leave_behind(link);
        }
        if (gets_frames(link) && link->frames.private_parts.count > 0) {
            send_with_private_parts(link, shared);
        } else if (gets_frames(link)) {
            out_others[others++] = link;
        }
        drop_private_parts(link);
    }
    syn_shared_frame_release(shared);
    return others;
}

static void send_frame(syn_space *space) {
    syn_carried_save(space);
    if (is_empty(space)) {
        return;
    }
    syn_link **others = syn_malloc((space->links.count + 1) * sizeof(syn_link *));
    if (others && syn_space_survives(space, !space->frames.open.records.failed)) {
        uint32_t count = send_own_frames(space, others);
        if (space->frames.open.records.length > 0 && !space->has_stopped) {
            if (count > 0) {
                write_frame(space, NULL);
                syn_send(space, others, count, &space->scratch);
            }
            space->frames.definitions_sent = space->frames.open.encoder.definitions.length;
        }
    }
    syn_space_survives(space, others != NULL);
    syn_free(others);
    syn_buffer_recycle(&space->scratch);
    syn_buffer_recycle(&space->frames.open.records);
    space->frames.has_private_parts = false;
    if (space->frames.definitions_sent > MAX_DEFINITION_BYTES) {
        forget_definitions(space);
    }
}

/* A frame that could not leave before the commit after this one may as well go on growing. */
uint64_t syn_frames_deadline(const syn_space *space) {
    bool waits = syn_awaited_commit(space) > space->commits.done + 1;
    return is_empty(space) || waits ? UINT64_MAX : space->frames.next_at;
}

void syn_frames_update(syn_space *space) {
    if (space->now >= syn_frames_deadline(space)) {
        send_frame(space);
        uint32_t interval = space->config.limits.send_interval_ms;
        bool on_time = space->now - space->frames.next_at < interval;
        space->frames.next_at = (on_time ? space->frames.next_at : space->now) + interval;
    }
}

/* Leaving and joining the readers of frames. */

void syn_link_leave_frames(syn_link *link) {
    drop_private_parts(link);
    link->frames.is_behind = true;
}

void syn_frames_begin_snapshot(syn_link *link) {
    syn_space *space = link->space;
    syn_link_leave_frames(link);
    send_frame(space);
    if (space->frames.definitions_sent > MAX_REPEATED_BYTES) {
        forget_definitions(space);
    }
}

void syn_frames_end_snapshot(syn_link *link) {
    syn_space *space = link->space;
    syn_buffer *out = &space->scratch;
    syn_write_empty_record(out, SYN_RECORD_RESET);
    append_range(out, &space->frames.open.encoder.definitions, 0, space->frames.definitions_sent);
    size_t start = syn_record_begin(out, SYN_RECORD_EFFECTS);
    syn_write_number(out, 0);
    syn_write_signed(out, (int64_t)space->frames.open.time);
    syn_record_end(out, start);
    syn_send_scratch(link);
    link->frames.is_behind = false;
    link->frames.schema_version = space->schema.version;
}

void syn_handle_ready(syn_link *link) {
    syn_space *space = link->space;
    if (link->frames.is_behind) {
        space->counters.resyncs++;
        syn_send_snapshot(link);
    } else if (link->frames.schema_version != space->schema.version) {
        send_frame(space); /* A snapshot would not repeat its messages. */
        syn_send_snapshot(link);
    }
}
