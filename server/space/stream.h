/* Records on their way to the peers, or to the log. */
#ifndef SYN_SERVER_SPACE_STREAM_H
#define SYN_SERVER_SPACE_STREAM_H

#include "wire/encoder.h"

typedef struct syn_stream {
    syn_encoder encoder;
    syn_buffer records;
    uint64_t time;        /**< That of the last EFFECTS record. */
    size_t effects_start; /**< Where that record begins, while it is open. */
    bool has_open_effects;
} syn_stream;

void syn_stream_free(syn_stream *stream);

/** Has what follows bring its own definitions and time. */
void syn_stream_restart(syn_stream *stream);

void syn_stream_begin_effects(syn_stream *stream, syn_peer author, uint64_t time);

/** Ends the EFFECTS record, if one is open. No other record may be written before that. */
void syn_stream_end_effects(syn_stream *stream);

/** Writes the first of `entries` if it concerns the stream's audience, and gives how many entries
 * that has dealt with. */
static inline uint32_t syn_stream_write_effect(syn_stream *stream, const syn_entry *entries,
                                               uint32_t count, uint64_t time) {
    if (!syn_encoder_wants(&stream->encoder, entries)) {
        return 1;
    }
    if (!stream->has_open_effects) {
        syn_stream_begin_effects(stream, entries->actor, time);
    }
    return syn_encode_entry(&stream->encoder, &stream->records, entries, count);
}

void syn_write_empty_record(syn_buffer *out, syn_record_kind kind);

/** Writes a world's entities, with definitions of their own. */
void syn_write_entities(syn_world *world, syn_buffer *out, syn_audience audience, uint64_t time);

#endif
