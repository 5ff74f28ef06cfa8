#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

bool cli_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

static int make_folders_above(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!cli_exists(path) && mkdir(path, 0777) != 0 && errno != EEXIST) {
            return cli_fail("cannot make the folder %s: %s", path, strerror(errno));
        }
        *slash = '/';
    }
    return CLI_OK;
}

static int write_by_way_of(const char *draft, const char *path, syn_text contents) {
    FILE *file = syn_file_open(draft, "wb");
    bool written = file && fwrite(contents.data, 1, contents.length, file) == contents.length;
    written = file && fclose(file) == 0 && written && rename(draft, path) == 0;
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
