/* Copying a subtree's assets to another space, so that the subtree may follow. */
#include "jobs/carrier.h"
#include "scene/copied_assets.h"
#include "syntity/asset.h"

typedef struct subtree_job {
    syn_job job; /* Its remote is the destination. */
    syn_remote source;
    syn_copied_assets *copied;
    syn_carrier carrier;
} subtree_job;

static syn_status advance(syn_job *job, uint32_t wait_ms) {
    subtree_job *self = (subtree_job *)job;
    SYN_TRY(syn_carrier_run(&self->carrier, wait_ms, NULL, &job->error));
    job->missing_assets = syn_digest_set_take(&self->carrier.missing);
    atomic_store(&self->copied->have_arrived, true);
    return SYN_OK;
}

static void describe(const syn_job *job, syn_job_progress *progress) {
    syn_carrier_describe(&((const subtree_job *)job)->carrier, progress);
}

static void close_job(syn_job *job) {
    subtree_job *self = (subtree_job *)job;
    syn_carrier_free(&self->carrier);
    syn_copied_assets_release(self->copied);
    syn_remote_free(&self->source);
    *self = (subtree_job){.job = *job};
}

static syn_status prepare(subtree_job *self, syn_world *world, syn_entity entity,
                          syn_world *destination) {
    syn_job *job = &self->job;
    self->source.timeout_ms = job->remote.timeout_ms;
    SYN_TRY(syn_remote_of_world(&self->source, world, &job->error));
    SYN_TRY(syn_remote_of_world(&job->remote, destination, &job->error));
    syn_status status = syn_expect_assets(world, entity, destination, &self->copied);
    if (status != SYN_OK) {
        return syn_error_set(&job->error, status, "%s", world->error.text);
    }
    const syn_digest_set *assets = &self->copied->assets;
    SYN_TRY(assets->list.count > 0 ? syn_require_uploader(destination, &job->error) : SYN_OK);
    self->carrier = (syn_carrier){.from = &self->source, .to = &job->remote};
    for (uint32_t index = 0; index < assets->list.count; index++) {
        (void)syn_digest_set_add(&self->carrier.wanted, &assets->list.items[index]);
    }
    return SYN_PENDING;
}

syn_status syn_job_copy_assets(syn_world *world, syn_entity entity, syn_world *destination,
                               const syn_job_options *options, syn_job **out_job) {
    static const syn_job_type type = {sizeof(subtree_job), advance, describe, NULL, close_job};
    SYN_TRY(syn_job_check_start(out_job, world && destination));
    SYN_TRY(syn_job_create(&type, options, NULL, out_job));
    syn_job *job = *out_job;
    job->step = SYN_JOB_UPLOADING;
    if (job->outcome == SYN_PENDING) {
        syn_job_settle(job, prepare((subtree_job *)job, world, entity, destination));
    }
    return SYN_OK;
}
