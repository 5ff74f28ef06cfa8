/* GET and HEAD of an asset's bytes, with ranges and validators as in RFC 9110. */
#include <inttypes.h>
#include <stdio.h>

#include "base/asset_uri.h"
#include "base/text.h"
#include "front/asset_route.h"

/** An asset comes from a user, and shares its origin with the inspector. Opened as a page, it is
 * saved; if a browser shows it anyway, it has no origin and runs nothing. */
#define INERT_HEADERS                                                                              \
    "Content-Security-Policy: sandbox; default-src 'none'\r\n"                                     \
    "Content-Disposition: attachment\r\n"

typedef struct part {
    const char *status;
    uint64_t first;
    uint64_t length;
    bool is_range;
} part;

/** Any but one well-formed range is ignored, which asks for the whole. */
static part read_range(syn_text range, uint64_t size) {
    part whole = {"200 OK", 0, size, false};
    const char *dash = syn_take_prefix(&range, "bytes=") ? strchr(range.data, '-') : NULL;
    if (!dash) {
        return whole;
    }
    syn_text before = {range.data, (uint32_t)(dash - range.data)};
    syn_text after = syn_text_of(dash + 1);
    uint64_t first = 0;
    uint64_t last = UINT64_MAX;
    if ((before.length > 0 && !syn_text_to_unsigned(before, &first)) ||
        ((after.length > 0 || before.length == 0) && !syn_text_to_unsigned(after, &last)) ||
        last < first) {
        return whole;
    }
    if (before.length == 0) {
        first = last < size ? size - last : 0;
        last = UINT64_MAX;
    }
    if (first >= size) {
        return (part){"416 Range Not Satisfiable", 0, 0, true};
    }
    return (part){"206 Partial Content", first, (last < size ? last + 1 : size) - first, true};
}

static part choose_part(const syn_web_request *request, const char *tag, uint64_t size) {
    char text[1024];
    if (syn_web_header(request, WSI_TOKEN_HTTP_IF_NONE_MATCH, text, sizeof text) &&
        (strstr(text, tag) || strcmp(text, "*") == 0)) {
        return (part){"304 Not Modified", 0, size, false};
    }
    bool has_same = !syn_web_has(request, WSI_TOKEN_HTTP_IF_RANGE) ||
                    (syn_web_header(request, WSI_TOKEN_HTTP_IF_RANGE, text, sizeof text) &&
                     strcmp(text, tag) == 0);
    bool has_range = has_same && syn_web_header(request, WSI_TOKEN_HTTP_RANGE, text, sizeof text);
    return read_range(syn_text_of(has_range ? text : ""), size);
}

/** Leaves the head in `bytes`, and in the transfer which of the asset's bytes follow it. */
static void write_head(syn_asset_request *self) {
    syn_asset_transfer *transfer = self->transfer;
    uint64_t size = transfer->object.size;
    char tag[SYN_DIGEST_DIGITS + 3];
    (void)snprintf(tag, sizeof tag, "\"%.64s\"", syn_digest_hex(&transfer->asset).text);
    part chosen = choose_part(self->request, tag, size);
    /* A shared cache may keep only what its URL alone gives the right to, and only for so long. */
    char caching[64] = "private, max-age=31536000, immutable";
    if (self->signed_for > 0) {
        (void)snprintf(caching, sizeof caching, "public, max-age=%" PRIu64 ", immutable",
                       self->signed_for);
    }
    bool is_refusal = chosen.status[0] == '4';
    syn_web_head head = {chosen.status, syn_media_type_to_serve(&transfer->object.media_type),
                         chosen.length, is_refusal ? NULL : caching};
    syn_web_begin_head(self->request, head, &self->bytes);
    if (is_refusal) {
        syn_buffer_format(&self->bytes, "Content-Range: bytes */%" PRIu64 "\r\n", size);
    } else if (chosen.is_range) {
        syn_buffer_format(&self->bytes,
                          "Content-Range: bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64 "\r\n",
                          chosen.first, chosen.first + chosen.length - 1, size);
    }
    syn_buffer_format(&self->bytes,
                      "ETag: %s\r\nAccept-Ranges: bytes\r\n" INERT_HEADERS
                      "Access-Control-Expose-Headers: Accept-Ranges, Content-Range, ETag\r\n\r\n",
                      tag);
    transfer->first = chosen.first;
    transfer->left = self->request->head_only || chosen.status[0] == '3' ? 0 : chosen.length;
}

static syn_web_progress read_next(syn_asset_request *self) {
    syn_web_begin(&self->transfer->chunk);
    return syn_asset_request_start(self, SYN_STEP_READ);
}

/* The head waits for the first piece, so that a store which fails at once gets a status of its own.
 * The next piece is read only when the socket has taken the last. */
syn_web_progress syn_download_advance(syn_web_answer *answer) {
    syn_asset_request *self = (syn_asset_request *)answer;
    syn_asset_transfer *transfer = self->transfer;
    if (!self->has_begun) {
        return syn_asset_request_start(self, SYN_STEP_FIND);
    }
    if (transfer->is_busy) {
        return SYN_WEB_WORKS;
    }
    if (transfer->outcome.status != SYN_OK) {
        return self->has_sent_head ? SYN_WEB_BROKEN : syn_asset_request_conclude(self);
    }
    if (!self->has_sent_head && self->bytes.length == 0) {
        write_head(self);
    }
    if (transfer->chunk.length == 0 && transfer->left > 0) {
        return read_next(self);
    }
    bool sent = syn_web_send(self->request, self->has_sent_head ? &transfer->chunk : &self->bytes);
    self->has_sent_head = true;
    if (!sent) {
        return SYN_WEB_BROKEN;
    }
    return transfer->chunk.length > 0 || transfer->left > 0 ? SYN_WEB_WROTE : SYN_WEB_DONE;
}
