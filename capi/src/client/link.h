/* A client's link: the hello, heartbeats, and the sending of batches. */
#ifndef SYN_CLIENT_LINK_H
#define SYN_CLIENT_LINK_H

#include "client/client.h"

/** An import is not copied to the outbox. Its parts are cut from its batch as the socket takes
 * them. */
typedef struct syn_outgoing_import {
    uint64_t number; /**< Of its batch, or 0 if none is on its way. */
    size_t place;    /**< In the outbox, after its first part. */
    size_t sent;     /**< Of its batch's records. */
    syn_buffer part;
} syn_outgoing_import;

typedef struct syn_client_link {
    bool is_up;
    bool must_end;
    bool may_retry;
    syn_error end_reason;
    syn_buffer parts;
    syn_buffer inbox;  /**< Messages, with a size_t of length before each. */
    syn_buffer outbox; /**< Pieces, with four bytes of length before each. */
    size_t outbox_read;
    syn_outgoing_import import;
    syn_buffer message; /**< The one that is being written. */
    uint32_t silence_ms;
    uint32_t patience_ms; /**< Caps the silence that a welcome allows, unless it is 0. */
    bool awaits_reply;
    bool has_ticked;
    uint64_t asked_at;
    uint64_t next_ping;
    uint64_t next_tick_report;
    uint64_t next_batch;
    uint64_t last_number; /**< Of a batch, on any link. */
} syn_client_link;

void syn_client_link_init(syn_client *client);
void syn_client_link_free(syn_client *client);

/** Takes the silence that the server allows. */
void syn_client_link_welcome(syn_client *client, uint32_t silence_ms, uint64_t now);

/** Asks for the link to be ended, for the reason that is the world's message. */
void syn_client_give_up(syn_client *client, bool may_retry);

/** Queues `message`. */
void syn_client_post(syn_client *client);

/** Queues every batch that is unsent, however many are on their way. */
void syn_client_post_all(syn_client *client);

#endif
