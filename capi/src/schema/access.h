/* Audiences, and the rules that are lists of them: who may read or write something. */
#ifndef SYN_SCHEMA_ACCESS_H
#define SYN_SCHEMA_ACCESS_H

#include "base/error.h"
#include "base/text.h"
#include "syntity/engine.h"

/** In one rule of a type. The lists of the built-in Access have the same `maxItems`. */
#define SYN_MAX_AUDIENCES 256

typedef enum syn_audience_kind {
    SYN_AUDIENCE_ALL,
    SYN_AUDIENCE_OWNER,
    SYN_AUDIENCE_SERVER,
    SYN_AUDIENCE_GROUP
} syn_audience_kind;

typedef struct syn_parsed_audience {
    syn_audience_kind kind;
    syn_text group; /**< The end of the text that was parsed. Empty for the other kinds. */
} syn_parsed_audience;

/** Reads `all`, `owner`, `server` or `group:NAME`, or fails with SYN_ERR_VALUE. */
syn_status syn_parse_audience(syn_text text, syn_parsed_audience *out_audience, syn_error *error);

/** Zeroed, it is `all`. `server` is restricted, with no owner and no group. */
typedef struct syn_access_rule {
    bool is_restricted;
    bool has_owner;
    uint32_t group_count;
    const syn_text *groups; /**< Their names, in order and without repeats. */
    /** The same as a document spells it: `all` or `server` alone, or else `owner` and the groups.
     * A rule that its document leaves out has none, and so differs from a stated `all`. */
    const syn_text *audiences;
    uint32_t audience_count;
} syn_access_rule;

typedef struct syn_access_rules {
    syn_access_rule read;
    syn_access_rule write;
} syn_access_rules;

static inline bool syn_access_restricts(syn_access_rules rules) {
    return rules.read.is_restricted || rules.write.is_restricted;
}

/** Whether `wide` admits everyone whom `narrow` does. */
bool syn_access_rule_covers(const syn_access_rule *wide, const syn_access_rule *narrow);

/** Whether both of its rules do. */
bool syn_access_rules_cover(syn_access_rules wide, syn_access_rules narrow);

/** `later`, with each rule that it leaves out taken from `earlier`. */
syn_access_rules syn_inherit_access(syn_access_rules later, syn_access_rules earlier);

/** Of a component type, or of the stub that has replaced one. Both are `all` for an unknown id. */
syn_access_rules syn_schema_access(const syn_engine *engine, syn_type_id type_id);

/** For a message, cut short if need be: all, server, owner or group:red. */
syn_quoted syn_describe_access_rule(const syn_access_rule *rule);

#endif
