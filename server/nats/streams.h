/* The streams of a cluster, and the settings that they must have. */
#ifndef SYN_SERVER_NATS_STREAMS_H
#define SYN_SERVER_NATS_STREAMS_H

#include "nats/bus.h"

/** Makes those that are missing, and refuses settings that could lose data. `replicas` is as in
 * syn_cluster_config. */
syn_status syn_provide_streams(jsCtx *streams, uint32_t replicas, syn_error *error);

#endif
