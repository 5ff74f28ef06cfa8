/* All the spaces of a server: loads each when a peer asks for it, saves it, and unloads it when it
 * is idle. It knows no sockets, and is used by one thread. `now` is as in space.h.
 *
 * After any call that takes input, and when the time that it last gave has come, call syn_hub_step.
 */
#ifndef SYN_SERVER_HUB_H
#define SYN_SERVER_HUB_H

#include <sys/queue.h>

#include "access/token.h"
#include "base/buffer.h"
#include "net/url.h"
#include "space/space.h"
#include "storage/storage.h"

typedef struct syn_hub syn_hub;

/** One connection's place in the hub. The caller zeroes it, sets `space` and `notice`, and does not
 * move it. */
typedef struct syn_member {
    char space[SYN_MAX_SPACE_NAME_BYTES + 1];
    /** Called by syn_hub_step when the member has something to write, has ended, can receive again
     * or has an owner. It may use the link, and must not call syn_hub_leave. */
    void (*notice)(struct syn_member *member);
    bool is_relayed; /**< Set by the caller too: the peer is connected to another server. */
    syn_link *link;  /**< To write from. NULL while the space loads, and it changes then. */
    bool broken;     /**< Memory ran out: close the connection. */
    syn_node owner;  /**< Another server has the space: take `hello` and what follows there. */
    syn_buffer hello;

    /* The hub's own. */
    struct syn_room *room;
    bool woken;
    LIST_ENTRY(syn_member) in_room;
    LIST_ENTRY(syn_member) among_woken;
} syn_member;

typedef struct syn_hub_config {
    syn_engine *engine;
    bool strict;
    syn_token_rules tokens;
    syn_space_limits limits;
    uint32_t max_spaces; /**< Loaded at once. */
    uint32_t idle_ms;    /**< How long an idle space stays loaded. */
    bool verbose;        /**< Log what goes well too. */
} syn_hub_config;

typedef struct syn_hub_counters {
    syn_space_counters spaces; /**< Added up, with the totals of those that were unloaded. */
    uint64_t loaded;
    uint64_t loads;
    uint64_t storage_failures;
    uint64_t tokens_refused;
    uint64_t commit_ms; /**< The time that all commits have taken. */
} syn_hub_counters;

/** Borrows `storage` and the texts of `tokens`. */
syn_status syn_hub_create(const syn_hub_config *config, syn_storage *storage, uint64_t now,
                          syn_hub **out_hub, syn_error *error);

/** Every member must have left, and the storage be closed. Accepts NULL. */
void syn_hub_destroy(syn_hub *hub);

/** Takes in a new connection. No space is loaded for it before its hello has shown a good token. */
void syn_hub_enter(syn_hub *hub, syn_member *member, uint64_t now);
void syn_hub_leave(syn_hub *hub, syn_member *member, uint64_t now);

/** The longest message that the member takes now. Before a good token that is little. */
uint32_t syn_hub_message_limit(const syn_member *member);

/** Whether the member takes another message now. If not, ask again in 50 ms or so. */
bool syn_hub_may_receive(syn_member *member, uint64_t now);
void syn_hub_receive(syn_hub *hub, syn_member *member, const uint8_t *bytes, uint32_t length,
                     uint64_t now);

/** Tells the hub that messages of the member's link were written, which may let the space go on. */
void syn_hub_wrote(syn_member *member);

/** Does all that is due, and gives the time when more will be, or UINT64_MAX. */
uint64_t syn_hub_step(syn_hub *hub, uint64_t now);

/** Takes no more input. Each space saves and acknowledges what it has, then ends its links. */
void syn_hub_stop(syn_hub *hub);

/** Whether the storage has a job of the hub's. */
bool syn_hub_is_saving(const syn_hub *hub);

/** Whether any space had something left to write at the last step. */
bool syn_hub_has_backlog(const syn_hub *hub);

/** Why the hub should get no new peers: it is stopping, has no lease, or its last commit failed.
 * Else NULL. */
const char *syn_hub_trouble(const syn_hub *hub, uint64_t now);

syn_hub_counters syn_hub_count(const syn_hub *hub);

#endif
