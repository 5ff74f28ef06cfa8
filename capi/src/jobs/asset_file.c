/* An asset's job with a file as its source, or as its destination. */
#include <errno.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "jobs/asset_job.h"
#include "syntity/asset.h"

typedef struct file_job {
    syn_asset_job asset;
    FILE *file;
    syn_buffer path;
    syn_buffer draft; /* The path that a download has until it is whole. */
    syn_buffer piece;
} file_job;

static file_job *own(syn_job *job) {
    return (file_job *)job;
}

static void close_job(syn_job *job) {
    file_job *self = own(job);
    syn_asset_job_close(job);
    if (self->file) {
        (void)fclose(self->file);
        self->file = NULL;
    }
    if (self->draft.length > 0) {
        syn_file_remove((const char *)self->draft.data);
    }
    syn_buffer_free(&self->path);
    syn_buffer_free(&self->draft);
    syn_buffer_free(&self->piece);
}

static syn_status keep_path(file_job *self, syn_text path) {
    syn_error *error = &self->asset.job.error;
    if (path.length == 0 || memchr(path.data, 0, path.length)) {
        return syn_error_set(error, SYN_ERR_VALUE, "%s is not a path", syn_quote(path).text);
    }
    syn_buffer_append(&self->path, path.data, path.length);
    (void)syn_buffer_text(&self->path);
    return self->path.failed ? syn_error_out_of_memory(error) : SYN_OK;
}

/* Reading. */

static syn_status fail_to_read(file_job *self) {
    syn_error *error = &self->asset.job.error;
    syn_status status = syn_file_explain(errno, error);
    return syn_error_set(error, status, "%s: %s", syn_quote(syn_buffer_text(&self->path)).text,
                         error->text);
}

static syn_status read_and_advance(syn_job *job, uint32_t wait_ms) {
    file_job *self = own(job);
    syn_job_progress progress = syn_job_describe(job);
    if (progress.wanted_bytes > 0) {
        if (!syn_buffer_reserve(&self->piece, progress.wanted_bytes)) {
            return syn_error_out_of_memory(&job->error);
        }
        if (progress.wanted_offset == 0 && fseek(self->file, 0, SEEK_SET) != 0) {
            return fail_to_read(self);
        }
        size_t length = fread(self->piece.data, 1, progress.wanted_bytes, self->file);
        SYN_TRY(ferror(self->file) ? fail_to_read(self) : SYN_OK);
        SYN_TRY(syn_job_feed(job, (syn_text){(const char *)self->piece.data, (uint32_t)length}));
    }
    return syn_asset_job_advance(job, wait_ms);
}

static syn_status open_source(file_job *self, syn_text path) {
    syn_job *job = &self->asset.job;
    SYN_TRY(keep_path(self, path));
    const char *name = (const char *)self->path.data;
    bool is_regular = false;
    if (!syn_file_measure(name, &is_regular, &job->source_size)) {
        return fail_to_read(self);
    }
    if (!is_regular) {
        return syn_error_set(&job->error, SYN_ERR_NOT_FOUND, "%s is not a regular file",
                             syn_quote(path).text);
    }
    self->file = syn_file_open(name, "rb");
    return self->file ? SYN_PENDING : fail_to_read(self);
}

static syn_status start_reading(const syn_upload *upload, syn_text path, syn_job **out_job) {
    static const syn_job_type type = {sizeof(file_job), read_and_advance, syn_asset_job_describe,
                                      syn_asset_job_supply, close_job};
    SYN_TRY(syn_job_check_start(out_job, path.data || !path.length));
    SYN_TRY(syn_start_upload(&type, upload, NULL, out_job));
    if ((*out_job)->outcome == SYN_PENDING) {
        syn_job_settle(*out_job, open_source(own(*out_job), path));
    }
    return SYN_OK;
}

syn_status syn_job_upload_asset_file(syn_world *world, const char *media_type,
                                     uint32_t media_type_length, const char *dependencies,
                                     uint32_t dependencies_length, const syn_job_options *options,
                                     const char *path, uint32_t path_length, syn_job **out_job) {
    syn_upload upload = {
        world, {media_type, media_type_length}, {dependencies, dependencies_length}, options};
    return start_reading(&upload, (syn_text){path, path_length}, out_job);
}

syn_status syn_job_asset_uri_file(const char *path, uint32_t path_length, syn_job **out_job) {
    return start_reading(NULL, (syn_text){path, path_length}, out_job);
}

/* Writing. */

static syn_status fail_to_write(file_job *self) {
    int code = errno;
    const char *cause = code == ENOENT || code == ENOTDIR ? "there is no such folder"
                        : code == EACCES                  ? "permission is denied"
                        : code == EISDIR                  ? "it is a folder"
                        : code == ENOSPC                  ? "the disk is full"
                                                          : "the system refused";
    return syn_error_set(&self->asset.job.error, code == ENOMEM ? SYN_ERR_MEMORY : SYN_ERR_STORAGE,
                         "cannot write %s: %s (errno %d)",
                         syn_quote(syn_buffer_text(&self->path)).text, cause, code);
}

static syn_status advance_and_write(syn_job *job, uint32_t wait_ms) {
    file_job *self = own(job);
    syn_status status = syn_asset_job_advance(job, wait_ms);
    syn_buffer *piece = &self->asset.transfer.answer;
    if (status >= 0 && piece->length > 0 &&
        fwrite(piece->data, 1, piece->length, self->file) != piece->length) {
        return fail_to_write(self);
    }
    syn_buffer_clear(piece);
    SYN_TRY(status);
    FILE *file = self->file;
    self->file = NULL;
    if (!syn_file_close_synced(file) ||
        !syn_file_rename((const char *)self->draft.data, (const char *)self->path.data)) {
        return fail_to_write(self);
    }
    syn_buffer_clear(&self->draft);
    return SYN_OK;
}

/* The draft is beside the file, since only a rename within one file system is atomic. */
static syn_status open_draft(file_job *self, syn_text path) {
    syn_error *error = &self->asset.job.error;
    SYN_TRY(keep_path(self, path));
    uint64_t mark = 0;
    if (!syn_random_bytes(&mark, sizeof mark)) {
        return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
    }
    syn_buffer_format(&self->draft, "%s.%" PRIx64 ".part", (const char *)self->path.data, mark);
    const char *draft = syn_buffer_text(&self->draft).data;
    if (self->draft.failed) {
        syn_buffer_clear(&self->draft);
        return syn_error_out_of_memory(error);
    }
    self->file = syn_file_open(draft, "wb");
    return self->file ? SYN_PENDING : fail_to_write(self);
}

syn_status syn_job_fetch_asset_file(syn_world *world, const char *uri, uint32_t uri_length,
                                    const syn_job_options *options, const char *path,
                                    uint32_t path_length, syn_job **out_job) {
    static const syn_job_type type = {sizeof(file_job), advance_and_write, syn_asset_job_describe,
                                      syn_asset_job_supply, close_job};
    SYN_TRY(syn_job_check_start(out_job, path || !path_length));
    SYN_TRY(syn_start_download(&type, SYN_TRANSFER_FETCH, world, (syn_text){uri, uri_length},
                               options, out_job));
    if ((*out_job)->outcome == SYN_PENDING) {
        syn_job_settle(*out_job, open_draft(own(*out_job), (syn_text){path, path_length}));
    }
    return SYN_OK;
}
