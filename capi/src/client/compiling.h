/* Asks the server for the compiled forms of the scripts that are to run here. */
#ifndef SYN_CLIENT_COMPILING_H
#define SYN_CLIENT_COMPILING_H

#include "client/client.h"
#include "wire/compiling.h"
#include "world/pool.h"

typedef struct syn_client_compiling {
    SYN_ARRAY(syn_compile_question) unsent;
    uint64_t next_round;
} syn_client_compiling;

/** The election's `compile`. */
bool syn_compiling_ask(void *self, syn_ref script, const syn_digest *source);

/** When syn_compiling_send has work, or UINT64_MAX. */
uint64_t syn_compiling_due(const syn_client *client);
void syn_compiling_send(syn_client *client);

void syn_compiling_read_reply(syn_client *client, syn_reader *reader, uint64_t now);

/** A snapshot takes the place of the replies that were due. */
void syn_compiling_note_snapshot(syn_client *client);

#endif
