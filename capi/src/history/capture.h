/* Turns the entries of an edit into the changes that a history keeps. */
#ifndef SYN_HISTORY_CAPTURE_H
#define SYN_HISTORY_CAPTURE_H

#include "history/change.h"

/** Whether an entry changes what a space stores. */
bool syn_entry_is_undoable(const syn_world *world, const syn_entry *entry);

/** Gives the net changes of entries that are the last to have been performed, in an order in which
 * they can be undone from the end. False when out of memory, and the list is then empty. */
bool syn_capture_changes(const syn_world *world, const syn_entry *entries, uint32_t count,
                         uint64_t edit, syn_change_list *out_changes);

#endif
