#include "space/state.h"

enum {
    MAX_DEFINITION_BYTES = 1 << 20,
    MAX_VIEW_DEFINITION_BYTES = 1 << 16,
    /* Up to this, a snapshot repeats the frames' definitions. Past it, frames start afresh. */
    MAX_REPEATED_BYTES = 1 << 13,
    REPEATED_BYTES_A_PEER = 32
};

void syn_frames_init(syn_space *space) {
    syn_encoder_init(&space->frames.open.encoder, space->world, SYN_FOR_PEERS);
}

void syn_frames_free(syn_space *space) {
    syn_stream_free(&space->frames.open);
    syn_buffer_free(&space->frames.news);
    syn_free(space->frames.readers.items);
    syn_free(space->frames.viewers.items);
    syn_free(space->frames.listed.items);
}

void syn_link_free_frames(syn_link *link) {
    syn_link_leave_frames(link);
    SYN_ARRAY_FREE(link->frames.private_parts);
    syn_buffer_free(&link->frames.private_bytes);
}

static syn_stream *stream_of(const syn_link *link) {
    return link->interest.view ? syn_view_stream(link->interest.view) : &link->space->frames.open;
}

/* Filling frames. */

void syn_frame_list(syn_link *link) {
    syn_link_list *listed = &link->space->frames.listed;
    if (link->frames.gets_frames && !link->frames.listed_at &&
        syn_space_survives(link->space, SYN_PUSH(*listed, link))) {
        link->frames.listed_at = listed->count;
    }
}

syn_buffer *syn_news(syn_space *space) {
    SYN_ASSERT(space->frames.news.length == 0 && !space->frames.open.open_kind);
    return &space->frames.news;
}

static void end_news(syn_space *space) {
    syn_space_survives(space, !space->frames.news.failed);
    syn_buffer_recycle(&space->frames.news);
}

static void tell_readers(syn_space *space) {
    if (space->frames.readers.count > 0) {
        syn_buffer_append_buffer(&space->frames.open.records, &space->frames.news);
    }
}

static void tell_viewer(syn_link *link) {
    syn_buffer_append_buffer(&stream_of(link)->records, &link->space->frames.news);
    syn_frame_list(link);
}

void syn_tell_all(syn_space *space) {
    tell_readers(space);
    for (uint32_t index = 0; index < space->frames.viewers.count; index++) {
        tell_viewer(space->frames.viewers.items[index]);
    }
    end_news(space);
}

void syn_tell_about(syn_space *space, uint32_t entity, const syn_pool *pool, syn_link *also) {
    const syn_view *view = also && also->frames.gets_frames ? also->interest.view : NULL;
    tell_readers(space);
    syn_views_tell(space->views, entity, pool, &space->frames.news, view);
    if (view) {
        tell_viewer(also);
    }
    end_news(space);
}

static uint32_t add_part(syn_link *link, size_t position) {
    if (!link->frames.gets_frames) {
        return UINT32_MAX;
    }
    syn_frame_list(link);
    syn_private_part part = {position, stream_of(link)->records.length - position, 0, 0};
    return syn_space_survives(link->space, SYN_PUSH(link->frames.private_parts, part))
               ? link->frames.private_parts.count - 1
               : UINT32_MAX;
}

uint32_t syn_frame_reserve(syn_link *link) {
    return add_part(link, stream_of(link)->records.length);
}

void syn_tell_at(syn_link *link, uint32_t place) {
    syn_buffer *bytes = &link->frames.private_bytes;
    if (place < link->frames.private_parts.count) {
        link->frames.private_parts.items[place].start = bytes->length;
        syn_buffer_append_buffer(bytes, &link->space->frames.news);
        link->frames.private_parts.items[place].length =
            bytes->length - link->frames.private_parts.items[place].start;
    }
    syn_space_survives(link->space, !bytes->failed);
    end_news(link->space);
}

void syn_tell_link(syn_link *link) {
    syn_tell_at(link, syn_frame_reserve(link));
}

void syn_take_news(syn_space *space, syn_buffer *out) {
    if (out) {
        syn_buffer_append_buffer(out, &space->frames.news);
        syn_space_survives(space, !out->failed);
    }
    end_news(space);
}

