/* A stack of steps, and the memory that they take. */
#ifndef SYN_HISTORY_STEPS_H
#define SYN_HISTORY_STEPS_H

#include "history/change.h"

/** The changes of consecutive edits, in their order. */
typedef struct syn_step {
    syn_change_list changes;
    uint64_t first_edit;
    uint64_t last_edit;
    uint64_t blob_bytes;
    uint32_t folded_count; /**< How many changes it had when it was last folded. */
} syn_step;

/** The newest is last, and so has the highest edits. A zeroed stack is empty. */
typedef struct syn_steps {
    SYN_QUEUE(syn_step) all;
    uint64_t bytes;
} syn_steps;

static inline syn_step *syn_steps_top(const syn_steps *steps) {
    return steps->all.count ? &steps->all.items[steps->all.count - 1] : NULL;
}

/** Adds an empty step that starts with this edit. False when out of memory. */
bool syn_steps_push(syn_steps *steps, uint64_t edit);

/** Takes a step out, and gives its changes to the caller. */
syn_change_list syn_steps_take(syn_steps *steps, syn_step *taken);

void syn_steps_drop(const syn_world *world, syn_steps *steps, syn_step *step);
void syn_steps_free(const syn_world *world, syn_steps *steps);

/** The step that has this edit, or NULL. */
syn_step *syn_steps_find(const syn_steps *steps, uint64_t edit);

/** Makes `changes` those of an edit of the step, and frees the list. False when out of memory: the
 * edit then has none. */
bool syn_steps_put(const syn_world *world, syn_steps *steps, syn_step *step, uint64_t edit,
                   syn_change_list *changes);

/** Makes one change of the consecutive writes to a cell, among the edits up to `last_edit`. A drag
 * then takes no more than a single write. Without memory it does less. */
void syn_steps_fold(const syn_world *world, syn_steps *steps, syn_step *step, uint64_t last_edit);

#endif
