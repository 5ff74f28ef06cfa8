/* Who a peer is: its user, its role and its groups. */
#ifndef SYN_BASE_IDENTITY_H
#define SYN_BASE_IDENTITY_H

#include "base/error.h"
#include "syntity/connection.h"

#define SYN_MAX_USER_BYTES 256U

typedef struct syn_identity {
    syn_role role;
    syn_text user;
    syn_text groups; /**< Their names, with commas between them. */
} syn_identity;

/* Roles. */

#define SYN_LAST_ROLE SYN_ROLE_VISIT

/** For messages. */
#define SYN_ROLE_NAMES "read, visit, write or admin"

/** The numbers of the roles are public and stored, and are not in the order of their rights. */
static inline uint32_t syn_role_rank(syn_role role) {
    static const uint8_t ranks[SYN_LAST_ROLE + 1] = {
        [SYN_ROLE_READ] = 0, [SYN_ROLE_VISIT] = 1, [SYN_ROLE_WRITE] = 2, [SYN_ROLE_ADMIN] = 3};
    return ranks[role];
}

/** Whether `role` may do all that `other` may. */
static inline bool syn_role_includes(syn_role role, syn_role other) {
    return syn_role_rank(role) >= syn_role_rank(other);
}

const char *syn_role_name(syn_role role);
bool syn_role_parse(syn_text name, syn_role *out_role);

/* Groups. */

/** Room for the most groups with the longest names, and a NUL. */
#define SYN_GROUPS_CAPACITY (SYN_MAX_GROUPS * (SYN_MAX_GROUP_NAME_BYTES + 1))

/** Gives SYN_ERR_VALUE, and the rule that the name breaks. */
syn_status syn_check_group_name(syn_text name, syn_error *error);

/** The same for each of a list, and for their number. */
syn_status syn_check_groups(syn_text groups, syn_error *error);

/** Adds a name to a list that ends with a NUL, or fails like syn_check_groups. */
syn_status syn_groups_add(char groups[SYN_GROUPS_CAPACITY], syn_text name, syn_error *error);

/** Takes the first name off a valid list. False if that is empty. */
bool syn_groups_next(syn_text *groups, syn_text *out_name);

bool syn_groups_have(syn_text groups, syn_text name);

#endif
