#include "net/framer.h"

#include "base/hash.h"
#include "base/text.h"

enum { FINAL = 0x80, RESERVED_BITS = 0x70, OPCODE_BITS = 0x0F, MASKED = 0x80, LENGTH_BITS = 0x7F };
enum { CONTINUATION = 0, TEXT = 1, BINARY = 2, CLOSE = 8, PING = 9, PONG = 10 };
enum { LENGTH_IN_2_BYTES = 126, LENGTH_IN_8_BYTES = 127 };
enum {
    CODE_NORMAL = 1000,
    CODE_PROTOCOL_ERROR = 1002,
    CODE_ABSENT = 1005,
    CODE_TOO_BIG = 1009,
    CODE_INTERNAL_ERROR = 1011
};

enum {
    PREFIX_BYTES = sizeof(uint32_t),
    /** A buffer that grew past this for a snapshot is not kept. */
    KEPT_BYTES = 1 << 20
};

void syn_framer_free(syn_framer *framer) {
    syn_buffer_free(&framer->inbox);
    syn_buffer_free(&framer->outbox);
}

static void drop_start(syn_buffer *buffer, uint32_t length) {
    buffer->length -= length;
    memmove(buffer->data, buffer->data + length, buffer->length);
    if (buffer->length == 0 && buffer->capacity > KEPT_BYTES) {
        syn_buffer_free(buffer);
    }
}

static void close_with(syn_framer *framer, uint32_t code) {
    if (!framer->closing) {
        framer->closing = true;
        framer->answer = (syn_control_frame){CLOSE, 2, {(uint8_t)(code >> 8), (uint8_t)code}};
    }
}

void syn_framer_close(syn_framer *framer) {
    close_with(framer, CODE_NORMAL);
}

/* Reading. */

static syn_status malformed(const char *fault, syn_error *error) {
    return syn_error_set(error, SYN_ERR_PROTOCOL, "the server sent a malformed WebSocket frame: %s",
                         fault);
}

static syn_status check_inbox(const syn_framer *framer, syn_error *error) {
    return framer->inbox.failed ? syn_error_set(error, SYN_ERR_MEMORY, "out of memory") : SYN_OK;
}

static uint64_t read_big_endian(const uint8_t *bytes, uint32_t count) {
    uint64_t number = 0;
    for (uint32_t index = 0; index < count; index++) {
        number = number << 8 | bytes[index];
    }
    return number;
}

/** As far as the bytes so far tell. */
static uint32_t header_size(const syn_framer *framer) {
    uint32_t length = framer->header_length < 2 ? 0 : framer->header[1] & LENGTH_BITS;
    return 2 + (length == LENGTH_IN_2_BYTES ? 2 : 0) + (length == LENGTH_IN_8_BYTES ? 8 : 0);
}

static uint32_t size_of_length(uint64_t length) {
    return length < LENGTH_IN_2_BYTES ? 0 : (length <= UINT16_MAX ? 2 : 8);
}

static uint32_t arriving_length(const syn_framer *framer) {
    return syn_short_length(&framer->inbox) - framer->whole - PREFIX_BYTES;
}

static syn_status begin_data(syn_framer *framer, uint32_t opcode, uint64_t length,
                             syn_error *error) {
    bool is_mid_message = framer->inbox.length > framer->whole;
    if (is_mid_message != (opcode == CONTINUATION)) {
        return malformed(is_mid_message ? "it interrupts a message" : "it continues no message",
                         error);
    }
    if (opcode == TEXT) {
        return syn_error_set(error, SYN_ERR_PROTOCOL, "the server sent text, not a binary message");
    }
    if (opcode == BINARY) {
        syn_buffer_append(&framer->inbox, &(uint32_t){0}, PREFIX_BYTES);
        SYN_TRY(check_inbox(framer, error));
    }
    if (length > framer->max_message_bytes - arriving_length(framer)) {
        return syn_error_set(error, SYN_ERR_LIMIT, "the server sent a message over the size limit");
    }
    return SYN_OK;
}

