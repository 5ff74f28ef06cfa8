/* What `syntity diff` prints, for other commands. */
#ifndef SYN_CLI_DIFF_H
#define SYN_CLI_DIFF_H

#include "command.h"

/** Prints the changes as text, whatever their classes. */
int cli_print_changes(const syn_engine *before, const syn_engine *after);

#endif
