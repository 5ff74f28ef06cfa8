#include "jobs/scene_assets.h"

#include <inttypes.h>

#include "base/base64.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "scene/scan.h"

/* Fixed, so that two exports of one space are the same text. */
enum { BYTES_IN_A_STRING = 3 << 16 };

static void put_uri(syn_json_writer *writer, const syn_digest *digest) {
    syn_json_put_string(writer, syn_text_of(syn_digest_uri(digest).text));
}

void syn_write_asset_heading(syn_buffer *text, const syn_asset_facts *facts, bool is_first) {
    syn_buffer_append_string(text, is_first ? ",\n  \"assets\": [\n    " : ",\n    ");
    syn_json_writer writer = {.buffer = text};
    syn_json_begin_object(&writer, SYN_JSON_INLINE);
    put_uri(syn_json_member(&writer, "uri"), &facts->digest);
    syn_json_put_int(syn_json_member(&writer, "size"), (int64_t)facts->size);
    syn_json_put_string(syn_json_member(&writer, "mediaType"), syn_blob_text(facts->media_type));
    syn_json_begin_array(syn_json_member(&writer, "dependencies"), SYN_JSON_INLINE);
    for (uint32_t index = 0; index < facts->dependencies.list.count; index++) {
        put_uri(&writer, &facts->dependencies.list.items[index]);
    }
    syn_json_end_array(&writer);
    syn_json_end_object(&writer);
}

void syn_write_asset_bytes(syn_buffer *text, syn_buffer *bytes, bool are_last) {
    syn_text left = syn_buffer_text(bytes);
    while (left.length >= (are_last ? 1U : BYTES_IN_A_STRING)) {
        uint32_t length = left.length < BYTES_IN_A_STRING ? left.length : BYTES_IN_A_STRING;
        syn_buffer_append_string(text, ",\n    \"");
        syn_base64_append(text, (syn_text){left.data, length});
        syn_buffer_append_byte(text, '"');
        left = (syn_text){left.data + length, left.length - length};
    }
    if (left.length > 0) {
        memmove(bytes->data, left.data, left.length);
    }
    text->failed |= bytes->failed;
    bytes->length = left.length;
}

void syn_write_assets_end(syn_buffer *text) {
    syn_buffer_append_string(text, "\n  ]");
}

static void read_facts(syn_json *json, syn_asset_facts *facts) {
    static const char *const known[] = {"uri", "size", "mediaType", "dependencies"};
    syn_members members = syn_scan_object(json, "an asset", known, SYN_COUNT_OF(known), 2);
    while (syn_scan_member(json, &members)) {
        syn_read_asset_fact(json, facts);
    }
}

void syn_unpacker_free(syn_unpacker *unpacker) {
    syn_transfer_free(&unpacker->upload);
    syn_json_stream_close(&unpacker->input);
    syn_digest_set_free(&unpacker->mentioned);
    syn_digest_set_free(&unpacker->contained);
    syn_asset_facts_free(&unpacker->facts);
    syn_buffer_free(&unpacker->piece);
    *unpacker = (syn_unpacker){0};
}

static uint64_t bytes_to_come(const syn_unpacker *self) {
    return self->facts.size - self->hash.length;
}

static void read_piece(syn_unpacker *self, syn_json *json) {
    syn_buffer_clear(&self->piece);
    if (json->token != SYN_JSON_STRING) {
        syn_json_fail(json, json->start, "%s lacks %" PRIu64 " of its bytes",
                      syn_digest_uri(&self->facts.digest).text, bytes_to_come(self));
        return;
    }
    syn_buffer_append(&self->piece, json->text.data, json->text.length);
    if (self->piece.failed) {
        syn_json_fail_memory(json);
    } else if (!syn_base64_decode(&self->piece)) {
        syn_json_fail(json, json->start, "this is not base64");
    } else if (self->piece.length > bytes_to_come(self)) {
        syn_json_fail(json, json->start, "%s has more bytes than its size",
                      syn_digest_uri(&self->facts.digest).text);
    }
}

typedef enum step { PASSED, READ_FACTS, READ_PIECE, ENDED } step;

