/* What a space and its storage tell each other of the versions' bytes, which are stored apart from
 * the commits. The commits list the versions, and bytes that they do not list count for nothing. */
#ifndef SYN_SERVER_VERSION_PLACE_H
#define SYN_SERVER_VERSION_PLACE_H

#include "base/common.h"

/** The storage's own numbers for the first and the last piece of a version. They are not 0, and the
 * ranges of one space's versions do not overlap. */
typedef struct syn_version_place {
    uint64_t first;
    uint64_t last;
} syn_version_place;

/** Goes with a commit: once that is saved, the space's version bytes other than `kept` go. */
typedef struct syn_version_sweep {
    const syn_version_place *kept; /**< In ascending order. */
    uint32_t kept_count;
    const syn_version_place *dropped; /**< Those of the others that the space knows of. */
    uint32_t dropped_count;
} syn_version_sweep;

#endif
