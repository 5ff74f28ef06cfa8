/* The client's side of WebSocket framing (RFC 6455, section 5), for binary messages. No I/O. */
#ifndef SYN_NET_FRAMER_H
#define SYN_NET_FRAMER_H

#include "base/buffer.h"
#include "base/error.h"

#define SYN_FRAMER_MAX_CONTROL_BYTES 125

/** The least room in which syn_framer_write always makes progress. */
#define SYN_FRAMER_MIN_ROOM (14 + SYN_FRAMER_MAX_CONTROL_BYTES)

typedef struct syn_control_frame {
    uint8_t opcode; /**< 0 for none. */
    uint8_t length;
    uint8_t payload[SYN_FRAMER_MAX_CONTROL_BYTES];
} syn_control_frame;

/** Zero it, and set `max_message_bytes`. */
typedef struct syn_framer {
    uint32_t max_message_bytes;

    /* Messages, each after its length. Those in [taken, whole) are ready; the rest is arriving. */
    syn_buffer inbox;
    uint32_t taken;
    uint32_t whole;
    uint8_t header[10];
    uint32_t header_length;
    uint32_t unread;           /**< Of the payload that follows a whole header. */
    syn_control_frame control; /**< The one that is arriving. */

    /* Messages, each after its length, not yet masked. Those before `written` have left. */
    syn_buffer outbox;
    uint32_t written;
    uint32_t unwritten; /**< Of the message whose header has left. */
    uint8_t mask[4];    /**< Turned so that it starts at the next byte. */
    syn_control_frame answer;
    bool closing;
    uint8_t masks[256];
    uint32_t masks_left;
} syn_framer;

void syn_framer_free(syn_framer *framer);

/** Takes the next bytes from the server, cut anywhere. A failure, the server's close included, ends
 * the connection: read no more, and write the close frame that is then waiting. */
syn_status syn_framer_read(syn_framer *framer, syn_text bytes, syn_error *error);

/** Takes the next whole message, which lives until the next read or release. False for none. */
bool syn_framer_receive(syn_framer *framer, const uint8_t **out_bytes, uint32_t *out_length);

/** Frees the messages that have been received. */
void syn_framer_release(syn_framer *framer);

/** Queues a copy of a message. False if there is no memory. */
bool syn_framer_send(syn_framer *framer, const uint8_t *bytes, uint32_t length);

/** Has a close frame follow the frame that is being written, in place of all that is queued. */
void syn_framer_close(syn_framer *framer);

/** Appends what it can of the frames that wait, to the `*length` bytes that `bytes` holds. Pongs go
 * before queued messages. False if the system gives no random numbers for a mask. */
bool syn_framer_write(syn_framer *framer, uint8_t *bytes, uint32_t capacity, uint32_t *length);

static inline bool syn_framer_has_messages(const syn_framer *framer) {
    return framer->taken < framer->whole;
}

/** Roughly how many of the queued bytes have yet to be written. */
static inline uint32_t syn_framer_unwritten(const syn_framer *framer) {
    return syn_short_length(&framer->outbox) - framer->written;
}

#endif
