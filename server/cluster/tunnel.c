#include "cluster/tunnel.h"

#include "space/space.h"

enum {
    FORMAT = 1,
    HEADER_BYTES = 34,
    LENGTH_BYTES = 4,
    WINDOW_BYTES = 256 << 10,
    /** More than a sender that keeps to the window can have outstanding. */
    MAX_UNCONSUMED_BYTES = WINDOW_BYTES + 4 * SYN_MAX_WIRE_BYTES,
    HEARTBEAT_MS = 1000,
    SILENCE_MS = 3000
};

syn_datagram_header syn_read_datagram_header(syn_reader *datagram) {
    if (syn_read_byte(datagram) != FORMAT) {
        syn_reader_fail(datagram);
    }
    syn_datagram_header header = {.flags = syn_read_byte(datagram)};
    header.sender = syn_read_fixed(datagram, 8);
    header.tunnel = syn_read_fixed(datagram, 8);
    header.offset = syn_read_fixed(datagram, 8);
    header.consumed = syn_read_fixed(datagram, 8);
    return header;
}

/** Sends the outbox, in one datagram at least. Out of memory, the far end sees a gap or silence. */
static void send_outbox(syn_tunnel *tunnel, bool is_last) {
    syn_channel *channel = tunnel->channel;
    syn_buffer datagram = {0};
    uint32_t most = channel->max_bytes - HEADER_BYTES;
    uint32_t done = 0;
    do {
        uint32_t left = syn_short_length(&tunnel->outbox) - done;
        uint32_t length = left < most ? left : most;
        syn_buffer_clear(&datagram);
        syn_buffer_append_byte(&datagram, FORMAT);
        syn_buffer_append_byte(&datagram, (tunnel->leads_to_owner ? SYN_PARCEL_TO_OWNER : 0) |
                                              (is_last && length == left ? SYN_PARCEL_LAST : 0));
        syn_write_fixed(&datagram, channel->node, 8);
        syn_write_fixed(&datagram, tunnel->number, 8);
        syn_write_fixed(&datagram, tunnel->sent + done, 8);
        syn_write_fixed(&datagram, tunnel->consumed, 8);
        if (length > 0) {
            syn_buffer_append(&datagram, tunnel->outbox.data + done, length);
        }
        if (!datagram.failed) {
            channel->send(channel, tunnel->far_node, datagram.data, syn_short_length(&datagram));
        }
        done += length;
    } while (done < tunnel->outbox.length);
    tunnel->sent += done;
    tunnel->reported = tunnel->consumed;
    syn_buffer_recycle(&tunnel->outbox);
    syn_buffer_free(&datagram);
}

void syn_tunnel_end(syn_tunnel *tunnel) {
    if (!tunnel->has_ended) {
        tunnel->has_ended = true;
        send_outbox(tunnel, true);
    }
}

void syn_tunnel_flush(syn_tunnel *tunnel, uint64_t now) {
    if (now >= tunnel->heard_at + SILENCE_MS) {
        syn_tunnel_end(tunnel);
    }
    bool is_due = tunnel->outbox.length > 0 || now >= tunnel->spoke_at + HEARTBEAT_MS ||
                  tunnel->consumed - tunnel->reported >= WINDOW_BYTES / 4;
    if (is_due && !tunnel->has_ended) {
        tunnel->spoke_at = now;
        send_outbox(tunnel, false);
    }
}

bool syn_tunnel_has_room(const syn_tunnel *tunnel) {
    return tunnel->sent + tunnel->outbox.length - tunnel->sent_and_consumed < WINDOW_BYTES;
}

void syn_tunnel_put(syn_tunnel *tunnel, const uint8_t *bytes, uint32_t length) {
    if (tunnel->has_ended) {
        return;
    }
    if (!syn_buffer_reserve(&tunnel->outbox, (size_t)length + LENGTH_BYTES)) {
        syn_tunnel_end(tunnel);
        return;
    }
    syn_write_fixed(&tunnel->outbox, length, LENGTH_BYTES);
    syn_buffer_append(&tunnel->outbox, bytes, length);
}

/** Drops what was taken once it is half of the inbox, and keeps headroom before the rest. */
static bool keep(syn_tunnel *tunnel, syn_reader bytes) {
    syn_buffer *inbox = &tunnel->inbox;
    uint32_t unread = syn_short_length(inbox) - tunnel->inbox_start;
    if (!syn_buffer_reserve(inbox, (size_t)bytes.left + SYN_LINK_HEADROOM)) {
        return false;
    }
    if (tunnel->inbox_start >= unread) {
        memmove(inbox->data + SYN_LINK_HEADROOM, inbox->data + tunnel->inbox_start, unread);
        tunnel->inbox_start = SYN_LINK_HEADROOM;
        inbox->length = SYN_LINK_HEADROOM + unread;
    }
    syn_buffer_append(inbox, bytes.at, bytes.left);
    tunnel->received += bytes.left;
    return true;
}

void syn_tunnel_accept(syn_tunnel *tunnel, const syn_datagram_header *header, syn_reader bytes,
                       uint64_t now) {
    if (tunnel->has_ended) {
        return;
    }
    if (header->offset != tunnel->received || header->consumed > tunnel->sent ||
        tunnel->received - tunnel->consumed > MAX_UNCONSUMED_BYTES ||
        (bytes.left > 0 && !keep(tunnel, bytes))) {
        syn_tunnel_end(tunnel);
        return;
    }
    tunnel->heard_at = now;
    tunnel->sent_and_consumed = header->consumed;
    tunnel->has_ended = header->flags & SYN_PARCEL_LAST;
}

bool syn_tunnel_peek(syn_tunnel *tunnel, uint8_t **out_bytes, uint32_t *out_length) {
    uint32_t unread = syn_short_length(&tunnel->inbox) - tunnel->inbox_start;
    if (unread < LENGTH_BYTES) {
        return false;
    }
    uint8_t *start = tunnel->inbox.data + tunnel->inbox_start;
    syn_reader reader = syn_reader_of(start, unread);
    *out_length = tunnel->peeked = (uint32_t)syn_read_fixed(&reader, LENGTH_BYTES);
    *out_bytes = start + LENGTH_BYTES;
    return tunnel->peeked <= reader.left;
}

void syn_tunnel_pop(syn_tunnel *tunnel) {
    tunnel->inbox_start += LENGTH_BYTES + tunnel->peeked;
    tunnel->consumed += LENGTH_BYTES + tunnel->peeked;
    if (tunnel->inbox_start == tunnel->inbox.length) {
        syn_buffer_recycle(&tunnel->inbox);
        tunnel->inbox_start = 0;
    }
}

void syn_tunnel_free(syn_tunnel *tunnel) {
    syn_buffer_free(&tunnel->inbox);
    syn_buffer_free(&tunnel->outbox);
}
