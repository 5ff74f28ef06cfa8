/* The jobs of one asset, for asset_file.c to build on. */
#ifndef SYN_JOBS_ASSET_JOB_H
#define SYN_JOBS_ASSET_JOB_H

#include "jobs/job.h"

typedef struct syn_asset_job {
    syn_job job;
    syn_asset_facts facts;
    syn_sha256 hash;
    syn_transfer transfer;
} syn_asset_job;

syn_status syn_asset_job_advance(syn_job *job, uint32_t wait_ms);
void syn_asset_job_describe(const syn_job *job, syn_job_progress *progress);
syn_status syn_asset_job_supply(syn_job *job, syn_text bytes);
void syn_asset_job_close(syn_job *job);

/* These start a job of `type`, which is or extends a syn_asset_job. */

typedef struct syn_upload {
    syn_world *world;
    syn_text media_type;
    syn_text dependencies;
    const syn_job_options *options;
} syn_upload;

/** With no `upload`, it only finds the URI. */
syn_status syn_start_upload(const syn_job_type *type, const syn_upload *upload,
                            const syn_job_source *source, syn_job **out_job);

syn_status syn_start_download(const syn_job_type *type, syn_transfer_kind kind, syn_world *world,
                              syn_text uri, const syn_job_options *options, syn_job **out_job);

#endif
