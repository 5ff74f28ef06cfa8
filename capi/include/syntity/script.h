/* The limits under which a world runs the source of its Script components.
 *
 * A script that passes one is stopped, and reported as a SYN_EVENT_SCRIPT_ERROR with the status
 * SYN_ERR_LIMIT. It stays stopped until its source is changed or touched. A script that merely
 * throws is reported with SYN_ERR_SCRIPT, and goes on.
 */
#ifndef SYNTITY_SCRIPT_H
#define SYNTITY_SCRIPT_H

#include "syntity/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** What scripts may use. Each is for one script, except `total_ms`. None may be 0. Times are those
 * of the script's own work: a pause of the process does not count. */
typedef struct syn_script_limits {
    uint32_t size;
    uint32_t call_ms;  /**< Its start, or one callback. Default 250. */
    uint32_t tick_ms;  /**< All its calls in one tick. Default 500. */
    uint32_t total_ms; /**< All scripts in one tick: the rest wait for the next. Default 1,000. */
    /** Its heap, and apart from that the text that it stores in the world. Default 16 MiB. */
    uint32_t memory_bytes;
    /** The host's stack, of which the ticking thread needs 64 KiB more. Default 256 KiB. */
    uint32_t stack_bytes;
    uint32_t call_depth; /**< Nested calls. Default 1,000. */
    uint32_t messages;   /**< Messages and actions that it sends in one tick. Default 1,000. */
    /** Entities and components that it made and that still exist. Default 10,000. */
    uint32_t creations;
} syn_script_limits;

/** Gives the limits in force, or SYN_ERR_UNSUPPORTED in a build without scripts. */
SYN_API syn_status syn_world_get_script_limits(syn_world *world, syn_script_limits *out_limits);

/** Sets the limits for every script, running or not, from its next call on. To change one, get them
 * first. Gives SYN_ERR_UNSUPPORTED in a build without scripts. */
SYN_API syn_status syn_world_set_script_limits(syn_world *world, const syn_script_limits *limits);

#ifdef __cplusplus
}
#endif
#endif
