#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "system.h"

static int make_folders_above(char *path) {
    for (char *slash = strpbrk(path + 1, cli_separators); slash;
         slash = strpbrk(slash + 1, cli_separators)) {
        char separator = *slash;
        *slash = '\0';
        if (!cli_exists(path) && !cli_make_folder(path)) {
            return cli_fail("cannot make the folder %s: %s", path, strerror(errno));
        }
        *slash = separator;
    }
    return CLI_OK;
}

static int write_by_way_of(const char *draft, const char *path, syn_text contents) {
    FILE *file = syn_file_open(draft, "wb");
    bool written = file && fwrite(contents.data, 1, contents.length, file) == contents.length;
    written = file && fclose(file) == 0 && written && cli_rename(draft, path);
    if (written) {
        return CLI_OK;
    }
    int status = cli_fail("cannot write %s: %s", path, strerror(errno));
    (void)remove(draft);
    return status;
}

int cli_write_file(const char *path, syn_text contents) {
    syn_buffer draft = {0};
    syn_buffer_format(&draft, "%s.%ld.tmp", path, (long)getpid());
    int status = draft.failed ? cli_fail("out of memory") : make_folders_above((char *)draft.data);
    if (status == CLI_OK) {
        status = write_by_way_of(syn_buffer_text(&draft).data, path, contents);
    }
    syn_buffer_free(&draft);
    return status;
}
