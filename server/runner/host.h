/* The world of one of the server's runners, and when it ticks. It knows no threads. Times are in
 * microseconds, on a clock that never goes back. */
#ifndef SYN_SERVER_RUNNER_HOST_H
#define SYN_SERVER_RUNNER_HOST_H

#include "client/client.h"
#include "runner/runner.h"
#include "runner/script_log.h"

typedef struct syn_script_host {
    syn_world *world;
    syn_client *client;
    syn_script_log log;
    uint64_t period;
    uint64_t ticked_at;
    uint64_t tick_due;
    bool wants_tick;
    bool wants_restart; /**< Of the scripts that a limit has stopped. */
    uint64_t restart_due;
    uint64_t rest;                /**< How long the last of them was stopped. */
    syn_runner_counters counters; /**< The caller may take and zero them. */
} syn_script_host;

/** Gives SYN_ERR_UNSUPPORTED in a build without scripts. */
syn_status syn_script_host_check(syn_error *error);

/** Borrows `space`, and does not move. Close it after a failure too. */
syn_status syn_script_host_open(syn_script_host *host, const char *space, uint32_t ticks_per_second,
                                syn_error *error);

void syn_script_host_close(syn_script_host *host);

/** Applies `arrived`, ticks if that is due, and appends the messages to send. After a failure the
 * host is of no more use. */
syn_status syn_script_host_work(syn_script_host *host, const syn_buffer *arrived, syn_buffer *out,
                                syn_error *error);

/** When it next has work if nothing arrives. */
uint64_t syn_script_host_deadline(const syn_script_host *host);

#endif
