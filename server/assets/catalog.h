/* What a store holds for one space, and the calls that read and add to it. They block.
 *
 *     HEX               an asset
 *     needs/HEX/NAME    a list of dependencies that was given for it
 *     unused/HEX        a mark, made when the space was first seen not to refer to it
 *     removing/NAME     a warning: a list of assets that a server is about to remove, or empty for
 * all
 *
 * No object changes, so servers that share a store need no lock. One that removes assets first
 * writes its warning, and then reads their marks again. One that renews an asset first removes its
 * mark, and then reads the warnings. So at least one of the two sees the other.
 */
#ifndef SYN_SERVER_ASSETS_CATALOG_H
#define SYN_SERVER_ASSETS_CATALOG_H

#include "assets/digests.h"
#include "assets/store.h"
#include "net/url.h"

#define SYN_NEEDS "needs/"
#define SYN_UNUSED "unused/"
#define SYN_REMOVING "removing/"

enum {
    SYN_MAX_DEPENDENCIES = 10000,
    /** A warning that is older was left by a server that has died. */
    SYN_WARNING_MS = 90000
};

typedef struct syn_space_name {
    char text[SYN_MAX_SPACE_NAME_BYTES + 1];
} syn_space_name;

typedef struct syn_catalog {
    syn_store *store;
    syn_space_name space;
} syn_catalog;

syn_catalog syn_catalog_of(syn_store *store, const char *space);

typedef SYN_ARRAY(syn_space_name) syn_space_names;

/** Appends the spaces for which the store holds anything. */
syn_status syn_catalog_list_spaces(syn_store *store, syn_space_names *names, syn_error *error);

/* Objects, by what follows the space's folder in their keys. */

typedef struct syn_key {
    char text[SYN_MAX_KEY_BYTES + 1];
} syn_key;

/** `folder` is one of the three above, or empty. `asset` may be NULL. */
syn_key syn_catalog_key(const syn_catalog *catalog, const char *folder, const syn_digest *asset);

typedef struct syn_catalog_entry {
    syn_key key;
    enum { SYN_ENTRY_ASSET, SYN_ENTRY_NEEDS, SYN_ENTRY_MARK, SYN_ENTRY_WARNING } kind;
    syn_digest asset; /**< Not of a warning. */
    uint64_t size;
    uint64_t age_ms;
} syn_catalog_entry;

typedef SYN_ARRAY(syn_catalog_entry) syn_catalog_entries;

/** Appends the objects below such a key, apart from any that no server would write. */
syn_status syn_catalog_list(const syn_catalog *catalog, syn_key folder,
                            syn_catalog_entries *entries, syn_error *error);

/** Appends what a list names, which is nothing if it has gone meanwhile. */
syn_status syn_catalog_read_list(const syn_catalog *catalog, const syn_catalog_entry *entry,
                                 syn_digests *list, syn_error *error);

syn_status syn_catalog_write_list(const syn_catalog *catalog, syn_key key, const syn_digests *list,
                                  syn_error *error);

/* Assets. */

/** Appends them, and sorts the list. */
syn_status syn_catalog_read_dependencies(const syn_catalog *catalog, const syn_digest *asset,
                                         syn_digests *list, syn_error *error);

/** Adds those of a sorted list, renews them, and leaves all of the asset's in the list. Gives
 * SYN_ERR_VALUE if they are too many. */
syn_status syn_catalog_add_dependencies(const syn_catalog *catalog, const syn_digest *asset,
                                        syn_digests *list, syn_error *error);

/** Removes the marks of the assets in a sorted list, or of all for NULL. */
syn_status syn_catalog_unmark(const syn_catalog *catalog, const syn_digests *assets,
                              syn_error *error);

/** Makes sure that the asset, if it is found or written afterwards, lasts for the grace period.
 * Gives SYN_ERR_CONFLICT if a server is removing it, and takes long over that. */
syn_status syn_catalog_renew(const syn_catalog *catalog, const syn_digest *asset, syn_error *error);

#endif
