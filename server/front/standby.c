#include "front/standby.h"

#include <pthread.h>

#include "front/alarm.h"

/** The standby takes a loop that has been left for one task from one look to the next. */
enum { LOOK_MS = 8 };

struct syn_standby {
    syn_loop *loop;
    void *user;
    syn_alarm *alarm;
    pthread_mutex_t mutex; /**< Guards what follows. */
    bool is_left;
    bool is_ready;
    bool will_look;
    bool has_returned; /**< Since the alarm was set. */
    bool has_ended;
};

static void look_later(syn_standby *standby) {
    standby->will_look = true;
    standby->has_returned = false;
    syn_alarm_set(standby->alarm);
}

bool syn_standby_is_ready(syn_standby *standby) {
    pthread_mutex_lock(&standby->mutex);
    bool is_ready = standby->is_ready;
    pthread_mutex_unlock(&standby->mutex);
    return is_ready;
}

void syn_standby_leave(syn_standby *standby) {
    pthread_mutex_lock(&standby->mutex);
    SYN_ASSERT(standby->is_ready && !standby->is_left);
    standby->is_left = true;
    if (!standby->will_look) {
        look_later(standby);
    }
    pthread_mutex_unlock(&standby->mutex);
}

bool syn_standby_return(syn_standby *standby) {
    pthread_mutex_lock(&standby->mutex);
    bool is_kept = standby->is_left;
    standby->is_left = false;
    standby->has_returned = true;
    pthread_mutex_unlock(&standby->mutex);
    return is_kept;
}

/** True once this thread has the loop, and false when that has ended. */
static bool stand_by(syn_standby *standby) {
    pthread_mutex_lock(&standby->mutex);
    standby->is_ready = true;
    while (standby->is_ready && !standby->has_ended) {
        pthread_mutex_unlock(&standby->mutex);
        syn_alarm_wait(standby->alarm);
        pthread_mutex_lock(&standby->mutex);
        standby->will_look = false;
        if (standby->is_left && standby->has_returned) {
            look_later(standby);
        } else if (standby->is_left) {
            standby->is_left = false;
            standby->is_ready = false;
        }
    }
    bool has_loop = !standby->has_ended;
    pthread_mutex_unlock(&standby->mutex);
    return has_loop;
}

static void take_turns(syn_standby *standby, bool has_loop) {
    while (has_loop && !standby->loop(standby, standby->user)) {
        has_loop = stand_by(standby);
    }
    pthread_mutex_lock(&standby->mutex);
    standby->has_ended = true;
    look_later(standby);
    pthread_mutex_unlock(&standby->mutex);
}

static void *begin_as_standby(void *standby) {
    take_turns(standby, stand_by(standby));
    return NULL;
}

bool syn_standby_run(syn_loop *loop, void *user) {
    syn_standby standby = {.loop = loop,
                           .user = user,
                           .alarm = syn_alarm_create(LOOK_MS),
                           .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!standby.alarm) {
        return false;
    }
    pthread_t other;
    bool has_started = pthread_create(&other, NULL, begin_as_standby, &standby) == 0;
    if (has_started) {
        take_turns(&standby, true);
        pthread_join(other, NULL);
    }
    syn_alarm_destroy(standby.alarm);
    pthread_mutex_destroy(&standby.mutex);
    return has_started;
}
