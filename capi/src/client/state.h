/* The inside of a client, shared by the files that make it up. */
#ifndef SYN_CLIENT_STATE_H
#define SYN_CLIENT_STATE_H

#include "client/client.h"
#include "rules/rules.h"
#include "wire/definitions.h"
#include "wire/messages.h"
#include "wire/script_errors.h"
#include "world/departures.h"
#include "world/edit.h"

/** Edits and requests that the server has yet to answer. Their undoing is in the world's history.
 */
typedef struct syn_batch {
    syn_buffer records;
    uint64_t serial; /**< Its place among this world's batches; 0 if it remakes session entities. */
    uint64_t number; /**< As sent, or 0. A batch that a new link sends again gets a new one. */
    syn_move *move;  /**< If set, the batch holds nothing but its subtree. */
    uint32_t era;
    uint32_t history_count;
    uint32_t replay_end; /**< Where its entries end in the journal of a rebase. */
    bool was_sent;
    bool is_muted;    /**< A server that has since lost count may have delivered its messages. */
    bool shown_whole; /**< Each of its groups applies to what the world now shows. */
} syn_batch;

/** A cell that the open run writes. */
typedef struct syn_run_cell {
    syn_component component;
    uint32_t column;
    uint32_t history_index; /**< UINT32_MAX once the history has moved. */
    syn_value_place place;
    uint32_t bucket; /**< Where `run_buckets` has it. */
} syn_run_cell;

/** Who made a group: the SYN_GROUP flags, and a script's entity. */
typedef struct syn_group_author {
    uint32_t flags;
    syn_id entity;
} syn_group_author;

/** The batch that still takes edits. It ends in a run: lone writes, of which the last to each cell
 * counts, and which wait in the encoder. */
typedef struct syn_open_batch {
    syn_encoder encoder;
    syn_buffer records;
    uint64_t serial;
    syn_move *move;
    uint32_t history_count;
    uint32_t request_count;
    bool shown_whole;
    SYN_ARRAY(syn_run_cell) run;
    uint32_t *run_buckets; /**< A hash table of indices into `run`, plus one. */
    uint32_t bucket_count;
    syn_group_author run_author;
    uint64_t run_bytes; /**< No less than they will take. */
} syn_open_batch;

typedef enum syn_ticket_kind {
    SYN_TICKET_JOIN,
    SYN_TICKET_FLUSH,
    SYN_TICKET_SYNC,
    SYN_TICKET_REQUEST
} syn_ticket_kind;

typedef struct syn_open_ticket {
    syn_ticket id;
    syn_ticket_kind kind;
    uint64_t serial;  /**< Of the batch that it waits for. */
    uint32_t request; /**< Its index in that batch. */
    syn_status status;
    syn_blob *reason;
} syn_open_ticket;

typedef struct syn_known_peer {
    syn_peer peer;
    syn_role role;
    uint32_t flags;
    bool restated;
    syn_blob *user;
    syn_blob *name;
} syn_known_peer;

/** A change of holder whose last events wait until the world has its final state. */
typedef struct syn_handover {
    syn_id entity;
    syn_type_id type_id;
    syn_peer to;
    bool gained;
    bool lost;
    bool follows_another; /**< Of the same thing, in the same rebase. */
    bool precedes_another;
} syn_handover;

struct syn_client {
    syn_world *world;
    syn_rules rules;
    syn_connect_options options; /**< Without its texts. */
    syn_blob *name;
    syn_blob *token;
    syn_id session;
    uint64_t process_mark; /**< Of the process whose session it is. */
    bool is_leaving;
    uint32_t import_flags; /**< For the hello. */

    syn_connection_state state;
    syn_error reason; /**< Why the connection last ended. */
    syn_error pause;  /**< Why the server cannot save, unless SYN_OK. Edits then wait here. */
    syn_role role;
    uint32_t life;
    uint32_t era;
    uint32_t silence_ms;
    uint32_t patience_ms; /**< Caps the silence that a welcome allows, unless it is 0. */
    uint32_t max_batch_bytes;
    int64_t clock_offset; /**< The server's time less ours. */

    /* The link. */
    bool linked;
    bool must_end;
    bool may_retry;
    syn_error end_reason;
    syn_buffer parts;
    syn_buffer inbox; /**< Like `outbox`, messages with four bytes of length before each. */
    syn_buffer outbox;
    uint32_t outbox_read;
    syn_buffer scratch;
    syn_definitions definitions;
    bool awaits_reply;
    bool has_ticked;
    uint64_t asked_at;
    uint64_t next_ping;
    uint64_t next_tick_report;
    uint64_t next_batch;

    /* What is pending. */
    SYN_ARRAY(syn_batch) batches;
    uint32_t dropped_batches; /**< How many places of their allocation lie before the first. */
    syn_open_batch open;
    uint64_t sealed_bytes;
    uint64_t last_number;
    uint64_t answered_number;
    uint64_t answered_serial;
    uint64_t lasting_serial;    /**< The last batch with a message or an edit of what is stored. */
    uint32_t confirmed_history; /**< Entries at the start of the history that are final. */
    bool restoring;

    /* What is being applied. */
    bool in_remote_edit;
    bool rebasing;   /**< That edit has taken the pending ones back. */
    bool skips_own;  /**< The effects that follow are those that this world has made already. */
    bool leaves_out; /**< The space has components that this world does not. */
    uint32_t replay_start;
    uint32_t open_replay_end;
    uint64_t stream_time;
    SYN_ARRAY(syn_handover) handovers;
    syn_holds handover_index; /**< Each epoch is an index into `handovers`. */

