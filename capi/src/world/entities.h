/* The entity table: slots, ids, names and the hierarchy.
 *
 * Inside the library an entity is its slot, and slot 0 is none. Only the functions in edit.h change
 * the table.
 */
#ifndef SYN_WORLD_ENTITIES_H
#define SYN_WORLD_ENTITIES_H

#include "base/hash.h"
#include "base/table.h"
#include "syntity/entity.h"
#include "world/pool.h"

/** The top 96 bits of an id, which all entities made by one world share. */
typedef struct syn_prefix {
    uint64_t high;
    uint32_t middle;
    uint32_t references; /**< 0 when this index is free; `middle` is then the next free one. */
} syn_prefix;

typedef struct syn_slot {
    uint32_t stamp;
    uint32_t prefix;  /**< An index into `prefixes`, which may be reused once no entity has it. */
    uint32_t counter; /**< The low 32 bits of the id. */
    uint32_t next;    /**< In its bucket of the id index. */
    unsigned first_row : 24;
    unsigned flags : 8;
    uint16_t first_pool;
    uint8_t lifetime;
    uint8_t made_ids; /**< The last small component id given here; SYN_WIDE_ID if none may be. */
} syn_slot;

typedef struct syn_links {
    uint32_t parent;
    uint32_t first_child;
    uint32_t next;     /**< The next sibling, or 0. */
    uint32_t previous; /**< The previous sibling; for the first, the last. */
} syn_links;

/** Where an entity stood among its siblings, so that undoing can put it back. Local siblings may
 * come and go meanwhile, which must not change the order of the shared ones. */
typedef struct syn_sibling_place {
    uint32_t next;
    uint32_t next_shared; /**< For a local entity, the same as `next`. */
} syn_sibling_place;

/** One record for all entities of a name, so that many alike cost a lookup nothing. */
typedef struct syn_name {
    struct syn_name *next;
    uint64_t hash;
    uint32_t references;
    uint32_t first; /**< A visible entity of this name, or 0. */
    uint32_t length;
    char data[];
} syn_name;

typedef struct syn_naming {
    syn_name *name;
    uint32_t next;
    uint32_t previous;
} syn_naming;

typedef struct syn_component_index syn_component_index;

typedef struct syn_entities {
    syn_slot *slots;
    uint32_t slot_count; /**< Slots ever used, 0 included. */
    uint32_t capacity;
    syn_spares spares;
    uint32_t visible_count;
    syn_links *links; /**< Like the next three, NULL until first needed. */
    syn_naming *namings;
    syn_peer *creators;
    syn_component_index **indices;
    uint32_t *buckets;
    uint32_t bucket_bits; /**< There are two to this power. */
    SYN_ARRAY(syn_prefix) prefixes;
    uint32_t free_prefix;
    uint32_t recent_prefix; /**< The last that was acquired, which is tried before the index. */
    syn_table prefix_index;
    syn_name **name_buckets;
    uint32_t name_bucket_count;
    uint32_t name_count;
    uint64_t seed;
    uint64_t version;           /**< Grows whenever an entity shows or hides. */
    uint64_t hierarchy_version; /**< Grows whenever a parent changes. */
    uint64_t cycle_steps;       /**< The work of looking for cycles so far. */
    syn_bitset moved; /**< For change tracking: see syn_mark_moved. May hold dead slots. */
} syn_entities;

static inline bool syn_slot_visible(const syn_entities *entities, uint32_t slot) {
    return entities->slots[slot].stamp & SYN_VISIBLE;
}

/** 0 for slot 0. */
static inline syn_entity syn_slot_handle(const syn_entities *entities, uint32_t slot) {
    return slot ? syn_handle(entities->slots[slot].stamp, SYN_KIND_ENTITY, slot) : 0;
}

static inline syn_id syn_slot_id(const syn_entities *entities, uint32_t slot) {
    const syn_slot *record = &entities->slots[slot];
    const syn_prefix *prefix = &entities->prefixes.items[record->prefix];
    return (syn_id){prefix->high, (uint64_t)prefix->middle << 32 | record->counter};
}

static inline bool syn_same_id(syn_id left, syn_id right) {
    return left.high == right.high && left.low == right.low;
}

/** Whether the id came from a key, so that other worlds may make it too. Made ids count from 1. */
static inline bool syn_slot_is_derived(const syn_entities *entities, uint32_t slot) {
    return entities->slots[slot].counter == 0;
}

/** Whether the open edit has allocated it. */
static inline bool syn_slot_is_fresh(const syn_entities *entities, uint32_t slot) {
    return entities->slots[slot].flags & SYN_FLAG_FRESH;
}

static inline syn_lifetime syn_slot_lifetime(const syn_entities *entities, uint32_t slot) {
    return (syn_lifetime)entities->slots[slot].lifetime;
}

static inline syn_peer syn_slot_creator(const syn_entities *entities, uint32_t slot) {
    return entities->creators ? entities->creators[slot] : 0;
}

static inline syn_links syn_slot_links(const syn_entities *entities, uint32_t slot) {
    return entities->links ? entities->links[slot] : (syn_links){0};
}

static inline syn_text syn_name_text(const syn_name *name) {
    return name ? (syn_text){name->data, name->length} : (syn_text){"", 0};
}

