/* A schema document as a cJSON tree whose items know where they were written. */
#ifndef SYN_SCHEMA_TREE_H
#define SYN_SCHEMA_TREE_H

#include <cJSON.h>

#include "base/json.h"

typedef struct syn_tree_place {
    const cJSON *parent;
    uint32_t position; /**< Among its parent's items. */
    uint32_t start;
    uint32_t name_start;
    uint32_t number_length;
    syn_json_token token;
} syn_tree_place;

typedef struct syn_tree {
    cJSON *root; /**< NULL if the scan failed. */
    syn_json scan;
    SYN_ARRAY(syn_tree_place) places;
} syn_tree;

/** `bytes` must outlive the tree. A failure is left in `scan`. Call syn_tree_free either way. */
void syn_tree_parse(syn_tree *tree, syn_text bytes);

void syn_tree_free(syn_tree *tree);

static inline const syn_tree_place *syn_tree_place_of(const syn_tree *tree, const cJSON *item) {
    return &tree->places.items[item->valueint];
}

/** A number as it was written. The item's own value means nothing. */
syn_text syn_tree_number(const syn_tree *tree, const cJSON *item);

syn_json_path syn_tree_path(const syn_tree *tree, const cJSON *item);

/** Matches case, and gives NULL unless `object` is one and has the member. */
const cJSON *syn_tree_member(const cJSON *object, const char *name);

#endif
