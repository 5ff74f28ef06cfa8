/* The Access components that cover an entity, and who owns it. */
#ifndef SYN_RULES_OWNERS_H
#define SYN_RULES_OWNERS_H

#include "rules/rules.h"

/** A zeroed one is nobody. */
typedef struct syn_owner {
    syn_text user;
    syn_peer peer; /**< The creator of a session entity, which may have no user. */
} syn_owner;

/** One Access, and whom its audience `owner` means. */
typedef struct syn_cover {
    syn_ref component;
    syn_owner owner;
} syn_cover;

/** How the name of an Access begins that an entity has kept from a former ancestor. */
#define SYN_INHERITED "inherited "

/** Under more than this, an entity is for admins and trusted scripts alone. */
#define SYN_MAX_COVERS 64U

/** Its texts last until the world changes. */
typedef struct syn_covers {
    uint32_t count;
    bool are_too_many;
    syn_owner owner;                 /**< Of a persistent entity that they cover. */
    syn_cover items[SYN_MAX_COVERS]; /**< The nearest first. */
} syn_covers;

static inline bool syn_has_access_components(const syn_rules *rules) {
    return rules->access->visible_count > 0;
}

/** The nearest entity at or above `entity` that has an Access, or 0. Accepts 0. */
uint32_t syn_nearest_access(syn_rules *rules, uint32_t entity);

/** Those at or above `entity`, which may be 0. */
void syn_find_covers(syn_rules *rules, uint32_t entity, syn_covers *out_covers);

/** `covers` are the entity's. */
syn_owner syn_owner_of(const syn_rules *rules, uint32_t entity, const syn_covers *covers);

static inline syn_cell syn_access_cell(syn_ref access, uint32_t key) {
    return syn_column_cell(syn_pool_known_column(access.pool, key), access.row);
}

/** The owner's name, or the packed audiences of `read` or `write`. */
static inline syn_text syn_access_text(syn_ref access, uint32_t key) {
    return syn_blob_text(syn_access_cell(access, key).blob);
}

typedef struct syn_listed_audience {
    syn_text text;
    syn_audience_kind kind; /**< `server` for a text that is no audience. */
    syn_text group;
} syn_listed_audience;

/** Takes the first of some packed audiences. False if there is none. */
bool syn_take_audience(syn_text *audiences, syn_listed_audience *out_audience);

#endif
