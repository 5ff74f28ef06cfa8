/* Who holds what: authority over a type on an entity, or the running of its scripts. */
#ifndef SYN_RULES_HOLDS_H
#define SYN_RULES_HOLDS_H

#include "base/array.h"
#include "base/table.h"
#include "wire/bytes.h"

/** The most types on one entity that may have holders. */
#define SYN_MAX_ENTITY_HOLDS 256U

typedef struct syn_hold {
    syn_id entity;
    syn_type_id type_id; /**< Or SYN_RUNNER_TYPE. */
    uint64_t epoch;      /**< New each time that it changes hands. */
    syn_peer peer;       /**< 0 while this place in `all` is free. */
    uint32_t next;       /**< One more than the index of the entity's next, or the next free. */
    /* A client's notes. */
    uint64_t stated_in;  /**< The serial of the last batch that stated the epoch. */
    uint64_t yielded_in; /**< That of a batch that asks to give it up. */
    uint32_t term;       /**< Of a runner; 0 if it follows a presumption. */
    bool restated;       /**< By the snapshot that is being read. */
    /* The server's. */
    bool claimed; /**< The runner asked for it. */
} syn_hold;

/** A zeroed set is empty. Pointers into it last until the next put. */
typedef struct syn_holds {
    SYN_ARRAY(syn_hold) all;
    syn_table by_entity;
    uint32_t first_free;
    uint64_t type_bits; /**< One for each type that it has had since it was last empty. */
} syn_holds;

void syn_holds_free(syn_holds *holds);

static inline bool syn_holds_empty(const syn_holds *holds) {
    return holds->by_entity.count == 0;
}

static inline uint64_t syn_type_bit(syn_type_id type_id) {
    return UINT64_C(1) << (type_id == SYN_RUNNER_TYPE ? 63 : type_id % 63);
}

/** False only if no entity has a hold on this type. */
static inline bool syn_holds_may_have(const syn_holds *holds, syn_type_id type_id) {
    return !syn_holds_empty(holds) && (holds->type_bits & syn_type_bit(type_id));
}

/** Walks an entity's holds. NULL after the last. */
syn_hold *syn_holds_first(const syn_holds *holds, syn_id entity);
syn_hold *syn_holds_next(const syn_holds *holds, const syn_hold *hold);

uint32_t syn_holds_count(const syn_holds *holds, syn_id entity);

syn_hold *syn_holds_find(const syn_holds *holds, syn_id entity, syn_type_id type_id);

/** Adds or replaces a hold, with no notes, or removes it if its peer is 0. Removing cannot fail,
 * and moves no other. False when out of memory. */
bool syn_holds_put(syn_holds *holds, const syn_hold *hold);

/** `kind` is that of a HOLDER or a LAPSED record. */
void syn_write_hold(syn_buffer *out, syn_record_kind kind, const syn_hold *hold);
syn_hold syn_read_hold(syn_reader *fields);

#endif