    SYN_ARRAY(syn_known_peer) peers;
    uint32_t base_term;
    uint32_t last_term;

    /* Script errors. */
    syn_script_errors own_errors; /**< Those that wait for the next round. */
    uint64_t next_error_round;
    syn_script_errors heard_errors; /**< Those that wait for the end of the rebase. */
    uint64_t error_time;            /**< Of the last one heard. */

    SYN_ARRAY(syn_open_ticket) tickets;
    uint32_t settled_tickets; /**< None of this many at the start is pending. */
    syn_ticket last_ticket;
    syn_error unreported; /**< The first refusal that no flush has given, unless SYN_OK. */
};

/* client.c */

/** Asks for the link to be ended, for the reason that is the world's message. */
void syn_client_give_up(syn_client *client, bool may_retry);

/** Queues `scratch` as a message. */
void syn_client_post(syn_client *client);

void syn_client_set_state(syn_client *client, syn_connection_state state);

/** This world as a writer, for the edit that is open. */
syn_writer syn_client_writer(const syn_client *client);

/** Queues every batch that is unsent, however many are on their way. */
void syn_client_post_all(syn_client *client);

/* ending.c */

/** Fails once the connection is closed, is about to be, or is another process's. */
syn_status syn_client_require_open(syn_client *client);

/* pending.c */

void syn_pending_init(syn_client *client);
void syn_pending_free(syn_client *client);

/** The world's `record` hook. */
syn_status syn_pending_record(void *self, const syn_entry *entries, uint32_t count,
                              syn_edit_kind kind);

bool syn_pending_has_open(const syn_client *client);
uint64_t syn_pending_bytes(const syn_client *client);

/** Closes the open batch, even an empty one, and opens the next. */
syn_status syn_pending_seal(syn_client *client);

/** Does so only if it holds something. */
syn_status syn_pending_seal_edits(syn_client *client);

/** Adds a request to the open batch. `number` is a peer, or the key of a purge. */
syn_status syn_pending_request(syn_client *client, syn_request_kind kind, syn_id entity,
                               syn_type_id type_id, uint32_t number);

/** Writes the open run as a group, and leaves it open. */
void syn_pending_write_run(syn_client *client, syn_buffer *out);

/** Says that the history's entries have changed places. */
void syn_pending_history_moved(syn_client *client);

/** Tells the sources of all pending moves that no answer will come. */
void syn_pending_fail_moves(syn_client *client, const syn_error *reason);

/** Makes room for one more batch. */
bool syn_pending_reserve_batch(syn_client *client);

/** Drops the oldest batch, and settles the tickets that waited for it. */
void syn_pending_drop_first(syn_client *client);

/* rebase.c */

/** Makes `count` more of the history's oldest entries final. Not within a rebase. */
void syn_confirm_history(syn_client *client, uint32_t count);

/** Opens the edit that holds what the server has sent, unless it is open. */
void syn_remote_edit_begin(syn_client *client);

/** Unless that is done already, opens that edit and takes the pending edits back. */
syn_status syn_rebase_begin(syn_client *client);

/** Ends that edit if it is open, after replaying what it has taken back. */
syn_status syn_remote_edit_end(syn_client *client, syn_status status);

/** The world's `settle` hook. */
void syn_rebase_settle(void *self, const syn_entry *entries, uint32_t count);

/** Within a rebase, puts batches in front that make this world's session entities again, as the
 * first `answered` batches left them. */
syn_status syn_remake_session_entities(syn_client *client, uint32_t answered);

/** Queues an event among the changes that are being applied. */
syn_status syn_client_notice(syn_client *client, const syn_event *event);

/** An event by the server about an entity that may be absent. */
syn_event syn_client_event(const syn_client *client, syn_event_kind kind, syn_id entity);

/* peers.c */

void syn_peers_free(syn_client *client);
syn_status syn_peers_read_peer(syn_client *client, syn_reader *fields);
syn_status syn_peers_remove_peer(syn_client *client, syn_peer peer);
syn_status syn_peers_set_holder(syn_client *client, const syn_hold *hold);

/** Ends all that this world holds. */
syn_status syn_peers_lose_all(syn_client *client);

/** Before a snapshot, and once it has listed the peers and the holders: drops those it has not. */
void syn_peers_doubt(syn_client *client);
syn_status syn_peers_sweep(syn_client *client);

/** Gives the events that waited, if `status` is SYN_OK, and forgets them. */
syn_status syn_peers_tell(syn_client *client, syn_status status);

/** The world's hooks. */
uint32_t syn_peers_runs_scripts(void *self, uint32_t entity, bool local_scope);
syn_status syn_peers_claim_runner(void *self, uint32_t entity);

/* script_errors.c */

/** The world's `script_failed` hook. */
void syn_errors_note(void *self, syn_ref script, syn_status status, syn_text text);

/** When syn_errors_send next has work, or UINT64_MAX. */
uint64_t syn_errors_due(const syn_client *client);
void syn_errors_send(syn_client *client, uint64_t now);

syn_status syn_errors_read(syn_client *client, syn_reader *fields);

/** Gives the events that waited, if `status` is SYN_OK, and forgets them. */
syn_status syn_errors_tell(syn_client *client, syn_status status);

/* tickets.c */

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
