/* All that a build without NATS has of this folder. */
#include "cluster/cluster.h"

syn_status syn_cluster_join(const syn_cluster_config *config, syn_storage_signal signal,
                            syn_storage **out_storage, syn_channel **out_channel,
                            syn_error *error) {
    (void)config;
    (void)signal;
    *out_storage = NULL;
    *out_channel = NULL;
    return syn_error_set(error, SYN_ERR_UNSUPPORTED,
                         "this program was built without NATS: build it with SYN_WITH_NATS");
}
