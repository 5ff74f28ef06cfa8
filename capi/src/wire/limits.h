/* The sizes that both ends of a link agree on. */
#ifndef SYN_WIRE_LIMITS_H
#define SYN_WIRE_LIMITS_H

#include "syntity/connection.h"

/** The longest WebSocket message, either way. What is longer travels in parts. */
#define SYN_MAX_WIRE_BYTES 1048576U

/** The longest hello, which has room for a token and the largest interest. */
#define SYN_MAX_HELLO_BYTES 131072U

/** The most that one group of edits may take, and so one transaction or scene. */
#define SYN_MAX_GROUP_BYTES 268435456U

/** The most that a client keeps of unacknowledged edits before it refuses more. */
#define SYN_MAX_PENDING_BYTES 536870912U

/** Only memory bounds a snapshot and an admin's import. */
#define SYN_NO_BYTE_LIMIT ((uint64_t)INT64_MAX)

/** The most bytes of maps and lists that the differences and conditions of a batch may go through.
 */
#define SYN_MAX_MERGING_BYTES (UINT64_C(1) << 32)

#endif
