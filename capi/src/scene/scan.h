/* The pieces that a scene's text is read with. Each takes the scanner at a value's first token, and
 * leaves a failure in it; what is read after one does not matter. */
#ifndef SYN_SCENE_SCAN_H
#define SYN_SCENE_SCAN_H

#include "base/json.h"
#include "schema/arena.h"
#include "syntity/value.h"

/** The members that an object may have. The first `required` of them must be there. */
typedef struct syn_members {
    const char *what; /**< "an entity". */
    const char *const *names;
    uint32_t count;
    uint32_t required;
    uint32_t start;
    uint32_t seen;
    uint32_t current; /**< An index into `names`. */
} syn_members;

/** Starts on an object. */
syn_members syn_scan_object(syn_json *json, const char *what, const char *const *names,
                            uint32_t count, uint32_t required);

/** Moves to the next member. Passes over those that start with `x-`, and refuses unknown ones. */
bool syn_scan_member(syn_json *json, syn_members *members);

/** Fails unless the object that has ended had all the members that it needs. */
bool syn_scan_require(syn_json *json, const syn_members *members);

static inline bool syn_members_saw(const syn_members *members, uint32_t index) {
    return (members->seen >> index) & 1;
}

/** `wanted` describes the value, as "an array of entities". */
bool syn_scan_kind(syn_json *json, syn_json_token token, const char *wanted);

uint64_t syn_scan_unsigned(syn_json *json, uint64_t most);

/** A string within the limit on names, valid until the next token. */
syn_text syn_scan_name(syn_json *json);

syn_id syn_scan_id(syn_json *json);

bool syn_scan_flag(syn_json *json);

/** A value type by its name. */
syn_value_type syn_scan_type_word(syn_json *json);

/** A copy of the text in the arena. */
syn_text syn_scan_keep(syn_json *json, syn_arena *arena, syn_text text);

/** Says where in a scene a fault is, with SYN_ERR_SCENE. `path` may be empty. */
syn_status syn_scan_explain(syn_error *error, syn_json_place place, const char *path,
                            const char *message);

/** Fails with another function's message, or for its lack of memory. */
void syn_scan_refuse(syn_json *json, uint32_t offset, const syn_error *error);

#endif
