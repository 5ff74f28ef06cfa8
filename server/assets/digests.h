/* Lists of assets. A zeroed one is empty; free it with SYN_ARRAY_FREE. */
#ifndef SYN_SERVER_ASSETS_DIGESTS_H
#define SYN_SERVER_ASSETS_DIGESTS_H

#include "base/array.h"
#include "base/buffer.h"
#include "base/sha256.h"

typedef SYN_ARRAY(syn_digest) syn_digests;

/** False when out of memory. */
bool syn_digests_add(syn_digests *list, const syn_digest *items, uint32_t count);

/** Adds those whose URIs are in the text. False when out of memory. */
bool syn_digests_add_text(syn_digests *list, syn_text text);

/** Also drops those that it has twice. */
void syn_digests_sort(syn_digests *list);

/** In a sorted list. NULL if it is not there. */
const syn_digest *syn_digests_find(const syn_digests *list, const syn_digest *wanted);

/** Appends their URIs, each on a line. */
void syn_digests_write(const syn_digests *list, syn_buffer *out_text);

#endif
