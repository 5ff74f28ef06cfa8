/* The journal: every change of an open edit, in order, with old and new values.
 *
 * An edit is the scope between syn_edit_begin and syn_edit_end. Inside one, what is destroyed or
 * removed is only hidden, and making it again under the same id shows the same slot or row, so
 * handles survive. When the outermost edit ends, its net effect becomes events and change marks,
 * and what is still hidden is freed, unless the history pins it.
 */
#ifndef SYN_WORLD_JOURNAL_H
#define SYN_WORLD_JOURNAL_H

#include "base/error.h"
#include "syntity/event.h"
#include "world/entities.h"

typedef enum syn_entry_kind {
    SYN_ENTRY_CREATE,  /**< `entity`, with `after.maker`. Its name and parent follow as entries. */
    SYN_ENTRY_DESTROY, /**< `entity`. Entries that empty it and unlink it come first. */
    SYN_ENTRY_NAME,    /**< `entity`, with `name`. */
    SYN_ENTRY_PARENT,  /**< `entity`, with `parent`. */
    SYN_ENTRY_ADD,     /**< `entity`, `pool`, `row`, with `after.label` and default values. */
    SYN_ENTRY_REMOVE,  /**< `entity`, `pool`, `row`. */
    SYN_ENTRY_VALUE,   /**< `entity`, `pool`, `row`, `column`, with `cell`. */
    SYN_ENTRY_MESSAGE, /**< `entity` or 0; `row` is the recipient; blobs: name before, text after.
                        */
    SYN_ENTRY_NOTICE,  /**< An event from a layer; `row` is its index in `notices`. */
    SYN_ENTRY_RESTORE /**< What follows replaces all that is persistent, even what this world lacks.
                       */
} syn_entry_kind;

enum {
    SYN_ENTRY_WAS_ABSENT = 1, /**< An extra column had no value before. */
    SYN_ENTRY_IS_ABSENT = 2,  /**< It has none after. */
    SYN_ENTRY_COPIED = 4,     /**< The author's `copied`. */
    /** Part of the CREATE, DESTROY or ADD that follows, and redone by it: needed for undoing, and
     * not to be sent. */
    SYN_ENTRY_IMPLIED = 8,
    SYN_ENTRY_ALLOCATED = 32,   /**< A CREATE or an ADD that took a new slot or row. */
    SYN_ENTRY_WITH_SHARED = 64, /**< Destroys a local entity along with a shared ancestor. */
    /** A NAME, PARENT or VALUE that counts only if the server too makes what it is about. */
    SYN_ENTRY_INITIAL = 128,
    SYN_ENTRY_REQUIRED = 128, /**< A DESTROY or REMOVE that is refused if its target is gone. */
    SYN_ENTRY_SUPERSEDED = 16 /**< Scratch of publishing. */
};

typedef union syn_side {
    syn_cell cell;
    syn_name *name;
    uint32_t parent;
    struct {
        syn_lifetime lifetime;
        syn_peer creator;
    } maker;
    struct {
        syn_blob *name;
        uint32_t number;
    } label;
} syn_side;

/** Holds references to its names and blobs. The slots and rows that it names stay allocated. */
typedef struct syn_entry {
    uint8_t kind;
    uint8_t flags;
    uint8_t origin;
    uint8_t cause;
    uint16_t pool;
    uint16_t column;
    uint32_t entity;
    uint32_t row;
    uint32_t actor;
    uint32_t first; /**< Scratch of publishing. */
    double server_time;
    syn_side before;
    syn_side after;
} syn_entry;

/** Who is editing. A layer sets the world's `author`, edits, and puts the old one back. */
typedef struct syn_author {
    syn_origin origin;
    syn_cause cause;
    uint32_t actor; /**< A peer; for a script, the slot of its entity. */
    double server_time;
    bool copied;  /**< Values are checked for their type only. */
    bool trusted; /**< Confirmed by the server: guards are skipped, and only types are checked. */
    bool replays; /**< A write makes an entry even if the cell holds that value already. */
} syn_author;

typedef enum syn_edit_kind {
    SYN_EDIT_LONE,  /**< One write, or several that stand or fall each alone. */
    SYN_EDIT_GROUP, /**< All or nothing. */
    /** Like a group, but not given to the `record` hook. Values written to a component that this
     * edit itself allocated get no entry, except within a nested edit. */
    SYN_EDIT_REMOTE
} syn_edit_kind;

