/* The scanner's helpers for the raw text: its encoding, and what to say of text that is not JSON.
 */
#ifndef SYN_BASE_JSON_SOURCE_H
#define SYN_BASE_JSON_SOURCE_H

#include "base/json.h"

/** Sets `source` to the bytes as UTF-8 without a byte order mark, or fails the scan. */
void syn_json_decode(syn_json *json, const uint8_t *bytes, uint32_t byte_count);

/** Fails the scan because `expected` is not at the offset, and names what is. Gives false. */
bool syn_json_unexpected(syn_json *json, const char *expected);

/** The run of letters, digits and the like at the offset, which may be empty. */
syn_text syn_json_word(const syn_json *json);

#endif
