/* Which Host and Origin headers a request may carry. They keep the pages that a user happens to
 * have open away from a server that trusts its own machine. */
#ifndef SYN_SERVER_ADMISSION_H
#define SYN_SERVER_ADMISSION_H

#include "base/error.h"

typedef struct syn_names {
    const char *const *items;
    uint32_t count;
} syn_names;

/** What is admitted besides loopback. In either list, "*" stands for all. */
typedef struct syn_admission {
    syn_names hosts;
    syn_names origins;
} syn_admission;

/** Refuses entries that could never match, such as an origin with a path. */
syn_status syn_admission_check(const syn_admission *admission, syn_error *error);

/** Judges the two headers, or gives SYN_ERR_PERMISSION. `origin` is empty outside browsers. */
syn_status syn_admit(const syn_admission *admission, const char *host, const char *origin,
                     syn_error *error);

#endif
