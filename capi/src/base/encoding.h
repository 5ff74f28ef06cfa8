/* The one way in which the bytes of a user's file become text. */
#ifndef SYN_BASE_ENCODING_H
#define SYN_BASE_ENCODING_H

#include "base/buffer.h"
#include "base/error.h"

/** Reads `bytes` as their byte order mark says, UTF-8 or UTF-16, and as UTF-8 if they have none.
 *
 * `out_text` is UTF-8 without the mark. It lies in `bytes` or in `converted`, which
 * must start empty. If the bytes are not such text, or have a NUL, this gives SYN_ERR_VALUE and
 * says how to save the file, and `out_text` is what comes before the fault.
 */
syn_status syn_bytes_to_text(syn_text bytes, syn_buffer *converted, syn_text *out_text,
                             syn_error *error);

/** Replaces the contents of a buffer with their text. A failure's message starts with the line. */
syn_status syn_buffer_to_text(syn_buffer *contents, syn_error *error);

#endif
