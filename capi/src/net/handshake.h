/* The client's side of the WebSocket opening handshake (RFC 6455, section 4.1). */
#ifndef SYN_NET_HANDSHAKE_H
#define SYN_NET_HANDSHAKE_H

#include "base/buffer.h"
#include "net/url.h"

#define SYN_HANDSHAKE_NONCE_BYTES 16

typedef struct syn_handshake {
    char accept[29]; /**< What the server must answer. */
} syn_handshake;

/** Appends the request to `out_request`. */
void syn_handshake_begin(syn_handshake *handshake, const syn_url *url,
                         const uint8_t nonce[SYN_HANDSHAKE_NONCE_BYTES], syn_buffer *out_request);

/** Judges all that has arrived. Gives SYN_PENDING while more is needed and `ended` is false, or
 * SYN_OK and the length of the response, after which frames begin. */
syn_status syn_handshake_finish(const syn_handshake *handshake, syn_text received, bool ended,
                                uint32_t *out_length, syn_error *error);

#endif
