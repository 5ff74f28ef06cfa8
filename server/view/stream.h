/* Records on their way to the peers, or to the log. */
#ifndef SYN_SERVER_VIEW_STREAM_H
#define SYN_SERVER_VIEW_STREAM_H

#include "wire/encoder.h"

/** What a reader remembers of the last EFFECTS or ENTERED record. */
typedef struct syn_stream_mark {
    uint64_t time;
    syn_peer author;
} syn_stream_mark;

typedef struct syn_stream {
    syn_encoder encoder;
    syn_buffer records;
    syn_stream_mark mark;
    uint8_t open_kind; /**< Of the record that takes references now, or 0. */
    size_t open_start; /**< Where that record begins. */
} syn_stream;

void syn_stream_free(syn_stream *stream);

/** Has what follows bring its own definitions and time. */
void syn_stream_restart(syn_stream *stream);

/** Ends the open record, and begins an EFFECTS, an ENTERED or a VIEW record. A VIEW has no mark. */
void syn_stream_begin(syn_stream *stream, syn_record_kind kind, syn_stream_mark mark);

/** Does so unless a record of this kind is open. */
static inline void syn_stream_continue(syn_stream *stream, syn_record_kind kind,
                                       syn_stream_mark mark) {
    if (stream->open_kind != kind) {
        syn_stream_begin(stream, kind, mark);
    }
}

/** Ends the open record, if there is one. No other may be written before that. */
void syn_stream_end(syn_stream *stream);

/** Writes the first of `entries` if it concerns the stream's audience, and gives how many entries
 * that has dealt with. */
static inline uint32_t syn_stream_write_effect(syn_stream *stream, const syn_entry *entries,
                                               uint32_t count, syn_stream_mark mark) {
    if (!syn_encoder_wants(&stream->encoder, entries)) {
        return 1;
    }
    syn_stream_continue(stream, SYN_RECORD_EFFECTS, mark);
    return syn_encode_entry(&stream->encoder, &stream->records, entries, count);
}

/** Writes a whole edit as at most one record, and gives whether there was one. */
bool syn_stream_write_edit(syn_stream *stream, const syn_entry *entries, uint32_t count,
                           syn_stream_mark mark);

/** The same with less work, for what syn_encode_write_now takes, all about one entity. */
void syn_stream_write_few(syn_stream *stream, const syn_entry *entries, uint32_t count,
                          syn_stream_mark mark, uint32_t *prefix);

/** Before that, so that the cache misses of many streams overlap. */
static inline void syn_stream_prefetch(const syn_stream *stream) {
    SYN_PREFETCH(&stream->encoder);
    SYN_PREFETCH(&stream->encoder.previous);
    SYN_PREFETCH(stream->encoder.columns.items);
    SYN_PREFETCH((const void *)((uintptr_t)stream->records.data + stream->records.length));
}

void syn_write_empty_record(syn_buffer *out, syn_record_kind kind);

/** Writes an EFFECTS record that only takes its reader from one mark to another. */
void syn_write_mark(syn_buffer *out, syn_stream_mark from, syn_stream_mark to);

/** Writes a world's entities, with definitions of their own. */
void syn_write_entities(syn_world *world, syn_buffer *out, syn_audience audience, uint64_t time);

#endif
