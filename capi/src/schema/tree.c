/* The strict scanner builds the tree, because cJSON's parser accepts text that is not JSON, gives
 * no positions, and reads numbers as doubles in the host's locale. */
#include "schema/tree.h"

#include "base/text.h"
#include "schema/schema.h"

static char *copy_text(syn_arena *arena, syn_text text) {
    char *copy = syn_arena_allocate(arena, (size_t)text.length + 1, 1);
    return copy ? memcpy(copy, text.data, text.length) : NULL;
}

/* Makes the current token the item of `parent` that follows `last`. NULL when out of memory. */
static syn_tree_node *add_node(syn_tree *tree, syn_tree_node *parent, const syn_tree_node *last) {
    static const int types[] = {[SYN_JSON_NULL] = cJSON_NULL,     [SYN_JSON_FALSE] = cJSON_False,
                                [SYN_JSON_TRUE] = cJSON_True,     [SYN_JSON_NUMBER] = cJSON_Number,
                                [SYN_JSON_STRING] = cJSON_String, [SYN_JSON_ARRAY] = cJSON_Array,
                                [SYN_JSON_OBJECT] = cJSON_Object};
    const syn_json *json = &tree->scan;
    syn_tree_node *node = syn_arena_allocate(&tree->arena, 1, sizeof *node);
    if (!node) {
        return NULL;
    }
    *node = (syn_tree_node){.item.type = types[json->token],
                            .parent = parent,
                            .position = last ? last->position + 1 : 0,
                            .start = json->start,
                            .name_start = json->name_start,
                            .token = json->token};
    if (json->token == SYN_JSON_STRING || json->token == SYN_JSON_NUMBER) {
        node->item.valuestring = copy_text(&tree->arena, json->text);
    }
    if (parent && parent->token == SYN_JSON_OBJECT) {
        node->item.string = copy_text(&tree->arena, json->name);
    }
    if (parent) {
        cJSON_AddItemToArray(&parent->item, &node->item);
    }
    return tree->arena.failed ? NULL : node;
}

/* Gives the document's value, or NULL if the scan fails. */
static const cJSON *read_root(syn_tree *tree) {
    syn_json *json = &tree->scan;
    syn_tree_node *parent = NULL;
    syn_tree_node *last = NULL;
    do {
        if (syn_json_more(json)) {
            last = add_node(tree, parent, last);
            if (!last) {
                syn_json_fail_memory(json);
            } else if (json->token == SYN_JSON_ARRAY || json->token == SYN_JSON_OBJECT) {
                parent = last;
                last = NULL;
            }
        } else if (parent) {
            last = parent;
            parent = parent->parent;
        }
        /* The export puts a lone component in an array, and must load too. */
        if (json->depth == SYN_JSON_MAX_DEPTH && json->frames[0].is_object) {
            syn_json_fail(
                json, json->start,
                "nesting is deeper than the limit of %d levels in a component; flatten it",
                SYN_JSON_MAX_DEPTH - 1);
        }
    } while (parent && json->error.status == SYN_OK);
    return syn_json_next(json) == SYN_JSON_END && last ? &last->item : NULL;
}

void syn_tree_parse(syn_tree *tree, syn_text bytes) {
    memset(tree, 0, sizeof *tree);
    syn_json_open(&tree->scan, (const uint8_t *)bytes.data, bytes.length, SYN_MAX_DOCUMENT_BYTES);
    tree->root = read_root(tree);
    if (!tree->root) {
        syn_arena_free(&tree->arena);
    }
}

void syn_tree_free(syn_tree *tree) {
    syn_arena_free(&tree->arena);
    syn_json_close(&tree->scan);
}

syn_text syn_tree_text(const cJSON *item) {
    return syn_text_of(item->valuestring ? item->valuestring : "");
}

syn_json_path syn_tree_path(const cJSON *item) {
    const syn_tree_node *steps[SYN_JSON_MAX_DEPTH];
    uint32_t depth = 0;
    for (const syn_tree_node *node = syn_tree_node_of(item); node->parent; node = node->parent) {
        steps[depth++] = node;
    }
    syn_json_path path = {""};
    while (depth > 0) {
        const syn_tree_node *node = steps[--depth];
        if (node->item.string) {
            syn_json_path_add_name(&path, syn_text_of(node->item.string));
        } else {
            syn_json_path_add_index(&path, node->position);
        }
    }
    return path;
}

const cJSON *syn_tree_member(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}
