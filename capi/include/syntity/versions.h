/* The versions that a server keeps of a space, and deleting a space.
 *
 * All of it takes the admin role, and offline gives SYN_ERR_STATE. Requests take effect in order
 * with the world's edits. A `version` is a version's name, or its id in digits; if the space has no
 * such version, the ticket fails with SYN_ERR_NOT_FOUND. To export one, see syn_job_options.
 */
#ifndef SYNTITY_VERSIONS_H
#define SYNTITY_VERSIONS_H

#include "syntity/base.h"
#include "syntity/connection.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most bytes in a version's name. */
#define SYN_MAX_VERSION_NAME_BYTES 128

/** Why a version was made. */
typedef enum syn_version_reason {
    SYN_VERSION_NAMED = 0,     /**< An admin saved it. */
    SYN_VERSION_AUTOMATIC = 1, /**< The space had changed. */
    SYN_VERSION_RESTORE = 2    /**< It is what a restore or a replacing import took away. */
} syn_version_reason;

/** One version. Its texts live until the next syn_world_get_version_at. */
typedef struct syn_version_info {
    uint32_t size;
    uint32_t id; /**< From 1. A space gives no two versions the same. */
    syn_version_reason reason;
    double time;         /**< In seconds since 1970. For an automatic one, that of its last edit. */
    uint64_t byte_count; /**< What it takes on the server's disk. */
    syn_text name;       /**< Empty unless it is named. */
    syn_text user;       /**< Who saved it or restored over it. Empty for an automatic one. */
} syn_version_info;

/** Has the server keep the space's persistent entities as they are now, until an admin deletes the
 * version. The ticket fails with SYN_ERR_VALUE for a name that is empty, all digits or has a
 * control character, with SYN_ERR_CONFLICT if it is taken, and with SYN_ERR_LIMIT if the space has
 * too many named versions or they take too much room. */
SYN_API syn_status syn_world_save_version(syn_world *world, const char *name, uint32_t name_length,
                                          syn_ticket *out_ticket);

/** Makes the space's persistent entities those of a version, for every peer. The schema stays as it
 * is. What this replaces becomes a version first. When the ticket is done, the change is saved. */
SYN_API syn_status syn_world_restore_version(syn_world *world, const char *version,
                                             uint32_t version_length, syn_ticket *out_ticket);

/** Deletes a version of any kind. */
SYN_API syn_status syn_world_delete_version(syn_world *world, const char *version,
                                            uint32_t version_length, syn_ticket *out_ticket);

/** Asks for the space's versions. Once the ticket has given SYN_OK, syn_world_get_version_at has
 * them. */
SYN_API syn_status syn_world_list_versions(syn_world *world, syn_ticket *out_ticket);

/** Reads the last list of versions, newest first. Gives SYN_DONE past its end. */
SYN_API syn_status syn_world_get_version_at(syn_world *world, uint32_t index,
                                            syn_version_info *out_version);

/** Erases the space with its versions and assets, which cannot be undone. The connection of every
 * peer then closes with SYN_ERR_NOT_FOUND, this world's too, and none of them can join again. */
SYN_API syn_status syn_world_delete_space(syn_world *world, syn_ticket *out_ticket);

#ifdef __cplusplus
}
#endif
#endif
