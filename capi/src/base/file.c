#include "base/file.h"

#include <errno.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

enum { CHUNK_BYTES = 65536 };

#ifdef _WIN32
typedef struct wide_path {
    wchar_t text[4096];
} wide_path;

static bool widen(const char *path, wide_path *out_path) {
    errno = ENAMETOOLONG;
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, out_path->text,
                               (int)SYN_COUNT_OF(out_path->text));
}

FILE *syn_file_open(const char *path, const char *mode) {
    wide_path wide;
    wide_path wide_mode;
    return widen(path, &wide) && widen(mode, &wide_mode) ? _wfopen(wide.text, wide_mode.text)
                                                         : NULL;
}

bool syn_file_measure(const char *path, bool *out_is_regular, uint64_t *out_size) {
    wide_path wide;
    struct _stat64 about;
    if (!widen(path, &wide) || _wstat64(wide.text, &about) != 0) {
        return false;
    }
    *out_is_regular = (about.st_mode & _S_IFMT) == _S_IFREG;
    *out_size = (uint64_t)about.st_size;
    return true;
}

static bool sync_file(FILE *file) {
    return _commit(_fileno(file)) == 0;
}

bool syn_file_rename(const char *from, const char *to) {
    wide_path wide_from;
    wide_path wide_to;
    if (!widen(from, &wide_from) || !widen(to, &wide_to)) {
        return false;
    }
    errno = EACCES;
    return MoveFileExW(wide_from.text, wide_to.text,
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

void syn_file_remove(const char *path) {
    wide_path wide;
    if (widen(path, &wide)) {
        (void)_wremove(wide.text);
    }
}

#else
FILE *syn_file_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

bool syn_file_measure(const char *path, bool *out_is_regular, uint64_t *out_size) {
    struct stat about;
    if (stat(path, &about) != 0) {
        return false;
    }
    *out_is_regular = S_ISREG(about.st_mode);
    *out_size = (uint64_t)about.st_size;
    return true;
}

static bool sync_file(FILE *file) {
    return fsync(fileno(file)) == 0;
}

bool syn_file_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void syn_file_remove(const char *path) {
    (void)remove(path);
}
#endif

bool syn_file_close_synced(FILE *file) {
    bool is_synced = fflush(file) == 0 && sync_file(file);
    int code = errno;
    bool is_closed = fclose(file) == 0;
    errno = is_synced ? errno : code;
    return is_synced && is_closed;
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
