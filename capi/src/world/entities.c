#include "world/entities.h"

#include "world/component_index.h"

_Static_assert(offsetof(syn_slot, next) == SYN_SPARE_LINK_OFFSET, "a free slot is in no bucket");

static void index_slot(syn_entities *entities, uint32_t slot) {
    syn_slot *record = &entities->slots[slot];
    uint32_t *bucket = syn_bucket_of(entities, record->prefix, record->counter);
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
    entities->bucket_bits = syn_lowest_bit(capacity);
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (entities->slots[slot].stamp & SYN_IN_USE) {
            index_slot(entities, slot);
        }
    }
    return true;
}

bool syn_entities_init(syn_entities *entities, uint64_t seed) {
    *entities =
        (syn_entities){.seed = seed, .free_prefix = SYN_NO_PREFIX, .prefix_index.seed = seed};
    if (!grow(entities)) {
        return false;
    }
    entities->slots[entities->slot_count++] =
        (syn_slot){.stamp = SYN_IN_USE, .first_pool = SYN_NO_POOL};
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
    syn_free(entities->spares.released.items);
    syn_free(entities->buckets);
    syn_free(entities->prefixes.items);
    syn_free(entities->name_buckets);
}

uint32_t syn_find_prefix(const syn_entities *entities, syn_id id) {
    if (entities->recent_prefix < entities->prefixes.count) {
        const syn_prefix *recent = &entities->prefixes.items[entities->recent_prefix];
        if (recent->high == id.high && recent->middle == id.low >> 32 && recent->references > 0) {
            return entities->recent_prefix;
        }
    }
    const uint64_t *known = syn_table_find(&entities->prefix_index, id.high, id.low >> 32);
    return known ? (uint32_t)*known : SYN_NO_PREFIX;
}

bool syn_prefix_acquire(syn_entities *entities, syn_id id, uint32_t *out_prefix) {
    uint32_t middle = (uint32_t)(id.low >> 32);
    *out_prefix = syn_find_prefix(entities, id);
    if (*out_prefix != SYN_NO_PREFIX) {
        entities->recent_prefix = *out_prefix;
        entities->prefixes.items[*out_prefix].references++;
        return true;
    }
    bool reuse = entities->free_prefix != SYN_NO_PREFIX;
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
    uint32_t prefix = syn_find_prefix(entities, id);
    uint32_t counter = (uint32_t)id.low;
    return prefix == SYN_NO_PREFIX
               ? 0
               : syn_find_in_bucket(entities, *syn_bucket_of(entities, prefix, counter), prefix,
                                    counter);
}

uint32_t syn_entities_find(const syn_entities *entities, syn_id id) {
    uint32_t slot = syn_entities_find_any(entities, id);
    return syn_slot_visible(entities, slot) ? slot : 0;
}

bool syn_entities_grow(syn_entities *entities, uint32_t first_stamp) {
    if (syn_spares_refill(&entities->spares, syn_entities_records(entities, first_stamp))) {
        return true;
    }
    if (entities->slot_count == SYN_MAX_ROWS ||
        (entities->slot_count == entities->capacity && !grow(entities))) {
        return false;
    }
    entities->slot_count += syn_spares_extend(
        &entities->spares, syn_entities_records(entities, first_stamp), entities->capacity);
    return true;
}

static void discard_slots(void *self, uint32_t start, uint32_t count) {
    syn_entities *entities = self;
    syn_discard(entities->links, start, count, sizeof *entities->links);
    syn_discard(entities->namings, start, count, sizeof *entities->namings);
    syn_discard(entities->creators, start, count, sizeof *entities->creators);
    syn_discard((void *)entities->indices, start, count, sizeof(syn_component_index *));
}

SYN_NOINLINE static void trim(syn_entities *entities, syn_records slots) {
    if (syn_spares_trim(&entities->spares, slots, discard_slots, entities)) {
        syn_table_shrink(&entities->prefix_index);
        syn_return_freed_memory();
    }
}

void syn_entities_release(syn_entities *entities, uint32_t slot, uint32_t first_stamp) {
    syn_slot *record = &entities->slots[slot];
    uint32_t *link = syn_bucket_of(entities, record->prefix, record->counter);
    while (*link != slot) {
        link = &entities->slots[*link].next;
    }
    *link = record->next;
    syn_prefix_release(entities, record->prefix);
    if (syn_slot_name(entities, slot)) {
        syn_entities_set_name(entities, slot, NULL);
    }
    syn_records slots = syn_entities_records(entities, first_stamp);
    if (syn_spares_put(&entities->spares, slots, slot)) {
        trim(entities, slots);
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

/* The first sibling from `next` on whose order with `slot` every peer knows, or 0. */
static uint32_t skip_local_siblings(const syn_entities *entities, uint32_t slot, uint32_t next) {
    bool is_shared = syn_slot_lifetime(entities, slot) != SYN_LIFETIME_LOCAL;
    while (is_shared && next && syn_slot_lifetime(entities, next) == SYN_LIFETIME_LOCAL) {
        next = entities->links[next].next;
    }
    return next;
}

syn_sibling_place syn_entities_place_of(const syn_entities *entities, uint32_t slot) {
    uint32_t next = syn_slot_links(entities, slot).next;
    return (syn_sibling_place){next, skip_local_siblings(entities, slot, next)};
}

static uint32_t find_next_sibling(const syn_entities *entities, uint32_t slot, uint32_t parent,
                                  syn_sibling_place place) {
    if (entities->links[place.next].parent == parent &&
        skip_local_siblings(entities, slot, place.next) == place.next_shared) {
        return place.next;
    }
    return entities->links[place.next_shared].parent == parent ? place.next_shared : 0;
}

void syn_entities_set_parent(syn_entities *entities, uint32_t slot, uint32_t parent,
                             syn_sibling_place place) {
    syn_links *links = entities->links;
    entities->hierarchy_version++;
    if (links[slot].parent) {
        leave_parent(links, slot);
    }
    if (!parent) {
        return;
    }
    uint32_t first = links[parent].first_child;
    uint32_t next = find_next_sibling(entities, slot, parent, place);
    uint32_t previous = first ? links[next ? next : first].previous : slot;
    links[slot] = (syn_links){parent, links[slot].first_child, next, previous};
    if (first) {
        links[next ? next : first].previous = slot;
    }
    if (next == first) {
        links[parent].first_child = slot;
    } else {
        links[previous].next = slot;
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
    /* With no branch on a digit, which for random ids the processor cannot foresee. */
    uint64_t halves[2] = {0};
    bool is_valid = true;
    for (uint32_t half = 0; half < 2; half++) {
        uint64_t value = 0;
        for (uint32_t index = half * 16; index < half * 16 + 16; index++) {
            uint32_t character = (uint8_t)text.data[index];
            is_valid &= (character - '0' <= 9) | ((character | 0x20) - 'a' <= 5);
            value = value << 4 | ((character & 15) + (character >> 6) * 9);
        }
        halves[half] = value;
    }
    if (!is_valid) {
        return false;
    }
    *out_id = (syn_id){halves[0], halves[1]};
    return true;
}
