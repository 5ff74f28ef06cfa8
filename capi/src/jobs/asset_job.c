/* Naming, uploading and fetching one asset, and asking for its URL. */
#include "jobs/asset_job.h"

#include "syntity/asset.h"

static syn_asset_job *own(syn_job *job) {
    return (syn_asset_job *)job;
}

static syn_status finish_hashing(syn_asset_job *self) {
    syn_job *job = &self->job;
    self->facts.digest = syn_sha256_digest(&self->hash);
    self->facts.size = job->source_size;
    syn_buffer_append_string(&job->result, syn_digest_uri(&self->facts.digest).text);
    if (!job->remote.address) {
        return SYN_OK;
    }
    job->step = SYN_JOB_UPLOADING;
    return syn_transfer_begin(&self->transfer, SYN_TRANSFER_OFFER, &job->remote, &self->facts,
                              &job->error);
}

syn_status syn_asset_job_advance(syn_job *job, uint32_t wait_ms) {
    syn_asset_job *self = own(job);
    if (job->step == SYN_JOB_HASHING) {
        return self->hash.length < job->source_size ? SYN_PENDING : finish_hashing(self);
    }
    syn_buffer *answer = &self->transfer.answer;
    bool signs = self->transfer.kind == SYN_TRANSFER_SIGN;
    syn_status status = syn_transfer_poll(&self->transfer, wait_ms, &job->error);
    if (signs) {
        syn_buffer_append(&job->result, answer->data, answer->length);
        syn_buffer_clear(answer);
    }
    return answer->length > INT32_MAX
               ? syn_error_set(&job->error, SYN_ERR_LIMIT,
                               "the asset is too large to hold at once; fetch it to a file")
               : status;
}

void syn_asset_job_describe(const syn_job *job, syn_job_progress *progress) {
    const syn_asset_job *self = (const syn_asset_job *)job;
    const syn_transfer *transfer = &self->transfer;
    bool is_hashing = job->step == SYN_JOB_HASHING;
    progress->state = transfer->http ? SYN_CONNECTION_CONNECTED : SYN_CONNECTION_CLOSED;
    progress->is_busy = is_hashing || transfer->has_moved;
    progress->sent_bytes = is_hashing ? self->hash.length : syn_transfer_moved_bytes(transfer);
    progress->total_bytes = job->source_size;
    if (transfer->kind == SYN_TRANSFER_FETCH && transfer->state.code == 200) {
        uint64_t size = transfer->state.answer_size;
        progress->total_bytes = size >= progress->sent_bytes ? size : 0;
    }
    progress->fraction = syn_fraction(progress->sent_bytes, progress->total_bytes);
    if (job->outcome == SYN_OK) {
        progress->total_bytes = progress->sent_bytes = job->source_size + transfer->received.length;
        progress->fraction = 1;
    }
    if (is_hashing || syn_transfer_wants_bytes(transfer)) {
        progress->wanted_offset = is_hashing ? self->hash.length : transfer->written_bytes;
        uint64_t left = job->source_size - progress->wanted_offset;
        progress->wanted_bytes =
            left < SYN_HTTP_PIECE_BYTES ? (uint32_t)left : SYN_HTTP_PIECE_BYTES;
    }
}

syn_status syn_asset_job_supply(syn_job *job, syn_text bytes) {
    if (job->step != SYN_JOB_HASHING) {
        return syn_transfer_write(&own(job)->transfer, bytes, &job->error);
    }
    syn_sha256_add(&own(job)->hash, bytes.data, bytes.length);
    return SYN_OK;
}

void syn_asset_job_close(syn_job *job) {
    syn_transfer_free(&own(job)->transfer);
    syn_asset_facts_free(&own(job)->facts);
}

static const syn_job_type asset_job = {sizeof(syn_asset_job), syn_asset_job_advance,
                                       syn_asset_job_describe, syn_asset_job_supply,
                                       syn_asset_job_close};

/* Uploading. */

static syn_status read_dependencies(syn_asset_job *self, syn_text list) {
    for (uint32_t start = 0, end = 0; list.length > 0 && start <= list.length; start = end + 1) {
        const char *comma = memchr(list.data + start, ',', list.length - start);
        end = comma ? (uint32_t)(comma - list.data) : list.length;
        syn_digest digest;
        SYN_TRY(syn_read_asset_uri((syn_text){list.data + start, end - start}, &digest,
                                   &self->job.error));
        (void)syn_digest_set_add(&self->facts.dependencies, &digest);
    }
    return self->facts.dependencies.failed ? syn_error_out_of_memory(&self->job.error) : SYN_OK;
}

static syn_status prepare_upload(syn_asset_job *self, const syn_upload *upload) {
    syn_error *error = &self->job.error;
    SYN_TRY(syn_remote_of_world(&self->job.remote, upload->world, error));
    SYN_TRY(syn_require_uploader(upload->world, error));
    SYN_TRY(syn_asset_facts_set_media_type(&self->facts, upload->media_type, error));
    SYN_TRY(read_dependencies(self, upload->dependencies));
    return SYN_PENDING;
}

