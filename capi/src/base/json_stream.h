/* A JSON document that is scanned through a window, so that it may be of any length.
 *
 * Its reader works in steps that start in one of the two outermost containers. It marks the start
 * of each, and asks afterwards whether the step ran out of text. If so the scanner is back at the
 * mark, and the step is taken again once more has been supplied.
 */
#ifndef SYN_BASE_JSON_STREAM_H
#define SYN_BASE_JSON_STREAM_H

#include "base/json.h"

typedef struct syn_json_stream {
    syn_json json;
    uint64_t supplied; /**< The offset of the bytes that it wants next. */
    bool wants_more;   /**< Whether the document goes on after the window. */
    bool has_slid;     /**< Whether it began before. */
    syn_buffer window;
    syn_buffer undecoded; /**< A byte order mark, then the start of a character that was cut. */
    uint32_t mark_length;
    struct {
        uint32_t offset;
        uint32_t depth;
        uint32_t name_count;
        uint32_t name_bytes;
        syn_json_frame frames[SYN_JSON_OUTER_DEPTH];
    } mark;
} syn_json_stream;

/** Starts on a whole document, as syn_json_open does. */
void syn_json_stream_open_whole(syn_json_stream *stream, const uint8_t *bytes, uint32_t byte_count,
                                uint32_t max_bytes);

/** Starts on a document that will be supplied. */
void syn_json_stream_open(syn_json_stream *stream);

void syn_json_stream_close(syn_json_stream *stream);

/** Goes back to before the first token, whose bytes may have to be supplied again. */
void syn_json_stream_rewind(syn_json_stream *stream);

/** How many bytes to supply, so that a long step is not taken again too often. */
uint32_t syn_json_stream_wanted(const syn_json_stream *stream);

/** Adds the bytes at `supplied`, between steps. A fault in them fails the scanner. */
void syn_json_stream_supply(syn_json_stream *stream, syn_text bytes, bool is_last);

void syn_json_stream_mark(syn_json_stream *stream);

/** Whether the step may have been cut short, in which case it has been taken back. */
bool syn_json_stream_ran_out(syn_json_stream *stream);

#endif
