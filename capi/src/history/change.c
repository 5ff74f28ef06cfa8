#include "history/change.h"

typedef struct blob_pair {
    syn_blob *before;
    syn_blob *after;
} blob_pair;

static blob_pair blobs_of(const syn_world *world, const syn_change *change) {
    if (change->kind == SYN_CHANGE_MOVE ||
        (syn_change_has_cell(change) && !syn_change_column(world, change)->is_blob)) {
        return (blob_pair){0};
    }
    return (blob_pair){change->kind < SYN_CHANGE_CREATED ? change->before.blob : NULL,
                       change->after.blob};
}

/* A slice keeps all of its store. */
static uint64_t bytes_of(const syn_blob *blob) {
    if (!blob) {
        return 0;
    }
    if (!blob->is_slice) {
        return sizeof *blob + blob->length;
    }
    return 3 * sizeof *blob + sizeof(syn_slice) + syn_slice_of(blob)->store->count +
           syn_blob_text(syn_blob_tag(blob)).length;
}

uint64_t syn_changes_blob_bytes(const syn_world *world, const syn_change *changes, uint32_t count) {
    uint64_t bytes = 0;
    for (uint32_t index = 0; index < count; index++) {
        blob_pair blobs = blobs_of(world, &changes[index]);
        bytes += bytes_of(blobs.before) + bytes_of(blobs.after);
    }
    return bytes;
}

void syn_changes_release(const syn_world *world, const syn_change *changes, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        blob_pair blobs = blobs_of(world, &changes[index]);
        syn_blob_release(blobs.before);
        syn_blob_release(blobs.after);
    }
}

void syn_change_list_free(const syn_world *world, syn_change_list *list) {
    syn_changes_release(world, list->items, list->count);
    SYN_ARRAY_FREE(*list);
}
