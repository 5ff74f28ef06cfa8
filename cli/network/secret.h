/* The secret that signs tokens, for `serve` and `token`. */
#ifndef SYN_CLI_SECRET_H
#define SYN_CLI_SECRET_H

#include "command.h"

/* There is no flag for the secret itself, since other users can read a command line. */
#define CLI_SECRET_FLAG                                                                            \
    { "secret-file", "FILE", "the secret that signs tokens; default: $SYNTITY_SECRET" }

/** Leaves `out_secret` empty if neither the flag nor the variable is there. */
int cli_read_secret(const cli_arguments *arguments, syn_buffer *out_secret);

#endif
