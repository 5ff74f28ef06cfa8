/* What a batch may ask for besides edits: authority, the running of scripts, publications,
 * purges, versions and the deletion of the space. */
#ifndef SYN_SERVER_SPACE_REQUESTS_H
#define SYN_SERVER_SPACE_REQUESTS_H

#include "space/space.h"
#include "wire/bytes.h"

typedef struct syn_request {
    syn_request_kind kind;
    syn_id entity;
    syn_type_id type_id;
    uint32_t number; /**< A peer, the key of a purge, or whether a publication may loosen. */
    syn_text text;   /**< A publication's document, or a version's name. */
} syn_request;

/* requests.c */

syn_request syn_read_request(syn_reader *fields);

/** Carries out a request of the running batch. Outside an edit only. */
syn_status syn_grant_request(syn_space *space, const syn_request *request);

/* purge.c */

/** Removes a key, or for SYN_WHOLE_TYPE a type, with its data, from the space, its versions and the
 * disk. */
syn_status syn_purge(syn_space *space, syn_type_id type_id, uint32_t key);

/** The part of that which needs no batch, and so serves for an opened version too. */
syn_status syn_purge_contents(syn_space *space, syn_type_id type_id, uint32_t key);

#endif
