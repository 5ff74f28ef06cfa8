/* The terms of an interest, as a client and the server both hold them. */
#ifndef SYN_INTEREST_INTEREST_H
#define SYN_INTEREST_INTEREST_H

#include "syntity/interest.h"
#include "world/world.h"

typedef struct syn_subtree_term {
    syn_id root;     /**< Zero for every entity that has no parent. */
    uint32_t levels; /**< One more than the depth, or SYN_ANY_DEPTH. */
} syn_subtree_term;

typedef struct syn_type_term {
    syn_type_id type_id;
    syn_blob *name; /**< Until a world that knows the name has put the typeId in its place. */
} syn_type_term;

struct syn_interest {
    SYN_ARRAY(syn_subtree_term) subtrees;
    SYN_ARRAY(syn_type_term) types;
    float radius;    /**< 0 if it has no term of distance. */
    syn_id target;   /**< The entity that `center` follows, or zero. */
    float center[3]; /**< Where the target was last, which serves while it is gone. */
    bool has_center;
    syn_status status; /**< Of the first bad term. */
    const char *fault;
};

/** The entity that a user's text names: by its id, or else by its key. */
syn_id syn_named_id(syn_text text);

/** NULL when out of memory. */
syn_interest *syn_interest_copy(const syn_interest *interest);

/** Puts typeIds in place of the names that the world knows. Refuses an interface. */
syn_status syn_interest_resolve(syn_world *world, syn_interest *interest);

/** Refuses a resolved interest that has a local type. */
syn_status syn_interest_check_types(syn_world *world, const syn_interest *interest);

/** Gives a resolved copy of a host's interest, or NULL for NULL, if a space could follow it. */
syn_status syn_interest_take(syn_world *world, const syn_interest *given, syn_interest **out_copy);

#endif
