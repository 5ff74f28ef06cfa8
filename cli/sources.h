/* Schemas from wherever a command line says: files, a space or a server. */
#ifndef SYN_CLI_SOURCES_H
#define SYN_CLI_SOURCES_H

#include "command.h"

/** Makes an engine of files, or of one address. A space's gives its schema, and a server's the
 * files that it was started with. An address takes the flags of CLI_PEER_FLAGS. */
int cli_load_sources(const cli_arguments *arguments, const char *const *sources, uint32_t count,
                     syn_engine **out_engine);

#endif
