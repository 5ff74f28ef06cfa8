/* The inside of a space, shared by the files that make it up.
 *
 * A space applies a batch as it arrives, and queues the effects for its links at once. Each queued
 * packet names the commit that it waits for, so nothing leaves before it is on disk. Out of memory
 * a space stops, since what is on disk is always a state to start again from.
 */
#ifndef SYN_SERVER_SPACE_STATE_H
#define SYN_SERVER_SPACE_STATE_H

#include "rules/execution.h"
#include "space/space.h"
#include "wire/messages.h"
#include "wire/script_errors.h"
#include "world/edit.h"

/** The most bytes of private parts that are spliced into a shared frame. More take a copy of it. */
#define SYN_MAX_SPLICED_BYTES 1024U

/** A frame that links share though each has private parts in it, as every peer that writes has.
 * With a copy for each, memory would grow with the square of the peers. */
typedef struct syn_shared_frame {
    uint32_t references;
    uint32_t length;
    uint8_t bytes[]; /**< The message, then room to splice it for one link at a time. */
} syn_shared_frame;

/** One WebSocket message, which many links may share. */
typedef struct syn_packet {
    /** If set, `bytes` has only the private parts to splice into this: each syn_private_part, then
     * its bytes. */
    syn_shared_frame *frame;
    uint64_t awaited_commit;
    uint32_t references;
    uint32_t length;
    bool is_snapshot;
    uint8_t bytes[]; /**< SYN_LINK_HEADROOM of them, then the message. */
} syn_packet;

/** Records for one link alone, and where they go among those of the open frame. */
typedef struct syn_private_part {
    uint32_t position;
    uint32_t start; /**< In the link's `private_bytes`. */
    uint32_t length;
} syn_private_part;

typedef struct syn_session {
    syn_id key;
    syn_peer peer;
    syn_role role;
    uint32_t flags;
    uint32_t life;
    syn_blob *user;
    syn_blob *name;
    syn_link *link;
    uint64_t last_batch;
    uint64_t awaited_commit; /**< That which holds the outcome of its last edits. */
    uint64_t ends_at; /**< Of its grace while it has no link; of its retention once it has ended. */
    uint64_t ticked_at;
    syn_buffer refusals; /**< The ANSWER records with refusals that its peer may not have seen. */
    bool has_ended;
    bool is_ticking;
    bool has_entities;
    bool is_unsaved;
} syn_session;

struct syn_link {
    syn_space *space;
    void *user;
    uint32_t index;
    syn_session *session;
    uint32_t hello_flags;
    uint64_t heard_at;
    uint64_t expires_at;
    uint64_t credited_at;
    int64_t message_credit; /**< Like `byte_credit`, in thousandths. */
    int64_t byte_credit;
    syn_buffer parts;
    SYN_ARRAY(syn_packet *) queue;
    uint32_t queue_start;
    uint64_t backlog;
    uint64_t snapshot_backlog;
    SYN_ARRAY(syn_private_part) private_parts;
    syn_buffer private_bytes;
    bool is_behind; /**< It gets no frames until it has asked for a snapshot. */
    bool has_ended;
    bool may_retry;
    syn_error reason;
};

/** Records on their way to the peers, or to the log. */
typedef struct syn_stream {
    syn_encoder encoder;
    syn_buffer records;
    uint64_t time; /**< That of the last EFFECTS record. */
} syn_stream;

/** A persistent child of a session entity. */
typedef struct syn_carried_entity {
    syn_id id;
    syn_pose pose; /**< The global one that is stored for it, if `is_stored`. */
    bool is_stored;
} syn_carried_entity;

typedef struct syn_carried {
    SYN_ARRAY(syn_carried_entity) all;
    syn_table indexes;
    bool may_have_moved;
} syn_carried;

struct syn_space {
    syn_space_config config;
    syn_world *world;
    syn_rules rules;
    uint64_t now;
    uint64_t random;
    uint64_t next_check; /**< Nothing expires before this. */
    bool has_stopped;
    syn_error reason;
    syn_space_counters counters;
    syn_buffer scratch;

