/* The scripts of a world, and what the files of this layer offer each other. */
#ifndef SYN_SCRIPT_RUNTIME_H
#define SYN_SCRIPT_RUNTIME_H

#include "calls/calls.h"
#include "script/built_ins.h"
#include "script/code.h"
#include "script/compiler.h"
#include "script/sandbox.h"
#include "script/script.h"
#include "world/calls.h"
#include "world/edit.h"

typedef enum syn_script_state {
    SYN_SCRIPT_ELSEWHERE, /**< Not this world's to run, or without a source. */
    SYN_SCRIPT_WAITING,
    SYN_SCRIPT_RUNNING,
    SYN_SCRIPT_STOPPED
} syn_script_state;

/** A value that C keeps alive in a script's heap. 0 is none. */
typedef uint32_t syn_held;

/** The entities and components that have an object in a script's heap, which does not keep it. */
typedef struct syn_script_objects {
    SYN_ARRAY(uint64_t) handles; /**< By tag - 1. A free place has the next free tag. */
    uint32_t free_tag;
    syn_table by_handle;
    syn_table prototypes; /**< By the kind of a handle. */
    void *held;           /**< An array. */
    SYN_ARRAY(syn_held) free_held;
    uint32_t held_count;
    uint32_t schema_version; /**< The world's, which the prototypes show. */
} syn_script_objects;

/** A message, or the news that its `sender`, whose name it has, has connected or left. */
typedef struct syn_script_message {
    uint64_t serial;
    uint32_t kind; /**< SYN_EVENT_MESSAGE, or a SYN_NOTICE. */
    syn_caller sender;
    syn_entity entity;
    syn_blob *name;
    syn_blob *text;
} syn_script_message;

typedef struct syn_script_mailbox {
    SYN_ARRAY(syn_script_message) inbox;
    uint64_t inbox_bytes;
    uint64_t last_serial;
    SYN_ARRAY(struct syn_subscription *) subscriptions; /**< Oldest first. */
    uint32_t tick_subscriptions;
    bool has_changes;
    bool overflowed;
} syn_script_mailbox;

typedef struct syn_script_timer {
    double due;
    double period; /**< Negative for one that fires once. */
    uint64_t tick; /**< In which it was armed. */
    double id;
    syn_held call;
} syn_script_timer;

typedef struct syn_script_timers {
    SYN_ARRAY(syn_script_timer) pending; /**< The soonest last. */
    double last_id;
    SYN_ARRAY(syn_held) microtasks;
} syn_script_timers;

typedef struct syn_script_handler {
    syn_blob *name;
    syn_held function;
} syn_script_handler;

/** A call that a script has made. */
typedef struct syn_script_own_call {
    syn_ticket ticket;
    syn_held callback; /**< If `is_promised`, it has `resolve` and `reject` instead. */
    bool is_promised;
} syn_script_own_call;

typedef struct syn_script_peers {
    syn_held on_join;
    syn_held on_leave;
    syn_table told; /**< The peers that `on_join` has had, and that have not left since. */
    bool must_list; /**< It has yet to have some of those that were there before it. */
} syn_script_peers;

/** What a script has put in the world. */
typedef struct syn_script_quota {
    syn_table entries;
    uint32_t prune_at;
    uint32_t creations;
    uint64_t text_bytes;
} syn_script_quota;

/** What a script has used in one tick. */
typedef struct syn_script_usage {
    uint64_t tick;
    uint32_t messages;
    uint64_t message_bytes;
    uint32_t log_lines;
} syn_script_usage;

typedef enum syn_program_state {
    SYN_PROGRAM_PLAIN, /**< Its text is the source, unless Duktape turns out not to read that. */
    SYN_PROGRAM_UNCOMPILED,
    SYN_PROGRAM_ASKED, /**< Of the server. */
    SYN_PROGRAM_COMPILED,
    SYN_PROGRAM_FAILED /**< Its text is the reason. */
} syn_program_state;

