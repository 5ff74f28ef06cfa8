/* The writing and reading of versions' bytes, one at a time and never during a commit. They belong
 * to errands.c.
 *
 * A hello or a batch that needs an errand is kept as it came, and its link takes no other message.
 * It is handled from the start once the errand is done, so it counts as if it had arrived then.
 */
#ifndef SYN_SERVER_SPACE_ERRANDS_H
#define SYN_SERVER_SPACE_ERRANDS_H

#include "space/frames.h"
#include "space/versions.h"

typedef struct syn_held_message {
    syn_buffer bytes; /**< Empty unless the link waits. A batch is without its first byte. */
    bool saves;       /**< Else it reads. */
    syn_text version; /**< Among `bytes`. */
} syn_held_message;

typedef enum syn_errand_purpose {
    SYN_ERRAND_NONE,
    SYN_ERRAND_STORE, /**< Writes a listed version that is unsaved. */
    SYN_ERRAND_PURGE, /**< Reads one that a purge has yet to reach. */
    SYN_ERRAND_AUTOMATIC,
    SYN_ERRAND_SAVE,
    SYN_ERRAND_OPEN
} syn_errand_purpose;

typedef struct syn_errands {
    syn_link_list waiting;      /**< Oldest first. */
    syn_errand_purpose purpose; /**< Of the one in flight. */
    syn_link *link;             /**< Whom that is for, unless it has closed. */
    uint32_t id;                /**< Of the listed version that it is about. */
    syn_kept_version made;      /**< Its `unsaved` is what is being written. */
    uint64_t last_commit;       /**< The commit that was next when the last one was taken. */

    /* While a held message is handled. */
    const syn_link *served;
    syn_error outcome;
    syn_space *opened;
} syn_errands;

void syn_errands_free(syn_space *space);

/** Keeps a message that saves or reads a version, unless its errand is done or would be of no use.
 * `version` is a part of it. */
bool syn_errands_hold(syn_link *link, syn_reader message, bool saves, syn_text version);

/** The same for any batch, which is all of `message`. */
bool syn_errands_hold_batch(syn_link *link, syn_reader message, syn_reader records);

bool syn_link_awaits_errand(const syn_link *link);

/** Drops the link's held message. */
void syn_errands_forget(syn_link *link);

/** Frees `opened` before its message has been handled to the end. */
void syn_errands_close_version(syn_space *space);

/** Whether one is in flight, or must be done before the next commit. */
bool syn_errands_block_commit(const syn_space *space);

#endif
