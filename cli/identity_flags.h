/* The flags that say who a peer is, for a token or for a connection. */
#ifndef SYN_CLI_IDENTITY_FLAGS_H
#define SYN_CLI_IDENTITY_FLAGS_H

#include "base/identity.h"
#include "command.h"

/** For a command that joins a space, beside CLI_PEER_FLAGS. */
// clang-format off
#define CLI_IDENTITY_FLAGS                                                                         \
    {"user", "NAME", "act as this user; takes an admin's token, or a server with no secret"},      \
    {"role", "ROLE", "act with this role: " SYN_ROLE_NAMES},                                       \
    {"group", "NAME", "act as a member of this group; may be repeated", true}
// clang-format on

/** Reads `--user`, `--role` and each `--group`. The user is empty and the role is write unless they
 * are given. `groups` holds the identity's. */
int cli_read_identity(const cli_arguments *arguments, char groups[SYN_GROUPS_CAPACITY],
                      syn_identity *out_identity);

#endif
