/* What a space knows of an asset besides its bytes. */
#ifndef SYN_JOBS_ASSET_FACTS_H
#define SYN_JOBS_ASSET_FACTS_H

#include "base/blob.h"
#include "base/digest_set.h"
#include "base/json.h"

typedef struct syn_asset_facts {
    syn_digest digest;
    uint64_t size;
    syn_blob *media_type;
    syn_digest_set dependencies;
} syn_asset_facts;

/** Leaves them zeroed. */
void syn_asset_facts_free(syn_asset_facts *facts);

/** Refuses what could not stand in a header. The server judges the rest. */
syn_status syn_asset_facts_set_media_type(syn_asset_facts *facts, syn_text media_type,
                                          syn_error *error);

syn_status syn_read_asset_uri(syn_text uri, syn_digest *out_digest, syn_error *error);

/** Reads the member that the scanner is at, of a scene's asset or of a server's description. Passes
 * over one that it does not know, and fails the scanner for a fault. */
void syn_read_asset_fact(syn_json *json, syn_asset_facts *facts);

#endif