static syn_status begin_frame(syn_framer *framer, syn_error *error) {
    const uint8_t *header = framer->header;
    uint8_t opcode = header[0] & OPCODE_BITS;
    uint32_t extra = framer->header_length - 2;
    uint64_t length = extra ? read_big_endian(header + 2, extra) : header[1] & LENGTH_BITS;
    if (header[0] & RESERVED_BITS) {
        return malformed("it sets a reserved bit", error);
    }
    if (header[1] & MASKED) {
        return malformed("it is masked", error);
    }
    if (extra != size_of_length(length) || length > INT64_MAX) {
        return malformed("its length is in the wrong form", error);
    }
    framer->control.opcode = framer->control.length = 0;
    if (opcode <= BINARY) {
        SYN_TRY(begin_data(framer, opcode, length, error));
    } else if (opcode < CLOSE || opcode > PONG) {
        return malformed("its opcode is unknown", error);
    } else if (!(header[0] & FINAL) || length > SYN_FRAMER_MAX_CONTROL_BYTES) {
        return malformed("it is a control frame, and too long or in pieces", error);
    } else {
        framer->control.opcode = opcode;
    }
    framer->unread = (uint32_t)length;
    return SYN_OK;
}

static bool may_be_sent(uint32_t code) {
    return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
           (code >= 3000 && code <= 4999);
}

static syn_status read_close(syn_framer *framer, syn_error *error) {
    const syn_control_frame *frame = &framer->control;
    uint32_t code = CODE_ABSENT;
    syn_text reason = {0};
    uint32_t offset = 0;
    if (frame->length >= 2) {
        code = (uint32_t)read_big_endian(frame->payload, 2);
        reason = (syn_text){(const char *)frame->payload + 2, frame->length - 2U};
    }
    if (frame->length > 0 && (!may_be_sent(code) || syn_text_fault(reason, &offset))) {
        return malformed("it closes with an invalid code or reason", error);
    }
    close_with(framer, code == CODE_ABSENT ? CODE_NORMAL : code);
    return syn_error_set(error, SYN_ERR_NETWORK,
                         "the server closed the connection with code %u%s%s", code,
                         reason.length ? ": " : "", reason.length ? syn_quote(reason).text : "");
}

static syn_status end_frame(syn_framer *framer, syn_error *error) {
    framer->header_length = 0;
    if (framer->control.opcode == CLOSE) {
        return read_close(framer, error);
    }
    if (framer->control.opcode == PING && !framer->closing) {
        /* Only the latest ping is owed an answer, so a flood of them takes no memory. */
        framer->answer = framer->control;
        framer->answer.opcode = PONG;
    } else if (!framer->control.opcode && framer->header[0] & FINAL) {
        uint32_t length = arriving_length(framer);
        memcpy(framer->inbox.data + framer->whole, &length, PREFIX_BYTES);
        framer->whole = syn_short_length(&framer->inbox);
    }
    return SYN_OK;
}

static syn_status read_payload(syn_framer *framer, const char *bytes, uint32_t length,
                               syn_error *error) {
    syn_control_frame *control = &framer->control;
    framer->unread -= length;
    if (control->opcode) {
        memcpy(control->payload + control->length, bytes, length);
        control->length += (uint8_t)length;
        return SYN_OK;
    }
    syn_buffer_append(&framer->inbox, bytes, length);
    return check_inbox(framer, error);
}

static syn_status read_frames(syn_framer *framer, syn_text bytes, syn_error *error) {
    for (uint32_t done = 0; done < bytes.length;) {
        if (framer->unread > 0) {
            uint32_t left = bytes.length - done;
            uint32_t length = left < framer->unread ? left : framer->unread;
            SYN_TRY(read_payload(framer, bytes.data + done, length, error));
            done += length;
        } else {
            framer->header[framer->header_length++] = (uint8_t)bytes.data[done++];
            if (framer->header_length < header_size(framer)) {
                continue;
            }
            SYN_TRY(begin_frame(framer, error));
        }
        if (framer->unread == 0) {
            SYN_TRY(end_frame(framer, error));
        }
    }
    return SYN_OK;
}

syn_status syn_framer_read(syn_framer *framer, syn_text bytes, syn_error *error) {
    syn_status status = read_frames(framer, bytes, error);
    if (status == SYN_ERR_PROTOCOL) {
        close_with(framer, CODE_PROTOCOL_ERROR);
    } else if (status != SYN_OK) {
        close_with(framer, status == SYN_ERR_LIMIT ? CODE_TOO_BIG : CODE_INTERNAL_ERROR);
    }
    return status;
}

bool syn_framer_receive(syn_framer *framer, const uint8_t **out_bytes, uint32_t *out_length) {
    if (!syn_framer_has_messages(framer)) {
        return false;
    }
    memcpy(out_length, framer->inbox.data + framer->taken, PREFIX_BYTES);
    *out_bytes = framer->inbox.data + framer->taken + PREFIX_BYTES;
    framer->taken += PREFIX_BYTES + *out_length;
    return true;
}

