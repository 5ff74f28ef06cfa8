/* Joining a space so as to see all of it, for `export` and `import`. */
#ifndef SYN_CLI_LOSSLESS_H
#define SYN_CLI_LOSSLESS_H

#include "peer.h"

/** Zero it, and close it whatever happens. */
typedef struct cli_lossless_peer {
    cli_peer peer;
    syn_engine *schemas; /**< The server's, or those of the flags, even if the world lacks them. */
} cli_lossless_peer;

/** Like cli_peer_connect, and holds the components of local types too. A world loses what its
 * schemas and the space disagree about, so in that case this joins again without them. */
int cli_connect_losslessly(cli_lossless_peer *self, const cli_arguments *arguments,
                           const char *url);

/** Joins again with the built-ins alone, so as to hold all else as unknown types. */
int cli_reconnect_without_schemas(cli_lossless_peer *self, const cli_arguments *arguments,
                                  const char *url);

void cli_lossless_close(cli_lossless_peer *self);

#endif
