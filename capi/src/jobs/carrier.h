/* Takes assets out of a space, with all that they depend on: into a scene, or into another space.
 */
#ifndef SYN_JOBS_CARRIER_H
#define SYN_JOBS_CARRIER_H

#include "jobs/job.h"

/** An asset whose dependencies are being looked up. */
typedef struct syn_visit {
    syn_asset_facts facts;
    uint32_t next_dependency;
} syn_visit;

/** Zero it, fill `wanted`, and set the two spaces. It must not move once it has run. */
typedef struct syn_carrier {
    const syn_remote *from;
    const syn_remote *to; /**< Or NULL, to write a scene's member "assets". */
    bool only_looks;      /**< For what is missing. */
    syn_digest_set wanted;

    syn_digest_set seen;
    syn_digest_set missing;
    uint32_t next_wanted;
    SYN_ARRAY(syn_visit) visits;
    SYN_ARRAY(syn_asset_facts) found; /**< Each after its dependencies. */
    uint32_t carried_count;
    uint64_t carried_bytes;
    uint64_t total_bytes;
    syn_transfer download;
    syn_transfer upload;
    bool is_busy; /**< Running it again need not wait. */
} syn_carrier;

/** Gives SYN_PENDING until it is done. With no space to go to, it appends to `text` what follows
 * the last of a scene's other members. */
syn_status syn_carrier_run(syn_carrier *carrier, uint32_t wait_ms, syn_buffer *text,
                           syn_error *error);

void syn_carrier_describe(const syn_carrier *carrier, syn_job_progress *progress);

void syn_carrier_free(syn_carrier *carrier);

#endif
