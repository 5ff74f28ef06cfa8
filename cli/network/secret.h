/* The secret and the audience of tokens, for `serve` and `token`. */
#ifndef SYN_CLI_SECRET_H
#define SYN_CLI_SECRET_H

#include "access/token.h"
#include "command.h"

/* There is no flag for the secret itself, since other users can read a command line. */
#define CLI_SECRET_FLAG                                                                            \
    { "secret-file", "FILE", "the secret that signs tokens; default: $SYNTITY_SECRET" }

/** Reads that flag and `--audience`. `secret` keeps the bytes that `out_rules` points to, and stays
 * empty if neither the flag nor the variable is there. */
int cli_read_token_rules(const cli_arguments *arguments, syn_buffer *secret,
                         syn_token_rules *out_rules);

#endif