static bool is_given(syn_text text) {
    return text.data || text.length == 0;
}

syn_status syn_start_upload(const syn_job_type *type, const syn_upload *upload,
                            const syn_job_source *source, syn_job **out_job) {
    SYN_TRY(
        syn_job_check_start(out_job, !upload || (upload->world && is_given(upload->media_type) &&
                                                 is_given(upload->dependencies))));
    SYN_TRY(syn_job_create(type, upload ? upload->options : NULL, source, out_job));
    syn_job *job = *out_job;
    job->step = SYN_JOB_HASHING;
    syn_sha256_begin(&own(job)->hash);
    if (upload && job->outcome == SYN_PENDING) {
        syn_job_settle(job, prepare_upload(own(job), upload));
    }
    return SYN_OK;
}

syn_status syn_job_upload_asset(syn_world *world, const char *media_type,
                                uint32_t media_type_length, const char *dependencies,
                                uint32_t dependencies_length, const syn_job_options *options,
                                const uint8_t *bytes, uint32_t byte_count, syn_job **out_job) {
    SYN_TRY(syn_job_check_start(out_job, bytes || !byte_count));
    syn_upload upload = {
        world, {media_type, media_type_length}, {dependencies, dependencies_length}, options};
    return syn_start_upload(&asset_job, &upload, &(syn_job_source){bytes, byte_count}, out_job);
}

syn_status syn_job_upload_asset_stream(syn_world *world, const char *media_type,
                                       uint32_t media_type_length, const char *dependencies,
                                       uint32_t dependencies_length, const syn_job_options *options,
                                       uint64_t asset_size, syn_job **out_job) {
    syn_upload upload = {
        world, {media_type, media_type_length}, {dependencies, dependencies_length}, options};
    return syn_start_upload(&asset_job, &upload, &(syn_job_source){NULL, asset_size}, out_job);
}

syn_status syn_job_asset_uri(const uint8_t *bytes, uint32_t byte_count, syn_job **out_job) {
    SYN_TRY(syn_job_check_start(out_job, bytes || !byte_count));
    return syn_start_upload(&asset_job, NULL, &(syn_job_source){bytes, byte_count}, out_job);
}

syn_status syn_job_asset_uri_stream(uint64_t asset_size, syn_job **out_job) {
    return syn_start_upload(&asset_job, NULL, &(syn_job_source){NULL, asset_size}, out_job);
}

/* Fetching. */

static syn_status begin_download(syn_asset_job *self, syn_transfer_kind kind,
                                 const syn_world *world, syn_text uri) {
    syn_job *job = &self->job;
    SYN_TRY(syn_remote_of_world(&job->remote, world, &job->error));
    SYN_TRY(syn_read_asset_uri(uri, &self->facts.digest, &job->error));
    return syn_transfer_begin(&self->transfer, kind, &job->remote, &self->facts, &job->error);
}

syn_status syn_start_download(const syn_job_type *type, syn_transfer_kind kind, syn_world *world,
                              syn_text uri, const syn_job_options *options, syn_job **out_job) {
    SYN_TRY(syn_job_check_start(out_job, world && is_given(uri)));
    SYN_TRY(syn_job_create(type, options, NULL, out_job));
    syn_job *job = *out_job;
    job->step = SYN_JOB_FETCHING;
    if (job->outcome == SYN_PENDING) {
        syn_job_settle(job, begin_download(own(job), kind, world, uri));
    }
    return SYN_OK;
}

syn_status syn_job_fetch_asset(syn_world *world, const char *uri, uint32_t uri_length,
                               const syn_job_options *options, syn_job **out_job) {
    return syn_start_download(&asset_job, SYN_TRANSFER_FETCH, world, (syn_text){uri, uri_length},
                              options, out_job);
}

syn_status syn_job_asset_url(syn_world *world, const char *uri, uint32_t uri_length,
                             const syn_job_options *options, syn_job **out_job) {
    return syn_start_download(&asset_job, SYN_TRANSFER_SIGN, world, (syn_text){uri, uri_length},
                              options, out_job);
}

syn_status syn_job_take_bytes(syn_job *job, syn_text *out_data) {
    if (!job || !out_data || job->outcome < 0) {
        return job && out_data ? job->outcome : SYN_ERR_ARGUMENT;
    }
    *out_data = (syn_text){"", 0};
    if (job->type == &asset_job) {
        syn_buffer *answer = &own(job)->transfer.answer;
        *out_data = syn_buffer_text(answer);
        if (answer->failed) {
            return syn_job_settle(job, syn_error_out_of_memory(&job->error));
        }
        syn_buffer_clear(answer);
    }
    return SYN_OK;
}
