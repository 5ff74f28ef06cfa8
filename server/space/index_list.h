/* Where a peer's things are in one of the space's large arrays, so that the end of its session need
 * not search that array. Nothing is taken out when a thing goes: a list is tidied as it fills, and
 * before it is read. */
#ifndef SYN_SERVER_SPACE_INDEX_LIST_H
#define SYN_SERVER_SPACE_INDEX_LIST_H

#include "base/array.h"
#include "space/space.h"

typedef SYN_ARRAY(uint32_t) syn_index_list;

/** Whether what is now at `index` is the peer's. */
typedef bool syn_index_test(const syn_space *space, uint32_t index, syn_peer peer);

/** Stops the space when out of memory. */
void syn_index_list_add(syn_space *space, syn_index_list *list, uint32_t index, syn_peer peer,
                        syn_index_test *is_peers);

/** Leaves those that pass the test, once each and in rising order. */
void syn_index_list_tidy(syn_space *space, syn_index_list *list, syn_peer peer,
                         syn_index_test *is_peers);

#endif