/** What runs for a source. */
typedef struct syn_program {
    syn_digest digest; /**< Of the source. */
    bool is_remote;    /**< The server is the one to compile it. */
    bool has_started;
    syn_program_state state;
    syn_blob *text;
    syn_built_ins built_ins;
    syn_status status; /**< These two are of a failure. */
    uint32_t line;
    uint32_t users;
} syn_program;

typedef struct syn_programs {
    syn_table by_source;
    SYN_ARRAY(syn_program *) unused;
    uint32_t asked;
    syn_compiler compiler;
} syn_programs;

typedef struct syn_script {
    syn_sandbox sandbox;
    struct syn_scripts *scripts;
    syn_world *world;
    syn_component component;
    syn_entity entity;
    syn_blob *source;
    syn_program *program; /**< Of that source, from when it is first to start here. */
    uint32_t term;        /**< The election's, under which it started. */
    syn_script_state state;
    syn_author author; /**< Of all that it does. */
    bool local_scope;
    bool listed;      /**< Among those that are `due`. */
    bool loaded;      /**< Whether it has had entitiesLoaded. */
    double missed_ms; /**< Of ticks in which it had to wait. */
    syn_script_usage usage;
    syn_script_objects objects;
    syn_script_mailbox mailbox;
    syn_script_timers timers;
    syn_script_quota quota;
    syn_script_peers peers;
    SYN_ARRAY(syn_script_handler) handlers;
    SYN_ARRAY(syn_script_own_call) calls;
    SYN_ARRAY(struct syn_script_system *) systems;
} syn_script;

typedef struct syn_scripts {
    syn_sandbox_shared shared;
    syn_world *world;
    syn_pool *pool;
    syn_watcher sources;
    syn_election election;
    syn_calls *calls;
    syn_caller sender; /**< Of the next message from the server. */
    bool stale;        /**< The list must be compared with the pool again. */
    SYN_ARRAY(syn_script *) all;
    SYN_ARRAY(syn_script *) due; /**< Those with something to do. It has room for all. */
    syn_table by_component;
    syn_programs programs;
    syn_script lender; /**< Has the globals and no source, and lends their names to the others. */
    syn_watcher properties;
    syn_table subscriptions; /**< Chains, by a handle and a key. */
    uint64_t serial;         /**< Of the last message or subscription. */
    uint64_t tick;
    double now_ms;
    uint64_t tick_spent;
    bool systems_suspended;
    syn_buffer line;
} syn_scripts;

static inline syn_script *syn_script_of(duk_context *context) {
    return (syn_script *)syn_duktape_meter(context);
}

/* script.c: which scripts run, and when. */

/** NULL for a world that runs none. */
syn_scripts *syn_scripts_of(const syn_world *world);

/** The record of a Script, made if need be. NULL when out of memory. */
syn_script *syn_scripts_ensure(syn_scripts *scripts, syn_ref component);

/** Gives a script a turn in the next update. */
void syn_script_wake(syn_script *script);

/** Frees all that a script has but its inbox. Not during its call. */
void syn_script_close(syn_script *script, syn_script_state state);

/* programs.c */

/** Finds the program of a waiting script, and has it compiled if need be. False while the script
 * must wait for that. Out of memory it is true, and the script has no program. */
bool syn_program_prepare(syn_script *script);

void syn_program_release(syn_script *script);
void syn_programs_free(syn_programs *programs);

/* call.c: entering a script. */

/** Whether it is running and its component still exists. */
bool syn_script_is_live(const syn_script *script);

/** Runs `function`, then the microtasks, as one call of a live script. Reports what it throws, and
 * closes the script if it passes a limit. */
void syn_script_call(syn_script *script, duk_safe_call_function function, void *argument);

/** Makes the heap of a waiting script and runs its program. The script still waits afterwards if
 * that has yet to be compiled. */
