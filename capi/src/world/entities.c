#include "world/entities.h"

#include "base/hash.h"
#include "world/component_index.h"

#define NO_PREFIX UINT32_MAX

/* Neighbouring counters have neighbouring buckets, since they are made and sent in order. */
static uint32_t *bucket_of(const syn_entities *entities, uint32_t prefix, uint32_t counter) {
    uint64_t block = syn_mix(entities->seed ^ ((uint64_t)prefix << 32 | counter >> 8));
    return &entities->buckets[((uint32_t)block + counter) & (entities->bucket_count - 1)];
}

static void index_slot(syn_entities *entities, uint32_t slot) {
    syn_slot *record = &entities->slots[slot];
    uint32_t *bucket = bucket_of(entities, record->prefix, record->counter);
    record->next = *bucket;
    *bucket = slot;
}

static bool grow(syn_entities *entities) {
    uint32_t old = entities->capacity;
    uint32_t capacity = old ? old * 2 : 16;
    if (!syn_resize(&entities->slots, capacity, sizeof(syn_slot)) ||
        !syn_resize_optional(&entities->links, old, capacity, sizeof(syn_links)) ||
        !syn_resize_optional(&entities->namings, old, capacity, sizeof(syn_naming)) ||
        !syn_resize_optional(&entities->creators, old, capacity, sizeof(syn_peer)) ||
        !syn_resize_optional(&entities->indices, old, capacity, sizeof(syn_component_index *)) ||
        !syn_bitset_reserve(&entities->moved, capacity) ||
        !syn_resize_zeroed(&entities->buckets, 0, capacity, sizeof(uint32_t))) {
        return false;
    }
    entities->capacity = capacity;
    entities->bucket_count = capacity;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (!(entities->slots[slot].flags & SYN_FLAG_FREE)) {
            index_slot(entities, slot);
        }
    }
    return true;
}

bool syn_entities_init(syn_entities *entities, uint64_t seed) {
    *entities = (syn_entities){.seed = seed, .free_prefix = NO_PREFIX, .prefix_index.seed = seed};
    if (!grow(entities)) {
        return false;
    }
    entities->slots[entities->slot_count++] =
        (syn_slot){.stamp = SYN_HIDDEN, .flags = SYN_FLAG_FREE, .first_pool = SYN_NO_POOL};
    return true;
}

void syn_entities_free(syn_entities *entities) {
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        syn_name_release(entities, syn_slot_name(entities, slot));
        syn_index_drop(entities, slot);
    }
    syn_table_free(&entities->prefix_index);
    syn_bitset_free(&entities->moved);
    syn_free(entities->slots);
    syn_free(entities->links);
    syn_free(entities->namings);
    syn_free(entities->creators);
    syn_free((void *)entities->indices);
    syn_free(entities->buckets);
    syn_free(entities->prefixes.items);
    syn_free(entities->name_buckets);
}

bool syn_prefix_acquire(syn_entities *entities, syn_id id, uint32_t *out_prefix) {
    uint32_t middle = (uint32_t)(id.low >> 32);
    const uint64_t *known = syn_table_find(&entities->prefix_index, id.high, middle);
    if (known) {
        *out_prefix = (uint32_t)*known;
        entities->prefixes.items[*out_prefix].references++;
        return true;
    }
    bool reuse = entities->free_prefix != NO_PREFIX;
    uint32_t prefix = reuse ? entities->free_prefix : entities->prefixes.count;
    if (!SYN_RESERVE(entities->prefixes, 1) ||
        !syn_table_put(&entities->prefix_index, id.high, middle, prefix)) {
        return false;
    }
    if (reuse) {
        entities->free_prefix = entities->prefixes.items[prefix].middle;
    } else {
        entities->prefixes.count++;
    }
    entities->prefixes.items[prefix] = (syn_prefix){id.high, middle, 1};
    *out_prefix = prefix;
    return true;
}

void syn_prefix_release(syn_entities *entities, uint32_t prefix) {
    syn_prefix *record = &entities->prefixes.items[prefix];
    if (--record->references == 0) {
        syn_table_remove(&entities->prefix_index, record->high, record->middle);
        record->middle = entities->free_prefix;
        entities->free_prefix = prefix;
    }
}

uint32_t syn_entities_find_any(const syn_entities *entities, syn_id id) {
    const uint64_t *prefix = syn_table_find(&entities->prefix_index, id.high, id.low >> 32);
    uint32_t slot = prefix ? *bucket_of(entities, (uint32_t)*prefix, (uint32_t)id.low) : 0;
    while (slot && (entities->slots[slot].counter != (uint32_t)id.low ||
                    entities->slots[slot].prefix != *prefix)) {
        slot = entities->slots[slot].next;
    }
    return slot;
}

