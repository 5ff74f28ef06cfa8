#include "base/digest_set.h"

typedef struct key {
    uint64_t words[2];
} key;

/* Anyone can write a URI that starts as another does, so no part of a digest can stand for it. */
static key key_of(const syn_digest *digest) {
    syn_digest mixed = syn_sha256_of(digest->bytes, sizeof digest->bytes);
    key made;
    memcpy(made.words, mixed.bytes, sizeof made.words);
    return made;
}

void syn_digest_set_free(syn_digest_set *set) {
    syn_free(set->list.items);
    syn_table_free(&set->table);
    *set = (syn_digest_set){0};
}

bool syn_digest_set_has(const syn_digest_set *set, const syn_digest *digest) {
    key sought = key_of(digest);
    return syn_table_find(&set->table, sought.words[0], sought.words[1]);
}

bool syn_digest_set_add(syn_digest_set *set, const syn_digest *digest) {
    key added = key_of(digest);
    if (syn_table_find(&set->table, added.words[0], added.words[1])) {
        return false;
    }
    if (!SYN_RESERVE(set->list, 1) ||
        !syn_table_put(&set->table, added.words[0], added.words[1], 0)) {
        set->failed = true;
        return false;
    }
    set->list.items[set->list.count++] = *digest;
    return true;
}

void syn_digest_set_scan(syn_digest_set *set, syn_text bytes) {
    syn_digest digest;
    for (size_t offset = 0; syn_find_asset_uri(bytes.data, bytes.length, &offset, &digest);) {
        (void)syn_digest_set_add(set, &digest);
    }
}
