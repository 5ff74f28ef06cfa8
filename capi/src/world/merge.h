/* The changes of a world that merge with other peers': differences, and conditions.
 *
 * Where an edit is passed on, a difference is an entry of its own, which is what is sent. The
 * IMPLIED write after it is what is undone and reported. The contract of edit.h holds here too.
 */
#ifndef SYN_WORLD_MERGE_H
#define SYN_WORLD_MERGE_H

#include "world/difference.h"
#include "world/world.h"

/** Applies a difference, and checks the result. `fallback` stands for an absent value. */
syn_status syn_edit_difference(syn_world *world, const syn_author *author, syn_ref component,
                               syn_column *column, const syn_difference *difference,
                               syn_cell fallback);

/** Writes a whole list whose items have the ids in `runs`, which are valid for it. */
syn_status syn_edit_list(syn_world *world, const syn_author *author, syn_ref component,
                         syn_column *column, const syn_value *list, syn_text runs);

/** Copies a well-formed list, and gives its items ids that none has had. */
syn_status syn_make_items(syn_world *world, const syn_value *list, syn_cell *out_cell);

/** Writes a cell as it is, with the ids of its items, and never as a difference. */
syn_status syn_edit_whole(syn_world *world, const syn_author *author, syn_ref component,
                          syn_column *column, syn_cell cell);

/** Makes the open edit depend on a value's being what it is now. If `keys` is a map, only they
 * count. */
syn_status syn_edit_value_condition(syn_world *world, const syn_author *author, syn_ref component,
                                    const syn_column *column, syn_blob *keys);

/** What a condition asks of an entity. */
typedef enum syn_aspect {
    SYN_ASPECT_EXISTENCE,
    SYN_ASPECT_NAME,
    SYN_ASPECT_PARENT,
    SYN_ASPECT_CONTENTS /**< Which shared components and children it has. */
} syn_aspect;

/** Leaves out of an entity's contents a child, or with `pool` a component of `entity`. */
typedef bool (*syn_hiding)(const void *self, uint32_t entity, const syn_pool *pool);

/** The same in every world. `hides` may be NULL. */
uint64_t syn_aspect_checksum(syn_world *world, uint32_t entity, syn_aspect aspect, syn_hiding hides,
                             const void *self);

/** Makes the open edit depend on an aspect's being what it is now. */
syn_status syn_edit_entity_condition(syn_world *world, const syn_author *author, uint32_t entity,
                                     syn_aspect aspect);

/** Whether the server writes a column by itself, so that it is nobody's change. */
static inline bool syn_is_servers_mark(const syn_pool *pool, const syn_column *column) {
    return pool->type_id == SYN_ACCESS && column->key == SYN_ACCESS_SET_BY_PLAYER;
}

/** The difference that a DIFFERENCE entry holds. */
static inline syn_difference syn_entry_difference(const syn_entry *entry) {
    return (syn_difference){entry->after.cell, entry->before.cell.blob,
                            entry->flags & SYN_ENTRY_REQUIRED, entry->flags & SYN_ENTRY_ASSIGNED,
                            entry->flags & SYN_ENTRY_PLACED};
}

/* The public calls for an author other than the host, as in calls.h. */

syn_status syn_increment_as(syn_world *world, const syn_author *author, syn_component component,
                            uint32_t key, double amount);
syn_status syn_append_item_as(syn_world *world, const syn_author *author, syn_component component,
                              uint32_t key, const syn_value *value);
syn_status syn_remove_item_as(syn_world *world, const syn_author *author, syn_component component,
                              uint32_t key, int64_t index);
syn_status syn_component_require_as(syn_world *world, const syn_author *author,
                                    syn_component component, uint32_t key);
syn_status syn_entity_require_as(syn_world *world, const syn_author *author, syn_entity entity);

#endif
