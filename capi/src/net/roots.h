/* Root certificates on systems that have no bundle of them in a file. Not for Windows. */
#ifndef SYN_NET_ROOTS_H
#define SYN_NET_ROOTS_H

#include "net/curl_handle.h"

/** Appends each readable file in `folder` to `bundle`, with a line break after it. */
void syn_roots_gather(const char *folder, syn_buffer *bundle);

/** Trusts Android's roots where they exist, and otherwise those of the TLS library's platform. */
CURLcode syn_roots_trust_platform(syn_curl *curl);

#endif