    SYN_ARRAY(syn_link *) links;
    SYN_ARRAY(syn_session *) sessions;
    SYN_ARRAY(syn_session *) ended_sessions; /**< Oldest first. */
    syn_table sessions_by_key;
    syn_table sessions_by_peer; /**< Without those that have ended. */
    syn_peer last_peer;
    uint64_t last_epoch;
    uint32_t era;
    syn_peer restorer; /**< Its batches of `restorer_era` follow its restore, so they stand. */
    uint32_t restorer_era;
    syn_script_errors script_errors;
    syn_holds lapsed;
    syn_carried carried;

    syn_session *author;            /**< Whose batch is running, or NULL. */
    const syn_execution *execution; /**< That batch's. */
    syn_table recorded_pools;       /**< Those whose known columns all have records. */

    syn_stream frame;
    uint32_t definitions_sent;
    bool has_private_parts;
    uint64_t next_frame;

    syn_stream log;
    bool is_made;    /**< It was stored, or a writer has joined. Until then it saves nothing. */
    syn_error pause; /**< Why it takes no edits, unless SYN_OK. */
    bool must_commit;
    bool must_snapshot;
    bool must_erase;
    bool is_erasing; /**< The commit in flight does. */
    uint64_t taken_commit;
    uint64_t done_commit;
    syn_buffer commit;
    uint64_t log_bytes;
    uint64_t snapshot_bytes;
};

/* space.c */

void syn_space_set_time(syn_space *space, uint64_t now);

/** Has syn_space_update look for what has expired no later than `time`. */
void syn_space_check_at(syn_space *space, uint64_t time);

/** Stops the space unless `worked`, and gives that back. */
bool syn_space_survives(syn_space *space, bool worked);

/** A random number that is not 0. */
uint32_t syn_space_draw(syn_space *space);

/* link.c */

/** Says goodbye after what is queued. The caller lets the session know. */
void syn_link_say_goodbye(syn_link *link, const syn_error *reason, bool may_retry);

/** Says goodbye, and leaves the session to its grace period. */
SYN_PRINTF(4)
void syn_link_end(syn_link *link, syn_status status, bool may_retry, const char *format, ...);

/** Ends the link if its time is up, and gives the time to look again. */
uint64_t syn_link_expire(syn_link *link);

void syn_link_free(syn_link *link);

/** Whether it is an admin's import. */
bool syn_link_brings_backup(const syn_link *link);

/** The most bytes that it may send in one batch. */
uint32_t syn_link_batch_limit(const syn_link *link);

/* packets.c */

/** Queues a message for `count` links, which share its bytes. */
void syn_send(syn_space *space, syn_link *const *links, uint32_t count, const syn_buffer *message);

/** Queues the space's `scratch` for one link, and empties it. */
void syn_send_scratch(syn_link *link);

/** Copies a frame that leaves room for private parts in one message. NULL when out of memory. */
syn_shared_frame *syn_shared_frame_create(const syn_buffer *message);

/** Accepts NULL. */
void syn_shared_frame_release(syn_shared_frame *frame);

/** Queues the open frame for a link with at most SYN_MAX_SPLICED_BYTES of private parts. */
void syn_send_spliced(syn_link *link, syn_shared_frame *frame);

/** Drops what is queued from the first packet that waits for a commit after `commit`. */
void syn_link_drop_after(syn_link *link, uint64_t commit);
void syn_link_drop_all(syn_link *link);

/** Wakes the links that waited for the commit that is now done. */
void syn_wake_committed(syn_space *space);

/* frames.c */

/** Opens a place in the frame for records that this link alone gets, and gives its index. */
uint32_t syn_private_open(syn_link *link);

/** Fills that place with what `private_bytes` has from `start` on. */
void syn_private_fill(syn_link *link, uint32_t index, uint32_t start);

bool syn_frame_is_empty(const syn_space *space);

/** Queues the open frame for every link. */
void syn_frame_send(syn_space *space);

/** Sends the open frame, then a snapshot for this link, which gets frames from then on. */
void syn_send_snapshot(syn_link *link);

/** Starts an EFFECTS record, for syn_stream_end_effects. */
uint32_t syn_stream_begin_effects(syn_stream *stream, syn_peer author, uint64_t time);
void syn_stream_end_effects(syn_stream *stream, uint32_t start);

/** Writes the space's type records and holders; runners too unless it is for storage. */
void syn_write_decisions(const syn_space *space, syn_buffer *out, syn_audience audience);

/** Writes the space's entities, with definitions of their own. */
void syn_write_entities(const syn_space *space, syn_buffer *out, syn_audience audience);

