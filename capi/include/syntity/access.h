/* Access rules: who owns an entity, and what this peer may do with it.
 *
 * The rules themselves are a type's `access` in its schema, and the built-in Access component. They
 * bind the peers of a space. An offline world may do anything. */
#ifndef SYNTITY_ACCESS_H
#define SYNTITY_ACCESS_H

#include "syntity/entity.h"

#ifdef __cplusplus
extern "C" {
#endif

/** What a peer may be allowed to do with an entity. */
typedef enum syn_deed {
    SYN_DEED_READ = 0,  /**< Components of a type on the entity, whether or not it has one. */
    SYN_DEED_WRITE = 1, /**< To add, change or remove those. */
    SYN_DEED_RENAME = 2,
    SYN_DEED_MOVE = 3,    /**< To another parent that has the same owner and rules. */
    SYN_DEED_DESTROY = 4, /**< With its descendants. */
    SYN_DEED_ADD_CHILD = 5
} syn_deed;

/** Gives the user who owns an entity, or an empty text. It lives until the world next changes. */
SYN_API syn_status syn_entity_get_owner(syn_world *world, syn_entity entity, syn_text *out_user);

/** Gives why this world's host may not do something, or an empty text if it may, by its role, the
 * access rules and the holders. The text lives until the next call on the world. The server may
 * still refuse, since it knows more. `type_id` is for reading and writing alone. */
SYN_API syn_status syn_entity_get_refusal(syn_world *world, syn_entity entity, syn_deed deed,
                                          syn_type_id type_id, syn_text *out_reason);

#ifdef __cplusplus
}
#endif
#endif
