/* The messages that open and end a link, and the parts in which long ones travel. */
#ifndef SYN_WIRE_MESSAGES_H
#define SYN_WIRE_MESSAGES_H

#include "base/error.h"
#include "base/identity.h"
#include "wire/bytes.h"

/* These fail the reader for a role that is unknown, and for groups beyond the limits. */
syn_role syn_read_role(syn_reader *reader);
syn_text syn_read_groups(syn_reader *reader);
syn_identity syn_read_identity(syn_reader *reader);

void syn_write_identity(syn_buffer *out, const syn_identity *identity);

typedef struct syn_hello {
    uint32_t version;
    syn_text token;
    syn_id session; /**< A secret that the client chose. */
    uint32_t flags; /**< The SYN_PEER and the SYN_HELLO flags. */
    syn_text name;
    syn_identity acts_as;  /**< With SYN_HELLO_ACTS_AS. An empty user stands for the token's. */
    syn_peer former_peer;  /**< With SYN_HELLO_RETURNS. */
    syn_text version_name; /**< With SYN_HELLO_VERSION: a name, or an id in digits. */
    syn_reader interest;   /**< When read: all that follows. */
} syn_hello;

/** The interest is the caller's to write next. */
void syn_write_hello(syn_buffer *out, const syn_hello *hello);

/** Writes an interest that selects nothing. */
void syn_write_empty_interest(syn_buffer *out);

/** Reads a whole message. False unless it is a hello of this version. Only `version` is then set,
 * to 0 if the message is no hello of any. */
bool syn_read_hello(const uint8_t *bytes, size_t length, syn_hello *out_hello);

/** Gives the token of a hello, so that a server can judge it before it loads a space. */
bool syn_hello_token(const uint8_t *bytes, uint32_t length, syn_text *out_token);

/** The head of a snapshot. Records follow it. */
typedef struct syn_welcome {
    syn_peer peer;
    uint32_t life; /**< Changes when the session's entities have been dropped. */
    uint64_t last_batch;
    uint64_t time;
    uint32_t silence_ms;
    uint64_t max_batch_bytes;
    uint32_t flags; /**< The SYN_WELCOME flags. */
} syn_welcome;

void syn_write_welcome(syn_buffer *out, const syn_welcome *welcome);

/** Reads what follows the kind. */
syn_welcome syn_read_welcome(syn_reader *reader);

/** `retry` says whether the client should connect again. */
void syn_write_goodbye(syn_buffer *out, syn_status status, bool retry, const char *reason);

/** Reads what follows the kind, and gives `retry`. */
bool syn_read_goodbye(syn_reader *reader, syn_error *out_reason);

/** One WebSocket message: `kind` unless it is 0, then the bytes. */
typedef struct syn_piece {
    uint8_t kind;
    const uint8_t *bytes;
    uint32_t length;
} syn_piece;

/** Cuts the next piece from a message. Start `*offset` at 0, and go on until it is `length`. */
syn_piece syn_next_piece(const uint8_t *message, size_t length, size_t *offset);

/** The same for the rest of a message whose first part has gone ahead. */
syn_piece syn_next_later_part(const uint8_t *rest, size_t length, size_t *offset);

/** Takes in one WebSocket message. Gives SYN_OK and a whole message, which lives until `parts` or
 * the bytes change, or SYN_PENDING. Whatever is not a later part drops the parts before it. */
syn_status syn_assemble(syn_buffer *parts, const uint8_t *bytes, uint32_t length, uint64_t limit,
                        syn_reader *out_message, syn_error *error);

#endif
