/* Which requests a server answers, going by their headers. A server with no secret trusts its own
 * machine, so it must keep out the pages that a user has open, and whatever a proxy passes on. */
#ifndef SYN_SERVER_ADMISSION_H
#define SYN_SERVER_ADMISSION_H

#include "base/error.h"

typedef struct syn_allow_list {
    const char *const *items;
    uint32_t count;
} syn_allow_list;

/** What is admitted besides loopback. In either list, "*" stands for all. */
typedef struct syn_admission {
    syn_allow_list hosts;
    syn_allow_list origins;
} syn_admission;

/** What a request says of where it is from. */
typedef struct syn_request_source {
    const char *host;
    const char *origin;       /**< Empty outside browsers. */
    const char *proxy_header; /**< The name of a header that only proxies add, or NULL. */
} syn_request_source;

/** Refuses entries that could never match, such as an origin with a path, and public ones where
 * there is no secret. */
syn_status syn_admission_check(const syn_admission *admission, bool has_secret, syn_error *error);

/** Gives SYN_OK, or SYN_ERR_PERMISSION and why. */
syn_status syn_admit(const syn_admission *admission, bool has_secret,
                     const syn_request_source *source, syn_error *error);

#endif