void syn_write_era(const syn_space *space, syn_buffer *out);

/* effects.c */

/** The world's `record` hook: turns what an edit did into records for the peers and the log. */
syn_status syn_record_effects(void *self, const syn_entry *entries, uint32_t count,
                              syn_edit_kind kind);

/** Gives something to `peer`, or to none for 0, under a new epoch, and tells everyone. */
void syn_set_holder(syn_space *space, syn_id entity, syn_type_id type_id, syn_peer peer);

/** Keeps or drops a type record, and tells everyone. */
void syn_set_type_record(syn_space *space, const syn_type_record *record);

/** The author of what the space does by itself. */
extern const syn_author syn_space_author;

/* sessions.c */

void syn_session_free(syn_session *session);

/** One that has not ended, or NULL. */
syn_session *syn_session_of_peer(const syn_space *space, syn_peer peer);

syn_session *syn_session_of_key(const syn_space *space, syn_id key);

/** Takes over a session, or frees it and gives false when out of memory. */
bool syn_session_add(syn_space *space, syn_session *session);

/** Takes a session out of the space, and leaves it to the caller. */
void syn_session_take(syn_space *space, syn_session *session);

void syn_handle_hello(syn_link *link, syn_reader message);
void syn_handle_token(syn_link *link, syn_reader *message);

/** The link is no longer its session's. */
void syn_session_lose_link(syn_link *link);

/** Ends a session at its peer's wish, and forgets it. */
void syn_session_leave(syn_space *space, syn_session *session);

/** Ends or forgets the sessions whose time is up, and gives the time to look again. */
uint64_t syn_sessions_expire(syn_space *space);

void syn_write_peer(syn_buffer *out, const syn_session *session);

/* batches.c */

void syn_handle_batch(syn_link *link, syn_reader *message);

/* requests.c */

typedef struct syn_request {
    syn_request_kind kind;
    syn_id entity;
    syn_type_id type_id;
    uint32_t number; /**< A peer, or the key of a purge. */
} syn_request;

/** Carries out a request of the running batch. Outside an edit only. */
syn_status syn_grant_request(syn_space *space, const syn_request *request);

/* lapsed.c */

/** Remembers what a session holds, whose grace period is about to end. */
void syn_lapse_holds(syn_space *space, const syn_session *session);

/** Whether the running batch may write under this epoch, which has ended. */
bool syn_has_lapsed(const syn_space *space, const syn_hold *stated);

/* These forget what a rival has claimed or written. A NULL `user` is the server. */

void syn_lapsed_note_use(syn_space *space, syn_id entity, syn_type_id type_id,
                         const syn_session *user);
void syn_lapsed_note_edit(syn_space *space, const syn_entry *entries, uint32_t count);

void syn_write_lapsed(const syn_space *space, syn_buffer *out);

/* carried.c */

void syn_carried_free(syn_carried *carried);
void syn_carried_note(syn_space *space, const syn_entry *entries, uint32_t count);

/** Logs the global poses that have changed. Call it before a frame or a commit is made. */
void syn_carried_save(syn_space *space);

void syn_write_carried(const syn_space *space, syn_buffer *out);

/** False when out of memory. */
bool syn_carried_load(syn_space *space, syn_reader *fields);

/** Puts those that were loaded, and so are roots now, where they were. */
void syn_carried_place(syn_space *space);

/* runners.c */

bool syn_session_offers_to_run(const syn_session *session);
bool syn_session_may_claim_scripts(const syn_space *space, const syn_session *session);

/** Gives an entity's scripts the runner that they should have, and returns it, or 0. */
syn_peer syn_choose_runner(syn_space *space, uint32_t entity);

void syn_choose_runners(syn_space *space);
void syn_note_tick(syn_space *space, syn_session *session);

/* script_errors.c */

/** Drops, with no answer, the error of a former runner or of a former source. */
void syn_handle_script_error(syn_link *link, syn_reader *message);

/** Writes the last error of each script that still has the source that raised it. */
void syn_write_script_errors(const syn_space *space, syn_buffer *out);

/* pause.c */

void syn_write_pause(const syn_space *space, syn_buffer *out);

/* storage.c */

/** The commit that must be done before a peer is told of the space as it is now, or 0. */
uint64_t syn_awaited_commit(const syn_space *space);

void syn_write_session(syn_buffer *out, const syn_session *session);

#endif
