/* cJSON accepts text that is not JSON, gives no positions, and reads numbers as doubles in the
 * host's locale. So the strict scanner goes first and notes where each value is, and cJSON gets a
 * copy in which every number is 0. It can then fail only for want of memory. */
#include "schema/tree.h"

#include "base/text.h"
#include "schema/schema.h"

static void scan_places(syn_tree *tree, syn_buffer *copy) {
    syn_json *json = &tree->scan;
    uint32_t copied = 0;
    do {
        if (!syn_json_more(json)) {
            continue;
        }
        syn_tree_place place = {
            .start = json->start, .name_start = json->name_start, .token = json->token};
        if (json->token == SYN_JSON_NUMBER) {
            place.number_length = json->text.length;
            syn_buffer_append(copy, json->source.data + copied, json->start - copied);
            syn_buffer_append_byte(copy, '0');
            copied = json->offset;
        }
        if (!SYN_PUSH(tree->places, place)) {
            syn_json_fail_memory(json);
        }
        /* The export puts a lone component in an array, and must load too. */
        if (json->depth == SYN_JSON_MAX_DEPTH && json->frames[0].is_object) {
            syn_json_fail(
                json, json->start,
                "nesting is deeper than the limit of %d levels in a component; flatten it",
                SYN_JSON_MAX_DEPTH - 1);
        }
    } while (json->depth > 0 && json->error.status == SYN_OK);
    syn_json_next(json);
    syn_buffer_append(copy, json->source.data + copied, json->source.length - copied);
}

/* Visits the items in the order that the scanner met them, and keeps each one's index in it. */
static void link_places(syn_tree *tree) {
    cJSON *parents[SYN_JSON_MAX_DEPTH];
    uint32_t depth = 0;
    uint32_t position = 0;
    cJSON *item = tree->root;
    for (int index = 0; item; index++) {
        item->valueint = index;
        tree->places.items[index].parent = depth ? parents[depth - 1] : NULL;
        tree->places.items[index].position = position;
        if (item->child) {
            parents[depth++] = item;
            item = item->child;
            position = 0;
            continue;
        }
        while (!item->next && depth > 0) {
            item = parents[--depth];
        }
        position = syn_tree_place_of(tree, item)->position + 1;
        item = item->next;
    }
}

void syn_tree_parse(syn_tree *tree, syn_text bytes) {
    memset(tree, 0, sizeof *tree);
    syn_buffer copy = {0};
    syn_json_open(&tree->scan, (const uint8_t *)bytes.data, bytes.length, SYN_MAX_DOCUMENT_BYTES);
    scan_places(tree, &copy);
    if (tree->scan.error.status == SYN_OK) {
        tree->root = copy.failed ? NULL : cJSON_Parse(syn_buffer_text(&copy).data);
        if (tree->root) {
            link_places(tree);
        } else {
            syn_json_fail_memory(&tree->scan);
        }
    }
    syn_buffer_free(&copy);
}

void syn_tree_free(syn_tree *tree) {
    cJSON_Delete(tree->root);
    syn_json_close(&tree->scan);
    free(tree->places.items);
}

syn_text syn_tree_number(const syn_tree *tree, const cJSON *item) {
    const syn_tree_place *place = syn_tree_place_of(tree, item);
    return (syn_text){tree->scan.source.data + place->start, place->number_length};
}

syn_json_path syn_tree_path(const syn_tree *tree, const cJSON *item) {
    const cJSON *steps[SYN_JSON_MAX_DEPTH];
    uint32_t depth = 0;
    for (; item != tree->root; item = syn_tree_place_of(tree, item)->parent) {
        steps[depth++] = item;
    }
    syn_json_path path = {""};
    while (depth > 0) {
        item = steps[--depth];
        if (item->string) {
            syn_json_path_add_name(&path, syn_text_of(item->string));
        } else {
            syn_json_path_add_index(&path, syn_tree_place_of(tree, item)->position);
        }
    }
    return path;
}

const cJSON *syn_tree_member(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}
