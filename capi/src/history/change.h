/* A change as a history keeps it: by ids, since it outlasts the slots and rows that an entry names.
 * Pools and columns are never freed, so it names those as an entry does. */
#ifndef SYN_HISTORY_CHANGE_H
#define SYN_HISTORY_CHANGE_H

#include "world/world.h"

typedef enum syn_change_kind {
    /* Of a cell. */
    SYN_CHANGE_VALUE,
    SYN_CHANGE_AMOUNT,        /**< A value that only increments have changed. */
    SYN_CHANGE_KEYS,          /**< A map, with only the entries that differ on each side. */
    SYN_CHANGE_ITEMS_ADDED,   /**< They are `after`. */
    SYN_CHANGE_ITEMS_REMOVED, /**< Neighbours are `before`, and their place is `after`. */
    SYN_CHANGE_CELL,          /**< A value, `after`, of the ADDED or REMOVED that it follows. */
    /* Of a component, with its name and number `after`. */
    SYN_CHANGE_ADDED,
    SYN_CHANGE_REMOVED,
    /* Of an entity. */
    SYN_CHANGE_NAME, /**< Blobs on both sides. */
    SYN_CHANGE_MOVE, /**< Parents on both sides, and the former `next`. */
    /* Its parent is `before` and its name `after`. Its components follow. */
    SYN_CHANGE_CREATED,  /**< In a subtree, parents come first. */
    SYN_CHANGE_DESTROYED /**< With its former `next`. In a subtree, parents come last. */
} syn_change_kind;

typedef union syn_change_side {
    syn_cell cell;
    syn_blob *blob;
    syn_id parent;
    struct {
        syn_blob *name;
        uint32_t number;
    } label;
} syn_change_side;

/** Holds references to its blobs. */
typedef struct syn_change {
    uint8_t kind;
    bool continues;       /**< It is undone with the change before it, or not at all. */
    bool was_known : 1;   /**< A schema had its type, and its key if it has one. */
    bool has_left : 1;    /**< Its entity last went by leaving the view. */
    bool parent_left : 1; /**< The same for the parent that it returns to. */
    bool is_undone : 1;   /**< Scratch of a reversal. */
    uint16_t pool;
    uint16_t column;
    uint64_t edit; /**< The number of the edit that made it. */
    syn_id entity;
    union {
        uint64_t component;
        syn_id next; /**< The persistent sibling that followed it, or zero. */
    };
    syn_change_side before;
    syn_change_side after;
} syn_change;

typedef SYN_ARRAY(syn_change) syn_change_list;

static inline bool syn_change_has_cell(const syn_change *change) {
    return change->kind <= SYN_CHANGE_CELL;
}

static inline bool syn_change_has_component(const syn_change *change) {
    return change->kind <= SYN_CHANGE_REMOVED;
}

/** Whether undoing it puts its entity under the parent that is `before`. */
static inline bool syn_change_has_former_parent(const syn_change *change) {
    return change->kind == SYN_CHANGE_MOVE || change->kind == SYN_CHANGE_DESTROYED;
}

static inline syn_pool *syn_change_pool(const syn_world *world, const syn_change *change) {
    return world->pools.items[change->pool];
}

static inline syn_column *syn_change_column(const syn_world *world, const syn_change *change) {
    return syn_change_pool(world, change)->by_index.items[change->column];
}

/** What the blobs of these changes take, as if nothing else shared them. */
uint64_t syn_changes_blob_bytes(const syn_world *world, const syn_change *changes, uint32_t count);

void syn_changes_release(const syn_world *world, const syn_change *changes, uint32_t count);

/** Releases them and leaves the list empty. */
void syn_change_list_free(const syn_world *world, syn_change_list *list);

#endif
