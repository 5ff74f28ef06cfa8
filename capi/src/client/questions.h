/* What a client asks outside its batches: a new interest, a search, or the versions. These change
 * nothing in the space, so a server that cannot save still replies, and a new link simply asks
 * again. One is on its way at a time. */
#ifndef SYN_CLIENT_QUESTIONS_H
#define SYN_CLIENT_QUESTIONS_H

#include "client/tickets.h"
#include "wire/bytes.h"

typedef struct syn_question {
    syn_ticket ticket;       /**< Also its number on the wire. */
    syn_ticket first_ticket; /**< Of the unsent interests that it has replaced, or its own. */
    uint64_t serial;         /**< Of the last batch that must go before it. */
    syn_ticket_kind kind;
    syn_interest *interest;
    syn_buffer search;
} syn_question;

typedef struct syn_questions {
    SYN_QUEUE(syn_question) open;
    bool is_asking;      /**< The first has been sent since the last snapshot. */
    syn_ticket accepted; /**< Of the interest that the server has last taken. */
} syn_questions;

void syn_questions_free(syn_client *client);

/** The entity is about to be destroyed. If the interest is near it, that keeps its place. */
void syn_questions_note_going(syn_client *client, syn_id entity);

/** Writes the interest for a hello. */
void syn_questions_write_interest(syn_client *client, syn_buffer *out);

/** Whether syn_questions_send has work. `unsent` is the index of the first batch not yet sent. */
bool syn_questions_are_due(const syn_client *client, uint32_t unsent);
void syn_questions_send(syn_client *client);

syn_status syn_questions_read_reply(syn_client *client, syn_reader *fields);

/** The view that the server has last taken is here. */
void syn_questions_note_loaded(syn_client *client);

/** The same after a snapshot, which may have taken the place of a reply. */
void syn_questions_note_snapshot(syn_client *client);

#endif
