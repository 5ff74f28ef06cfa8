/* A strict JSON scanner that hands out one token at a time, and builds no tree.
 *
 * It takes RFC 8259 in any encoding that syn_bytes_to_text reads, and also refuses
 * repeated members, NUL and lone surrogates. The first failure is kept, and every token after it is
 * SYN_JSON_FAILED, so a reader may check `error.status` once at the end.
 */
#ifndef SYN_BASE_JSON_H
#define SYN_BASE_JSON_H

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/table.h"

#define SYN_JSON_MAX_DEPTH 64
#define SYN_JSON_MAX_STRING_BYTES 4194304

typedef enum syn_json_token {
    SYN_JSON_FAILED,
    SYN_JSON_END, /**< Of the array or object that is open, or of the document. */
    SYN_JSON_NULL,
    SYN_JSON_FALSE,
    SYN_JSON_TRUE,
    SYN_JSON_NUMBER,
    SYN_JSON_STRING,
    SYN_JSON_ARRAY, /**< Its items follow, then SYN_JSON_END. */
    SYN_JSON_OBJECT /**< Its members' values follow, each with `name` set, then SYN_JSON_END. */
} syn_json_token;

/** A line and a column, both from 1, in code points. A zeroed place is before the start. */
typedef struct syn_json_place {
    uint32_t offset;
    uint32_t line;
    uint32_t column;
} syn_json_place;

/** For json_stream.h: how many containers may have been opened before the window, and the `start`
 * that they have then. */
#define SYN_JSON_OUTER_DEPTH 2
#define SYN_JSON_GONE UINT32_MAX

/** An array or object that is open. */
typedef struct syn_json_frame {
    uint32_t start;
    uint32_t count;
    uint32_t first_name;
    bool is_object;
    bool in_item; /**< Whether its last item is part of the path. */
} syn_json_frame;

/** Such as `[0].properties[1].range`. Cut short if it does not fit. */
typedef struct syn_json_path {
    char text[256];
} syn_json_path;

typedef struct syn_json {
    syn_text source; /**< The document as UTF-8. Offsets count its bytes. */
    syn_json_token token;
    uint32_t start;      /**< The token's offset. */
    uint32_t name_start; /**< The offset of its member's name. */
    syn_text name;       /**< Valid until the next token. */
    syn_text text;       /**< A string, until the next token; or a number, within `source`. */

    syn_error error; /**< SYN_ERR_MEMORY, or SYN_ERR_VALUE for any fault of the document. */
    uint32_t error_offset;
    syn_json_path error_path;

    uint32_t offset;
    uint32_t depth;
    syn_json_frame frames[SYN_JSON_MAX_DEPTH];
    syn_buffer converted;
    syn_buffer string;
    syn_buffer names; /**< Those of the open objects, each with its NUL. */
    SYN_ARRAY(uint32_t) name_offsets;
    syn_table wide_names;
    syn_json_place origin; /**< Of `source`, if it is a part of a document. */
    syn_json_place located;
    syn_json_place outer_places[SYN_JSON_OUTER_DEPTH];
} syn_json;

/** Starts on `bytes`, which must outlive the scanner. Call syn_json_close whatever happens. */
void syn_json_open(syn_json *json, const uint8_t *bytes, uint32_t byte_count, uint32_t max_bytes);

void syn_json_close(syn_json *json);

/** Goes back to before the first token. A failure stays. */
void syn_json_rewind(syn_json *json);

syn_json_token syn_json_next(syn_json *json);

/** Moves to the next item or member. False after the last, and on failure. */
static inline bool syn_json_more(syn_json *json) {
    return syn_json_next(json) > SYN_JSON_END;
}

/** Passes over the contents of the current token, if it opens an array or an object. */
void syn_json_skip(syn_json *json);

/** Fails the scan at `offset` and the current path, unless it has failed already. Gives false. */
SYN_PRINTF(3) bool syn_json_fail(syn_json *json, uint32_t offset, const char *format, ...);

/** Fails the scan with SYN_ERR_MEMORY. Gives false. */
bool syn_json_fail_memory(syn_json *json);

/** "a string", "an object", "null". */
const char *syn_json_token_phrase(syn_json_token token);

void syn_json_path_add_index(syn_json_path *path, uint32_t index);

void syn_json_path_add_name(syn_json_path *path, syn_text name);

/** The place of an offset in the whole document. Going forward costs only the distance. */
syn_json_place syn_json_place_at(syn_json *json, uint32_t offset);

/** Moves `place` to `offset`. Going forward costs only the distance. */
void syn_json_locate(syn_text source, uint32_t offset, syn_json_place *place);

#endif
