#include "base/json_stream.h"

#include "base/encoding.h"
#include "base/text.h"

enum {
    USUAL_SUPPLY = 1 << 20,
    MAX_WINDOW_BYTES = INT32_MAX,
    /* The scanner stops no further than this before text that is cut: two \u escapes. */
    LOOKAHEAD = 16
};

static const char utf8_mark[] = "\xEF\xBB\xBF";

void syn_json_stream_open_whole(syn_json_stream *stream, const uint8_t *bytes, uint32_t byte_count,
                                uint32_t max_bytes) {
    *stream = (syn_json_stream){.supplied = byte_count};
    syn_json_open(&stream->json, bytes, byte_count, max_bytes);
}

void syn_json_stream_open(syn_json_stream *stream) {
    syn_json_stream_open_whole(stream, NULL, 0, 0);
    stream->wants_more = true;
}

void syn_json_stream_close(syn_json_stream *stream) {
    syn_json_close(&stream->json);
    syn_buffer_free(&stream->window);
    syn_buffer_free(&stream->undecoded);
}

void syn_json_stream_rewind(syn_json_stream *stream) {
    if (stream->has_slid) {
        syn_json_stream_close(stream);
        syn_json_stream_open(stream);
    } else {
        syn_json_rewind(&stream->json);
    }
}

uint32_t syn_json_stream_wanted(const syn_json_stream *stream) {
    uint32_t unread = stream->json.source.length - stream->json.offset;
    return unread > USUAL_SUPPLY ? unread : USUAL_SUPPLY;
}

/* Drops the text that has been read, but for one byte: offset 0 is the start of the document. */
static void slide(syn_json_stream *stream) {
    syn_json *json = &stream->json;
    if (json->offset <= 1) {
        return;
    }
    for (uint32_t depth = 0; depth < json->depth; depth++) {
        syn_json_frame *frame = &json->frames[depth];
        if (frame->start != SYN_JSON_GONE) {
            json->outer_places[depth] = syn_json_place_at(json, frame->start);
            frame->start = SYN_JSON_GONE;
        }
    }
    uint32_t dropped = json->offset - 1;
    json->origin = syn_json_place_at(json, dropped);
    json->origin.offset = 0;
    json->located = json->origin;
    json->offset = 1;
    stream->window.length -= dropped;
    memmove(stream->window.data, stream->window.data + dropped, stream->window.length);
    stream->has_slid = true;
}

/* Every piece is decoded as a document of its own, so each needs the mark. */
static void find_mark(syn_json_stream *stream) {
    syn_buffer *bytes = &stream->undecoded;
    syn_text start = syn_buffer_text(bytes);
    bool is_utf16 = syn_take_prefix(&start, "\xFE\xFF") || syn_take_prefix(&start, "\xFF\xFE");
    stream->mark_length = is_utf16 ? 2 : 3;
    if (!is_utf16 && !syn_take_prefix(&start, utf8_mark) && syn_buffer_reserve(bytes, 3)) {
        memmove(bytes->data + 3, bytes->data, bytes->length);
        memcpy(bytes->data, utf8_mark, sizeof utf8_mark - 1);
        bytes->length += 3;
    }
}

/* The length without a last character that may be incomplete. */
static uint32_t whole_length(const syn_json_stream *stream) {
    const uint8_t *bytes = stream->undecoded.data;
    uint32_t length = syn_short_length(&stream->undecoded);
    if (stream->mark_length == 2) {
        length -= length % 2;
        uint8_t high_byte = bytes[length - 1 - (bytes[0] == 0xFE)];
        return high_byte >> 2 == 0xD8 >> 2 ? length - 2 : length;
    }
    for (uint32_t back = 1; back <= 3 && length - back >= stream->mark_length; back++) {
        if (bytes[length - back] >= 0xC0) {
            return length - back;
        }
    }
    return length;
}

static syn_status decode(syn_json_stream *stream, bool is_last, syn_error *error) {
    syn_buffer *bytes = &stream->undecoded;
    if (stream->mark_length == 0 && (bytes->length >= 3 || is_last)) {
        find_mark(stream);
    }
    if (stream->mark_length == 0 || bytes->failed) {
        return SYN_OK;
    }
    uint32_t length = is_last ? syn_short_length(bytes) : whole_length(stream);
    syn_buffer converted = {0};
    syn_text text;
    syn_status status =
        syn_bytes_to_text((syn_text){(const char *)bytes->data, length}, &converted, &text, error);
    syn_buffer_append(&stream->window, text.data, text.length);
    syn_buffer_free(&converted);
    memmove(bytes->data + stream->mark_length, bytes->data + length, bytes->length - length);
    bytes->length -= length - stream->mark_length;
    return status;
}

void syn_json_stream_supply(syn_json_stream *stream, syn_text bytes, bool is_last) {
    syn_json *json = &stream->json;
    SYN_ASSERT(stream->wants_more && json->depth <= SYN_JSON_OUTER_DEPTH);
    slide(stream);
    stream->supplied += bytes.length;
    syn_error error;
    syn_status status = SYN_OK;
    if ((uint64_t)stream->window.length + bytes.length > MAX_WINDOW_BYTES) {
        status = syn_error_set(&error, SYN_ERR_LIMIT, "one item takes over %d bytes; split it up",
                               MAX_WINDOW_BYTES);
    } else {
        syn_buffer_append(&stream->undecoded, bytes.data, bytes.length);
        status = decode(stream, is_last, &error);
    }
    json->source = syn_buffer_text(&stream->window);
    if (status == SYN_ERR_MEMORY || stream->undecoded.failed || stream->window.failed) {
        syn_json_fail_memory(json);
    } else if (status != SYN_OK) {
        syn_json_fail(json, json->source.length, "%s", error.text);
        json->error_path.text[0] = 0;
    }
    stream->wants_more = !is_last && json->error.status == SYN_OK;
}

void syn_json_stream_mark(syn_json_stream *stream) {
    const syn_json *json = &stream->json;
    stream->mark.offset = json->offset;
    stream->mark.depth = json->depth;
    stream->mark.name_count = json->name_offsets.count;
    stream->mark.name_bytes = syn_short_length(&json->names);
    memcpy(stream->mark.frames, json->frames, sizeof stream->mark.frames);
}

bool syn_json_stream_ran_out(syn_json_stream *stream) {
    syn_json *json = &stream->json;
    if (!stream->wants_more || json->source.length - json->offset >= LOOKAHEAD ||
        json->error.status == SYN_ERR_MEMORY) {
        return false;
    }
    json->error.status = SYN_OK;
    json->error_path.text[0] = 0;
    json->offset = stream->mark.offset;
    json->depth = stream->mark.depth;
    json->name_offsets.count = stream->mark.name_count;
    json->names.length = stream->mark.name_bytes;
    memcpy(json->frames, stream->mark.frames, sizeof stream->mark.frames);
    syn_table_free(&json->wide_names);
    return true;
}
