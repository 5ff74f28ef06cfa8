/* Threads that run tasks, oldest first. Unless it says otherwise, each call is the event loop's.
 *
 * Tasks are collected and handed over together, so that many cost one wake-up. Waking a thread
 * takes longer than a brief task does, so the loop may take those back and run them itself.
 */
#ifndef SYN_SERVER_WORKERS_H
#define SYN_SERVER_WORKERS_H

#include "base/error.h"

typedef struct syn_workers syn_workers;

/** The caller's memory. Set the first two members, and leave it alone until it is finished. */
typedef struct syn_task {
    void (*run)(struct syn_task *task);
    bool is_brief; /**< It is expected to take far less than a millisecond. */
    uint64_t took_microseconds;
    struct syn_task *next;
} syn_task;

/** `on_finished` is called from any thread, when there are finished tasks to take. */
syn_status syn_workers_start(uint32_t count, void (*on_finished)(void *user), void *user,
                             syn_workers **out_workers, syn_error *error);

/** Starts threads of their own, which give notice as `model` does. */
syn_status syn_workers_start_like(const syn_workers *model, uint32_t count,
                                  syn_workers **out_workers, syn_error *error);

/** Waits for the tasks that are running, and forgets the others. Accepts NULL. */
void syn_workers_stop(syn_workers *workers);

/** The task waits for syn_workers_hand_over. */
void syn_workers_add(syn_workers *workers, syn_task *task);

/** Gives the threads what was added. With `keeps_brief` the brief tasks stay, and the oldest of
 * them is returned, for syn_workers_run. Otherwise NULL is. */
syn_task *syn_workers_hand_over(syn_workers *workers, bool keeps_brief);

/** Runs a task on this thread, which may be any, and adds it to the finished ones without calling
 * `on_finished`. Gives the microseconds that it took. */
uint64_t syn_workers_run(syn_workers *workers, syn_task *task);

/** The finished tasks, linked by `next`, or NULL. */
syn_task *syn_workers_take_finished(syn_workers *workers);

#endif
