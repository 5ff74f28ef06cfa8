/* What peers are sent: frames of changes, the same for all but for private parts, and snapshots.
 * The state of both belongs to frames.c. */
#ifndef SYN_SERVER_SPACE_FRAMES_H
#define SYN_SERVER_SPACE_FRAMES_H

#include "space/space.h"
#include "space/stream.h"

/** Records for one link alone, and where they go among those of the open frame. */
typedef struct syn_private_part {
    size_t position;
    size_t start; /**< In the link's `private_bytes`. */
    size_t length;
} syn_private_part;

typedef struct syn_link_frames {
    SYN_ARRAY(syn_private_part) private_parts;
    syn_buffer private_bytes;
    uint32_t schema_version; /**< As of its last snapshot. */
    bool has_imported;       /**< It no longer follows the space, and needs only its answers. */
    bool is_behind;          /**< It gets no frames until it has had a snapshot. */
} syn_link_frames;

typedef struct syn_frames {
    syn_stream open;
    size_t definitions_sent;
    bool has_private_parts;
    uint64_t next_at; /**< The send interval holds the open frame back until then. */
} syn_frames;

/* frames.c */

void syn_frames_init(syn_space *space);
void syn_frames_free(syn_space *space);
void syn_link_free_frames(syn_link *link);

/** The open frame, to add effects to. */
syn_stream *syn_frame_stream(syn_space *space);

/** Where to write any other record that every peer gets. */
syn_buffer *syn_frame_records(syn_space *space);

/** Opens a place in the frame for records that this link alone gets, and gives its index. */
uint32_t syn_private_open(syn_link *link);

/** Gives where to write the records of that place, until syn_private_end. */
syn_buffer *syn_private_begin(syn_link *link, uint32_t index);
void syn_private_end(syn_link *link, uint32_t index);

/** When syn_frames_update next has work, or UINT64_MAX. */
uint64_t syn_frames_deadline(const syn_space *space);

/** Queues the open frame for every link, if it is due. */
void syn_frames_update(syn_space *space);

/** Drops the link's part of the open frame, and gives it no frames until it has had a snapshot. */
void syn_link_leave_frames(syn_link *link);

/** Sends the open frame to all other links, since the snapshot that this one gets will cover it. */
void syn_frames_begin_snapshot(syn_link *link);

/** Completes and sends the snapshot in the space's `scratch`. The link gets frames from then on. */
void syn_frames_end_snapshot(syn_link *link);

/** Answers a READY, from a link that fell behind or could not follow a change of the schema. */
void syn_handle_ready(syn_link *link);

/* snapshots.c */

void syn_send_snapshot(syn_link *link);

#endif
