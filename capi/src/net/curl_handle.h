/* A libcurl handle set up as every request of ours needs: verified, quiet and quick to drop. */
#ifndef SYN_NET_CURL_HANDLE_H
#define SYN_NET_CURL_HANDLE_H

#include <curl/curl.h>

#include "base/buffer.h"
#include "base/error.h"

/** Must not move while it is open. */
typedef struct syn_curl {
    CURL *easy;
    char failure[CURL_ERROR_SIZE];
    syn_buffer roots; /**< The certificates to trust, as PEM. */
    bool distrusted;  /**< A check of our own refused the certificate. */
} syn_curl;

/** Prepares a request to an http(s) URL. `ca_file` may be empty. Close it even after a failure. */
syn_status syn_curl_open(syn_curl *curl, const char *url, const char *ca_file, syn_error *error);

void syn_curl_close(syn_curl *curl);

/** Windows only: makes sure that certificates are checked against its store. */
CURLcode syn_curl_trust_windows(syn_curl *curl);

/** Explains what libcurl reported. */
syn_status syn_curl_error(const syn_curl *curl, CURLcode code, syn_error *error);

#endif