static inline syn_name *syn_slot_name(const syn_entities *entities, uint32_t slot) {
    return entities->namings ? entities->namings[slot].name : NULL;
}

/** The counters of one prefix are made and sent in order, so they have neighbouring buckets, and
 * share none until there are more of them than buckets. */
static inline uint32_t *syn_bucket_of(const syn_entities *entities, uint32_t prefix,
                                      uint32_t counter) {
    uint32_t bits = entities->bucket_bits;
    uint64_t offset = syn_mix(entities->seed ^ ((uint64_t)prefix << 32 | counter >> bits));
    return &entities->buckets[((uint32_t)offset + counter) & ((1U << bits) - 1)];
}

/** The entity with this id, hidden or not, in the chain that starts at `slot`; or 0. */
static inline uint32_t syn_find_in_bucket(const syn_entities *entities, uint32_t slot,
                                          uint32_t prefix, uint32_t counter) {
    while (slot &&
           (entities->slots[slot].counter != counter || entities->slots[slot].prefix != prefix)) {
        slot = entities->slots[slot].next;
    }
    return slot;
}

#define SYN_NO_PREFIX UINT32_MAX

/** The index of the prefix of `id`, or SYN_NO_PREFIX. */
uint32_t syn_find_prefix(const syn_entities *entities, syn_id id);

/** The visible entity with this id, or 0. */
uint32_t syn_entities_find(const syn_entities *entities, syn_id id);

/** A visible entity with this name, or 0. */
uint32_t syn_entities_find_named(const syn_entities *entities, syn_text name);

/** The entity after `slot` in a walk of the subtree at `root`, parents first, or 0. */
uint32_t syn_subtree_next(const syn_entities *entities, uint32_t root, uint32_t slot);

/** The same, but past the descendants of `slot`. */
uint32_t syn_subtree_skip(const syn_entities *entities, uint32_t root, uint32_t slot);

/** An id as 32 hexadecimal digits and a NUL. */
typedef struct syn_id_digits {
    char text[33];
} syn_id_digits;

syn_id_digits syn_id_format(syn_id id);
bool syn_id_parse(syn_text text, syn_id *out_id);

/* For the world's own use. Those that can fail give false when out of memory. */

bool syn_entities_init(syn_entities *entities, uint64_t seed);
void syn_entities_free(syn_entities *entities);

/** Finds hidden entities too. */
uint32_t syn_entities_find_any(const syn_entities *entities, syn_id id);

/** Takes a reference to the prefix of `id`. */
bool syn_prefix_acquire(syn_entities *entities, syn_id id, uint32_t *out_prefix);
void syn_prefix_release(syn_entities *entities, uint32_t prefix);

bool syn_entities_grow(syn_entities *entities, uint32_t first_stamp);

/** Makes sure that the next syn_entities_take has a slot to give. New slots start at `first_stamp`.
 */
static inline bool syn_entities_reserve(syn_entities *entities, uint32_t first_stamp) {
    return SYN_LIKELY(entities->spares.count > 0) || syn_entities_grow(entities, first_stamp);
}

static inline syn_records syn_entities_records(const syn_entities *entities, uint32_t first_stamp) {
    return (syn_records){entities->slots, sizeof(syn_slot), entities->slot_count, first_stamp};
}

/** Gives a hidden slot with this id. */
static inline uint32_t syn_entities_take(syn_entities *entities, uint32_t prefix,
                                         uint32_t counter) {
    uint32_t slot = syn_spares_take(&entities->spares, syn_entities_records(entities, 0));
    uint32_t *bucket = syn_bucket_of(entities, prefix, counter);
    uint32_t next = *bucket;
    *bucket = slot;
    syn_slot *record = &entities->slots[slot];
    *record = (syn_slot){.stamp = record->stamp | SYN_IN_USE,
                         .prefix = prefix,
                         .counter = counter,
                         .next = next,
                         .first_pool = SYN_NO_POOL};
    return slot;
}

/** Forgets a hidden entity's id and name, and ends its handles for good. */
void syn_entities_release(syn_entities *entities, uint32_t slot, uint32_t first_stamp);

syn_sibling_place syn_entities_place_of(const syn_entities *entities, uint32_t slot);

/** Needs `links`. The entity goes last, unless a sibling that `place` names is still there. */
void syn_entities_set_parent(syn_entities *entities, uint32_t slot, uint32_t parent,
                             syn_sibling_place place);

/** Takes a reference to the record of `text`, which is NULL for the empty name. */
bool syn_name_acquire(syn_entities *entities, syn_text text, syn_name **out_name);
void syn_name_release(syn_entities *entities, syn_name *name);

/** Takes its own reference to `name`. */
void syn_entities_set_name(syn_entities *entities, uint32_t slot, syn_name *name);

/** Adds the entity to those of its name, or takes it out. */
void syn_name_list(syn_entities *entities, uint32_t slot, bool listed);

/** Shows or hides an entity, in the name index too. */
static inline void syn_entities_set_visible(syn_entities *entities, uint32_t slot, bool visible) {
    syn_slot *record = &entities->slots[slot];
    record->stamp = visible ? record->stamp | SYN_VISIBLE : record->stamp & ~SYN_VISIBLE;
    entities->visible_count += visible ? 1 : UINT32_MAX;
    entities->version++;
    if (syn_slot_name(entities, slot)) {
        syn_name_list(entities, slot, visible);
    }
}

#endif
