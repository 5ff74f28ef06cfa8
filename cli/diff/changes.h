/* The differences between two engines' schemas, classed by the harm that they can do. */
#ifndef SYN_CLI_DIFF_CHANGES_H
#define SYN_CLI_DIFF_CHANGES_H

#include "base/array.h"
#include "base/error.h"
#include "schema/schema.h"

typedef enum diff_class { DIFF_SAFE, DIFF_RISKY, DIFF_BREAKING, DIFF_CLASS_COUNT } diff_class;

/** A kind of change. */
typedef struct diff_rule {
    const char *code;
    diff_class level;
    const char *hurts;   /**< Who, and how. NULL for nobody. */
    const char *instead; /**< NULL if there is nothing better to do. */
} diff_rule;

/** Where a change is. It borrows from the engines. */
typedef struct diff_place {
    const syn_type *type; /**< NULL for the stub of a typeId. */
    syn_type_id type_id;
    const syn_property *property; /**< NULL for a whole type, or the stub of a key. */
    bool has_key;
    uint32_t key;
} diff_place;

typedef struct diff_change {
    const diff_rule *rule;
    diff_place place;
    syn_text what;
} diff_change;

/** Zero it, and free it when done. */
typedef struct diff_changes {
    SYN_ARRAY(diff_change) list;
    syn_arena texts; /**< Its `failed` is set if the list is incomplete for want of memory. */
} diff_changes;

/** Lists what became of each old type and property, then what is new. */
void diff_compare(diff_changes *changes, const syn_engine *before, const syn_engine *after);

void diff_free(diff_changes *changes);

/* For the comparisons themselves. */

SYN_PRINTF(4)
void diff_note(diff_changes *changes, const diff_rule *rule, diff_place place, const char *format,
               ...);

/** Compares the properties and stubs of two versions of a component type. */
void diff_compare_properties(diff_changes *changes, const syn_type *before, const syn_type *after);

/** Rules that serve both types and properties. */
extern const diff_rule diff_notes_changed;
extern const diff_rule diff_stub_added;
extern const diff_rule diff_stub_removed;
extern const diff_rule diff_stub_reused;

void diff_compare_names(diff_changes *changes, diff_place place, syn_text before, syn_text after);

void diff_compare_scriptable(diff_changes *changes, diff_place place, bool before, bool after);

/** Whether two objects of unknown members are equal, in whatever order those were written. */
bool diff_same_extras(syn_text before, syn_text after);

#endif
