/* `syntity run --watch`: files that are kept as the scripts of entities. */
#ifndef SYN_CLI_SCRIPT_FILES_H
#define SYN_CLI_SCRIPT_FILES_H

#include "base/array.h"
#include "peer.h"

// clang-format off
#define CLI_SCRIPT_FILE_FLAGS                                                                      \
    {"watch", "[ENTITY=]FILE", "run FILE as the entity's script, again on each save", true},       \
    {"compile", NULL, "pass watched files through syntity-script, as .ts and .mjs always are"}
// clang-format on

/** Zero it, and close it whatever happens. */
typedef struct cli_script_files {
    SYN_ARRAY(struct cli_script_file) files;
    double checked_at;
} cli_script_files;

/** Loads the file of each `--watch` flag into the peer's world. */
int cli_script_files_open(cli_script_files *files, const cli_arguments *arguments, cli_peer *peer);

/** Loads again what has been saved since. It never waits, and only prints what goes wrong. */
void cli_script_files_poll(cli_script_files *files, cli_peer *peer);

void cli_script_files_close(cli_script_files *files);

#endif
