/* Root certificates are parsed once. OpenSSL's allocations stand for the work, which grows with the
 * number of roots if they are parsed. tests/server/test_roots.py has whom they vouch for. */
#include "support/testing.h"

#include "net/root_cache.h"

#if SYN_WITH_OPENSSL
#include <netinet/in.h>
#include <openssl/pem.h>
#include <stdio.h>
#include <unistd.h>

#include "net/transport.h"

enum { ROOTS = 100 };

static long allocations;

static void *counted_malloc(size_t size, const char *file, int line) {
    (void)file;
    (void)line;
    allocations++;
    return malloc(size);
}

static void add_roots(const char *path, int count) {
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    FILE *file = fopen(path, "a");
    assert_true(key && file);
    for (int index = 0; index < count; index++) {
        X509 *root = X509_new();
        assert_true(root && ASN1_INTEGER_set(X509_get_serialNumber(root), index) &&
                    X509_gmtime_adj(X509_getm_notBefore(root), 0) &&
                    X509_gmtime_adj(X509_getm_notAfter(root), 60) && X509_set_pubkey(root, key) &&
                    X509_sign(root, key, NULL) && PEM_write_X509(file, root));
        X509_free(root);
    }
    EVP_PKEY_free(key);
    assert_int_equal(fclose(file), 0);
}

/** Starts a handshake with a listener that hangs up. Gives the allocations that it took. */
static long attempt(const char *roots) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    assert_false(bind(listener, (struct sockaddr *)&address, length) || listen(listener, 1) ||
                 getsockname(listener, (struct sockaddr *)&address, &length));
    char url[64];
    (void)snprintf(url, sizeof url, "wss://127.0.0.1:%d/test", ntohs(address.sin_port));
    long before = allocations;
    syn_transport *transport = NULL;
    syn_error error;
    assert_int_equal(syn_transport_open(url, roots, 1024, &transport, &error), SYN_OK);
    int accepted = -1;
    while (syn_transport_pump(transport, 1) != SYN_TRANSPORT_CLOSED) {
        accepted = accepted < 0 ? accept(listener, NULL, NULL) : accepted;
        (void)shutdown(accepted, SHUT_WR);
    }
    assert_non_null(strstr(syn_transport_error(transport)->text, "TLS failed"));
    syn_transport_close(transport);
    assert_false(close(accepted) || close(listener));
    return allocations - before;
}

static void roots_are_parsed_once_for_each_content(void **state) {
    (void)state;
    char path[] = "/tmp/syntity-roots-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    add_roots(path, 1);
    (void)attempt(path);
    long with_one = attempt(path);
    add_roots(path, ROOTS);
    long parsing = attempt(path) - with_one;
    assert_true(parsing > 50L * ROOTS);
    assert_in_range(attempt(path), 0, with_one + parsing / 10);
    assert_int_equal(setenv("SSL_CERT_FILE", path, 1), 0);
    assert_in_range(attempt(""), 0, with_one + parsing / 10);
    assert_int_equal(remove(path), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(roots_are_parsed_once_for_each_content)};
    return CRYPTO_set_mem_functions(counted_malloc, NULL, NULL)
               ? cmocka_run_group_tests(tests, NULL, NULL)
               : 1;
}

#else
/* Skipped: with another TLS library, the roots are left to libcurl. */
int main(void) {
    return 77;
}
#endif
