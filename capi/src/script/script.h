/* What the rest of the library knows of the running of a world's Script components. */
#ifndef SYN_SCRIPT_SCRIPT_H
#define SYN_SCRIPT_SCRIPT_H

#include "base/compiled.h"
#include "base/sha256.h"
#include "syntity/connection.h"
#include "syntity/script.h"
#include "world/pool.h"

/** Adds the system that gives scripts their turns, which does no work until a Script exists. */
syn_status syn_script_attach(syn_world *world);

/** Decides which of several worlds runs an entity's scripts. A world without one runs them all. */
typedef struct syn_election {
    void *self;
    /** 0 unless this world runs the entity's scripts of this scope now; else a term, which changes
     * when they must start afresh. */
    uint32_t (*term)(void *self, uint32_t entity, bool local_scope);
    /** Asks to become the runner of the entity's scripts. */
    syn_status (*claim)(void *self, uint32_t entity);
    /** An Owner script that runs here has thrown or was stopped. Must not edit. */
    void (*failed)(void *self, syn_ref script, syn_status status, syn_text text);
    /** Lists the peers. Only one that scripts are to hear of now is `connected`. */
    bool (*player_at)(void *self, uint32_t index, syn_peer_info *out_peer);
    /** Asks the server for the compiled form of a Script's source. False if it cannot now. */
    bool (*compile)(void *self, syn_ref script, const syn_digest *source);
} syn_election;

/* These do nothing in a world that runs no scripts. */

void syn_scripts_set_election(syn_world *world, syn_election election);

/** Says that any term may have changed. */
void syn_scripts_review(syn_world *world);

/** Has those that a limit has stopped start afresh in the next tick. */
void syn_scripts_restart_stopped(syn_world *world);

/** The server's reply to `compile`. With no result, the next tick asks again. */
void syn_scripts_take_compiled(syn_world *world, const syn_digest *source,
                               const syn_compiled *compiled);

/** Says that no reply will come to what has been asked. */
void syn_scripts_ask_again(syn_world *world);

/** Whether such a reply is due. */
bool syn_scripts_await_server(const syn_world *world);

#endif
