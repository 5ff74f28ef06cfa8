/* Finds entities by their names and types, or by their parent: in an offline world, or a space's.
 */
#ifndef SYN_INTEREST_SEARCH_H
#define SYN_INTEREST_SEARCH_H

#include "syntity/interest.h"
#include "world/world.h"

typedef struct syn_search {
    bool lists_children;
    syn_text text;
    syn_id parent; /**< Zero for the roots. */
    uint32_t skip;
    uint32_t limit;
    /** Whether the asker may read an entity, and unless it is NULL a type on it. NULL allows all.
     */
    bool (*may_read)(void *self, uint32_t entity, const syn_pool *pool);
    void *self;
} syn_search;

typedef struct syn_match {
    syn_id id;
    syn_id parent;
    uint32_t child_count;
    syn_blob *name;
} syn_match;

/** A zeroed set is empty. */
typedef struct syn_matches {
    SYN_ARRAY(syn_match) first;
    uint32_t total;
    uint64_t steps; /**< The entities that were looked at to find them. */
} syn_matches;

void syn_matches_free(syn_matches *matches);

/** Adds one with a copy of `name`. False when out of memory. */
bool syn_matches_add(syn_matches *matches, syn_match match, syn_text name);

/** Fills an empty set, which is to be freed even after a failure. */
syn_status syn_search_run(syn_world *world, const syn_search *search, syn_matches *matches);

#endif
