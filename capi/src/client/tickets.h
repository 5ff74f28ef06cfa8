/* A client's requests, and the tickets that carry their answers. */
#ifndef SYN_CLIENT_TICKETS_H
#define SYN_CLIENT_TICKETS_H

#include "base/array.h"
#include "base/blob.h"
#include "client/client.h"

typedef enum syn_ticket_kind {
    SYN_TICKET_JOIN,
    SYN_TICKET_FLUSH,
    SYN_TICKET_SYNC,
    SYN_TICKET_REQUEST,
    SYN_TICKET_INTEREST, /**< Like the next two, it waits for a reply and for no batch. */
    SYN_TICKET_SEARCH,
    SYN_TICKET_VERSIONS,
    SYN_TICKET_VIEW, /**< A sync whose batch is answered. Its `serial` is that batch's number. */
    SYN_TICKET_SPENT
} syn_ticket_kind;

typedef struct syn_open_ticket {
    syn_ticket id;
    syn_ticket_kind kind;
    uint64_t serial;  /**< Of the batch that it waits for. */
    uint32_t request; /**< Its index in that batch. */
    syn_status status;
    syn_blob *text;      /**< Why it has failed, or a list of versions. */
    syn_matches matches; /**< Of a search that is done. */
} syn_open_ticket;

typedef struct syn_tickets {
    SYN_ARRAY(syn_open_ticket) all; /**< By id. The spent ones go once they are half. */
    uint32_t spent;
    uint32_t settled; /**< None of this many at the start waits for a batch. */
    syn_ticket last;
    syn_error unreported; /**< The first refusal that no flush has given, unless SYN_OK. */
} syn_tickets;

void syn_tickets_free(syn_client *client);

/** Refuses a request at the wrong moment, and makes room for its ticket. `deed` follows "cannot".
 */
syn_status syn_begin_request(syn_client *client, const char *deed);

syn_status syn_ticket_open(syn_client *client, syn_ticket_kind kind, uint64_t serial,
                           syn_ticket *out_ticket);

/** After syn_begin_request, opens one that `waits` for the last batch, or else is done. */
void syn_ticket_open_for_edits(syn_client *client, bool waits, syn_ticket *out_ticket);

/** Settles those that wait for batches up to `serial`, where 0 is the join. */
void syn_tickets_settle(syn_client *client, uint64_t serial);

/** The first batch is about to be answered, and its syncs are to wait for the view after that. */
void syn_tickets_await_view(syn_client *client);

/** The view has what was due at the batches up to this number. */
void syn_tickets_note_synced(syn_client *client, uint64_t number);

/** Fails the requests of a batch: one, or all for UINT32_MAX. */
void syn_tickets_refuse(syn_client *client, uint64_t serial, uint32_t request,
                        const syn_error *reason);

/** Ends the pending ones of a kind from `first` to `last`: well, or for a `reason` badly. */
void syn_tickets_end_questions(syn_client *client, syn_ticket_kind kind, syn_ticket first,
                               syn_ticket last, const syn_error *reason);

/** Ends a search, and takes over its matches unless its ticket was discarded. */
void syn_ticket_give_matches(syn_client *client, syn_ticket ticket, syn_matches *matches);

/** The same for a list of versions. False when out of memory. */
bool syn_ticket_give_versions(syn_client *client, syn_ticket ticket, syn_text list);

void syn_tickets_fail_all(syn_client *client, const syn_error *reason);

#endif
