/* What each link wants of the space, and its questions: new interests, and searches. A link's
 * interest and view belong to interests.c. */
#ifndef SYN_SERVER_SPACE_INTERESTS_H
#define SYN_SERVER_SPACE_INTERESTS_H

#include "space/space.h"
#include "view/views.h"

typedef struct syn_link_interest {
    syn_interest *wanted; /**< NULL for everything. */
    syn_view *view;       /**< NULL for the whole space, and while the link waits for a snapshot. */
    uint64_t replied;     /**< The last question whose reply has not been dropped. */
    uint64_t accepted;    /**< The question that brought `wanted`. */
    uint64_t paid_until;  /**< Its questions so far would have been within its rate by then. */
} syn_link_interest;

/** False when out of memory. */
bool syn_interests_init(syn_space *space);

/** Reads the interest of a hello. False if that has ended the link. A session that `resumes` has
 * edits to deliver, so it is let in even if its view has grown too large. */
bool syn_take_first_interest(syn_link *link, syn_reader *fields, const syn_grant *grant,
                             bool resumes);

/** Readies the view of a link that has an interest, for a snapshot. One that would be too large
 * selects nothing, and gives the reason. False if the space has stopped. */
bool syn_interests_open_view(syn_link *link, syn_error *out_refusal);

void syn_interests_close_view(syn_link *link);

/** What was queued for the link has been dropped. */
void syn_interests_forget_reply(syn_link *link);

/** Sends an entity at once, if the link has a view that lacks it. Outside an edit. */
void syn_interests_show(syn_link *link, syn_id entity);

/** Follows a hold from one peer to another. Either may be 0. */
void syn_interests_note_holder(syn_space *space, uint32_t entity, syn_peer from, syn_peer to);

void syn_handle_interest(syn_link *link, syn_reader *message);
void syn_handle_search(syn_link *link, syn_reader *message);
void syn_handle_versions(syn_link *link, syn_reader *message);
void syn_handle_next(syn_link *link);

/** Writes a REPLY that refuses a question, or for number 0 the interest that the peer has. */
void syn_write_refusal(syn_buffer *out, uint64_t number, const syn_error *reason);

/** Whether the link is sent a view, and so a SYNCED for this batch is to follow. */
bool syn_interests_sync(syn_link *link, uint64_t batch);

#endif
