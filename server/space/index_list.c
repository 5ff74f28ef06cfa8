#include "space/state.h"

static int compare(const void *left, const void *right) {
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

void syn_index_list_tidy(syn_space *space, syn_index_list *list, syn_peer peer,
                         syn_index_test *is_peers) {
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, compare);
    }
    uint32_t kept = 0;
    for (uint32_t place = 0; place < list->count; place++) {
        uint32_t index = list->items[place];
        if ((kept == 0 || list->items[kept - 1] != index) && is_peers(space, index, peer)) {
            list->items[kept++] = index;
        }
    }
    space->counters.upkeep_steps += list->count;
    list->count = kept;
}

void syn_index_list_add(syn_space *space, syn_index_list *list, uint32_t index, syn_peer peer,
                        syn_index_test *is_peers) {
    if (list->count == list->capacity) {
        syn_index_list_tidy(space, list, peer, is_peers);
        /* With room for as many again, each addition pays for two steps of the next tidying. */
        if (!syn_space_survives(space, SYN_RESERVE(*list, list->count + 1))) {
            return;
        }
    }
    list->items[list->count++] = index;
}
