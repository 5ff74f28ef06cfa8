/* A client's part in passing script errors on: as their runner, and as one who hears of them. */
#ifndef SYN_CLIENT_SCRIPT_ERRORS_H
#define SYN_CLIENT_SCRIPT_ERRORS_H

#include "client/client.h"
#include "wire/script_errors.h"

typedef struct syn_client_errors {
    syn_script_errors own; /**< Those that wait for the next round. */
    uint64_t next_round;
    syn_script_errors heard; /**< Those that wait for the end of the rebase. */
    uint64_t last_time;      /**< Of the latest one heard. */
} syn_client_errors;

/** The `failed` hook of the scripts' election. */
void syn_errors_note(void *self, syn_ref script, syn_status status, syn_text text);

/** When syn_errors_send next has work, or UINT64_MAX. */
uint64_t syn_errors_due(const syn_client *client);
void syn_errors_send(syn_client *client, uint64_t now);

syn_status syn_errors_read(syn_client *client, syn_reader *fields);

/** Gives the events that waited, if `status` is SYN_OK, and forgets them. */
syn_status syn_errors_tell(syn_client *client, syn_status status);

#endif
