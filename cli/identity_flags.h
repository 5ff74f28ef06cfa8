/* The flags that say who a peer is, for a token or for a connection. */
#ifndef SYN_CLI_IDENTITY_FLAGS_H
#define SYN_CLI_IDENTITY_FLAGS_H

#include "base/identity.h"
#include "command.h"

/** Reads `--user`, `--role` and each `--group`. The user is empty and the role is write unless they
 * are given. `groups` is empty at first, and holds the identity's. */
int cli_read_identity(const cli_arguments *arguments, char groups[SYN_GROUPS_CAPACITY],
                      syn_identity *out_identity);

#endif
