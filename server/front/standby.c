#include "front/standby.h"

#include <pthread.h>
#include <time.h>

enum {
    /** The standby looks this often, and takes a loop that it finds left twice for one task. */
    LOOK_NANOSECONDS = 8000000,
    /** After so many looks with no task, it sleeps until the next one. */
    IDLE_LOOKS = 2
};

struct syn_standby {
    syn_loop *loop;
    void *user;
    pthread_mutex_t mutex; /**< Guards what follows. */
    pthread_cond_t is_needed;
    uint64_t absences; /**< How often the loop has been left. */
    bool is_left;
    bool is_ready;
    bool is_asleep;
    bool has_ended;
};

bool syn_standby_is_ready(syn_standby *standby) {
    pthread_mutex_lock(&standby->mutex);
    bool is_ready = standby->is_ready;
    pthread_mutex_unlock(&standby->mutex);
    return is_ready;
}

void syn_standby_leave(syn_standby *standby) {
    pthread_mutex_lock(&standby->mutex);
    SYN_ASSERT(standby->is_ready && !standby->is_left);
    standby->absences++;
    bool must_wake = standby->is_asleep;
    standby->is_left = true;
    standby->is_asleep = false;
    pthread_mutex_unlock(&standby->mutex);
    if (must_wake) {
        pthread_cond_signal(&standby->is_needed);
    }
}

bool syn_standby_return(syn_standby *standby) {
    pthread_mutex_lock(&standby->mutex);
    bool is_kept = standby->is_left;
    standby->is_left = false;
    pthread_mutex_unlock(&standby->mutex);
    return is_kept;
}

/** True once this thread has the loop, and false when that has ended. */
static bool stand_by(syn_standby *standby) {
    pthread_mutex_lock(&standby->mutex);
    standby->is_ready = true;
    for (int idle_looks = 0; standby->is_ready && !standby->has_ended;) {
        standby->is_asleep = idle_looks >= IDLE_LOOKS;
        while (standby->is_asleep && !standby->has_ended) {
            pthread_cond_wait(&standby->is_needed, &standby->mutex);
            idle_looks = 0;
        }
        uint64_t seen = standby->absences;
        pthread_mutex_unlock(&standby->mutex);
        (void)nanosleep(&(struct timespec){.tv_nsec = LOOK_NANOSECONDS}, NULL);
        pthread_mutex_lock(&standby->mutex);
        idle_looks = standby->absences == seen ? idle_looks + 1 : 0;
        if (standby->absences == seen && standby->is_left) {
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
    pthread_cond_signal(&standby->is_needed);
    pthread_mutex_unlock(&standby->mutex);
}

static void *begin_as_standby(void *standby) {
    take_turns(standby, stand_by(standby));
    return NULL;
}

bool syn_standby_run(syn_loop *loop, void *user) {
    syn_standby standby = {.loop = loop,
                           .user = user,
                           .mutex = PTHREAD_MUTEX_INITIALIZER,
                           .is_needed = PTHREAD_COND_INITIALIZER};
    pthread_t other;
    bool has_started = pthread_create(&other, NULL, begin_as_standby, &standby) == 0;
    if (has_started) {
        take_turns(&standby, true);
        pthread_join(other, NULL);
    }
    pthread_cond_destroy(&standby.is_needed);
    pthread_mutex_destroy(&standby.mutex);
    return has_started;
}
