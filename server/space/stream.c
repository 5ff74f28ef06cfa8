#include "space/stream.h"

void syn_stream_free(syn_stream *stream) {
    syn_encoder_reset(&stream->encoder);
    syn_buffer_free(&stream->records);
}

void syn_stream_restart(syn_stream *stream) {
    syn_encoder_reset(&stream->encoder);
    stream->time = 0;
}

void syn_stream_begin_effects(syn_stream *stream, syn_peer author, uint64_t time) {
    SYN_ASSERT(!stream->has_open_effects);
    stream->has_open_effects = true;
    stream->effects_start = syn_record_begin(&stream->records, SYN_RECORD_EFFECTS);
    syn_write_number(&stream->records, author);
    syn_write_signed(&stream->records, (int64_t)(time - stream->time));
    stream->time = time;
    syn_encoder_begin(&stream->encoder, author);
}

void syn_stream_end_effects(syn_stream *stream) {
    if (stream->has_open_effects) {
        stream->has_open_effects = false;
        syn_encode_values(&stream->encoder, &stream->records);
        syn_record_end(&stream->records, stream->effects_start);
    }
}

void syn_write_empty_record(syn_buffer *out, syn_record_kind kind) {
    syn_record_end(out, syn_record_begin(out, kind));
}

void syn_write_entities(syn_world *world, syn_buffer *out, syn_audience audience, uint64_t time) {
    syn_stream stream = {0};
    syn_encoder_init(&stream.encoder, world, audience);
    syn_stream_begin_effects(&stream, 0, time);
    syn_encode_world(&stream.encoder, &stream.records);
    syn_stream_end_effects(&stream);
    syn_write_empty_record(out, SYN_RECORD_RESET);
    syn_buffer_append_buffer(out, &stream.encoder.definitions);
    syn_buffer_append_buffer(out, &stream.records);
    syn_stream_free(&stream);
}
