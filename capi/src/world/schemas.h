/* A world's types: those of its own engine, its space and the scenes that it has loaded.
 *
 * The three stay separate, immutable engines. `world->engine` is their merger (schema/merge.h says
 * who wins), and every lookup, default, rule and `replicate` comes from that. A change makes a new
 * merger and binds the pools to it, all or nothing.
 *
 * What a change leaves alone: handles, pools and columns with their addresses and indices, every
 * value that a component has (also one that equals a default which has changed), entries, change
 * sets, queries and watchers. An extra column whose key and type become known is that property from
 * then on, and rows without a value get its default. A property that is no longer known becomes an
 * extra column, with a value in every row.
 *
 * What it ends: each `syn_type *`, `syn_property *` and text from `world->engine`, so fetch them
 * again or retain the engine; and the order of `pool->columns`, so find an entry's column with
 * syn_entry_column. Inside a callback, old engines last until the next tick begins.
 *
 * The host hears when the outermost edit ends, or at once outside an edit: SYN_EVENT_SCHEMA_CHANGED
 * before that edit's events, and after them an event of SYN_CAUSE_SCHEMA for each older component
 * whose type has become known or unknown. It hears nothing if reflection says what it said before.
 */
#ifndef SYN_WORLD_SCHEMAS_H
#define SYN_WORLD_SCHEMAS_H

#include "base/array.h"
#include "schema/schema.h"

typedef struct syn_schemas {
    syn_engine *own;                /**< What the world was made from. */
    syn_engine *space;              /**< Or NULL. It stays when the world disconnects. */
    SYN_ARRAY(syn_engine *) scenes; /**< Those that added something, oldest first. */
    uint32_t version; /**< Grows whenever reflection on `world->engine` says something else. */
    bool shares_all;  /**< Every pool replicates, whatever its type says, as on a server. */

    bool is_unsettled; /**< The open edit has changed the types. */
    bool space_has_changed;
    syn_engine *told; /**< The engine as it was when the host last heard. */
    /** For each of the last `scenes` that an undo would drop, how many edits are open around it. */
    SYN_ARRAY(uint32_t) undo_depths;
    SYN_ARRAY(syn_engine *) retired;
} syn_schemas;

/** Replaces the space's schema with `space`, which it retains, or with none for NULL. A schema that
 * equals the present one costs a comparison. Undoing an edit does not take it back.
 *
 * It may be called inside an edit or outside one. These are the caller's part:
 * - An ADD entry stands for the defaults of the moment when it is encoded. So a server calls this
 *   between edits. A client calls syn_rebase_begin first, so that pending edits are replayed.
 * - A key that both define with other types, or a type with another `id`, stays the own engine's.
 *   Marking disputes (rules/rules.h) again afterwards is not done here.
 * - The own engine's rules hold beside the space's, and its defaults come first. A server's world
 *   is therefore made from the built-ins alone. And where a client's engine or scene has a key
 *   before its space does, components that never had a value for it keep the client's default.
 * - When a type stops replicating, its components stay, as local ones. One that starts to stays
 *   local for as long as this call finds a visible component of it, since the space lacks those. */
syn_status syn_world_set_space_schema(syn_world *world, syn_engine *space);

/** Adds the types and keys of `definitions` that the world lacks, and retains it if there are any.
 * Otherwise it only compares, and allocates nothing. It changes no default and no rule. Types do
 * not stop replicating by it while a connected world holds components of them.
 *
 * Call it inside the edit that loads the scene: undoing that edit takes the types back, unless
 * memory runs out. */
syn_status syn_world_add_scene_types(syn_world *world, syn_engine *definitions);

/** Frees the engines that callbacks have outlived. Not inside a callback. */
void syn_schemas_release_retired(syn_schemas *schemas);

/* For the world's own use. */

syn_status syn_schemas_init(syn_world *world, syn_engine *own);
void syn_schemas_free(syn_world *world);

/** Follows the end of any edit while `is_unsettled`, with `journal.depth` lowered already. */
void syn_schemas_end_edit(syn_world *world, bool undone);

/** Follows the publishing of the outermost edit while `is_unsettled`. */
void syn_schemas_settle(syn_world *world);

#endif
