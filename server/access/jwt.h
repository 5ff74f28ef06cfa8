/* The envelope of a token: a JWT in compact form, signed with HS256 (RFC 7515). */
#ifndef SYN_SERVER_JWT_H
#define SYN_SERVER_JWT_H

#include "base/buffer.h"
#include "base/error.h"

/** Appends a JWT of `claims`, which is JSON. A failure is kept in the buffer. */
void syn_jwt_sign(syn_text secret, syn_text claims, syn_buffer *out_token);

/** Appends the claims of a JWT that `secret` has signed, or gives SYN_ERR_PERMISSION and why. */
syn_status syn_jwt_open(syn_text secret, syn_text token, syn_buffer *out_claims, syn_error *error);

#endif
