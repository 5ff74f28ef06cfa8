#include "base/blob.h"

_Static_assert(sizeof(syn_blob) % _Alignof(syn_slice) == 0, "a slice follows the header");

static syn_blob *allocate(size_t size, uint32_t length) {
    syn_blob *blob = syn_malloc(size < sizeof *blob ? sizeof *blob : size);
    if (blob) {
        *blob = (syn_blob){.references = 1, .length = length};
    }
    return blob;
}

static syn_blob *copy(syn_text text, uint32_t room) {
    syn_blob *blob = allocate(offsetof(syn_blob, data) + (size_t)room + 1, text.length);
    if (blob) {
        memcpy(blob->data, text.data, text.length);
        blob->data[text.length] = 0;
    }
    return blob;
}

bool syn_blob_create(syn_text text, syn_blob **out_blob) {
    *out_blob = text.length > 0 ? copy(text, text.length) : NULL;
    return *out_blob || text.length == 0;
}

bool syn_blob_extend(syn_blob *blob, syn_text more, syn_blob **out_blob, uint64_t *copied) {
    syn_text old = syn_blob_text(blob);
    uint32_t length = old.length + more.length;
    SYN_ASSERT(more.length > 0 && length > old.length && length < UINT32_MAX / 2);
    bool has_room = blob && blob->is_slice && syn_slice_of(blob)->store->length == old.length &&
                    syn_slice_of(blob)->store->count >= length;
    uint32_t room = length + old.length / 2;
    syn_blob *store = has_room ? syn_blob_retain(syn_slice_of(blob)->store) : copy(old, room);
    *out_blob = store ? allocate(sizeof(syn_blob) + sizeof(syn_slice), length) : NULL;
    if (!*out_blob) {
        syn_blob_release(store);
        return false;
    }
    if (!has_room) {
        store->count = room;
        *copied += old.length;
    }
    memcpy(store->data + old.length, more.data, more.length);
    store->length = length;
    (*out_blob)->is_slice = true;
    *syn_slice_of(*out_blob) = (syn_slice){.store = store, .start = has_room ? old.length : 0};
    return true;
}

/* A slice that goes while it is the longest, as after an undone append, gives its room back. */
static syn_blob *leave_store(const syn_blob *blob) {
    const syn_slice *slice = syn_slice_of(blob);
    if (slice->store->length == blob->length) {
        slice->store->length = slice->start;
    }
    if (--slice->store->references == 0) {
        syn_free(slice->store);
    }
    return slice->tag;
}

void syn_blob_release(syn_blob *blob) {
    while (blob && --blob->references == 0) {
        syn_blob *tag = blob->is_slice ? leave_store(blob) : NULL;
        syn_free(blob);
        blob = tag;
    }
}

bool syn_blob_replace(syn_blob **blob, syn_text text) {
    syn_blob *copy = NULL;
    if (!syn_blob_create(text, &copy)) {
        return false;
    }
    syn_blob_release(*blob);
    *blob = copy;
    return true;
}
