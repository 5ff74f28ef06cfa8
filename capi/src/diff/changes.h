/* The differences between two engines' schemas, classed by the harm that they can do. */
#ifndef SYN_DIFF_CHANGES_H
#define SYN_DIFF_CHANGES_H

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "schema/schema.h"

typedef enum syn_diff_class {
    SYN_DIFF_SAFE,
    SYN_DIFF_RISKY,
    SYN_DIFF_BREAKING,
    SYN_DIFF_CLASS_COUNT
} syn_diff_class;

/** A kind of change. */
typedef struct syn_diff_rule {
    const char *code;
    syn_diff_class level;
    const char *hurts;   /**< Who, and how. NULL for nobody. */
    const char *instead; /**< NULL if there is nothing better to do. */
} syn_diff_rule;

/** Where a change is. It borrows from the engines. */
typedef struct syn_diff_place {
    const syn_type *type; /**< NULL for the stub of a typeId. */
    syn_type_id type_id;
    const syn_property *property; /**< NULL for a whole type, or the stub of a key. */
    bool has_key;
    uint32_t key;
} syn_diff_place;

typedef struct syn_diff_change {
    const syn_diff_rule *rule;
    syn_diff_place place;
    syn_text what;
} syn_diff_change;

/** Zero it, and free it when done. */
typedef struct syn_diff_changes {
    SYN_ARRAY(syn_diff_change) list;
    syn_arena texts; /**< Its `failed` is set if the list is incomplete for want of memory. */
} syn_diff_changes;

/** Lists what became of each old type and property, then what is new. */
void syn_diff_compare(syn_diff_changes *changes, const syn_engine *before, const syn_engine *after);

/** Lists what became of the typeId that a component type of `after` has. */
void syn_diff_compare_type(syn_diff_changes *changes, const syn_engine *before,
                           const syn_engine *after, const syn_type *type);

/** Whether the signs say that `now`, of `after`, is no version of `old`, whose typeId it has. */
bool syn_diff_is_another_type(const syn_engine *before, const syn_engine *after,
                              const syn_type *old, const syn_type *now);

/** Appends a place, as in "Lamp.glow (typeId 900, key 0)". */
void syn_diff_put_place(syn_buffer *text, const syn_diff_place *place);

void syn_diff_free(syn_diff_changes *changes);

/* For the comparisons themselves. */

SYN_PRINTF(4)
void syn_diff_note(syn_diff_changes *changes, const syn_diff_rule *rule, syn_diff_place place,
                   const char *format, ...);

/** Compares the properties and stubs of two versions of a component type. */
void syn_diff_compare_properties(syn_diff_changes *changes, const syn_type *before,
                                 const syn_type *after);

/** Rules that serve both types and properties. */
extern const syn_diff_rule syn_diff_notes_changed;
extern const syn_diff_rule syn_diff_stub_added;
extern const syn_diff_rule syn_diff_stub_removed;
extern const syn_diff_rule syn_diff_stub_reused;

void syn_diff_compare_names(syn_diff_changes *changes, syn_diff_place place, syn_text before,
                            syn_text after);

void syn_diff_compare_scriptable(syn_diff_changes *changes, syn_diff_place place, bool before,
                                 bool after);

void syn_diff_compare_access(syn_diff_changes *changes, syn_diff_place place,
                             syn_access_rules before, syn_access_rules after);

/** Whether two objects of unknown members are equal, in whatever order those were written. */
bool syn_diff_same_extras(syn_text before, syn_text after);

#endif
