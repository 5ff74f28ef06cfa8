/* Two threads that share the event loop. One runs it, and may leave it to do a task that should be
 * brief. If that takes long after all, the other goes on with the loop, and they change places. */
#ifndef SYN_SERVER_FRONT_STANDBY_H
#define SYN_SERVER_FRONT_STANDBY_H

#include "base/common.h"

typedef struct syn_standby syn_standby;

/** Runs the loop. True when it has ended, and false after syn_standby_return has given false. */
typedef bool syn_loop(syn_standby *standby, void *user);

/** Runs `loop` to its end, on this thread and a new one. False if that cannot be started. */
bool syn_standby_run(syn_loop *loop, void *user);

/** Whether the other thread could take the loop, so that this one may leave it. */
bool syn_standby_is_ready(syn_standby *standby);

/** Touch nothing of the loop's from here until syn_standby_return has given true. */
void syn_standby_leave(syn_standby *standby);

/** False if the other thread has taken the loop. */
bool syn_standby_return(syn_standby *standby);

#endif
