/* The digests of some assets, each once, in the order in which they were added. */
#ifndef SYN_BASE_DIGEST_SET_H
#define SYN_BASE_DIGEST_SET_H

#include "base/array.h"
#include "base/asset_uri.h"
#include "base/table.h"

/** A zeroed set is empty. Running out of memory is sticky, so check `failed` once at the end. */
typedef struct syn_digest_set {
    SYN_ARRAY(syn_digest) list;
    syn_table table;
    bool failed;
} syn_digest_set;

void syn_digest_set_free(syn_digest_set *set);

/** Gives the contents, and leaves the set empty. */
static inline syn_digest_set syn_digest_set_take(syn_digest_set *set) {
    syn_digest_set taken = *set;
    *set = (syn_digest_set){0};
    return taken;
}

bool syn_digest_set_has(const syn_digest_set *set, const syn_digest *digest);

/** Says whether it was added now. */
bool syn_digest_set_add(syn_digest_set *set, const syn_digest *digest);

/** Adds the assets that some bytes refer to. */
void syn_digest_set_scan(syn_digest_set *set, syn_text bytes);

#endif
