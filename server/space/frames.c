/* What peers are sent: frames of changes, the same for all but for private parts, and snapshots. */
#include "space/state.h"

enum {
    MAX_DEFINITION_BYTES = 1 << 20,
    /* Up to this, a snapshot repeats the frames' definitions. Past it, frames start afresh. */
    MAX_REPEATED_BYTES = 1 << 13
};

uint32_t syn_stream_begin_effects(syn_stream *stream, syn_peer author, uint64_t time) {
    uint32_t start = syn_record_begin(&stream->records, SYN_RECORD_EFFECTS);
    syn_write_number(&stream->records, author);
    syn_write_signed(&stream->records, (int64_t)(time - stream->time));
    stream->time = time;
    syn_encoder_begin(&stream->encoder, author);
    return start;
}

void syn_stream_end_effects(syn_stream *stream, uint32_t start) {
    syn_encode_values(&stream->encoder, &stream->records);
    syn_record_end(&stream->records, start);
}

static void write_empty_record(syn_buffer *out, syn_record_kind kind) {
    syn_record_end(out, syn_record_begin(out, kind));
}

/* Frames. */

uint32_t syn_private_open(syn_link *link) {
    syn_space *space = link->space;
    space->has_private_parts = true;
    syn_private_part part = {.position = space->frame.records.length};
    return syn_space_survives(space, SYN_PUSH(link->private_parts, part))
               ? link->private_parts.count - 1
               : UINT32_MAX;
}

void syn_private_fill(syn_link *link, uint32_t index, uint32_t start) {
    if (syn_space_survives(link->space, !link->private_bytes.failed)) {
        link->private_parts.items[index].start = start;
        link->private_parts.items[index].length = link->private_bytes.length - start;
    }
}

bool syn_frame_is_empty(const syn_space *space) {
    return space->frame.records.length == 0 && !space->has_private_parts &&
           !space->frame.records.failed;
}

static void append_range(syn_buffer *out, const syn_buffer *from, uint32_t start, uint32_t end) {
    if (end > start) {
        syn_buffer_append(out, from->data + start, end - start);
    }
}

/* `link` may be NULL, for the frame with no private parts. */
static void write_frame(syn_space *space, const syn_link *link) {
    syn_buffer *out = &space->scratch;
    const syn_buffer *records = &space->frame.records;
    const syn_buffer *definitions = &space->frame.encoder.definitions;
    syn_buffer_clear(out);
    syn_buffer_append_byte(out, SYN_WIRE_FRAME);
    if (records->length > 0) {
        append_range(out, definitions, space->definitions_sent, definitions->length);
    }
    uint32_t position = 0;
    for (uint32_t index = 0; link && index < link->private_parts.count; index++) {
        syn_private_part part = link->private_parts.items[index];
        append_range(out, records, position, part.position);
        append_range(out, &link->private_bytes, part.start, part.start + part.length);
        position = part.position;
    }
    append_range(out, records, position, records->length);
}

static void leave_behind(syn_link *link) {
    link->is_behind = true;
    syn_link_drop_all(link);
    syn_buffer_append_byte(&link->space->scratch, SYN_WIRE_BEHIND);
    syn_send_scratch(link);
}

static bool gets_frames(const syn_link *link) {
    return link->session && !link->is_behind && !link->has_ended;
}

static void forget_definitions(syn_space *space) {
    syn_encoder_reset(&space->frame.encoder);
    write_empty_record(&space->frame.encoder.definitions, SYN_RECORD_RESET);
    syn_space_survives(space, !space->frame.encoder.definitions.failed);
    space->definitions_sent = 0;
    space->frame.time = 0;
}

/* NULL if there is nothing to share or it is too long, and copies must serve. */
static syn_shared_frame *share_frame(syn_space *space) {
    uint32_t records = space->frame.records.length;
    uint32_t definitions = space->frame.encoder.definitions.length - space->definitions_sent;
    if (!space->has_private_parts || records == 0 ||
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
    if (shared && link->private_bytes.length <= SYN_MAX_SPLICED_BYTES) {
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
            link->backlog - link->snapshot_backlog > space->config.limits.max_backlog) {
            leave_behind(link);
        }
        if (gets_frames(link) && link->private_parts.count > 0) {
            send_with_private_parts(link, shared);
        } else if (gets_frames(link)) {
            out_others[others++] = link;
        }
        link->private_parts.count = 0;
        syn_buffer_recycle(&link->private_bytes);
    }
    syn_shared_frame_release(shared);
    return others;
}

