#include "history/skips.h"

void syn_skips_add(syn_skips *skips, const syn_tracked_edit *part, syn_status status,
                   syn_text reason) {
    if (skips->all.count == SYN_MAX_SKIPS) {
        syn_blob_release(skips->all.items->reason);
        SYN_QUEUE_DROP(skips->all, 1);
    }
    if (SYN_QUEUE_RESERVE(skips->all, 1)) {
        syn_kept_skip *kept = &skips->all.items[skips->all.count++];
        *kept = (syn_kept_skip){*part, status, NULL};
        (void)syn_blob_create(reason, &kept->reason);
    }
}

bool syn_skips_take(syn_skips *skips, syn_ticket ticket, syn_skip *out_skip) {
    uint32_t index = 0;
    while (index < skips->all.count && skips->all.items[index].part.ticket != ticket) {
        index++;
    }
    if (index == skips->all.count) {
        return false;
    }
    syn_kept_skip kept = skips->all.items[index];
    memmove(skips->all.items + 1, skips->all.items, index * sizeof kept);
    SYN_QUEUE_DROP(skips->all, 1);
    syn_blob_release(skips->lent);
    skips->lent = kept.reason;
    *out_skip = (syn_skip){.status = kept.status,
                           .entity_id = kept.part.entity,
                           .type_id = kept.part.type_id,
                           .key = kept.part.key,
                           .reason = syn_blob_text(kept.reason)};
    return true;
}

void syn_skips_free(syn_skips *skips) {
    for (uint32_t index = 0; index < skips->all.count; index++) {
        syn_blob_release(skips->all.items[index].reason);
    }
    SYN_QUEUE_FREE(skips->all);
    syn_blob_release(skips->lent);
    skips->lent = NULL;
}
