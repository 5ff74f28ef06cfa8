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
    syn_text numbers[4];
    /** A string, or an object packed as a map. An array's items and their lanes are each a byte for
     * the token, the text and a NUL. */
    syn_buffer bytes;
} syn_literal;

/** Starts afresh. `text` is that of a string, which is copied, or a number, which is borrowed. */
void syn_literal_begin(syn_literal *literal, syn_json_token token, syn_text text);

/** Adds an item to an array, or a member called `name` to an object. */
void syn_literal_add(syn_literal *literal, syn_text name, syn_json_token token, syn_text text);

/** Adds an item to the array that was last added to an array, as a list of vectors has them. */
void syn_literal_add_lane(syn_literal *literal, syn_json_token token, syn_text text);

/** Walks an array's items, from a `*cursor` of 0. An item borrows from the array and is not to be
 * freed: its `numbers[0]` is the text of a number or a string. */
bool syn_literal_next(const syn_literal *array, uint32_t *cursor, syn_literal *out_item);

/** Checks that the token and an array's items are those that the type's descriptor asks for. */
syn_status syn_literal_check_shape(const syn_literal *literal, syn_value_type type,
                                   syn_error *error);

/** Leaves in `bytes` a string, or an array's strings joined. False for anything else. */
bool syn_literal_join(syn_literal *literal);

/** Gathers the value that starts at the scanner's token. */
void syn_literal_scan(syn_literal *literal, syn_json *json);

/** Gives a well-formed value, with a map sorted, whose text lives until the literal changes.
 * It uses the literal up. A refusal says what was expected and what was found. */
syn_status syn_literal_to_value(syn_literal *literal, syn_value_type type, syn_value *out_value,
                                syn_error *error);

/** Reads the name of a type. A refusal suggests one. */
syn_status syn_type_from_word(syn_text word, syn_value_type *out_type, syn_error *error);

/** Writes a well-formed value on one line. A `bytes` is a string in base64 and an opaque value one
 * of hexadecimal digits, or each an array of such where one would be too long to read back. */
void syn_json_put_value(syn_json_writer *writer, const syn_value *value);

/** Writes bytes as one string by `spell`, or as an array of two if there are over `most`, which is
 * as many as the longest JSON string can spell. */
void syn_json_put_spelt(syn_json_writer *writer, syn_text bytes, uint32_t most,
                        void (*spell)(syn_json_writer *writer, syn_text bytes));

#endif
