/* The bytes of a space's versions in JetStream. Its calls block.
 *
 * Each version is a chain of messages in a part subject that no space can have. Nothing there needs
 * fencing: a version counts only once a commit lists its place, and a sweep touches nothing that
 * came after its own commit.
 */
#ifndef SYN_SERVER_NATS_VERSIONS_H
#define SYN_SERVER_NATS_VERSIONS_H

#include "nats/bus.h"

/* These do the job of their name. */

syn_status syn_nats_write_version(syn_bus *bus, syn_job *job, syn_error *error);
syn_status syn_nats_read_version(syn_bus *bus, const syn_job *job, syn_error *error);

/** Does the sweep of a commit that has been stored at `commit_place`. */
syn_status syn_nats_sweep_versions(syn_bus *bus, const syn_job *job, uint64_t commit_place,
                                   syn_error *error);

#endif
