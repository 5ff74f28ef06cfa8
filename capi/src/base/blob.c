#include "base/blob.h"

bool syn_blob_create(syn_text text, syn_blob **out_blob) {
    *out_blob = NULL;
    if (text.length == 0) {
        return true;
    }
    syn_blob *blob = syn_malloc(sizeof *blob + (size_t)text.length + 1);
    if (!blob) {
        return false;
    }
    blob->references = 1;
    blob->length = text.length;
    blob->count = 0;
    memcpy(blob->data, text.data, text.length);
    blob->data[text.length] = 0;
    *out_blob = blob;
    return true;
}

void syn_blob_release(syn_blob *blob) {
    if (blob && --blob->references == 0) {
        syn_free(blob);
    }
}
