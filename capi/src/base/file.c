#include "base/file.h"

#include <errno.h>

#ifdef _WIN32
#include <windows.h>
#endif

enum { CHUNK_BYTES = 65536 };

FILE *syn_file_open(const char *path, const char *mode) {
#ifdef _WIN32
    wchar_t wide_path[4096];
    wchar_t wide_mode[8];
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide_path, (int)SYN_COUNT_OF(wide_path)) ||
        !MultiByteToWideChar(CP_UTF8, 0, mode, -1, wide_mode, (int)SYN_COUNT_OF(wide_mode))) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    return _wfopen(wide_path, wide_mode);
#else
    return fopen(path, mode);
#endif
}

/* strerror is neither thread-safe nor sure to give UTF-8. */
syn_status syn_file_explain(int code, syn_error *error) {
    switch (code) {
    case ENOMEM:
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    case ENOENT:
    case ENOTDIR:
        return syn_error_set(error, SYN_ERR_NOT_FOUND, "there is no such file; check the path");
    case EISDIR:
        return syn_error_set(error, SYN_ERR_NOT_FOUND, "this is a directory; name a file in it");
    case EACCES:
        return syn_error_set(error, SYN_ERR_NOT_FOUND, "permission to read the file is denied");
    case ENAMETOOLONG:
        return syn_error_set(error, SYN_ERR_NOT_FOUND, "the path is too long to name a file");
    default:
        return syn_error_set(error, SYN_ERR_NOT_FOUND, "the file cannot be read (errno %d)", code);
    }
}

syn_status syn_file_read_stream(FILE *file, uint32_t max_bytes, syn_buffer *contents,
                                syn_error *error) {
    uint64_t total = 0;
    for (size_t count = CHUNK_BYTES; count == CHUNK_BYTES;) {
        if (!syn_buffer_reserve(contents, CHUNK_BYTES)) {
            return syn_file_explain(ENOMEM, error);
        }
        count = fread(contents->data + contents->length, 1, CHUNK_BYTES, file);
        contents->length += count;
        total += count;
        if (total > max_bytes) {
            return syn_error_set(error, SYN_ERR_LIMIT,
                                 "the file is over the limit of %u bytes; split it up", max_bytes);
        }
    }
    return ferror(file) ? syn_file_explain(errno, error) : SYN_OK;
}

syn_status syn_file_read(const char *path, uint32_t max_bytes, syn_buffer *contents,
                         syn_error *error) {
    FILE *file = syn_file_open(path, "rb");
    if (!file) {
        return syn_file_explain(errno, error);
    }
    syn_status status = syn_file_read_stream(file, max_bytes, contents, error);
    (void)fclose(file);
    return status;
}
