/* Paths are UTF-8, which the program's manifest makes its code page. */
#include "assets/files.h"

#include <direct.h>
#include <errno.h>
#include <io.h>
#include <windows.h>

FILE *syn_files_create(const char *path) {
    return fopen(path, "wb");
}

bool syn_files_make_folder(const char *path) {
    return _mkdir(path) == 0;
}

bool syn_files_sync(FILE *file) {
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

/* Renaming writes through instead. */
bool syn_files_sync_folder(const char *path) {
    (void)path;
    return true;
}

bool syn_files_rename(const char *path, const char *new_path) {
    if (MoveFileExA(path, new_path, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        return true;
    }
    errno = GetLastError() == ERROR_DISK_FULL ? ENOSPC : EACCES;
    return false;
}
