#include "net/root_cache.h"

#if SYN_WITH_OPENSSL
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <stdatomic.h>

#include "base/text.h"

/** Found by its bytes, so that a file which has changed is never answered with its old roots. */
typedef struct bundle {
    struct bundle *next;
    syn_buffer pem;
    STACK_OF(X509_INFO) * items;
} bundle;

/** It only grows, and its members never change. So it needs no lock, which a fork could copy while
 * another thread held it. */
static _Atomic(bundle *) bundles;

static bundle *parse(syn_text pem) {
    bundle *made = syn_calloc(1, sizeof *made);
    BIO *input = made ? BIO_new_mem_buf(pem.data, (int)pem.length) : NULL;
    if (!input) {
        syn_free(made);
        return NULL;
    }
    syn_buffer_append(&made->pem, pem.data, pem.length);
    made->items = PEM_X509_INFO_read_bio(input, NULL, NULL, (char[]){""});
    BIO_free(input);
    if (made->pem.failed || sk_X509_INFO_num(made->items) <= 0) {
        ERR_clear_error();
        sk_X509_INFO_pop_free(made->items, X509_INFO_free);
        syn_buffer_free(&made->pem);
        syn_free(made);
        return NULL;
    }
    return made;
}

static const bundle *find_or_parse(syn_text pem) {
    for (const bundle *each = atomic_load(&bundles); each; each = each->next) {
        if (syn_text_equal((syn_text){(const char *)each->pem.data, syn_short_length(&each->pem)},
                           pem)) {
            return each;
        }
    }
    bundle *made = parse(pem);
    while (made && !atomic_compare_exchange_weak(&bundles, &made->next, made)) {
    }
    return made;
}

/* libcurl calls this before each handshake. The store stays libcurl's, with its rules of checking.
 */
static CURLcode add_roots(CURL *easy, void *context, void *user) {
    (void)easy;
    syn_curl *curl = user;
    const bundle *roots = find_or_parse(syn_buffer_text(&curl->roots));
    X509_STORE *store = SSL_CTX_get_cert_store(context);
    for (int index = 0; roots && index < sk_X509_INFO_num(roots->items); index++) {
        X509 *certificate = sk_X509_INFO_value(roots->items, index)->x509;
        if (certificate && !X509_STORE_add_cert(store, certificate)) {
            return CURLE_OUT_OF_MEMORY;
        }
    }
    return roots ? CURLE_OK : CURLE_SSL_CACERT_BADFILE;
}

static bool shares_our_openssl(void) {
    static const char name[] = "OpenSSL/";
    const char *theirs = curl_version_info(CURLVERSION_NOW)->ssl_version;
    return theirs && strncmp(theirs, name, sizeof name - 1) == 0 &&
           strcmp(theirs + sizeof name - 1, OpenSSL_version(OPENSSL_VERSION_STRING)) == 0;
}

CURLcode syn_root_cache_trust(syn_curl *curl, const char *folder) {
    CURL *easy = curl->easy;
    if (!shares_our_openssl()) {
        return CURLE_NOT_BUILT_IN;
    }
    (void)curl_easy_setopt(easy, CURLOPT_CAINFO, NULL);
    (void)curl_easy_setopt(easy, CURLOPT_SSL_CTX_DATA, curl);
    /* Given neither a file nor a folder, some builds of libcurl would add the system's roots. */
    CURLcode code = curl_easy_setopt(easy, CURLOPT_CAPATH, folder ? folder : "/dev/null");
    return code == CURLE_OK ? curl_easy_setopt(easy, CURLOPT_SSL_CTX_FUNCTION, add_roots) : code;
}

#else
CURLcode syn_root_cache_trust(syn_curl *curl, const char *folder) {
    (void)curl;
    (void)folder;
    return CURLE_NOT_BUILT_IN;
}
#endif
