/* The flags that choose a part of a space. */
#ifndef SYN_CLI_INTEREST_FLAGS_H
#define SYN_CLI_INTEREST_FLAGS_H

#include "command.h"
#include "syntity/interest.h"

// clang-format off
#define CLI_INTEREST_FLAGS                                                                         \
    {"subtree", "ENTITY", "get an entity and its descendants; may be repeated", true},             \
    {"roots", NULL, "get every entity that has no parent, and its descendants"},                   \
    {"depth", "LEVELS", "limit those descendants; 0 gets none"},                                   \
    {"type", "TYPE", "get what has a type, by name or typeId; may be repeated", true},             \
    {"near", "ENTITY|X,Y,Z", "get what is within --radius of an entity or a position"},            \
    {"radius", "DISTANCE", "how far --near reaches"}
// clang-format on

/** Gives NULL if none of the flags is there. Destroy the interest whatever happens. */
int cli_read_interest(const cli_arguments *arguments, syn_interest **out_interest);

#endif