/* It changes nothing that taking the step again, with more text, would get wrong. */
static step take_step(syn_unpacker *self, syn_asset_facts *out_facts) {
    syn_json *json = &self->input.json;
    uint32_t depth = json->depth;
    syn_json_token token = syn_json_next(json);
    if (bytes_to_come(self) > 0) {
        read_piece(self, json);
        return READ_PIECE;
    }
    if (depth == 0 || token <= SYN_JSON_END) {
        return json->depth == 0 ? ENDED : PASSED;
    }
    if (depth == 1 && token == SYN_JSON_ARRAY) {
        self->is_in_assets = strcmp(json->name.data, "assets") == 0;
        return PASSED;
    }
    if (depth == 2 && self->is_in_assets) {
        read_facts(json, out_facts);
        return READ_FACTS;
    }
    uint32_t start = json->start;
    syn_json_skip(json);
    syn_digest_set_scan(&self->mentioned,
                        (syn_text){json->source.data + start, json->offset - start});
    return PASSED;
}

/* This comes before the last bytes are sent, so wrong ones are the scene's fault and no server's.
 */
static void check_digest(syn_unpacker *self) {
    syn_digest digest = syn_sha256_digest(&self->hash);
    if (bytes_to_come(self) == 0 && !syn_digest_equal(&digest, &self->facts.digest)) {
        syn_json_fail(&self->input.json, self->input.json.start,
                      "these are not the bytes of %s; the scene is damaged",
                      syn_digest_uri(&self->facts.digest).text);
    }
}

static void begin_asset(syn_unpacker *self, syn_asset_facts *facts) {
    syn_asset_facts_free(&self->facts);
    self->facts = *facts;
    *facts = (syn_asset_facts){0};
    syn_sha256_begin(&self->hash);
    (void)syn_digest_set_add(&self->contained, &self->facts.digest);
    for (uint32_t index = 0; index < self->facts.dependencies.list.count; index++) {
        (void)syn_digest_set_add(&self->mentioned, &self->facts.dependencies.list.items[index]);
    }
}

static syn_status report_failure(syn_unpacker *self, syn_error *error) {
    syn_json *json = &self->input.json;
    if (json->error.status == SYN_ERR_MEMORY || self->mentioned.failed || self->contained.failed) {
        return syn_error_out_of_memory(error);
    }
    return json->error.status == SYN_OK
               ? SYN_OK
               : syn_scan_explain(error, syn_json_place_at(json, json->error_offset),
                                  json->error_path.text, json->error.text);
}

/* Gives SYN_OK to go on at once, and SYN_DONE at the end. */
static syn_status read_on(syn_unpacker *self, syn_error *error) {
    syn_asset_facts facts = {0};
    syn_json_stream_mark(&self->input);
    step taken = take_step(self, &facts);
    self->is_waiting = syn_json_stream_ran_out(&self->input);
    bool is_sound = !self->is_waiting && self->input.json.error.status == SYN_OK;
    if (is_sound && taken == READ_FACTS) {
        begin_asset(self, &facts);
        check_digest(self);
    } else if (is_sound && taken == READ_PIECE) {
        syn_sha256_add(&self->hash, self->piece.data, self->piece.length);
        check_digest(self);
    }
    syn_asset_facts_free(&facts);
    SYN_TRY(self->is_waiting ? SYN_PENDING : report_failure(self, error));
    if (taken == READ_FACTS && self->to) {
        return syn_transfer_begin(&self->upload, SYN_TRANSFER_OFFER, self->to, &self->facts, error);
    }
    if (taken == READ_PIECE && syn_transfer_wants_bytes(&self->upload) && self->piece.length > 0) {
        return syn_transfer_write(&self->upload, syn_buffer_text(&self->piece), error);
    }
    return taken == ENDED ? SYN_DONE : SYN_OK;
}

syn_status syn_unpacker_run(syn_unpacker *unpacker, uint32_t wait_ms, syn_error *error) {
    syn_transfer *upload = &unpacker->upload;
    syn_status status = SYN_OK;
    unpacker->is_busy = true;
    while (status == SYN_OK) {
        if (upload->kind == SYN_TRANSFER_NONE || syn_transfer_wants_bytes(upload)) {
            status = unpacker->is_waiting ? SYN_PENDING : read_on(unpacker, error);
        } else {
            status = syn_transfer_poll(upload, wait_ms, error);
            unpacker->is_busy = upload->has_moved;
        }
    }
    return status == SYN_DONE ? SYN_OK : status;
}