uint32_t syn_entities_find(const syn_entities *entities, syn_id id) {
    uint32_t slot = syn_entities_find_any(entities, id);
    return syn_slot_visible(entities, slot) ? slot : 0;
}

bool syn_entities_grow(syn_entities *entities) {
    return entities->slot_count < SYN_MAX_ROWS &&
           (entities->slot_count < entities->capacity || grow(entities));
}

uint32_t syn_entities_take(syn_entities *entities, uint32_t prefix, uint32_t counter,
                           uint32_t first_stamp) {
    uint32_t slot = entities->free_slot;
    uint32_t stamp = first_stamp | SYN_HIDDEN;
    if (slot) {
        entities->free_slot = entities->slots[slot].next;
        stamp = entities->slots[slot].stamp;
    } else {
        slot = entities->slot_count++;
    }
    entities->slots[slot] =
        (syn_slot){.stamp = stamp, .prefix = prefix, .counter = counter, .first_pool = SYN_NO_POOL};
    index_slot(entities, slot);
    return slot;
}

void syn_entities_release(syn_entities *entities, uint32_t slot, uint32_t first_stamp) {
    syn_slot *record = &entities->slots[slot];
    uint32_t *link = bucket_of(entities, record->prefix, record->counter);
    while (*link != slot) {
        link = &entities->slots[*link].next;
    }
    *link = record->next;
    syn_prefix_release(entities, record->prefix);
    if (syn_slot_name(entities, slot)) {
        syn_entities_set_name(entities, slot, NULL);
    }
    record->flags = SYN_FLAG_FREE;
    if (syn_stamp_advance(&record->stamp, first_stamp)) {
        record->next = entities->free_slot;
        entities->free_slot = slot;
    }
}

void syn_entities_set_visible(syn_entities *entities, uint32_t slot, bool visible) {
    entities->version++;
    if (visible) {
        entities->slots[slot].stamp &= ~SYN_HIDDEN;
        entities->visible_count++;
    } else {
        entities->slots[slot].stamp |= SYN_HIDDEN;
        entities->visible_count--;
    }
    if (syn_slot_name(entities, slot)) {
        syn_name_list(entities, slot, visible);
    }
}

static void leave_parent(syn_links *links, uint32_t slot) {
    syn_links *child = &links[slot];
    syn_links *parent = &links[child->parent];
    links[child->next ? child->next : parent->first_child].previous = child->previous;
    if (parent->first_child == slot) {
        parent->first_child = child->next;
    } else {
        links[child->previous].next = child->next;
    }
    *child = (syn_links){.first_child = child->first_child};
}

void syn_entities_set_parent(syn_entities *entities, uint32_t slot, uint32_t parent) {
    syn_links *links = entities->links;
    entities->hierarchy_version++;
    if (links[slot].parent) {
        leave_parent(links, slot);
    }
    if (!parent) {
        return;
    }
    links[slot].parent = parent;
    uint32_t first = links[parent].first_child;
    if (first) {
        links[slot].previous = links[first].previous;
        links[links[first].previous].next = slot;
        links[first].previous = slot;
    } else {
        links[slot].previous = slot;
        links[parent].first_child = slot;
    }
}

uint32_t syn_subtree_next(const syn_entities *entities, uint32_t root, uint32_t slot) {
    uint32_t child = syn_slot_links(entities, slot).first_child;
    return child ? child : syn_subtree_skip(entities, root, slot);
}

uint32_t syn_subtree_skip(const syn_entities *entities, uint32_t root, uint32_t slot) {
    syn_links links = syn_slot_links(entities, slot);
    while (slot != root && !links.next) {
        slot = links.parent;
        links = syn_slot_links(entities, slot);
    }
    return slot == root ? 0 : links.next;
}

syn_id_digits syn_id_format(syn_id id) {
    syn_id_digits digits = {0};
    for (uint32_t index = 0; index < 32; index++) {
        uint64_t half = index < 16 ? id.high : id.low;
        digits.text[index] = "0123456789abcdef"[(half >> (60 - index % 16 * 4)) & 15];
    }
    return digits;
}

bool syn_id_parse(syn_text text, syn_id *out_id) {
    if (text.length != 32) {
        return false;
    }
    uint64_t halves[2] = {0};
    for (uint32_t index = 0; index < 32; index++) {
        uint32_t digit = (uint32_t)(uint8_t)text.data[index] - '0';
        uint32_t letter = ((uint32_t)(uint8_t)text.data[index] | 0x20) - 'a';
        if (digit > 9 && letter > 5) {
            return false;
        }
        halves[index / 16] = halves[index / 16] << 4 | (digit <= 9 ? digit : letter + 10);
    }
    *out_id = (syn_id){halves[0], halves[1]};
    return true;
}
