#include "assets/collector.h"

#include "base/hash.h"
#include "system.h"

/** A warning is written again after the first time, and nothing is removed under it after the
 * second. That leaves the slowest request time to end while others still heed it. */
enum { REWRITE_MS = 10000, TRUSTED_MS = SYN_WARNING_MS / 3 };

static syn_status list_folder(const syn_catalog *catalog, const char *folder,
                              syn_catalog_entries *entries, syn_error *error) {
    return syn_catalog_list(catalog, syn_catalog_key(catalog, folder, NULL), entries, error);
}

static syn_status list_all(const syn_catalog *catalog, syn_catalog_entries *entries,
                           syn_digests *assets, syn_error *error) {
    SYN_TRY(list_folder(catalog, "", entries, error));
    for (uint32_t index = 0; index < entries->count; index++) {
        const syn_catalog_entry *entry = &entries->items[index];
        if (entry->kind != SYN_ENTRY_WARNING && !SYN_PUSH(*assets, entry->asset)) {
            return syn_error_out_of_memory(error);
        }
    }
    syn_digests_sort(assets);
    return SYN_OK;
}

syn_status syn_collector_list(const syn_catalog *catalog, syn_digests *out_assets,
                              syn_error *error) {
    syn_catalog_entries entries = {0};
    syn_status status = list_all(catalog, &entries, out_assets, error);
    SYN_ARRAY_FREE(entries);
    return status;
}

/* Removing under a warning. */

static uint64_t now_ms(void) {
    return syn_system_microseconds() / 1000;
}

syn_status syn_removal_warn(syn_removal *self, syn_error *error) {
    syn_digest name;
    if (!self->warning.text[0]) {
        if (!syn_random_bytes(&name, sizeof name)) {
            return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
        }
        self->warning = syn_catalog_key(self->catalog, SYN_REMOVING, &name);
    }
    self->warned_at = now_ms();
    return syn_catalog_write_list(self->catalog, self->warning, &self->assets, error);
}

static syn_status remove_entry(syn_removal *self, const syn_catalog_entry *entry,
                               syn_error *error) {
    uint64_t warned_at = self->warned_at;
    if (now_ms() - warned_at > REWRITE_MS) {
        SYN_TRY(syn_removal_warn(self, error));
    }
    if (now_ms() - warned_at > TRUSTED_MS) {
        return syn_error_set(error, SYN_ERR_STORAGE, "the store is too slow to remove them safely");
    }
    syn_store *store = self->catalog->store;
    return store->remove(store, entry->key.text, error);
}

static syn_status end_removal(syn_removal *self, syn_status status, syn_error *error) {
    syn_store *store = self->catalog->store;
    syn_error later;
    SYN_ARRAY_FREE(self->assets);
    if (!self->warning.text[0]) {
        return status;
    }
    syn_status ending = store->remove(store, self->warning.text, status == SYN_OK ? error : &later);
    return status == SYN_OK ? ending : status;
}

syn_status syn_removal_take_all(syn_removal *self, syn_error *error) {
    syn_catalog_entries entries = {0};
    syn_status status = list_folder(self->catalog, "", &entries, error);
    for (uint32_t index = 0; status == SYN_OK && index < entries.count; index++) {
        if (entries.items[index].kind != SYN_ENTRY_WARNING) {
            status = remove_entry(self, &entries.items[index], error);
        }
    }
    SYN_ARRAY_FREE(entries);
    return end_removal(self, status, error);
}

/* Deciding what stays. */

typedef struct asset_state {
    syn_digests dependencies;
    bool is_marked;
    bool has_expired;
    bool stays;
} asset_state;

typedef struct survey {
    syn_collection *collection;
    syn_catalog_entries entries;
    syn_digests assets;
    asset_state *states; /**< These two have a place for each asset. */
    uint32_t *unvisited;
} survey;

static asset_state *state_of(const survey *self, const syn_digest *asset) {
    const syn_digest *found = syn_digests_find(&self->assets, asset);
    return found ? &self->states[found - self->assets.items] : NULL;
}

static syn_status check_running(const survey *self, syn_error *error) {
    return *self->collection->must_stop
               ? syn_error_set(error, SYN_ERR_STATE, "the server is stopping")
               : SYN_OK;
}

/** Has an asset stay, with all that it depends on. */
static void keep(const survey *self, uint32_t asset) {
    uint32_t count = 0;
    if (!self->states[asset].stays) {
        self->states[asset].stays = true;
        self->unvisited[count++] = asset;
    }
    while (count > 0) {
        const syn_digests *dependencies = &self->states[self->unvisited[--count]].dependencies;
        for (uint32_t index = 0; index < dependencies->count; index++) {
            asset_state *state = state_of(self, &dependencies->items[index]);
            if (state && !state->stays) {
                state->stays = true;
                self->unvisited[count++] = (uint32_t)(state - self->states);
            }
        }
    }
}

