/* The space's schema as a client follows it, and what the client's own types would add to it. */
#ifndef SYN_CLIENT_SCHEMA_H
#define SYN_CLIENT_SCHEMA_H

#include "client/client.h"
#include "wire/bytes.h"
#include "world/entry.h"

typedef struct syn_client_schema {
    uint32_t version;
    uint64_t digest; /**< Of the document that the world has, or 0 before the first. */
    /** A bit for each pool whose type has something that the space lacks and was not offered. */
    uint64_t lacking[SYN_MAX_TYPES / 64 + 1];
    bool lacks_any;
    bool is_surveyed;          /**< Those two hold for the space's present schema, */
    uint32_t surveyed_version; /**< and for this version of the world's types. */
    uint32_t reviewed_version; /**< Of the world's types, when disputes were last reviewed. */
    uint64_t
        local[SYN_MAX_TYPES / 64 + 1]; /**< The pools that did not replicate when last reviewed. */
} syn_client_schema;

/** Reads a SCHEMA record, inside the edit that holds what the server has sent. */
syn_status syn_client_read_schema(syn_client *client, syn_reader *fields, bool in_snapshot);

/** Reads a TYPE record. */
syn_status syn_client_read_type(syn_client *client, syn_reader *fields);

/** Begins and ends disputes, to fit the space's schema and type records as they are now. */
syn_status syn_client_review_disputes(syn_client *client);

/** Whether a scene has added to the world's types since then. */
bool syn_client_has_unreviewed_types(const syn_client *client);

/** Before an admin's host records an edit: puts in the open batch the definitions of the types
 * that it uses, where the space lacks the type or the key. */
syn_status syn_client_offer_types(syn_client *client, const syn_entry *entries, uint32_t count);

#endif
