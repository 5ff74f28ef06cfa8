/* Turns what an edit did into records for the peers and the log, and shows it to each part that
 * follows edits. */
#ifndef SYN_SERVER_SPACE_EFFECTS_H
#define SYN_SERVER_SPACE_EFFECTS_H

#include "world/edit.h"

/** The author of what the space does by itself. */
extern const syn_author syn_space_author;

/** The world's `record` hook. `self` is the space. */
syn_status syn_record_effects(void *self, const syn_entry *entries, uint32_t count,
                              syn_edit_kind kind);

#endif