/** An event with the blobs that its texts point into. */
typedef struct syn_held_event {
    syn_event event;
    syn_blob *name;
    syn_blob *text;
} syn_held_event;

#define SYN_MAX_TRANSACTIONS 32

/** Room for transactions and for the edits that the library nests inside one. */
#define SYN_MAX_EDITS (SYN_MAX_TRANSACTIONS + 8)

/** A component whose initial values a transaction is writing. */
typedef struct syn_ensuring {
    syn_component component;
    uint32_t level; /**< How many transactions are open while it is the innermost. */
    bool was_found;
} syn_ensuring;

typedef struct syn_move syn_move;

typedef struct syn_journal {
    SYN_ARRAY(syn_entry) entries;
    SYN_ARRAY(syn_held_event) notices;
    SYN_ARRAY(uint32_t) latest; /**< Scratch of publishing. */
    uint32_t marks[SYN_MAX_EDITS];
    uint32_t depth;
    bool undoing;           /**< Whether what is being performed undoes an entry. */
    bool moves_marked;      /**< Earlier moves were marked in this edit, with no undoing since. */
    syn_edit_kind kind;     /**< Of the outermost edit. */
    uint32_t transactions;  /**< How many of the open edits the host began. */
    uint32_t failed_levels; /**< A bit for each transaction in which an edit was refused. */
    syn_error failure;      /**< The first of those refusals. */
    syn_ensuring ensurings[SYN_MAX_TRANSACTIONS];
    uint32_t ensuring_count;
    syn_move *move;               /**< Whose subtree the open edit brings, or NULL. */
    SYN_ARRAY(syn_entry) history; /**< Ended edits that can still be undone, oldest first. */
    uint32_t flagged_history;     /**< How many of those have set SYN_FLAG_WRITTEN on their rows. */
} syn_journal;

/** Whether undoing an entry changes the world. */
static inline bool syn_entry_changes_state(const syn_entry *entry) {
    return entry->kind < SYN_ENTRY_MESSAGE;
}

/** Whether an entry's `pool` and `row` name a component. */
static inline bool syn_entry_has_component(const syn_entry *entry) {
    return entry->kind >= SYN_ENTRY_ADD && entry->kind <= SYN_ENTRY_VALUE;
}

/** Whether an entry shows or hides an entity or a component. */
static inline bool syn_entry_is_existence(const syn_entry *entry) {
    return entry->kind == SYN_ENTRY_CREATE || entry->kind == SYN_ENTRY_DESTROY ||
           entry->kind == SYN_ENTRY_ADD || entry->kind == SYN_ENTRY_REMOVE;
}

/** Opens an edit. Edits nest, and only the outermost kind counts. */
void syn_edit_begin(syn_world *world, syn_edit_kind kind);

/** Ends the innermost edit, and undoes it unless `status` is SYN_OK. Undoing cannot fail. Ending
 * the outermost can, and then it is undone too. Gives the final status. */
syn_status syn_edit_end(syn_world *world, syn_status status);

/* The history holds a connected world's pending edits. */

/** Makes room for `extra` more entries. */
syn_status syn_history_reserve(syn_world *world, uint32_t extra);

/** Appends a copy of an entry of the open edit, and pins what it hid. Leaves out what changes no
 * state, and local state, except what went with a shared entity; says whether it kept it. The edit
 * must not be undone afterwards. */
bool syn_history_keep(syn_world *world, const syn_entry *entry);

/** Gives the VALUE entry at `index` the outcome of a later one for the same cell. */
void syn_history_coalesce(syn_world *world, uint32_t index, const syn_entry *later);

/** Whether the history has added or written to a visible component. If not, a write to it and
 * the reverting of the history may come in either order. */
bool syn_history_touches(syn_world *world, syn_ref component);

/** Undoes the whole history, newest first, as changes of the open edit by the current author.
 * The history itself stays, so that the edit may still be undone: to rebase, revert, apply, replay,
 * then in the `settle` hook call syn_history_clear and keep the replayed entries. */
syn_status syn_history_revert(syn_world *world);

/** Empties a reverted history. */
void syn_history_clear(syn_world *world);

/** Makes the oldest `count` entries final, and frees what they hid. An open edit may hold only
 * notices, and writes to what the history does not touch. */
void syn_history_forget(syn_world *world, uint32_t count);

#endif
