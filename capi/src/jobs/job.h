/* The inside of a job. job.c has what all kinds share, and each kind has a file of its own. */
#ifndef SYN_JOBS_JOB_H
#define SYN_JOBS_JOB_H

#include "jobs/transfer.h"
#include "syntity/job.h"

/** A job of a kind is a struct that starts with a syn_job. */
typedef struct syn_job_type {
    size_t size;
    /** Gives SYN_PENDING or the outcome. */
    syn_status (*advance)(syn_job *job, uint32_t wait_ms);
    void (*describe)(const syn_job *job, syn_job_progress *progress);
    /** Takes at least one byte, and at most as many as the progress asks for. */
    syn_status (*supply)(syn_job *job, syn_text bytes);
    /** Lets go of all that it holds. It comes after a failure, and again at the end. */
    void (*close)(syn_job *job);
    /** Passes it on to what has a copy. May be NULL. */
    syn_status (*set_token)(syn_job *job, syn_text token);
    bool reads_scene; /**< Its source is one, and not an asset. */
} syn_job_type;

/** What a job reads: a copy of `bytes`, or for NULL what is supplied. */
typedef struct syn_job_source {
    const uint8_t *bytes;
    uint64_t size;
} syn_job_source;

struct syn_job {
    const syn_job_type *type;
    syn_status outcome;
    syn_error error;
    syn_job_options options;
    syn_remote remote;
    syn_job_step step;

    uint64_t source_size;
    bool is_streamed;  /**< The host supplies the source. */
    syn_buffer source; /**< All of it, where the job has that. */

    syn_buffer result;
    syn_digest_set missing_assets;
    syn_digest_text missing_uri; /**< The one that the host asked for last. */
};

/** What every start does first. It gives SYN_ERR_ARGUMENT unless the arguments are there. */
static inline syn_status syn_job_check_start(syn_job **out_job, bool has_arguments) {
    if (out_job) {
        *out_job = NULL;
    }
    return out_job && has_arguments ? SYN_OK : SYN_ERR_ARGUMENT;
}

/** Fails only for lack of memory. Its outcome is pending unless the options are wrong. `source` and
 * `options` may be NULL. */
syn_status syn_job_create(const syn_job_type *type, const syn_job_options *options,
                          const syn_job_source *source, syn_job **out_job);

/** Sets the outcome, which may be SYN_PENDING, and gives it. */
syn_status syn_job_settle(syn_job *job, syn_status status);

/** Gives a job the next piece of its source. An empty one means that the source has become short.
 */
syn_status syn_job_feed(syn_job *job, syn_text piece);

syn_job_progress syn_job_describe(const syn_job *job);

static inline double syn_fraction(uint64_t done, uint64_t total) {
    return total > 0 ? (double)done / (double)total : 0;
}

#endif
