#include "world/ids.h"

#include "base/hash.h"

bool syn_ids_init(syn_id_source *ids, const uint64_t seed[2], uint64_t *out_hash_seed) {
    *ids = (syn_id_source){
        .prefix = SYN_NO_PREFIX, .next_counter = UINT32_MAX, .process_mark = syn_process_mark};
    if (seed) {
        ids->random[0] = syn_mix(seed[0]) + seed[1];
        ids->random[1] = syn_mix(seed[1] + 1);
    } else if (!syn_random_bytes(ids->random, sizeof ids->random)) {
        return false;
    }
    *out_hash_seed = syn_random_next(&ids->random[0]) ^ syn_random_next(&ids->random[1]);
    ids->first_stamp = 1 + (uint32_t)(syn_mix(*out_hash_seed) % ((1U << 28) - SYN_STAMP_USES - 1));
    return true;
}

/* The child of a fork must not make its parent's ids. The parent goes on counting, under its prefix
 * and on each entity that it has made. */
static void notice_fork(syn_id_source *ids, syn_entities *entities) {
    if (ids->process_mark == syn_process_mark) {
        return;
    }
    ids->process_mark = syn_process_mark;
    syn_random_reseed(&ids->random[0]);
    syn_random_reseed(&ids->random[1]);
    ids->next_item = 0;
    ids->next_counter = UINT32_MAX;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        entities->slots[slot].made_ids = SYN_WIDE_ID;
    }
}

bool syn_ids_renew(syn_id_source *ids, syn_entities *entities) {
    notice_fork(ids, entities);
    if (ids->next_counter != UINT32_MAX) {
        return true;
    }
    syn_id id = {syn_random_next(&ids->random[0]), syn_random_next(&ids->random[1])};
    uint32_t prefix = 0;
    if (!syn_prefix_acquire(entities, id, &prefix)) {
        return false;
    }
    if (ids->prefix != SYN_NO_PREFIX) {
        syn_prefix_release(entities, ids->prefix);
    }
    ids->prefix = prefix;
    ids->next_counter = 1;
    return true;
}

uint32_t syn_take_slot_of(syn_id_source *ids, syn_entities *entities, syn_id id) {
    uint32_t prefix = 0;
    if (!syn_prefix_acquire(entities, id, &prefix)) {
        return 0;
    }
    /* Someone has guessed an id that this world has yet to make, so it makes no more like it. */
    if (prefix == ids->prefix && (uint32_t)id.low >= ids->next_counter) {
        ids->next_counter = UINT32_MAX;
    }
    uint32_t slot = syn_entities_take(entities, prefix, (uint32_t)id.low);
    /* Small component ids are for the entity's maker alone, and only while it remembers them. */
    entities->slots[slot].made_ids = SYN_WIDE_ID;
    return slot;
}

/* The counter stays 0, which is the cheapest to send. A local entity has an id of its own, so that
 * it never meets a shared one that another peer ensured. */
syn_id syn_derived_entity_id(syn_text key, bool local) {
    return (syn_id){syn_hash_text(key, 0x73796E74 + local), syn_hash_text(key, 0x69747921) << 32};
}

uint64_t syn_derived_component_id(syn_text name) {
    uint64_t hash = name.length ? syn_hash_text(name, 0x636F6D70) : 0;
    return name.length ? (hash & (SYN_DERIVED_ID_BIT - 1)) | SYN_DERIVED_ID_BIT : 0;
}

uint64_t syn_random_component_id(syn_id_source *ids, syn_entities *entities) {
    notice_fork(ids, entities);
    return (syn_random_next(&ids->random[0]) & (SYN_DERIVED_ID_BIT - 1)) | (SYN_WIDE_ID + 1);
}

uint64_t syn_take_item_ids(syn_id_source *ids, syn_entities *entities, uint32_t count) {
    notice_fork(ids, entities);
    if (ids->next_item == 0) {
        ids->next_item = (syn_random_next(&ids->random[0]) >> 2) + (UINT64_C(1) << 32);
    }
    ids->next_item += count;
    return ids->next_item - count;
}
