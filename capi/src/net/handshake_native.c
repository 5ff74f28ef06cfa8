#include "net/handshake.h"

#include "base/base64.h"
#include "base/text.h"
#include "net/http.h"
#include "net/transport.h"

enum { KEY_LENGTH = 24, DIGEST_BYTES = 20, MAX_RESPONSE_BYTES = 16384 };

static void to_base64(const uint8_t *bytes, uint32_t length, char *out_text) {
    syn_base64_write((syn_text){(const char *)bytes, length}, out_text);
    out_text[(size_t)(length + 2) / 3 * 4] = 0;
}

static uint32_t rotate(uint32_t word, unsigned bits) {
    return word << bits | word >> (32 - bits);
}

static uint32_t sha1_mix(int round, const uint32_t work[5]) {
    switch (round / 20) {
    case 0:
        return ((work[1] & work[2]) | (~work[1] & work[3])) + 0x5A827999U;
    case 1:
        return (work[1] ^ work[2] ^ work[3]) + 0x6ED9EBA1U;
    case 2:
        return ((work[1] & work[2]) | (work[3] & (work[1] | work[2]))) + 0x8F1BBCDCU;
    default:
        return (work[1] ^ work[2] ^ work[3]) + 0xCA62C1D6U;
    }
}

static void sha1_block(uint32_t state[5], const uint8_t block[64]) {
    uint32_t words[80] = {0};
    for (int index = 0; index < 64; index++) {
        words[index / 4] = words[index / 4] << 8 | block[index];
    }
    for (int index = 16; index < 80; index++) {
        words[index] =
            rotate(words[index - 3] ^ words[index - 8] ^ words[index - 14] ^ words[index - 16], 1);
    }
    uint32_t work[5];
    memcpy(work, state, sizeof work);
    for (int round = 0; round < 80; round++) {
        uint32_t next = rotate(work[0], 5) + sha1_mix(round, work) + work[4] + words[round];
        memmove(work + 1, work, 4 * sizeof *work);
        work[2] = rotate(work[2], 30);
        work[0] = next;
    }
    for (int index = 0; index < 5; index++) {
        state[index] += work[index];
    }
}

/* libcurl exposes no digest, and its TLS library varies. This one protects nothing: it only shows
 * that the answer came from a WebSocket server and not from a cache. */
static void expected_accept(const char *key, char *out_text) {
    static const char suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11\x80";
    enum { BITS = (KEY_LENGTH + sizeof suffix - 2) * 8 };
    uint8_t padded[128] = {[126] = BITS >> 8, [127] = BITS & 0xFF};
    memcpy(padded, key, KEY_LENGTH);
    memcpy(padded + KEY_LENGTH, suffix, sizeof suffix);
    uint32_t state[5] = {0x67452301U, 0xEFCDAB89U, 0x98BADCFEU, 0x10325476U, 0xC3D2E1F0U};
    sha1_block(state, padded);
    sha1_block(state, padded + 64);
    uint8_t digest[DIGEST_BYTES];
    for (int index = 0; index < DIGEST_BYTES; index++) {
        digest[index] = (uint8_t)(state[index / 4] >> (24 - 8 * (index % 4)));
    }
    to_base64(digest, DIGEST_BYTES, out_text);
}

void syn_handshake_begin(syn_handshake *handshake, const syn_url *url,
                         const uint8_t nonce[SYN_HANDSHAKE_NONCE_BYTES], syn_buffer *out_request) {
    char key[KEY_LENGTH + 1];
    to_base64(nonce, SYN_HANDSHAKE_NONCE_BYTES, key);
    expected_accept(key, handshake->accept);
    syn_buffer_format(out_request,
                      "GET %.*s HTTP/1.1\r\n"
                      "Host: %.*s\r\n"
                      "User-Agent: syntity/" SYN_VERSION "\r\n"
                      "Connection: Upgrade\r\n"
                      "Upgrade: websocket\r\n"
                      "Sec-WebSocket-Version: 13\r\n"
                      "Sec-WebSocket-Protocol: " SYN_SUBPROTOCOL "\r\n"
                      "Sec-WebSocket-Key: %s\r\n\r\n",
                      (int)url->path.length, url->path.data, (int)url->authority.length,
                      url->authority.data, key);
}

/** Takes a line off `text`, and gives it without its end. False if no whole line is left. */
static bool take_line(syn_text *text, syn_text *out_line) {
    const char *end = text->length ? memchr(text->data, '\n', text->length) : NULL;
    if (!end) {
        return false;
    }
    uint32_t length = (uint32_t)(end - text->data);
    *out_line = (syn_text){text->data, length - (length > 0 && end[-1] == '\r')};
    *text = (syn_text){end + 1, text->length - length - 1};
    return true;
}

static syn_text find_header(syn_text head, const char *name) {
    syn_text line;
    while (take_line(&head, &line)) {
        if (syn_take_prefix(&line, name) && syn_take_prefix(&line, ":")) {
            while (syn_take_prefix(&line, " ")) {
            }
            return line;
        }
    }
    return syn_text_of("");
}

static bool read_status_code(syn_text head, uint64_t *out_code) {
    return (syn_take_prefix(&head, "http/1.1 ") || syn_take_prefix(&head, "http/1.0 ")) &&
           head.length >= 3 && syn_text_to_unsigned((syn_text){head.data, 3}, out_code);
}

static syn_status check_upgrade(const syn_handshake *handshake, syn_text head, syn_error *error) {
    if (!syn_is_word(find_header(head, "upgrade"), "websocket") ||
        !syn_text_equal(find_header(head, "sec-websocket-accept"),
                        syn_text_of(handshake->accept)) ||
        find_header(head, "sec-websocket-extensions").length > 0) {
        return syn_error_set(error, SYN_ERR_PROTOCOL, "the server's WebSocket handshake is wrong");
    }
    if (!syn_is_word(find_header(head, "sec-websocket-protocol"), SYN_SUBPROTOCOL)) {
        return syn_error_set(error, SYN_ERR_PROTOCOL,
                             "the server speaks WebSocket, but is not a Syntity server");
    }
    return SYN_OK;
}

syn_status syn_handshake_finish(const syn_handshake *handshake, syn_text received, bool ended,
                                uint32_t *out_length, syn_error *error) {
    syn_text body = received;
    syn_text line = {0};
    bool whole = false;
    while (!whole && take_line(&body, &line)) {
        whole = line.length == 0;
    }
    uint64_t code = 0;
    bool is_http = read_status_code(received, &code);
    bool more = !ended && received.length < MAX_RESPONSE_BYTES;
    if (!is_http && received.length >= sizeof "HTTP/1.1 101") {
        return syn_error_set(error, SYN_ERR_PROTOCOL, "the server does not speak HTTP: it sent %s",
                             syn_quote(received).text);
    }
    if (!whole) {
        return more ? SYN_PENDING
                    : syn_error_set(error, SYN_ERR_NETWORK,
                                    "the server did not finish the WebSocket handshake; "
                                    "if it uses TLS, its address starts with wss://");
    }
    syn_text head = {received.data, received.length - body.length};
    if (code == 101) {
        *out_length = head.length;
        return check_upgrade(handshake, head, error);
    }
    uint64_t promised = 0;
    if (more && syn_text_to_unsigned(find_header(head, "content-length"), &promised) &&
        body.length < promised) {
        return SYN_PENDING;
    }
    return syn_http_failure((uint32_t)code, promised ? body : syn_text_of(""), error);
}
