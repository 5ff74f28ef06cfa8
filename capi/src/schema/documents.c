#include "schema/documents.h"

#include "base/file.h"
#include "base/text.h"
#include "schema/schema.h"

syn_status syn_documents_create(syn_documents **out_documents) {
    if (!out_documents) {
        return SYN_ERR_ARGUMENT;
    }
    *out_documents = syn_calloc(1, sizeof **out_documents);
    return *out_documents ? SYN_OK : SYN_ERR_MEMORY;
}

void syn_documents_destroy(syn_documents *documents) {
    if (documents) {
        syn_arena_free(&documents->texts);
        syn_free(documents->list.items);
        syn_free(documents);
    }
}

static syn_status add(syn_documents *documents, syn_text name, syn_text bytes, const char *reason) {
    if (!documents || (!name.data && name.length) || (!bytes.data && bytes.length)) {
        return SYN_ERR_ARGUMENT;
    }
    /* Reports are UTF-8 even where a file's name is not. */
    uint32_t offset = 0;
    syn_quoted quoted = syn_quote(name);
    syn_arena *texts = &documents->texts;
    texts->failed = false;
    syn_document document = {
        .name =
            syn_arena_copy(texts, syn_text_fault(name, &offset) ? syn_text_of(quoted.text) : name),
        .bytes = syn_arena_copy(texts, bytes),
        .failure = syn_arena_copy(texts, syn_text_of(reason))};
    return !texts->failed && SYN_PUSH(documents->list, document) ? SYN_OK : SYN_ERR_MEMORY;
}

syn_status syn_documents_add_failure(syn_documents *documents, syn_text name, const char *reason) {
    return add(documents, name, syn_text_of(""), reason);
}

syn_status syn_documents_add(syn_documents *documents, const char *name, uint32_t name_length,
                             const uint8_t *bytes, uint32_t byte_count) {
    syn_text label = {name, name_length};
    if (bytes && byte_count > SYN_MAX_DOCUMENT_BYTES) {
        syn_error error;
        syn_error_set(&error, SYN_ERR_LIMIT,
                      "the document has %u bytes, over the limit of %d; split it up", byte_count,
                      SYN_MAX_DOCUMENT_BYTES);
        return syn_documents_add_failure(documents, label, error.text);
    }
    return add(documents, label, (syn_text){(const char *)bytes, byte_count}, "");
}

syn_status syn_documents_add_file(syn_documents *documents, const char *path,
                                  uint32_t path_length) {
    if (!documents || (!path && path_length)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_text name = {path, path_length};
    if (path_length > 0 && memchr(path, 0, path_length)) {
        return syn_documents_add_failure(documents, name, "a path may not contain NUL");
    }
    syn_buffer ended = {0};
    syn_buffer contents = {0};
    syn_error error;
    syn_buffer_append(&ended, path, path_length);
    syn_status status = ended.failed ? SYN_ERR_MEMORY
                                     : syn_file_read(syn_buffer_text(&ended).data,
                                                     SYN_MAX_DOCUMENT_BYTES, &contents, &error);
    if (status == SYN_OK) {
        status = add(documents, name, syn_buffer_text(&contents), "");
    } else if (status != SYN_ERR_MEMORY) {
        status = syn_documents_add_failure(documents, name, error.text);
    }
    syn_buffer_free(&ended);
    syn_buffer_free(&contents);
    return status;
}
