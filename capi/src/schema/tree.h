/* A schema document as a cJSON tree whose items know where they were written.
 *
 * The tree owns its items: read them with cJSON's functions, but never change or delete one.
 */
#ifndef SYN_SCHEMA_TREE_H
#define SYN_SCHEMA_TREE_H

#include <cJSON.h>

#include "base/json.h"
#include "schema/arena.h"

typedef struct syn_tree_node {
    cJSON item; /**< First, so that an item's address is its node's. */
    struct syn_tree_node *parent;
    uint32_t position; /**< Among its parent's items. */
    uint32_t start;
    uint32_t name_start;
    syn_json_token token;
} syn_tree_node;

typedef struct syn_tree {
    const cJSON *root; /**< NULL if the scan failed. */
    syn_json scan;
    syn_arena arena;
} syn_tree;

/** `bytes` must outlive the tree. A failure is left in `scan`. Call syn_tree_free either way. */
void syn_tree_parse(syn_tree *tree, syn_text bytes);

void syn_tree_free(syn_tree *tree);

static inline const syn_tree_node *syn_tree_node_of(const cJSON *item) {
    return (const syn_tree_node *)item;
}

/** A string, or a number as it was written; otherwise the empty text. A number has no other value
 * in the tree, since a double would round a large integer. */
syn_text syn_tree_text(const cJSON *item);

syn_json_path syn_tree_path(const cJSON *item);

/** Matches case, and gives NULL unless `object` is one and has the member. */
const cJSON *syn_tree_member(const cJSON *object, const char *name);

#endif
