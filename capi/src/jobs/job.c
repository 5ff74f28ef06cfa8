/* What every kind of job does alike. */
#include "jobs/job.h"

#include <inttypes.h>

#include "base/text.h"
#include "syntity/asset.h"

syn_status syn_job_create(const syn_job_type *type, const syn_job_options *options,
                          const syn_job_source *source, syn_job **out_job) {
    syn_job *job = syn_calloc(1, type->size);
    if (!job) {
        return SYN_ERR_MEMORY;
    }
    job->type = type;
    job->outcome = SYN_PENDING;
    if (source) {
        job->source_size = source->size;
        job->is_streamed = !source->bytes;
        syn_buffer_append(&job->source, source->bytes, source->bytes ? (size_t)source->size : 0);
    }
    if (job->source.failed) {
        syn_job_destroy(job);
        return SYN_ERR_MEMORY;
    }
    if (!syn_sized_read(&job->options, sizeof job->options, options)) {
        job->outcome =
            syn_error_set(&job->error, SYN_ERR_ARGUMENT, "the job's options have no size");
    }
    if (job->options.timeout_ms == 0) {
        job->options.timeout_ms = SYN_JOB_TIMEOUT_MS;
    }
    job->remote.timeout_ms = job->options.timeout_ms;
    *out_job = job;
    return SYN_OK;
}

void syn_job_destroy(syn_job *job) {
    if (!job) {
        return;
    }
    job->type->close(job);
    syn_remote_free(&job->remote);
    syn_buffer_free(&job->source);
    syn_buffer_free(&job->result);
    syn_digest_set_free(&job->missing_assets);
    syn_free(job);
}

syn_status syn_job_settle(syn_job *job, syn_status status) {
    job->outcome = status;
    if (status < 0) {
        job->type->close(job);
    }
    return status;
}

syn_job_progress syn_job_describe(const syn_job *job) {
    syn_job_progress progress = {.step = job->step, .state = SYN_CONNECTION_CLOSED};
    job->type->describe(job, &progress);
    if (job->outcome != SYN_PENDING) {
        progress.wanted_bytes = 0;
    }
    return progress;
}

syn_status syn_job_feed(syn_job *job, syn_text piece) {
    if (piece.length > 0) {
        return job->type->supply(job, piece);
    }
    syn_job_progress progress = syn_job_describe(job);
    bool is_scene = job->type->reads_scene;
    return syn_error_set(&job->error, is_scene ? SYN_ERR_SCENE : SYN_ERR_VALUE,
                         "the %s ends after %" PRIu64 " of its %" PRIu64
                         " bytes; it must not change during the %s",
                         is_scene ? "scene" : "asset", progress.wanted_offset, job->source_size,
                         is_scene ? "import" : "upload");
}

syn_status syn_job_supply(syn_job *job, const uint8_t *bytes, uint32_t byte_count) {
    if (!job || (!bytes && byte_count)) {
        return SYN_ERR_ARGUMENT;
    }
    uint32_t wanted = job->is_streamed ? syn_job_describe(job).wanted_bytes : 0;
    if (wanted == 0 || byte_count > wanted) {
        return job->outcome < 0
                   ? job->outcome
                   : syn_error_set(&job->error, SYN_ERR_ARGUMENT,
                                   "the job wants %u bytes, and was given %u", wanted, byte_count);
    }
    syn_status status = syn_job_feed(job, (syn_text){(const char *)bytes, byte_count});
    return status < 0 ? syn_job_settle(job, status) : SYN_OK;
}

static syn_status advance(syn_job *job, uint32_t wait_ms) {
    syn_job_progress progress = job->source.data ? syn_job_describe(job) : (syn_job_progress){0};
    if (progress.wanted_bytes > 0) {
        const char *piece = (const char *)job->source.data + progress.wanted_offset;
        SYN_TRY(syn_job_feed(job, (syn_text){piece, progress.wanted_bytes}));
    }
    return job->type->advance(job, wait_ms);
}

syn_status syn_job_poll(syn_job *job, uint32_t timeout_ms) {
    if (!job) {
        return SYN_ERR_ARGUMENT;
    }
    return job->outcome == SYN_PENDING ? syn_job_settle(job, advance(job, timeout_ms))
                                       : job->outcome;
}

void syn_job_get_error(const syn_job *job, syn_text *out_message) {
    if (out_message) {
        *out_message = syn_text_of(job ? job->error.text : "");
    }
}

syn_status syn_job_get_progress(syn_job *job, syn_job_progress *out_progress) {
    if (!job || !out_progress) {
        return SYN_ERR_ARGUMENT;
    }
    syn_job_progress progress = syn_job_describe(job);
    progress.is_busy |= progress.wanted_bytes > 0;
    if (!job->is_streamed) {
        progress.wanted_offset = progress.wanted_bytes = 0;
    }
    return syn_sized_write(out_progress, &progress, sizeof progress) ? SYN_OK : SYN_ERR_ARGUMENT;
}

syn_status syn_job_set_token(syn_job *job, const char *token, uint32_t token_length) {
    if (!job || (!token && token_length)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_text text = {token ? token : "", token_length};
    if (job->outcome < 0) {
        return SYN_OK;
    }
    SYN_TRY(job->type->set_token ? job->type->set_token(job, text) : SYN_OK);
    return syn_blob_replace(&job->remote.token, text) ? SYN_OK
                                                      : syn_error_out_of_memory(&job->error);
}

syn_status syn_job_get_result(syn_job *job, syn_text *out_text) {
    SYN_TRY(job && out_text ? job->outcome : SYN_ERR_ARGUMENT);
    *out_text = syn_buffer_text(&job->result);
    return job->result.failed ? syn_error_out_of_memory(&job->error) : SYN_OK;
}

syn_status syn_job_get_missing_asset_at(syn_job *job, uint32_t index, syn_text *out_text) {
    SYN_TRY(job && out_text ? job->outcome : SYN_ERR_ARGUMENT);
    if (index >= job->missing_assets.list.count) {
        return SYN_DONE;
    }
    job->missing_uri = syn_digest_uri(&job->missing_assets.list.items[index]);
    *out_text = syn_text_of(job->missing_uri.text);
    return SYN_OK;
}
