/* Removing the assets that a space no longer needs. These calls block, and stop at the first thing
 * that the store fails to do, so nothing is removed on a part of the facts. */
#ifndef SYN_SERVER_ASSETS_COLLECTOR_H
#define SYN_SERVER_ASSETS_COLLECTOR_H

#include <stdatomic.h>

#include "assets/catalog.h"

/** Fills a sorted list with the assets of which the store has anything. */
syn_status syn_collector_list(const syn_catalog *catalog, syn_digests *out_assets,
                              syn_error *error);

typedef struct syn_collection {
    syn_catalog catalog;
    syn_digests unreferred; /**< Sorted: those that the space has just been seen not to refer to. */
    uint64_t grace_ms;
    const atomic_bool *must_stop;
    uint64_t removed; /**< It counts assets. */
} syn_collection;

/** Marks what is unused, unmarks the rest, and removes what has been marked for the grace period,
 * unless an asset that stays depends on it. */
syn_status syn_collect(syn_collection *collection, syn_error *error);

/** Removes everything of the space. */
syn_status syn_collect_all(const syn_catalog *catalog, syn_error *error);

#endif
