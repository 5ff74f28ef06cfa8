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
    SYN_TICKET_SPENT
} syn_ticket_kind;

typedef struct syn_open_ticket {
    syn_ticket id;
    syn_ticket_kind kind;
    uint64_t serial;  /**< Of the batch that it waits for. */
    uint32_t request; /**< Its index in that batch. */
    syn_status status;
    syn_blob *reason;
} syn_open_ticket;

typedef struct syn_tickets {
    SYN_ARRAY(syn_open_ticket) all; /**< By id. The spent ones go once they are half. */
    uint32_t spent;
    uint32_t settled; /**< None of this many at the start is pending. */
    syn_ticket last;
    syn_error unreported; /**< The first refusal that no flush has given, unless SYN_OK. */
} syn_tickets;

void syn_tickets_free(syn_client *client);

syn_status syn_ticket_open(syn_client *client, syn_ticket_kind kind, uint64_t serial,
                           syn_ticket *out_ticket);

/** Settles those that wait for batches up to `serial`, where 0 is the join. */
void syn_tickets_settle(syn_client *client, uint64_t serial);

/** Fails the requests of a batch: one, or all for UINT32_MAX. */
void syn_tickets_refuse(syn_client *client, uint64_t serial, uint32_t request,
                        const syn_error *reason);

void syn_tickets_fail_all(syn_client *client, const syn_error *reason);

#endif
