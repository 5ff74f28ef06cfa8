/* Texts are raw in a batch and in a snapshot, so one search finds a URI in any kind of value. */
#include "base/asset_uri.h"
#include "space/state.h"

void syn_references_note_batch(syn_space *space, syn_reader batch) {
    syn_named_assets *named = &space->named_assets;
    syn_digest found;
    for (size_t offset = 0;
         space->config.notes_assets && syn_find_asset_uri(batch.at, batch.left, &offset, &found);) {
        bool is_repeat =
            named->count > 0 && syn_digest_equal(&named->items[named->count - 1], &found);
        if (!is_repeat && !syn_space_survives(space, SYN_PUSH(*named, found))) {
            return;
        }
    }
}

syn_digest *syn_space_take_named_assets(syn_space *space, uint32_t *out_count) {
    syn_digest *assets = space->named_assets.items;
    *out_count = space->named_assets.count;
    space->named_assets = (syn_named_assets){0};
    return assets;
}

static int compare(const void *left, const void *right) {
    return memcmp(left, right, sizeof(syn_digest));
}

bool syn_space_drop_referred(syn_space *space, syn_digest *assets, uint32_t *count) {
    if (*count == 0) {
        return true;
    }
    bool *is_referred = syn_calloc(*count, sizeof *is_referred);
    syn_buffer state = {0};
    syn_write_schema(space, &state); /* Its defaults are values too. */
    syn_write_entities(space->world, &state, SYN_FOR_PEERS, space->now);
    bool has_memory = is_referred && !state.failed;
    syn_digest found;
    for (size_t offset = 0;
         has_memory && syn_find_asset_uri(state.data, state.length, &offset, &found);) {
        const syn_digest *place = bsearch(&found, assets, *count, sizeof found, compare);
        if (place) {
            is_referred[place - assets] = true;
        }
    }
    uint32_t left = 0;
    for (uint32_t index = 0; has_memory && index < *count; index++) {
        if (!is_referred[index] && !syn_space_versions_refer_to(space, &assets[index])) {
            assets[left++] = assets[index];
        }
    }
    *count = left;
    syn_buffer_free(&state);
    syn_free(is_referred);
    return has_memory;
}
