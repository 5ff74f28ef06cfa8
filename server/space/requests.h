/* What a batch may ask for besides edits: authority, the running of scripts, publications and
 * purges. */
#ifndef SYN_SERVER_SPACE_REQUESTS_H
#define SYN_SERVER_SPACE_REQUESTS_H

#include "space/space.h"
#include "wire/bytes.h"

typedef struct syn_request {
    syn_request_kind kind;
    syn_id entity;
    syn_type_id type_id;
    uint32_t number;   /**< A peer, the key of a purge, or whether a publication may loosen. */
    syn_text document; /**< Of a publication. */
} syn_request;

/* requests.c */

/** Carries out a request of the running batch. Outside an edit only. */
syn_status syn_grant_request(syn_space *space, const syn_request *request);

/* purge.c */

/** Removes a key, or for SYN_WHOLE_TYPE a type, with its data, from the space and from the disk. */
syn_status syn_purge(syn_space *space, syn_type_id type_id, uint32_t key);

#endif
