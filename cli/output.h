/* Writing the files that commands make. */
#ifndef SYN_CLI_OUTPUT_H
#define SYN_CLI_OUTPUT_H

#include "command.h"

/** Writes a file, and the folders above it. An old one is replaced only when the new is whole. */
int cli_write_file(const char *path, syn_text contents);

#endif
