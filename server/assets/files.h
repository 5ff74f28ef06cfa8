/* What keeping assets in a folder does differently on each system. A failure is left in `errno`. */
#ifndef SYN_SERVER_ASSETS_FILES_H
#define SYN_SERVER_ASSETS_FILES_H

#include <stdbool.h>
#include <stdio.h>

/** Makes a file that only this user can read, to write. */
FILE *syn_files_create(const char *path);

bool syn_files_make_folder(const char *path);

/** Waits until what was written is on the disk. */
bool syn_files_sync(FILE *file);

/** The same for the names in a folder. */
bool syn_files_sync_folder(const char *path);

/** Replaces whatever has the new name, in one step. */
bool syn_files_rename(const char *path, const char *new_path);

#endif
