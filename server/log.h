/* The server's log. */
#ifndef SYN_SERVER_LOG_H
#define SYN_SERVER_LOG_H

#include "base/common.h"

/** Writes one line to standard error, after the time in UTC. A line feed becomes "|", and other
 * control characters "?". */
SYN_PRINTF(1) void syn_server_log(const char *format, ...);

#endif
