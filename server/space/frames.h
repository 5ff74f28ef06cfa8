/* What peers are sent after their snapshots: frames of changes. Peers that get everything share the
 * open frame, and a peer with a view has that view's stream instead. Either may have private parts.
 * The state of all this belongs to frames.c and pace.c. */
#ifndef SYN_SERVER_SPACE_FRAMES_H
#define SYN_SERVER_SPACE_FRAMES_H

#include "space/space.h"
#include "view/stream.h"

/** Records for one link alone, and where they go among those of its stream. */
typedef struct syn_private_part {
    size_t position;
    size_t skipped; /**< The bytes of the stream that they replace. */
    size_t start;   /**< In the link's `private_bytes`. */
    size_t length;
} syn_private_part;

typedef struct syn_link_frames {
    SYN_ARRAY(syn_private_part) private_parts;
    syn_buffer private_bytes;
    uint32_t reader_index; /**< In the space's `readers`, or with a view its `viewers`. */
    uint32_t listed_at;    /**< One more than its index in the space's `listed`, or 0. */
    size_t view_definition_bytes;
    syn_peer view_author; /**< That of its view's stream, as of the last frame. */
    /* The server's own runner is sent the open frame in pieces, and has had this much of it. */
    size_t records_ahead;
    size_t definitions_ahead;
    bool gets_frames; /**< It has had a snapshot, and has not fallen behind since. */
} syn_link_frames;

typedef SYN_ARRAY(syn_link *) syn_link_list;

typedef struct syn_frames {
    syn_stream open;
    syn_stream_mark first_mark; /**< The stream's, before the open frame's records. */
    size_t definitions_sent;
    syn_link_list readers; /**< The links that share the open frame. */
    syn_link_list viewers; /**< Those that get frames of their own. */
    syn_link_list listed;  /**< Those with private parts, or records in their view's stream. */
    syn_buffer news;
    /* pace.c's. */
    uint64_t next_at;        /**< Frames are held back until then. */
    uint64_t busy_until_us;  /**< What has been sent is paid for then. */
    uint64_t awaited_commit; /**< The last that a queued packet waits for. */
} syn_frames;

/* frames.c */

void syn_frames_init(syn_space *space);
void syn_frames_free(syn_space *space);
void syn_link_free_frames(syn_link *link);

/** Where to write records that one of the next five then passes on. */
syn_buffer *syn_news(syn_space *space);

void syn_tell_all(syn_space *space);

/** For the peers that have the entity, and for `also`, which may be NULL. */
void syn_tell_about(syn_space *space, uint32_t entity, const syn_pool *pool, syn_link *also);

void syn_tell_link(syn_link *link);

/** Appends them to `out`, or drops them for NULL. */
void syn_take_news(syn_space *space, syn_buffer *out);

/** Keeps a place in the link's frame, for syn_tell_at to fill before the frame is sent. */
uint32_t syn_frame_reserve(syn_link *link);
void syn_tell_at(syn_link *link, uint32_t place);

/** Adds entries of one edit to the open frame. `spared` is not sent them, and may be NULL. */
void syn_frame_add_effects(syn_space *space, const syn_entry *entries, uint32_t count,
                           syn_link *spared);

/** Notes that the link's view has records to send. */
void syn_frame_list(syn_link *link);

/** Follows a change of the space's types, or a purge. */
void syn_frames_note_types(syn_space *space);

bool syn_frames_are_empty(const syn_space *space);

/** Whether the open frame has more for the link of the server's own runner. */
bool syn_frames_owe(const syn_link *link);

/** Queues the open frame so far for the server's own runner, if it has something for that alone. */
void syn_frames_send_ahead(syn_space *space);

/** Queues the open frames, and gives for how many peers. */
uint32_t syn_frames_send(syn_space *space);

/** Drops what the link has not been sent of its frame, and its view. It gets no more frames until
 * it has had a snapshot. */
void syn_link_leave_frames(syn_link *link);

/** The same, after sending its frame so far, whose messages a snapshot would not repeat. */
void syn_link_finish_frames(syn_link *link);

/** Prepares for the snapshot of a link that gets everything. */
void syn_frames_begin_snapshot(syn_space *space);

/** Ends a snapshot with what a reader of frames must know. The link gets them from then on. */
void syn_frames_end_snapshot(syn_link *link, syn_buffer *out);

/** Moves the definitions and the records of the link's view to `out`. */
void syn_take_view_records(syn_link *link, syn_buffer *out);

/* pace.c: when frames are sent. */

/** When syn_frames_update next has work, or UINT64_MAX. */
uint64_t syn_frames_deadline(const syn_space *space);

/** Queues the open frames, if they are due. */
void syn_frames_update(syn_space *space);

/** Notes that a packet has been queued which waits for this commit. */
void syn_frames_note_wait(syn_space *space, uint64_t commit);

/** Whether only frames that are held back wait for the next commit, which may then wait too. */
bool syn_frames_gather(const syn_space *space);

#endif
