/* What the scanner says of text that is not JSON. */
#ifndef SYN_BASE_JSON_SOURCE_H
#define SYN_BASE_JSON_SOURCE_H

#include "base/json.h"

/** Fails the scan because `expected` is not at the offset, and names what is. Gives false. */
bool syn_json_unexpected(syn_json *json, const char *expected);

/** The run of letters, digits and the like at the offset, which may be empty. */
syn_text syn_json_word(const syn_json *json);

#endif
