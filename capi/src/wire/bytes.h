/* Reading and writing the protocol's numbers, texts, values and records.
 *
 * Failure is sticky on both sides, so that callers check once: a failed reader gives zeros.
 */
#ifndef SYN_WIRE_BYTES_H
#define SYN_WIRE_BYTES_H

#include "base/buffer.h"
#include "syntity/value.h"
#include "wire/format.h"

typedef struct syn_reader {
    const uint8_t *at;
    uint32_t left;
    bool failed;
} syn_reader;

static inline syn_reader syn_reader_of(const uint8_t *bytes, uint32_t length) {
    return (syn_reader){bytes, length, false};
}

static inline void syn_reader_fail(syn_reader *reader) {
    reader->left = 0;
    reader->failed = true;
}

static inline uint8_t syn_read_byte(syn_reader *reader) {
    if (reader->left == 0) {
        syn_reader_fail(reader);
        return 0;
    }
    reader->left--;
    return *reader->at++;
}

uint64_t syn_read_number(syn_reader *reader);

/** Fails for a number above `most`. */
uint64_t syn_read_at_most(syn_reader *reader, uint64_t most);

static inline uint32_t syn_read_u32(syn_reader *reader) {
    return (uint32_t)syn_read_at_most(reader, UINT32_MAX);
}

int64_t syn_read_signed(syn_reader *reader);

/** A little-endian number of 1 to 8 bytes. */
uint64_t syn_read_fixed(syn_reader *reader, uint32_t size);

syn_id syn_read_id(syn_reader *reader);

/** A length and that many bytes, which are neither checked nor followed by a NUL. */
syn_text syn_read_bytes(syn_reader *reader);

/** Fails unless it is UTF-8 without NUL, of at most `most` bytes. */
syn_text syn_read_utf8(syn_reader *reader, uint32_t most);

/** An error's status. One that is no error fails. */
syn_status syn_read_status(syn_reader *reader);

/** Checks the form alone. `type` is at most SYN_MAX_VALUE_TYPE, and may be opaque. */
syn_value syn_read_typed(syn_reader *reader, uint32_t type);

/** Takes the next record. False at the end, and on failure. */
bool syn_read_record(syn_reader *reader, uint8_t *out_kind, syn_reader *out_fields);

void syn_write_number(syn_buffer *out, uint64_t number);
void syn_write_signed(syn_buffer *out, int64_t number);
void syn_write_fixed(syn_buffer *out, uint64_t number, uint32_t size);
void syn_write_id(syn_buffer *out, syn_id id);
void syn_write_text(syn_buffer *out, syn_text text);
void syn_write_status(syn_buffer *out, syn_status status);
void syn_write_typed(syn_buffer *out, const syn_value *value);

/** Starts a record, and gives its offset for syn_record_end. */
uint32_t syn_record_begin(syn_buffer *out, syn_record_kind kind);
void syn_record_end(syn_buffer *out, uint32_t start);

/** Cuts the buffer back to what it was, and forgets a failure since. */
static inline void syn_buffer_rewind(syn_buffer *buffer, uint32_t length) {
    buffer->length = length;
    buffer->failed = false;
}

/** Appends `from`, and its failure. */
static inline void syn_buffer_append_buffer(syn_buffer *out, const syn_buffer *from) {
    syn_buffer_append(out, from->data, from->length);
    out->failed |= from->failed;
}

/** Empties a buffer, and gives its memory back if that is more than is worth keeping. */
void syn_buffer_recycle(syn_buffer *buffer);

static inline bool syn_same_id(syn_id left, syn_id right) {
    return left.high == right.high && left.low == right.low;
}

#endif
