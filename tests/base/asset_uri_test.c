/* SHA-256, and the URIs that it gives to assets. */
#include "base/asset_uri.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "base/text.h"

#define ABC "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

/* The expected digest is that of the digests which Python's hashlib gives. */
static void hashes_every_length_in_any_pieces(void **state) {
    (void)state;
    uint8_t data[300];
    for (size_t index = 0; index < sizeof data; index++) {
        data[index] = (uint8_t)(index * 7);
    }
    for (size_t piece = 1; piece < 200; piece += 21) {
        syn_sha256 all;
        syn_sha256_begin(&all);
        for (size_t length = 0; length <= sizeof data; length++) {
            syn_sha256 hash;
            syn_sha256_begin(&hash);
            hash.uses_instructions &= piece % 2 == 0;
            for (size_t at = 0; at < length; at += piece) {
                syn_sha256_add(&hash, data + at, length - at < piece ? length - at : piece);
            }
            syn_digest digest = syn_sha256_digest(&hash);
            syn_sha256_add(&all, digest.bytes, sizeof digest.bytes);
        }
        syn_digest digest = syn_sha256_digest(&all);
        assert_string_equal(syn_digest_hex(&digest).text,
                            "3b05b530351f50663ba5ac734c246d169eafec6b57c70dc6dc94cad39d04aad8");
    }
}

static void reads_only_what_it_writes(void **state) {
    (void)state;
    syn_digest digest = syn_sha256_of("abc", 3);
    syn_digest read;
    assert_string_equal(syn_digest_uri(&digest).text, "asset:" ABC);
    assert_true(syn_digest_from_uri(syn_text_of("asset:" ABC), &read));
    assert_true(syn_digest_equal(&digest, &read));
    assert_false(syn_digest_from_uri(syn_text_of("asset:" ABC "0"), &read));
    assert_false(syn_digest_from_uri(syn_text_of("Asset:" ABC), &read));
    assert_false(syn_digest_from_uri(syn_text_of(ABC), &read));
    syn_digest_text capital = syn_digest_hex(&digest);
    capital.text[0] = 'B';
    assert_false(syn_digest_from_hex(syn_text_of(capital.text), &read));
}

static void finds_uris_whatever_surrounds_them(void **state) {
    (void)state;
    static const char text[] = "asset:" ABC "f\0aasset:asset:" ABC "#node asset:12 asset:" ABC;
    for (size_t cut = 0; cut < 2; cut++) {
        size_t found = 0;
        syn_digest digest;
        for (size_t offset = 0;
             syn_find_asset_uri(text, sizeof text - 1 - cut, &offset, &digest);) {
            assert_string_equal(syn_digest_hex(&digest).text, ABC);
            found++;
        }
        assert_int_equal(found, 3 - cut);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hashes_every_length_in_any_pieces),
        cmocka_unit_test(reads_only_what_it_writes),
        cmocka_unit_test(finds_uris_whatever_surrounds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
