/* How values are spelt in JSON, for schemas and scenes alike. */
#ifndef SYN_SCHEMA_LITERAL_H
#define SYN_SCHEMA_LITERAL_H

#include "base/json.h"
#include "base/json_writer.h"
#include "syntity/value.h"

/** A JSON value, gathered before its type is known. Zero it, and free `bytes` when done. */
typedef struct syn_literal {
    syn_json_token token;
    syn_json_token stray; /**< An item that no vector or map may hold, or SYN_JSON_FAILED. */
    uint32_t count;
    uint32_t piece_count; /**< The strings in an array, which `bytes` holds joined. */
    syn_text numbers[4];
    syn_buffer bytes;
} syn_literal;

/** Starts afresh. `text` is that of a string, which is copied, or a number, which is borrowed. */
void syn_literal_begin(syn_literal *literal, syn_json_token token, syn_text text);

/** Adds an item to an array, or a member called `name` to an object. */
void syn_literal_add(syn_literal *literal, syn_text name, syn_json_token token, syn_text text);

/** Gathers the value that starts at the scanner's token. */
void syn_literal_scan(syn_literal *literal, syn_json *json);

/** Gives a well-formed value, with a map sorted, whose text lives until the literal changes.
 * It uses the literal up. A refusal says what was expected and what was found. */
syn_status syn_literal_to_value(syn_literal *literal, syn_value_type type, syn_value *out_value,
                                syn_error *error);

/** Reads the name of a type. A refusal suggests one. */
syn_status syn_type_from_word(syn_text word, syn_value_type *out_type, syn_error *error);

/** Writes a well-formed value on one line. An opaque one is a string of hexadecimal digits, or an
 * array of such where one string would be too long to read back. */
void syn_json_put_value(syn_json_writer *writer, const syn_value *value);

#endif
