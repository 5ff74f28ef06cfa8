/* Addresses, and the WebSocket handshake. */
#include "support/testing.h"

#include "base/text.h"
#include "net/handshake.h"

static void assert_text(syn_text text, const char *expected) {
    assert_true(syn_text_equal(text, syn_text_of(expected)));
}

static void addresses_are_taken_apart(void **state) {
    (void)state;
    syn_url url;
    syn_error error;
    assert_int_equal(
        syn_url_parse_space(syn_text_of("WSS://[::1]:443/behind/a-proxy/Room_1.b"), &url, &error),
        SYN_OK);
    assert_true(url.secure);
    assert_text(url.authority, "[::1]:443");
    assert_text(url.host, "[::1]");
    assert_text(url.path, "/behind/a-proxy/Room_1.b");
    assert_text(url.space, "Room_1.b");
}

static void bad_addresses_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "does not start with ws://"},
        {"http://host/a", "does not start with ws://"},
        {"ws://host", "does not end in the name"},
        {"ws://host/a/", "does not end in the name"},
        {"ws:///a", "needs a host"},
        {"ws://host:/a", "needs a host"},
        {"ws://host:0/a", "needs a host"},
        {"ws://host:65536/a", "needs a host"},
        {"ws://[::1/a", "needs a host"},
        {"ws://ho\r\nst/a", "needs a host"},
        {"ws://host/a\r\nb/c", "percent-encoded"},
        {"ws://host/..", "cannot name a space"},
        {"ws://host/my room", "cannot name a space"},
        {"ws://host/a#b", "cannot name a space"},
        {"ws://ada:hidden@host/a", "no user, password or query"},
        {"ws://host/a?token=hidden", "no user, password or query"},
    };
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        syn_url url;
        syn_error error;
        assert_int_equal(syn_url_parse_space(syn_text_of(cases[index][0]), &url, &error),
                         SYN_ERR_ARGUMENT);
        assert_non_null(strstr(error.text, cases[index][1]));
        assert_null(strstr(error.text, "hidden"));
    }
    syn_error error;
    assert_int_equal(syn_check_space_name((syn_text){"a\0b", 3}, &error), SYN_ERR_ARGUMENT);
}

static void only_this_machine_is_loopback(void **state) {
    (void)state;
    static const char *const ours[] = {"localhost", "LocalHost", "127.0.0.1", "127.9.8.7", "[::1]"};
    static const char *const others[] = {"127.0.0.1.example", "127.example.0.1",   "127.0.0",
                                         "127.0.0.256",       "localhost.example", "[::2]"};
    for (size_t index = 0; index < SYN_COUNT_OF(ours); index++) {
        assert_true(syn_host_is_loopback(syn_text_of(ours[index])));
    }
    for (size_t index = 0; index < SYN_COUNT_OF(others); index++) {
        assert_false(syn_host_is_loopback(syn_text_of(others[index])));
    }
}

/* The key and its answer are the example of RFC 6455. */
static void a_handshake_is_judged_only_once_it_is_whole(void **state) {
    (void)state;
    static const char answer[] = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                                 "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"
                                 "Sec-WebSocket-Protocol: syntity\r\n\r\nframes";
    const uint32_t whole = sizeof answer - sizeof "frames";
    syn_url url;
    syn_error error;
    syn_handshake handshake;
    syn_buffer request = {0};
    assert_int_equal(syn_url_parse_space(syn_text_of("ws://host/a"), &url, &error), SYN_OK);
    syn_handshake_begin(&handshake, &url, (const uint8_t *)"the sample nonce", &request);
    assert_non_null(strstr(syn_buffer_text(&request).data, "Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"));
    syn_buffer_free(&request);
    uint32_t used = 0;
    for (uint32_t length = 0; length < sizeof answer; length++) {
        syn_text received = {answer, length};
        assert_int_equal(syn_handshake_finish(&handshake, received, false, &used, &error),
                         length < whole ? SYN_PENDING : SYN_OK);
        assert_int_equal(syn_handshake_finish(&handshake, received, true, &used, &error),
                         length < whole ? SYN_ERR_NETWORK : SYN_OK);
    }
    assert_int_equal(used, whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_taken_apart),
        cmocka_unit_test(bad_addresses_are_explained),
        cmocka_unit_test(only_this_machine_is_loopback),
        cmocka_unit_test(a_handshake_is_judged_only_once_it_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
