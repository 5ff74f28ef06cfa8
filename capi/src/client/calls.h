/* A client's calls on the wire. The server may lose a call that waits but never its result, so the
 * caller keeps each call until it has the outcome, and sends it again after every snapshot. */
#ifndef SYN_CLIENT_CALLS_H
#define SYN_CLIENT_CALLS_H

#include "client/client.h"
#include "wire/calls.h"

typedef struct syn_outgoing_call {
    syn_arrived_call call; /**< Its number is its ticket, or 0 once it has its outcome. */
    uint64_t serial;       /**< Of the last batch that must go before it. */
} syn_outgoing_call;

typedef struct syn_client_calls {
    syn_calls *own; /**< The world's. */
    /* As a caller. */
    SYN_QUEUE(syn_outgoing_call) outgoing; /**< By number, from `done` + 1. */
    uint64_t done;                         /**< All up to this number have their outcomes. */
    uint64_t sent;                         /**< The last number sent since the last snapshot. */
    uint64_t ever_sent;
    uint64_t kept_bytes; /**< Of results that the server does not know to have arrived. */
    /* As a runner. */
    uint32_t round;
    uint64_t answer_serial; /**< Of the last batch with an answer. */
    uint64_t stale_serial;  /**< The same, as this round began. */
} syn_client_calls;

void syn_client_calls_init(syn_client *client);
void syn_client_calls_free(syn_client *client);

/** Whether syn_client_calls_send has work. `unsent` is the index of the first batch not yet sent.
 */
bool syn_client_calls_are_due(const syn_client *client, uint32_t unsent);
void syn_client_calls_send(syn_client *client, uint32_t unsent);

syn_status syn_client_read_call(syn_client *client, syn_reader *fields);
void syn_client_read_result(syn_client *client, syn_reader *fields);

void syn_client_calls_note_snapshot(syn_client *client);

/** Fails the calls up to number `last`. */
void syn_client_calls_fail(syn_client *client, uint64_t last, const syn_error *reason);

#endif
