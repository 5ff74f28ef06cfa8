/* From a space to the bytes of a version, and back. */
#include "base/asset_uri.h"
#include "base/hash.h"
#include "space/state.h"

static void mark_assets(const syn_buffer *bytes, syn_buffer *marks) {
    syn_digest digest;
    syn_buffer_clear(marks);
    for (size_t offset = 0; syn_find_asset_uri(bytes->data, bytes->length, &offset, &digest);) {
        syn_buffer_append(marks, digest.bytes, SYN_ASSET_MARK_BYTES);
    }
    if (marks->length == 0) {
        return;
    }
    qsort(marks->data, marks->length / SYN_ASSET_MARK_BYTES, SYN_ASSET_MARK_BYTES,
          syn_compare_asset_marks);
    uint8_t *last = marks->data;
    for (const uint8_t *each = last; each < marks->data + marks->length;
         each += SYN_ASSET_MARK_BYTES) {
        if (syn_compare_asset_marks(each, last) != 0) {
            last += SYN_ASSET_MARK_BYTES;
            memmove(last, each, SYN_ASSET_MARK_BYTES);
        }
    }
    marks->length = (size_t)(last - marks->data) + SYN_ASSET_MARK_BYTES;
}

bool syn_version_capture(syn_space *space, syn_space *source, syn_kept_version *version) {
    syn_buffer_clear(&version->unsaved);
    syn_write_version_bytes(source, &version->unsaved);
    mark_assets(&version->unsaved, &version->assets);
    version->length = version->unsaved.length;
    version->purges_done = space->versions.purges.count;
    return syn_space_survives(space, !version->unsaved.failed && !version->assets.failed);
}

/* It takes nothing from the server's files, and is never saved or joined. */
syn_status syn_version_open(syn_space *space, const syn_kept_version *version,
                            const syn_errand *read, syn_space **out_opened, bool *out_is_purged,
                            syn_error *error) {
    syn_space_config config = space->config;
    config.log_error = NULL;
    config.runs_scripts = false;
    /* With the space's own seed it would draw ids again that the version has. */
    config.seed[0] = syn_mix(config.seed[0] + version->id);
    config.seed[1] = syn_mix(config.seed[1] + version->id);
    SYN_TRY(syn_space_create(&config, out_opened, error));
    syn_space *opened = *out_opened;
    SYN_TRY(syn_space_load(opened, read->bytes, read->length, error));
    syn_space_set_time(opened, space->now);
    syn_set_recorder(opened->world, (syn_recorder){.self = opened, .record = syn_record_effects});
    syn_carried_place(opened);
    for (uint32_t index = version->purges_done; index < space->versions.purges.count; index++) {
        syn_purged purged = space->versions.purges.items[index];
        syn_status status = syn_purge_contents(opened, purged.type_id, purged.key);
        if (status != SYN_OK && status != SYN_ERR_NOT_FOUND) {
            return syn_error_set(error, status, "%s", opened->world->error.text);
        }
        *out_is_purged |= status == SYN_OK;
    }
    if (opened->has_stopped) {
        *error = opened->reason;
    }
    return opened->reason.status;
}

/* As a move, the group is refused whole where a value would be dropped alone. */
void syn_write_restore(const syn_space *opened, syn_buffer *out) {
    syn_encoder encoder;
    syn_encoder_init(&encoder, opened->world, SYN_FOR_SERVER);
    size_t start = syn_record_begin(out, SYN_RECORD_GROUP);
    syn_write_number(out, SYN_GROUP_MOVE);
    syn_encoder_begin(&encoder, 0);
    syn_buffer_append_byte(out, SYN_OP_CLEAR);
    syn_encode_copied(&encoder, out, true);
    syn_encode_world(&encoder, out);
    syn_record_end(out, start);
    if (encoder.definitions.length > 0) {
        syn_buffer_prepend(out, encoder.definitions.data, encoder.definitions.length);
    }
    out->failed |= encoder.definitions.failed;
    syn_encoder_reset(&encoder);
}