static void note_marks(const survey *self, const syn_catalog_entries *entries) {
    for (uint32_t index = 0; index < self->assets.count; index++) {
        self->states[index].is_marked = self->states[index].has_expired = false;
    }
    for (uint32_t index = 0; index < entries->count; index++) {
        const syn_catalog_entry *entry = &entries->items[index];
        asset_state *state = entry->kind == SYN_ENTRY_MARK ? state_of(self, &entry->asset) : NULL;
        if (state) {
            state->is_marked = true;
            state->has_expired = entry->age_ms >= self->collection->grace_ms;
        }
    }
}

static void keep_unexpired(const survey *self) {
    for (uint32_t index = 0; index < self->assets.count; index++) {
        if (!self->states[index].has_expired) {
            keep(self, index);
        }
    }
}

static syn_status take_survey(survey *self, syn_error *error) {
    const syn_catalog *catalog = &self->collection->catalog;
    SYN_TRY(list_all(catalog, &self->entries, &self->assets, error));
    self->states = syn_calloc(self->assets.count + 1, sizeof *self->states);
    self->unvisited = syn_calloc(self->assets.count + 1, sizeof *self->unvisited);
    if (!self->states || !self->unvisited) {
        return syn_error_out_of_memory(error);
    }
    for (uint32_t index = 0; index < self->entries.count; index++) {
        const syn_catalog_entry *entry = &self->entries.items[index];
        asset_state *state = state_of(self, &entry->asset);
        SYN_TRY(check_running(self, error));
        if (entry->kind == SYN_ENTRY_NEEDS && state) {
            SYN_TRY(syn_catalog_read_list(catalog, entry, &state->dependencies, error));
        } else if (entry->kind == SYN_ENTRY_WARNING && entry->age_ms >= SYN_WARNING_MS) {
            SYN_TRY(catalog->store->remove(catalog->store, entry->key.text, error));
        }
    }
    note_marks(self, &self->entries);
    return SYN_OK;
}

static syn_status update_marks(const survey *self, syn_error *error) {
    const syn_catalog *catalog = &self->collection->catalog;
    for (uint32_t index = 0; index < self->assets.count; index++) {
        if (!syn_digests_find(&self->collection->unreferred, &self->assets.items[index])) {
            keep(self, index);
        }
    }
    for (uint32_t index = 0; index < self->assets.count; index++) {
        const asset_state *state = &self->states[index];
        if (state->stays != state->is_marked) {
            continue;
        }
        syn_key mark = syn_catalog_key(catalog, SYN_UNUSED, &self->assets.items[index]);
        SYN_TRY(check_running(self, error));
        SYN_TRY(state->stays ? catalog->store->remove(catalog->store, mark.text, error)
                             : syn_catalog_write_list(catalog, mark, &(syn_digests){0}, error));
    }
    return SYN_OK;
}

static syn_status read_marks_again(const survey *self, syn_error *error) {
    syn_catalog_entries marks = {0};
    syn_status status = list_folder(&self->collection->catalog, SYN_UNUSED, &marks, error);
    note_marks(self, &marks);
    SYN_ARRAY_FREE(marks);
    return status;
}

/* The bytes go first, so that no asset is ever there without its dependencies' names. */
static syn_status remove_expired(const survey *self, syn_removal *removing, syn_error *error) {
    keep_unexpired(self);
    for (uint32_t index = 0; index < self->assets.count; index++) {
        if (!self->states[index].stays && !SYN_PUSH(removing->assets, self->assets.items[index])) {
            return syn_error_out_of_memory(error);
        }
    }
    if (removing->assets.count == 0) {
        return SYN_OK;
    }
    SYN_TRY(syn_removal_warn(removing, error));
    SYN_TRY(read_marks_again(self, error));
    keep_unexpired(self);
    for (unsigned kind = SYN_ENTRY_ASSET; kind <= SYN_ENTRY_MARK; kind++) {
        for (uint32_t index = 0; index < self->entries.count; index++) {
            const syn_catalog_entry *entry = &self->entries.items[index];
            const asset_state *state = entry->kind == kind ? state_of(self, &entry->asset) : NULL;
            if (state && !state->stays) {
                SYN_TRY(check_running(self, error));
                SYN_TRY(remove_entry(removing, entry, error));
                self->collection->removed += kind == SYN_ENTRY_ASSET;
            }
        }
    }
    return SYN_OK;
}

syn_status syn_collect(syn_collection *collection, syn_error *error) {
    survey self = {.collection = collection};
    syn_removal removing = {.catalog = &collection->catalog};
    syn_status status = take_survey(&self, error);
    status = status == SYN_OK ? update_marks(&self, error) : status;
    status = status == SYN_OK ? remove_expired(&self, &removing, error) : status;
    for (uint32_t index = 0; self.states && index < self.assets.count; index++) {
        SYN_ARRAY_FREE(self.states[index].dependencies);
    }
    syn_free(self.states);
    syn_free(self.unvisited);
    SYN_ARRAY_FREE(self.assets);
    SYN_ARRAY_FREE(self.entries);
    return end_removal(&removing, status, error);
}
