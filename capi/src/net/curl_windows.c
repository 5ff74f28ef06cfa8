/* Trusting the roots in Windows' store. Schannel checks certificates against them, but Wine's
 * accepts any, and many Windows games are played under Wine. So there we check them ourselves. */
#define SECURITY_WIN32
#include "net/curl_handle.h"

#include <schannel.h>
#include <security.h>
#include <wincrypt.h>

enum { HOST_LETTERS = 256 };

static bool is_valid_for(const CERT_CONTEXT *certificate, wchar_t *host) {
    char *purpose = szOID_PKIX_KP_SERVER_AUTH;
    CERT_CHAIN_PARA wanted = {.cbSize = sizeof wanted, .RequestedUsage.Usage = {1, &purpose}};
    const CERT_CHAIN_CONTEXT *chain = NULL;
    if (!CertGetCertificateChain(NULL, certificate, NULL, certificate->hCertStore, &wanted,
                                 CERT_CHAIN_CACHE_ONLY_URL_RETRIEVAL, NULL, &chain)) {
        return false;
    }
    SSL_EXTRA_CERT_CHAIN_POLICY_PARA server = {
        .cbSize = sizeof server, .dwAuthType = AUTHTYPE_SERVER, .pwszServerName = host};
    CERT_CHAIN_POLICY_PARA policy = {.cbSize = sizeof policy, .pvExtraPolicyPara = &server};
    CERT_CHAIN_POLICY_STATUS verdict = {.cbSize = sizeof verdict};
    bool valid =
        chain->TrustStatus.dwErrorStatus == CERT_TRUST_NO_ERROR &&
        CertVerifyCertificateChainPolicy(CERT_CHAIN_POLICY_SSL, chain, &policy, &verdict) &&
        verdict.dwError == 0;
    CertFreeCertificateChain(chain);
    return valid;
}

static bool read_host(const char *url, wchar_t out_host[HOST_LETTERS]) {
    CURLU *parts = curl_url();
    char *host = NULL;
    bool known = parts && curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
                 curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
                 MultiByteToWideChar(CP_UTF8, 0, host, -1, out_host, HOST_LETTERS);
    curl_free(host);
    curl_url_cleanup(parts);
    return known;
}

static bool is_trusted(CURL *easy) {
    const char *url = NULL;
    const char *scheme = NULL;
    const struct curl_tlssessioninfo *session = NULL;
    if (curl_easy_getinfo(easy, CURLINFO_EFFECTIVE_URL, &url) != CURLE_OK ||
        curl_easy_getinfo(easy, CURLINFO_SCHEME, &scheme) != CURLE_OK || !scheme ||
        curl_easy_getinfo(easy, CURLINFO_TLS_SSL_PTR, &session) != CURLE_OK) {
        return false;
    }
    if (_stricmp(scheme, "http") == 0 || session->backend != CURLSSLBACKEND_SCHANNEL) {
        return true;
    }
    wchar_t host[HOST_LETTERS];
    const CERT_CONTEXT *certificate = NULL;
    if (!session->internals || !read_host(url, host) ||
        QueryContextAttributesW(session->internals, SECPKG_ATTR_REMOTE_CERT_CONTEXT,
                                (void *)&certificate) != SEC_E_OK) {
        return false;
    }
    bool valid = is_valid_for(certificate, host);
    (void)CertFreeCertificateContext(certificate);
    return valid;
}

/* libcurl calls this once it has connected, before anything is sent. */
// NOLINTNEXTLINE(readability-non-const-parameter): libcurl chooses the types.
static int on_connected(void *self, char *remote, char *local, int remote_port, int local_port) {
    (void)remote;
    (void)local;
    (void)remote_port;
    (void)local_port;
    syn_curl *curl = self;
    curl->distrusted = !is_trusted(curl->easy);
    return curl->distrusted ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

CURLcode syn_curl_trust_windows(syn_curl *curl) {
    if (!GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version")) {
        return CURLE_OK;
    }
    (void)curl_easy_setopt(curl->easy, CURLOPT_PREREQDATA, curl);
    return curl_easy_setopt(curl->easy, CURLOPT_PREREQFUNCTION, on_connected);
}
