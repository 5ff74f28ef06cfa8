/* Joining a space so as to see all of it, for `export` and `import`. */
#ifndef SYN_CLI_LOSSLESS_H
#define SYN_CLI_LOSSLESS_H

#include "peer.h"

/** Like cli_peer_connect. A world loses what its schemas and the space disagree about, so in that
 * case this joins again with the built-ins alone, and holds the rest as unknown types. */
int cli_connect_losslessly(cli_peer *peer, const cli_arguments *arguments, const char *url);

#endif
