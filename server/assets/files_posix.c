#include "assets/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_quietly(int descriptor) {
    int cause = errno;
    (void)close(descriptor);
    errno = cause;
}

FILE *syn_files_create(const char *path) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (descriptor >= 0 && !file) {
        close_quietly(descriptor);
    }
    return file;
}

bool syn_files_make_folder(const char *path) {
    return mkdir(path, S_IRWXU) == 0;
}

bool syn_files_sync(FILE *file) {
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool syn_files_sync_folder(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    /* Some file systems cannot sync a folder, and need not. */
    bool is_synced = fsync(descriptor) == 0 || errno == EINVAL;
    close_quietly(descriptor);
    return is_synced;
}

bool syn_files_rename(const char *path, const char *new_path) {
    return rename(path, new_path) == 0;
}
