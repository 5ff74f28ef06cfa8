#include "assets/digests.h"

#include "base/asset_uri.h"

bool syn_digests_add(syn_digests *list, const syn_digest *items, uint32_t count) {
    if (!SYN_RESERVE(*list, count)) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        list->items[list->count++] = items[index];
    }
    return true;
}

bool syn_digests_add_text(syn_digests *list, syn_text text) {
    syn_digest found;
    for (size_t offset = 0; syn_find_asset_uri(text.data, text.length, &offset, &found);) {
        if (!SYN_PUSH(*list, found)) {
            return false;
        }
    }
    return true;
}

static int compare(const void *left, const void *right) {
    return memcmp(left, right, sizeof(syn_digest));
}

void syn_digests_sort(syn_digests *list) {
    if (list->count == 0) {
        return;
    }
    qsort(list->items, list->count, sizeof *list->items, compare);
    uint32_t count = 1;
    for (uint32_t index = 1; index < list->count; index++) {
        if (!syn_digest_equal(&list->items[index], &list->items[count - 1])) {
            list->items[count++] = list->items[index];
        }
    }
    list->count = count;
}

const syn_digest *syn_digests_find(const syn_digests *list, const syn_digest *wanted) {
    return list->count ? bsearch(wanted, list->items, list->count, sizeof *wanted, compare) : NULL;
}

void syn_digests_write(const syn_digests *list, syn_buffer *out_text) {
    for (uint32_t index = 0; index < list->count; index++) {
        syn_buffer_format(out_text, "%s\n", syn_digest_uri(&list->items[index]).text);
    }
}
