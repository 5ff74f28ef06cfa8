#include "interest/kept.h"

static void destroy(void *self) {
    syn_kept *kept = self;
    syn_interest_destroy(kept->interest);
    syn_matches_free(&kept->matches);
    syn_free(kept);
}

static const syn_extension_type extension = {.destroy = destroy};

syn_kept *syn_kept_of(syn_world *world) {
    syn_kept *kept = syn_find_extension(&world->extensions, &extension);
    if (!kept && (kept = syn_calloc(1, sizeof *kept)) != NULL) {
        syn_extend(world, &extension, kept);
    }
    return kept;
}

void syn_keep_interest(syn_kept *kept, syn_interest *interest) {
    syn_interest_destroy(kept->interest);
    kept->interest = interest;
}

void syn_keep_matches(syn_kept *kept, syn_matches *matches) {
    syn_matches_free(&kept->matches);
    kept->matches = *matches;
    *matches = (syn_matches){0};
}

syn_status syn_world_get_search_result_at(syn_world *world, uint32_t index,
                                          syn_search_result *out_result) {
    SYN_REQUIRE(world, out_result);
    const syn_kept *kept = syn_find_extension(&world->extensions, &extension);
    if (!kept || index >= kept->matches.first.count) {
        return SYN_DONE;
    }
    const syn_match *match = &kept->matches.first.items[index];
    syn_search_result result = {.child_count = match->child_count,
                                .id = match->id,
                                .parent_id = match->parent,
                                .name = syn_blob_text(match->name)};
    SYN_REQUIRE(world, syn_sized_write(out_result, &result, sizeof result));
    return SYN_OK;
}

syn_status syn_world_get_search_total(syn_world *world, uint32_t *out_total) {
    SYN_REQUIRE(world, out_total);
    const syn_kept *kept = syn_find_extension(&world->extensions, &extension);
    *out_total = kept ? kept->matches.total : 0;
    return SYN_OK;
}
