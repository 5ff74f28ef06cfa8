/* A browser cannot wait for a download. Its host uses `fetch`, then syn_documents_add. */
#include "syntity/connection.h"

syn_status syn_documents_add_url(syn_documents *documents, const char *url, uint32_t url_length,
                                 const syn_connect_options *options, uint32_t timeout_ms) {
    (void)options, (void)timeout_ms;
    return documents && (url || url_length == 0) ? SYN_ERR_UNSUPPORTED : SYN_ERR_ARGUMENT;
}
