#include "scene_file.h"

#include <errno.h>

#include "base/file.h"
#include "system.h"

enum { COPIED_AT_ONCE = 1 << 16 };

static int fail_to_read(const cli_scene_file *scene) {
    syn_error error;
    syn_file_explain(errno, &error);
    return cli_fail("%s: %s", scene->path, error.text);
}

static int read_piece(cli_scene_file *scene, uint32_t byte_count) {
    syn_buffer_clear(&scene->piece);
    if (!syn_buffer_reserve(&scene->piece, byte_count)) {
        return cli_fail("out of memory");
    }
    scene->piece.length = (uint32_t)fread(scene->piece.data, 1, byte_count, scene->file);
    return ferror(scene->file) ? fail_to_read(scene) : CLI_OK;
}

static int copy_to(cli_scene_file *scene, FILE *copy) {
    do {
        CLI_TRY(read_piece(scene, COPIED_AT_ONCE));
        scene->size += scene->piece.length;
    } while (copy && fwrite(scene->piece.data, 1, scene->piece.length, copy) == COPIED_AT_ONCE);
    return copy && fflush(copy) == 0 && !ferror(copy)
               ? CLI_OK
               : cli_fail("cannot copy %s to a temporary file: %s; name a file in its place",
                          scene->path, strerror(errno));
}

static void close_file(cli_scene_file *scene) {
    if (scene->file && scene->file != stdin) {
        (void)fclose(scene->file);
    }
}

int cli_scene_file_open(cli_scene_file *scene, const char *path) {
    scene->path = path;
    scene->file = strcmp(path, "-") == 0 ? stdin : syn_file_open(path, "rb");
    if (!scene->file) {
        return fail_to_read(scene);
    }
    if (cli_measure_file(scene->file, &scene->start, &scene->size)) {
        return CLI_OK;
    }
    FILE *copy = cli_temporary_file();
    int status = copy_to(scene, copy);
    close_file(scene);
    scene->file = copy;
    return status;
}

int cli_scene_file_read(cli_scene_file *scene, uint64_t offset, uint32_t byte_count) {
    return cli_seek(scene->file, scene->start + (int64_t)offset) ? read_piece(scene, byte_count)
                                                                 : fail_to_read(scene);
}

void cli_scene_file_close(cli_scene_file *scene) {
    close_file(scene);
    syn_buffer_free(&scene->piece);
}
