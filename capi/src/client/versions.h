/* The last list of versions that the host has taken, and the version that a job exports. */
#ifndef SYN_CLIENT_VERSIONS_H
#define SYN_CLIENT_VERSIONS_H

#include "base/blob.h"
#include "client/client.h"

typedef struct syn_client_versions {
    syn_blob *list; /**< As in the reply. */
    syn_blob *name; /**< Like `user`, of the one that the host has last read. */
    syn_blob *user;
    syn_blob *exported; /**< NULL unless it is a job's. */
} syn_client_versions;

void syn_client_versions_free(syn_client *client);

void syn_client_keep_versions(syn_client *client, syn_blob *list);

#endif