/* Keeps from a link what the open frame has from `position` on, where its mark was `mark`. */
static void cut(syn_link *link, size_t position, syn_stream_mark mark) {
    syn_space *space = link->space;
    if (space->frames.open.records.length > position) {
        uint32_t place = add_part(link, position);
        syn_write_mark(syn_news(space), mark, space->frames.open.mark);
        syn_tell_at(link, place);
    }
}

void syn_frame_add_effects(syn_space *space, const syn_entry *entries, uint32_t count,
                           syn_link *spared) {
    syn_stream *open = &space->frames.open;
    bool is_spared = spared && spared->frames.gets_frames && !spared->interest.view;
    if (space->frames.readers.count == is_spared || count == 0) {
        return;
    }
    size_t position = open->records.length;
    syn_stream_mark mark = open->mark;
    syn_stream_write_edit(open, entries, count, (syn_stream_mark){space->now, entries->actor});
    if (syn_space_survives(space, !open->records.failed) && is_spared) {
        cut(spared, position, mark);
    }
}

void syn_frames_note_types(syn_space *space) {
    syn_encoder_forget_shapes(&space->frames.open.encoder);
    syn_views_note_types(space->views);
    syn_snapshots_drop_shared(space);
}

/* Making a message of a frame. */

static void append_range(syn_buffer *out, const syn_buffer *from, size_t start, size_t end) {
    if (end > start) {
        syn_buffer_append(out, from->data + start, end - start);
    }
}

/* `link` may be NULL, for no private parts. */
static void write_records(syn_buffer *out, const syn_buffer *records, const syn_link *link) {
    size_t position = link ? link->frames.records_ahead : 0;
    for (uint32_t index = 0; link && index < link->frames.private_parts.count; index++) {
        syn_private_part part = link->frames.private_parts.items[index];
        append_range(out, records, position, part.position);
        append_range(out, &link->frames.private_bytes, part.start, part.start + part.length);
        position = part.position + part.skipped;
    }
    append_range(out, records, position, records->length);
    out->failed |= records->failed;
}

static syn_buffer *begin_message(syn_space *space) {
    syn_buffer_clear(&space->scratch);
    syn_buffer_append_byte(&space->scratch, SYN_WIRE_FRAME);
    return &space->scratch;
}

static void write_open_frame(syn_space *space, const syn_link *link) {
    const syn_stream *open = &space->frames.open;
    syn_buffer *out = begin_message(space);
    if (link && link->is_own) {
        append_range(out, &open->encoder.definitions, link->frames.definitions_ahead,
                     open->encoder.definitions.length);
    } else if (open->records.length > 0) {
        append_range(out, &open->encoder.definitions, space->frames.definitions_sent,
                     open->encoder.definitions.length);
    }
    write_records(out, &open->records, link);
}

/* A frame that is one EFFECTS record, as that of a lone edit is, needs no record round it. */
static void shorten(syn_buffer *message, syn_peer last_author) {
    syn_reader records = syn_reader_of(message->data + 1, message->length - 1);
    uint8_t kind = 0;
    syn_reader fields;
    if (message->failed || !syn_read_record(&records, &kind, &fields) ||
        kind != SYN_RECORD_EFFECTS || records.left > 0 || message->length > SYN_MAX_SPLICED_BYTES) {
        return;
    }
    syn_reader rest = fields;
    bool is_same = syn_read_u32(&rest) == last_author;
    fields = is_same ? rest : fields;
    message->data[0] = is_same ? SYN_WIRE_MORE_EFFECTS : SYN_WIRE_EFFECTS;
    memmove(message->data + 1, fields.at, fields.left);
    message->length = 1 + fields.left;
}

static void write_reset(syn_space *space, syn_stream *stream) {
    syn_write_empty_record(&stream->encoder.definitions, SYN_RECORD_RESET);
    syn_space_survives(space, !stream->encoder.definitions.failed);
}

