/* Writes readable JSON into a buffer. The buffer keeps a failure, so check it once at the end. */
#ifndef SYN_BASE_JSON_WRITER_H
#define SYN_BASE_JSON_WRITER_H

#include "base/buffer.h"

typedef enum syn_json_layout {
    SYN_JSON_BLOCK, /**< An item a line, unless it is inside something inline. */
    SYN_JSON_INLINE
} syn_json_layout;

/** Set `buffer` and zero the rest. */
typedef struct syn_json_writer {
    syn_buffer *buffer;
    uint32_t depth;
    uint32_t inline_depth; /**< The open containers from the first inline one on. */
    bool after_item;
    bool after_name;
} syn_json_writer;

void syn_json_begin_object(syn_json_writer *writer, syn_json_layout layout);

void syn_json_end_object(syn_json_writer *writer);

void syn_json_begin_array(syn_json_writer *writer, syn_json_layout layout);

void syn_json_end_array(syn_json_writer *writer);

/** Starts a member. Gives the writer back, to be passed to the function that writes the value. */
syn_json_writer *syn_json_member(syn_json_writer *writer, const char *name);

/** Bytes that are not UTF-8 become U+FFFD. */
void syn_json_put_string(syn_json_writer *writer, syn_text text);

void syn_json_put_bool(syn_json_writer *writer, bool boolean);

void syn_json_put_int(syn_json_writer *writer, int64_t integer);

/** The number must be finite. */
void syn_json_put_double(syn_json_writer *writer, double number);

/** Writes text that is JSON already: a value, or members where a member is due. */
void syn_json_put_raw(syn_json_writer *writer, syn_text json);

/** Appends `text` as a JSON string, with its quotes. */
void syn_json_quote(syn_buffer *buffer, syn_text text);

#endif