void syn_script_start(syn_script *script);

/** Whether the scripts together have used up this tick. */
bool syn_scripts_exhausted(const syn_scripts *scripts);

/** Gives a violation from inside a native function, and throws. */
_Noreturn void syn_script_stop(duk_context *context, syn_violation violation);

/* report.c: errors and the log. */

/** Reports the thrown value on top of the stack. May run the script's own toString. */
void syn_script_report_thrown(duk_context *context);

/** Reports a failure of which there is only this text and the last trace. */
void syn_script_report(syn_script *script, syn_status status, const char *text);

/** The line that the Error on top of the stack names, or 0. */
uint32_t syn_script_error_line(duk_context *context);

/** Logs the arguments of the running native function. */
void syn_script_log_arguments(duk_context *context, syn_log_level level);

/* source.c: what a script's text says. */

/** Appends the place of a line: "line 3", or "main.ts:12" for compiled source. False, with nothing
 * appended, for a line that the compiler added. */
bool syn_source_append_place(syn_text source, uint32_t line, syn_buffer *buffer);

/* messages.c: messages and subscriptions. */

/** The extension's `message` hook. */
void syn_scripts_receive(syn_scripts *scripts, const syn_event *event);

/** Hands changed properties to their subscriptions. */
void syn_scripts_note_changes(syn_scripts *scripts);

/** Calls every subscription to `name`, with `dt` as a third argument unless that is NULL. */
void syn_mailbox_announce(syn_script *script, const char *name, syn_text text, const double *dt);

/** Delivers changes, then the messages up to `last_serial`. Gives whether it had time for all. */
bool syn_mailbox_deliver(syn_script *script, uint64_t last_serial);

void syn_mailbox_unsubscribe_all(syn_script *script);
void syn_mailbox_discard(syn_script *script);

/* handlers.c */

#define SYN_STOPPED_TEXT "the script has passed a limit, and is stopped"

/** Has a running script answer the first call, and gives false if it has no handler for that. */
bool syn_script_answer(syn_script *script, const syn_arrived_call *call);

void syn_handlers_free(syn_script *script);

/* calling.c */

/** Runs the callbacks of its calls that have their outcomes. */
void syn_script_calls_deliver(syn_script *script);

void syn_script_calls_free(syn_script *script);

/* peers.c */

/** Tells it that a peer has left, or, unless it knows, that one is connected. */
void syn_script_tell_of_peer(syn_script *script, const syn_peer_info *peer);

/** Tells it of the peers that are there, until its clock passes `deadline`. */
void syn_script_list_peers(syn_script *script, uint64_t deadline);

void syn_script_peers_free(syn_script *script);

/* timers.c */

void syn_timers_fire(syn_script *script);
void syn_timers_free(syn_script_timers *timers);

/** For duk_safe_call: runs the microtask whose index is at `index`. */
duk_ret_t syn_timers_run_microtask(duk_context *context, void *index);

/* systems.c */

void syn_script_remove_systems(syn_script *script);

/** Holds back the systems of all scripts, or lets them run again. */
void syn_scripts_suspend_systems(syn_scripts *scripts, bool suspended);

/* quota.c: the limits on what scripts put in a world. These stop the script and throw. */

/** Makes sure that one more entity or component may be made and noted. */
void syn_quota_allow_creation(duk_context *context);
void syn_quota_note_creation(syn_script *script, uint64_t handle);

/** Makes sure that a property may take this many bytes, and that they can be noted. */
void syn_quota_allow_text(duk_context *context, syn_component component, uint32_t key,
                          uint32_t bytes);
void syn_quota_note_text(syn_script *script, syn_component component, uint32_t key, uint32_t bytes);

/** Charges for all of a subtree that was just made. */
void syn_quota_charge_subtree(duk_context *context, syn_entity root);

void syn_quota_charge_message(duk_context *context, uint32_t bytes);

#endif