void syn_take_view_records(syn_link *link, syn_buffer *out) {
    syn_stream *stream = stream_of(link);
    link->frames.view_definition_bytes += stream->encoder.definitions.length;
    syn_buffer_append_buffer(out, &stream->encoder.definitions);
    write_records(out, &stream->records, link);
    syn_buffer_recycle(&stream->encoder.definitions);
    syn_buffer_recycle(&stream->records);
    if (link->frames.view_definition_bytes > MAX_VIEW_DEFINITION_BYTES) {
        link->frames.view_definition_bytes = 0;
        syn_view_restart(link->interest.view);
        write_reset(link->space, stream);
    }
    link->frames.view_author = stream->mark.author;
}

/* Sending. */

static void unlist(syn_link *link) {
    syn_link_list *listed = &link->space->frames.listed;
    if (link->frames.listed_at) {
        syn_link *last = listed->items[--listed->count];
        listed->items[link->frames.listed_at - 1] = last;
        last->frames.listed_at = link->frames.listed_at;
        link->frames.listed_at = 0;
    }
    link->frames.private_parts.count = 0;
    syn_buffer_recycle(&link->frames.private_bytes);
}

static bool falls_behind(syn_link *link) {
    if (link->queue.bytes - link->queue.snapshot_bytes <= link->space->config.limits.max_backlog) {
        return false;
    }
    syn_link_leave_frames(link);
    syn_link_drop_all(link);
    syn_interests_forget_reply(link);
    syn_buffer_clear(&link->space->scratch);
    syn_buffer_append_byte(&link->space->scratch, SYN_WIRE_BEHIND);
    syn_send_scratch(link);
    return true;
}

/* NULL if there is nothing to share or it is too long, and copies must serve. */
static syn_shared_frame *share_frame(syn_space *space) {
    size_t records = space->frames.open.records.length;
    size_t definitions =
        space->frames.open.encoder.definitions.length - space->frames.definitions_sent;
    if (space->frames.listed.count == 0 || records == 0 ||
        (uint64_t)records + definitions >= SYN_MAX_WIRE_BYTES - SYN_MAX_SPLICED_BYTES) {
        return NULL;
    }
    write_open_frame(space, NULL);
    syn_shared_frame *shared = syn_shared_frame_create(&space->scratch);
    syn_buffer_clear(&space->scratch);
    syn_space_survives(space, shared != NULL);
    return shared;
}

/* `shared` may be NULL. */
static void send_own_frame(syn_link *link, syn_shared_frame *shared) {
    syn_space *space = link->space;
    if (link->interest.view) {
        syn_peer last_author = link->frames.view_author;
        syn_take_view_records(link, begin_message(space));
        shorten(&space->scratch, last_author);
        syn_send_scratch(link);
    } else if (shared && link->frames.private_bytes.length <= SYN_MAX_SPLICED_BYTES) {
        syn_send_spliced(link, shared);
    } else {
        write_open_frame(space, link);
        syn_send_scratch(link);
    }
}

/* Sends the open frame to those that have no private parts in it, and gives how many they are. */
static uint32_t send_to_others(syn_space *space) {
    const syn_link_list *readers = &space->frames.readers;
    syn_link **others = syn_malloc((readers->count + 1) * sizeof(syn_link *));
    uint32_t count = 0;
    for (uint32_t index = readers->count; others && index-- > 0;) {
        syn_link *link = readers->items[index];
        if (!link->frames.listed_at && !link->is_own && !falls_behind(link)) {
            others[count++] = link;
        }
    }
    if (syn_space_survives(space, others != NULL) && count > 0) {
        write_open_frame(space, NULL);
        shorten(&space->scratch, space->frames.first_mark.author);
        syn_send(space, others, count, &space->scratch);
    }
    syn_buffer_recycle(&space->scratch);
    syn_free(others);
    return count;
}

static void forget_definitions(syn_space *space) {
    syn_stream_restart(&space->frames.open);
    write_reset(space, &space->frames.open);
    space->frames.definitions_sent = 0;
    space->frames.first_mark = space->frames.open.mark;
    syn_link *own = syn_own_runner_link(space);
    if (own) {
        own->frames.definitions_ahead = 0;
    }
}

