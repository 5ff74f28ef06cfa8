/* Immutable, counted text. NULL is the empty blob. Counts are not atomic: a blob stays in one
 * world. */
#ifndef SYN_BASE_BLOB_H
#define SYN_BASE_BLOB_H

#include "base/common.h"

typedef struct syn_blob {
    uint32_t references;
    uint32_t length;
    uint32_t count; /**< The entries of a packed map or the items of a packed list, else 0. */
    bool is_slice;
    char data[]; /**< Followed by a NUL. A slice has a syn_slice after its header instead. */
} syn_blob;

/** A blob whose bytes are the first of a store that longer and shorter ones share. No NUL follows.
 */
typedef struct syn_slice {
    syn_blob *store; /**< Its `length` is that of its longest slice, and its `count` its room. */
    syn_blob *tag;   /**< Its maker's, and released with it. */
    uint32_t start;  /**< The length of the slice that it extends in place, or 0. */
} syn_slice;

static inline syn_slice *syn_slice_of(const syn_blob *blob) {
    return (syn_slice *)(uintptr_t)(blob + 1); /* NOLINT(performance-no-int-to-ptr): drops const */
}

static inline syn_blob *syn_blob_tag(const syn_blob *blob) {
    return blob && blob->is_slice ? syn_slice_of(blob)->tag : NULL;
}

/** Copies `text`. False when out of memory. */
bool syn_blob_create(syn_text text, syn_blob **out_blob);

/** Puts a copy of `text` in the place of a blob. False when out of memory, and nothing changes. */
bool syn_blob_replace(syn_blob **blob, syn_text text);

/** Makes a slice of `blob` followed by `more`, which is not empty. Extending the newest slice again
 * and again takes linear time in all. Adds what it has to copy of `blob` to `*copied`. */
bool syn_blob_extend(syn_blob *blob, syn_text more, syn_blob **out_blob, uint64_t *copied);

static inline syn_blob *syn_blob_retain(syn_blob *blob) {
    if (blob) {
        blob->references++;
    }
    return blob;
}

void syn_blob_release(syn_blob *blob);

static inline syn_text syn_blob_text(const syn_blob *blob) {
    if (!blob) {
        return (syn_text){"", 0};
    }
    return (syn_text){(blob->is_slice ? syn_slice_of(blob)->store : blob)->data, blob->length};
}

#endif
