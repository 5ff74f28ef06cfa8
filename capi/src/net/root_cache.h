/* Root certificates that are parsed once in a process. Left to itself, libcurl has OpenSSL parse
 * them for each connection, which holds up the caller for several frames. */
#ifndef SYN_NET_ROOT_CACHE_H
#define SYN_NET_ROOT_CACHE_H

#include "net/curl_handle.h"

/** Has the handle trust `curl->roots`, and `folder` unless that is NULL, and nothing else. Gives
 * CURLE_NOT_BUILT_IN, and changes nothing, unless libcurl uses the OpenSSL that we do. */
CURLcode syn_root_cache_trust(syn_curl *curl, const char *folder);

#endif
