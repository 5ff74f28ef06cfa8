#include "scene/copied_assets.h"

#include "base/text.h"
#include "schema/value_types.h"
#include "world/edit.h"

typedef SYN_ARRAY(syn_copied_assets *) expected_list;

void syn_copied_assets_release(syn_copied_assets *copied) {
    if (copied && atomic_fetch_sub(&copied->references, 1) == 1) {
        syn_digest_set_free(&copied->assets);
        syn_free(copied);
    }
}

static void destroy(void *self) {
    expected_list *list = self;
    for (uint32_t index = 0; index < list->count; index++) {
        syn_copied_assets_release(list->items[index]);
    }
    syn_free(list->items);
    syn_free(list);
}

static const syn_extension_type extension = {.destroy = destroy};

/* The index of the one for this subtree, or the count. */
static uint32_t find(const expected_list *list, syn_id root) {
    uint32_t index = 0;
    while (index < list->count && memcmp(&list->items[index]->root, &root, sizeof root) != 0) {
        index++;
    }
    return index;
}

void syn_spend_copied_assets(syn_world *destination, syn_id root) {
    expected_list *list = syn_find_extension(&destination->extensions, &extension);
    uint32_t index = list ? find(list, root) : 0;
    if (list && index < list->count) {
        syn_copied_assets_release(list->items[index]);
        list->items[index] = list->items[--list->count];
    }
}

static void find_assets(const syn_scene *subtree, syn_digest_set *assets) {
    for (uint32_t index = 0; index < subtree->entities.count; index++) {
        syn_digest_set_scan(assets, subtree->entities.items[index].name);
    }
    for (uint32_t index = 0; index < subtree->values.count; index++) {
        const syn_value *value = &subtree->values.items[index].value;
        if (syn_is_blob_type(value->type)) {
            syn_digest_set_scan(assets, value->as.text);
        }
    }
}

static bool note(syn_world *destination, syn_copied_assets *copied) {
    expected_list *list = syn_find_extension(&destination->extensions, &extension);
    if (!list && (list = syn_calloc(1, sizeof *list))) {
        syn_extend(destination, &extension, list);
    }
    syn_spend_copied_assets(destination, copied->root);
    return list && SYN_PUSH(*list, copied);
}

syn_status syn_expect_assets(syn_world *world, syn_entity entity, syn_world *destination,
                             syn_copied_assets **out_copied) {
    uint32_t root = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &root));
    syn_copied_assets *copied = syn_calloc(1, sizeof *copied);
    if (!copied) {
        return syn_fail_memory(world);
    }
    atomic_init(&copied->references, 1);
    atomic_init(&copied->have_arrived, false);
    copied->root = syn_slot_id(&world->entities, root);
    syn_scene subtree = {0};
    syn_status status = syn_scene_capture(world, root, &subtree);
    find_assets(&subtree, &copied->assets);
    syn_scene_free(&subtree);
    if (status != SYN_OK || copied->assets.failed || !note(destination, copied)) {
        syn_copied_assets_release(copied);
        return syn_fail_memory(world);
    }
    atomic_fetch_add(&copied->references, 1);
    *out_copied = copied;
    return SYN_OK;
}

static const syn_digest *first_uncopied(const syn_world *destination, syn_id root,
                                        const syn_digest_set *assets) {
    const expected_list *list = syn_find_extension(&destination->extensions, &extension);
    uint32_t found = list ? find(list, root) : 0;
    const syn_copied_assets *copied = list && found < list->count ? list->items[found] : NULL;
    for (uint32_t index = 0; index < assets->list.count; index++) {
        const syn_digest *digest = &assets->list.items[index];
        if (!copied || !atomic_load(&copied->have_arrived) ||
            !syn_digest_set_has(&copied->assets, digest)) {
            return digest;
        }
    }
    return NULL;
}

syn_status syn_require_copied_assets(syn_world *world, const syn_world *destination,
                                     const syn_scene *subtree) {
    syn_digest_set assets = {0};
    if (syn_is_recorded(world)) {
        find_assets(subtree, &assets);
    }
    const syn_scene_entity *root = &subtree->entities.items[0];
    const syn_digest *uncopied = first_uncopied(destination, root->id, &assets);
    syn_status status = assets.failed ? syn_fail_memory(world) : SYN_OK;
    if (uncopied) {
        syn_error fault;
        syn_error_set(&fault, SYN_ERR_STATE, "%s refers to %s, which %s",
                      syn_describe_entity(world, root->slot).text, syn_digest_uri(uncopied).text,
                      syn_is_recorded(destination)
                          ? "would stay behind; copy its assets to the destination first"
                          : "stays behind, since an offline world has no assets");
        if (syn_is_recorded(destination)) {
            status = syn_fail(world, fault.status, "%s", fault.text);
        } else {
            syn_log(world, SYN_LOG_WARNING, syn_text_of(fault.text));
        }
    }
    syn_digest_set_free(&assets);
    return status;
}