void syn_frame_send(syn_space *space) {
    syn_carried_save(space);
    if (syn_frame_is_empty(space)) {
        return;
    }
    syn_link **others = syn_malloc((space->links.count + 1) * sizeof(syn_link *));
    if (others && syn_space_survives(space, !space->frame.records.failed)) {
        uint32_t count = send_own_frames(space, others);
        if (space->frame.records.length > 0 && !space->has_stopped) {
            write_frame(space, NULL);
            syn_send(space, others, count, &space->scratch);
            space->definitions_sent = space->frame.encoder.definitions.length;
        }
    }
    syn_space_survives(space, others != NULL);
    syn_free(others);
    syn_buffer_recycle(&space->scratch);
    syn_buffer_recycle(&space->frame.records);
    space->has_private_parts = false;
    if (space->definitions_sent > MAX_DEFINITION_BYTES) {
        forget_definitions(space);
    }
}

/* Snapshots. */

void syn_write_era(const syn_space *space, syn_buffer *out) {
    uint32_t start = syn_record_begin(out, SYN_RECORD_ERA);
    syn_write_number(out, space->era);
    syn_record_end(out, start);
}

void syn_write_decisions(const syn_space *space, syn_buffer *out, syn_audience audience) {
    syn_type_record record;
    for (uint32_t cursor = 0; syn_type_records_next(&space->rules.types, &cursor, &record);) {
        syn_write_type_record(out, &record);
    }
    for (uint32_t index = 0; index < space->rules.holds.all.count; index++) {
        const syn_hold *hold = &space->rules.holds.all.items[index];
        if (hold->peer && (audience != SYN_FOR_STORAGE || hold->type_id != SYN_RUNNER_TYPE)) {
            syn_write_hold(out, SYN_RECORD_HOLDER, hold);
        }
    }
}

void syn_write_entities(const syn_space *space, syn_buffer *out, syn_audience audience) {
    syn_stream stream = {0};
    syn_encoder_init(&stream.encoder, space->world, audience);
    uint32_t start = syn_stream_begin_effects(&stream, 0, space->now);
    syn_encode_world(&stream.encoder, &stream.records);
    syn_stream_end_effects(&stream, start);
    write_empty_record(out, SYN_RECORD_RESET);
    syn_buffer_append_buffer(out, &stream.encoder.definitions);
    syn_buffer_append_buffer(out, &stream.records);
    syn_encoder_reset(&stream.encoder);
    syn_buffer_free(&stream.records);
}

/* Brings a joiner to where the readers of frames are. */
static void write_frame_context(const syn_space *space, syn_buffer *out) {
    write_empty_record(out, SYN_RECORD_RESET);
    append_range(out, &space->frame.encoder.definitions, 0, space->definitions_sent);
    uint32_t start = syn_record_begin(out, SYN_RECORD_EFFECTS);
    syn_write_number(out, 0);
    syn_write_signed(out, (int64_t)space->frame.time);
    syn_record_end(out, start);
}

void syn_send_snapshot(syn_link *link) {
    syn_space *space = link->space;
    link->is_behind = true;
    syn_frame_send(space);
    if (space->definitions_sent > MAX_REPEATED_BYTES) {
        forget_definitions(space);
    }
    if (space->has_stopped) {
        return;
    }
    const syn_session *session = link->session;
    syn_buffer *out = &space->scratch;
    syn_write_welcome(out, &(syn_welcome){.peer = session->peer,
                                          .life = session->life,
                                          .last_batch = session->last_batch,
                                          .time = space->now,
                                          .silence_ms = space->config.limits.silence_ms,
                                          .max_batch_bytes = syn_link_batch_limit(link)});
    syn_buffer_append_buffer(out, &session->refusals);
    syn_write_era(space, out);
    if (syn_space_is_paused(space)) {
        syn_write_pause(space, out);
    }
    for (uint32_t index = 0; index < space->sessions.count; index++) {
        syn_write_peer(out, space->sessions.items[index]);
    }
    syn_write_decisions(space, out, SYN_FOR_PEERS);
    write_empty_record(out, SYN_RECORD_STATE);
    syn_write_entities(space, out, SYN_FOR_PEERS);
    syn_write_script_errors(space, out);
    write_frame_context(space, out);
    syn_send_scratch(link);
    link->is_behind = false;
    space->counters.snapshots_sent++;
}
