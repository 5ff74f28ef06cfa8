/* Immutable, counted text. NULL is the empty blob. Counts are not atomic: a blob stays in one
 * world. */
#ifndef SYN_BASE_BLOB_H
#define SYN_BASE_BLOB_H

#include "base/common.h"

typedef struct syn_blob {
    uint32_t references;
    uint32_t length;
    uint32_t count; /**< The entries of a packed map or the items of a packed list, else 0. */
    char data[];    /**< Followed by a NUL. */
} syn_blob;

/** Copies `text`. False when out of memory. */
bool syn_blob_create(syn_text text, syn_blob **out_blob);

static inline syn_blob *syn_blob_retain(syn_blob *blob) {
    if (blob) {
        blob->references++;
    }
    return blob;
}

void syn_blob_release(syn_blob *blob);

static inline syn_text syn_blob_text(const syn_blob *blob) {
    return blob ? (syn_text){blob->data, blob->length} : (syn_text){"", 0};
}

#endif
