/* The inside of the hub, shared by its files. */
#ifndef SYN_SERVER_HUB_ROOM_H
#define SYN_SERVER_HUB_ROOM_H

#include "hub/hub.h"
#include "name_table.h"

/** A space that failed is left alone for so long, so that a full disk causes no storm of loads. */
enum { REST_MS = 500 };

typedef enum room_state {
    ROOM_LOADING,
    ROOM_OPEN,
    ROOM_STOPPED, /**< It tells whoever comes why. */
    ROOM_RETIRED  /**< Its name is free for a fresh load, and it waits for its last member to go. */
} room_state;

/** A space with its members and its storage job. */
typedef struct syn_room {
    syn_hub *hub;
    char name[SYN_MAX_SPACE_NAME_BYTES + 1]; /**< Empty for the hub's own two. */
    room_state state;
    syn_space *space;  /**< NULL until it has loaded, or if memory ran out. */
    syn_space *loaded; /**< The storage's while it loads. */
    LIST_HEAD(, syn_member) members;
    syn_job job;
    void (*finish)(struct syn_room *self); /**< Takes the job's outcome. */
    syn_commit commit;
    syn_error failure; /**< Of the last commit that failed. */
    bool is_in_doubt;  /**< `commit` has failed in a pause, and may or may not be stored. */
    bool was_found;    /**< A load has found that it is. */
    uint32_t retry_ms;
    uint64_t retry_at;
    uint64_t term;     /**< The lease that it was loaded under. */
    bool only_reads;   /**< As in syn_job, for every member so far. */
    bool is_unclaimed; /**< As in syn_job. New members then wait for a claim, to get nothing stale.
                        */
    bool has_waiting;  /**< Such members. */
    uint64_t claim_at;
    bool busy;
    uint64_t job_began;
    uint64_t retire_at; /**< 0 while it is in use. */
    uint64_t due;
    uint64_t backlog_bytes; /**< When it was last attended to. */
    bool touched;
    LIST_ENTRY(syn_room) in_hub;
    struct syn_room *next_touched;
} room;

struct syn_hub {
    syn_hub_config config;
    syn_storage *storage; /**< NULL once it is closed. */
    uint64_t term;
    uint64_t now;
    uint64_t due; /**< No room is due sooner. */
    LIST_HEAD(, syn_room) rooms;
    syn_name_table rooms_by_name;
    room *touched;
    LIST_HEAD(, syn_member) woken;

    /* Two empty spaces that are never stored, so that every refusal is spoken in the protocol. */
    room *lobby;    /**< Where a member waits for its hello to be judged. */
    room *overflow; /**< Stopped from the start: it turns away members when spaces are too many. */

    uint32_t jobs;
    uint64_t backlog_bytes; /**< The sum of the rooms'. */
    bool stopping;
    uint64_t troubled_until;
    syn_hub_counters counters;
};

/* hub.c */

/** Has the next syn_hub_step attend to the room. */
void syn_room_touch(room *self);

/* rooms.c */

/** Makes a room with no space, which syn_room_find does not know. NULL when out of memory. */
room *syn_room_create(syn_hub *hub, const char *name);

/** It must have no member or job, and not be among the touched. */
void syn_room_destroy(room *self);

/** Starts to load the space if need be. NULL when out of memory. */
room *syn_room_find(syn_hub *hub, const char *name, bool only_reads);

/** Frees the room's name for a fresh load. */
void syn_room_retire(room *self);

/** Gives the room a started space that holds nothing. */
syn_status syn_room_make_empty_space(room *self, syn_error *error);

/** Makes a space with nothing loaded. */
syn_status syn_room_make_space(room *self, syn_space **out_space, syn_error *error);

/** Gives the storage the room's one job. */
void syn_room_submit(room *self, syn_job job, void (*finish)(room *self));

/** Has the storage fill `loaded`. */
void syn_room_load(room *self, void (*finish)(room *self));

/** Counts a failure of the storage, and words it in `failure`. */
void syn_room_note_failure(room *self, const char *action, const syn_error *cause);

/** Ends every link with `failure`. */
void syn_room_stop(room *self);

/* members.c */

/** Has the next syn_hub_step call the member's `notice`. */
void syn_member_wake(syn_hub *hub, syn_member *member);

syn_status syn_member_verify(const syn_hub *hub, const syn_member *member, syn_text token,
                             syn_grant *out_grant, syn_error *error);

/** Gives a member its link, and the space the hello that waited for it. */
void syn_member_link(syn_member *member);

/** Closes the member's link, and takes it out of its room. */
void syn_member_detach(syn_member *member);

/** Links the members that waited for a claim. A space that has stopped gives up its name instead,
 * so that they get a fresh load. */
void syn_room_admit_waiting(room *self);

/* owning.c */

/** Loads the room's space, and then links its members or refers them to the owner. */
void syn_room_open(room *self);

/** When syn_room_claim may next be called, or UINT64_MAX. */
uint64_t syn_room_claim_due(const room *self);
void syn_room_claim(room *self);

/** Stops the room if the lease that it was loaded under has lapsed. */
void syn_room_check_lease(room *self);

/* counters.c */

bool syn_room_has_counters(const room *self);

/** Keeps the counters that only grow, of a space that is about to be destroyed. */
void syn_hub_keep_totals(syn_hub *hub, const syn_space *space);

/* saving.c */

/** When syn_room_save may next be called, or UINT64_MAX. */
uint64_t syn_room_saving_due(const room *self);

/** Gives the storage the space's next commit, if it has one. */
void syn_room_save(room *self);

#endif
