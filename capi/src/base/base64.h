/* Base64, as in section 4 of RFC 4648. */
#ifndef SYN_BASE_BASE64_H
#define SYN_BASE_BASE64_H

#include "base/buffer.h"

/** Writes four digits for every three bytes or fewer, and no NUL. */
void syn_base64_write(syn_text bytes, char *out_digits);

/** Appends the digits. */
void syn_base64_append(syn_buffer *buffer, syn_text bytes);

/** Turns the digits in a short buffer into their bytes. False if they are not base64. */
bool syn_base64_decode(syn_buffer *digits);

#endif