bool syn_frames_owe(const syn_link *link) {
    return link->frames.gets_frames &&
           (link->frames.listed_at ||
            link->frames.records_ahead < link->space->frames.open.records.length);
}

static void send_ahead(syn_link *own) {
    const syn_stream *open = &own->space->frames.open;
    if (syn_frames_owe(own) && !falls_behind(own)) {
        send_own_frame(own, NULL);
        unlist(own);
        own->frames.records_ahead = open->records.length;
        own->frames.definitions_ahead = open->encoder.definitions.length;
    }
}

void syn_frames_send_ahead(syn_space *space) {
    syn_link *own = syn_own_runner_link(space);
    if (own && own->frames.listed_at) {
        send_ahead(own);
    }
}

bool syn_frames_are_empty(const syn_space *space) {
    const syn_buffer *records = &space->frames.open.records;
    return records->length == 0 && !records->failed && space->frames.listed.count == 0;
}

uint32_t syn_frames_send(syn_space *space) {
    syn_frames *frames = &space->frames;
    syn_carried_save(space);
    if (!syn_space_survives(space, !frames->open.records.failed)) {
        return 0;
    }
    syn_link *own = syn_own_runner_link(space);
    if (own) {
        send_ahead(own);
        own->frames.records_ahead = 0;
    }
    uint32_t count = frames->open.records.length > 0 ? send_to_others(space) : 0;
    syn_shared_frame *shared = share_frame(space);
    while (frames->listed.count > 0 && !space->has_stopped) {
        syn_link *link = frames->listed.items[frames->listed.count - 1];
        if (!falls_behind(link)) {
            send_own_frame(link, shared);
            unlist(link);
            count++;
        }
    }
    syn_shared_frame_release(shared);
    if (frames->open.records.length > 0) {
        frames->definitions_sent = frames->open.encoder.definitions.length;
        frames->first_mark = frames->open.mark;
    }
    syn_buffer_recycle(&frames->open.records);
    if (frames->definitions_sent > MAX_DEFINITION_BYTES) {
        forget_definitions(space);
    }
    return count;
}

/* Leaving and joining those that get frames. */

static syn_link_list *list_for(const syn_link *link) {
    return link->interest.view ? &link->space->frames.viewers : &link->space->frames.readers;
}

void syn_link_leave_frames(syn_link *link) {
    if (link->frames.gets_frames) {
        syn_link_list *list = list_for(link);
        syn_link *last = list->items[--list->count];
        list->items[link->frames.reader_index] = last;
        last->frames.reader_index = link->frames.reader_index;
    }
    unlist(link);
    link->frames.gets_frames = false;
    link->frames.view_definition_bytes = 0;
    link->frames.records_ahead = 0;
    syn_interests_close_view(link);
}

void syn_link_finish_frames(syn_link *link) {
    syn_carried_save(link->space);
    if (link->frames.gets_frames && (link->frames.listed_at || stream_of(link)->records.length)) {
        send_own_frame(link, NULL);
    }
    syn_link_leave_frames(link);
}

void syn_frames_begin_snapshot(syn_space *space) {
    if (space->frames.definitions_sent >
        MAX_REPEATED_BYTES + (uint64_t)space->sessions.live.count * REPEATED_BYTES_A_PEER) {
        syn_frames_send(space);
        forget_definitions(space);
    }
}

/* The snapshot covers what the open frame has so far. Sending that first would cost every peer a
 * message for each that joins. */
void syn_frames_end_snapshot(syn_link *link, syn_buffer *out) {
    syn_space *space = link->space;
    syn_frames *frames = &space->frames;
    syn_link_list *list = list_for(link);
    link->frames.reader_index = list->count;
    link->frames.gets_frames = SYN_PUSH(*list, link);
    if (syn_space_survives(space, link->frames.gets_frames) && !link->interest.view) {
        syn_write_empty_record(out, SYN_RECORD_RESET);
        append_range(out, &frames->open.encoder.definitions, 0, frames->definitions_sent);
        link->frames.definitions_ahead = frames->definitions_sent;
        syn_write_mark(out, (syn_stream_mark){0}, frames->first_mark);
        cut(link, 0, frames->first_mark);
    }
}
