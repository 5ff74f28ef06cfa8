/* The commands, each defined in the file of its name. */
#ifndef SYN_CLI_COMMANDS_H
#define SYN_CLI_COMMANDS_H

#include "command.h"

extern const cli_command cli_check_command;
extern const cli_command cli_schemas_command;

#endif
