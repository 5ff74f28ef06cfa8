/* How code outside this folder attaches to a world, which knows none of it by name. */
#ifndef SYN_WORLD_EXTENSIONS_H
#define SYN_WORLD_EXTENSIONS_H

#include "world/author.h"
#include "world/journal.h"

/** The hooks of one kind of extension, whose address also names that kind. Each may be NULL. */
typedef struct syn_extension_type {
    void (*destroy)(void *self); /**< Like `begin_tick`, called for the newest extension first. */
    syn_status (*begin_tick)(void *self);
    syn_status (*end_tick)(void *self);
    bool (*needs_tick)(void *self);
    /** A message has arrived here. Called while an edit ends, so it may only queue it. */
    void (*message)(void *self, const syn_event *event);
} syn_extension_type;

typedef struct syn_extension {
    const syn_extension_type *type;
    void *self;
    syn_guard guard;
} syn_extension;

/** What keeps a world's edits or passes them on. It also delivers the messages about shared things,
 * through syn_edit_notice. */
typedef struct syn_recorder {
    void *self;
    /** Sees the entries of each outermost edit, before what they hid is freed. A failure undoes the
     * edit; after SYN_OK nothing can. */
    syn_status (*record)(void *self, const syn_entry *entries, uint32_t count, syn_edit_kind kind);
    /** The same for a VALUE that is an edit of its own, before it is stored. May be NULL if there
     * are no such writes. */
    syn_status (*record_write)(void *self, const syn_entry *entry);
    /** Whether a NAME, PARENT or VALUE that changes nothing is to be an entry all the same. May be
     * NULL. */
    bool (*wants_repeat)(void *self, const syn_entry *entry);
} syn_recorder;

/** A cell is about to get `value`, by a write or by the undoing of one. Must not edit. */
typedef struct syn_store_listener {
    void *self;
    void (*storing)(void *self, syn_ref component, const syn_column *column, syn_cell value);
} syn_store_listener;

typedef struct syn_extensions {
    syn_extension items[6];
    uint32_t count;
    uint32_t guarding; /**< A bit for each that has a guard. */
    syn_recorder recorder;
    syn_store_listener listener;
} syn_extensions;

/** A world has at most one of each type. */
void syn_extend(syn_world *world, const syn_extension_type *type, void *self);

/** The `self` of the extension of this type, or NULL. */
static inline void *syn_find_extension(const syn_extensions *extensions,
                                       const syn_extension_type *type) {
    for (uint32_t index = 0; index < extensions->count; index++) {
        if (extensions->items[index].type == type) {
            return extensions->items[index].self;
        }
    }
    return NULL;
}

/** Gives an extension a guard, or for NULL takes it away. */
void syn_set_guard(syn_world *world, const syn_extension_type *type, syn_guard guard);

void syn_set_recorder(syn_world *world, syn_recorder recorder);

/* For the world's own use. */

void syn_extensions_free(syn_extensions *extensions);

void syn_pass_on_message(const syn_extensions *extensions, const syn_event *event);

#endif
