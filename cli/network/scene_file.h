/* A scene that an import reads in pieces, and perhaps more than once. */
#ifndef SYN_CLI_SCENE_FILE_H
#define SYN_CLI_SCENE_FILE_H

#include <stdio.h>

#include "command.h"

/** Zero it, and close it whatever happens. */
typedef struct cli_scene_file {
    const char *path;
    FILE *file;
    int64_t start; /**< Where the scene begins in the file. */
    uint64_t size;
    syn_buffer piece;
} cli_scene_file;

/** `path` may be "-". What cannot seek, such as a pipe, is first copied to a temporary file. */
int cli_scene_file_open(cli_scene_file *scene, const char *path);

/** Reads into `piece`, which is shorter if the file has become so. */
int cli_scene_file_read(cli_scene_file *scene, uint64_t offset, uint32_t byte_count);

void cli_scene_file_close(cli_scene_file *scene);

#endif