void syn_framer_release(syn_framer *framer) {
    if (framer->taken > 0) {
        drop_start(&framer->inbox, framer->taken);
        framer->whole -= framer->taken;
        framer->taken = 0;
    }
}

/* Writing. */

bool syn_framer_send(syn_framer *framer, const uint8_t *bytes, uint32_t length) {
    if (!syn_buffer_reserve(&framer->outbox, (size_t)PREFIX_BYTES + length)) {
        return false;
    }
    syn_buffer_append(&framer->outbox, &length, PREFIX_BYTES);
    syn_buffer_append(&framer->outbox, bytes, length);
    return true;
}

static bool choose_mask(syn_framer *framer) {
    if (framer->masks_left == 0) {
        if (!syn_random_bytes(framer->masks, sizeof framer->masks)) {
            return false;
        }
        framer->masks_left = sizeof framer->masks;
    }
    framer->masks_left -= (uint32_t)sizeof framer->mask;
    memcpy(framer->mask, framer->masks + framer->masks_left, sizeof framer->mask);
    return true;
}

/** Gives the number of bytes written. */
static uint32_t write_header(const syn_framer *framer, uint8_t opcode, uint64_t length,
                             uint8_t *out_bytes) {
    uint32_t extra = size_of_length(length);
    uint64_t mark = extra == 0 ? length : (extra == 2 ? LENGTH_IN_2_BYTES : LENGTH_IN_8_BYTES);
    out_bytes[0] = FINAL | opcode;
    out_bytes[1] = (uint8_t)(MASKED | mark);
    for (uint32_t index = 0; index < extra; index++) {
        out_bytes[1 + extra - index] = (uint8_t)(length >> (8 * index));
    }
    memcpy(out_bytes + 2 + extra, framer->mask, sizeof framer->mask);
    return 2 + extra + (uint32_t)sizeof framer->mask;
}

static void write_masked(syn_framer *framer, const uint8_t *bytes, uint32_t length,
                         uint8_t *out_bytes) {
    uint8_t twice[8];
    memcpy(twice, framer->mask, 4);
    memcpy(twice + 4, framer->mask, 4);
    uint64_t mask = 0;
    memcpy(&mask, twice, sizeof mask);
    uint32_t done = 0;
    for (uint64_t word = 0; length - done >= sizeof word; done += (uint32_t)sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        word ^= mask;
        memcpy(out_bytes + done, &word, sizeof word);
    }
    for (; done < length; done++) {
        out_bytes[done] = bytes[done] ^ twice[done % 4];
    }
    memcpy(framer->mask, twice + length % 4, 4);
}

/** Writes the answer, or else the header of the next message. Gives the number of bytes. */
static uint32_t start_frame(syn_framer *framer, uint8_t *out_bytes) {
    syn_control_frame *answer = &framer->answer;
    if (answer->opcode) {
        uint32_t size = write_header(framer, answer->opcode, answer->length, out_bytes);
        write_masked(framer, answer->payload, answer->length, out_bytes + size);
        answer->opcode = 0;
        return size + answer->length;
    }
    memcpy(&framer->unwritten, framer->outbox.data + framer->written, PREFIX_BYTES);
    framer->written += PREFIX_BYTES;
    return write_header(framer, BINARY, framer->unwritten, out_bytes);
}

static bool has_frames(const syn_framer *framer) {
    return framer->answer.opcode || (!framer->closing && syn_framer_unwritten(framer) > 0);
}

bool syn_framer_write(syn_framer *framer, uint8_t *bytes, uint32_t capacity, uint32_t *length) {
    for (uint32_t room = capacity - *length; room > 0; room = capacity - *length) {
        if (framer->unwritten > 0) {
            uint32_t count = room < framer->unwritten ? room : framer->unwritten;
            write_masked(framer, framer->outbox.data + framer->written, count, bytes + *length);
            framer->written += count;
            framer->unwritten -= count;
            *length += count;
        } else if (room < SYN_FRAMER_MIN_ROOM || !has_frames(framer)) {
            break;
        } else if (choose_mask(framer)) {
            *length += start_frame(framer, bytes + *length);
        } else {
            return false;
        }
    }
    /* Waiting until half has left keeps the cost of moving the rest linear. */
    if (framer->written > 0 && framer->written >= syn_framer_unwritten(framer)) {
        drop_start(&framer->outbox, framer->written);
        framer->written = 0;
    }
    return true;
}
