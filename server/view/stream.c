#include "view/stream.h"

void syn_stream_free(syn_stream *stream) {
    syn_encoder_reset(&stream->encoder);
    syn_buffer_free(&stream->records);
}

void syn_stream_restart(syn_stream *stream) {
    syn_encoder_reset(&stream->encoder);
    stream->mark = (syn_stream_mark){0};
}

static void write_step(syn_buffer *out, syn_stream_mark from, syn_stream_mark to) {
    syn_write_number(out, to.author);
    syn_write_signed(out, (int64_t)(to.time - from.time));
}

void syn_stream_begin(syn_stream *stream, syn_record_kind kind, syn_stream_mark mark) {
    syn_stream_end(stream);
    stream->open_kind = (uint8_t)kind;
    stream->open_start = syn_record_begin(&stream->records, kind);
    if (kind != SYN_RECORD_VIEW) {
        write_step(&stream->records, stream->mark, mark);
        stream->mark = mark;
    }
    syn_encoder_begin(&stream->encoder, mark.author);
}

void syn_stream_end(syn_stream *stream) {
    if (stream->open_kind) {
        stream->open_kind = 0;
        syn_encode_values(&stream->encoder, &stream->records);
        syn_record_end(&stream->records, stream->open_start);
    }
}

bool syn_stream_write_edit(syn_stream *stream, const syn_entry *entries, uint32_t count,
                           syn_stream_mark mark) {
    for (uint32_t index = 0; index < count;) {
        index += syn_stream_write_effect(stream, &entries[index], count - index, mark);
    }
    bool has_written = stream->open_kind != 0;
    syn_stream_end(stream);
    return has_written;
}

void syn_stream_write_few(syn_stream *stream, const syn_entry *entries, uint32_t count,
                          syn_stream_mark mark, uint32_t *prefix) {
    syn_buffer *out = &stream->records;
    size_t start = syn_record_begin(out, SYN_RECORD_EFFECTS);
    write_step(out, stream->mark, mark);
    stream->mark = mark;
    syn_encoder_begin(&stream->encoder, mark.author);
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        syn_encode_write_now(&stream->encoder, out, entry, prefix);
    }
    syn_record_end(out, start);
}

void syn_write_empty_record(syn_buffer *out, syn_record_kind kind) {
    syn_record_end(out, syn_record_begin(out, kind));
}

void syn_write_mark(syn_buffer *out, syn_stream_mark from, syn_stream_mark to) {
    size_t start = syn_record_begin(out, SYN_RECORD_EFFECTS);
    write_step(out, from, to);
    syn_record_end(out, start);
}

void syn_write_entities(syn_world *world, syn_buffer *out, syn_audience audience, uint64_t time) {
    syn_stream stream = {0};
    syn_encoder_init(&stream.encoder, world, audience);
    syn_stream_begin(&stream, SYN_RECORD_EFFECTS, (syn_stream_mark){.time = time});
    syn_encode_world(&stream.encoder, &stream.records);
    syn_stream_end(&stream);
    syn_write_empty_record(out, SYN_RECORD_RESET);
    syn_buffer_append_buffer(out, &stream.encoder.definitions);
    syn_buffer_append_buffer(out, &stream.records);
    syn_stream_free(&stream);
}
