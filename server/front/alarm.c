#include "front/alarm.h"

#include <time.h>

enum { NANOSECONDS_PER_MS = 1000000 };

#if defined(__linux__)

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

struct syn_alarm {
    struct itimerspec delay;
    int timer;
};

syn_alarm *syn_alarm_create(uint32_t delay_ms) {
    syn_alarm *alarm = syn_calloc(1, sizeof *alarm);
    if (!alarm || (alarm->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) < 0) {
        syn_free(alarm);
        return NULL;
    }
    alarm->delay.it_value.tv_nsec = (long)delay_ms * NANOSECONDS_PER_MS;
    return alarm;
}

void syn_alarm_destroy(syn_alarm *alarm) {
    (void)close(alarm->timer);
    syn_free(alarm);
}

void syn_alarm_set(syn_alarm *alarm) {
    (void)timerfd_settime(alarm->timer, 0, &alarm->delay, NULL);
}

void syn_alarm_wait(syn_alarm *alarm) {
    for (uint64_t count = 0; read(alarm->timer, &count, sizeof count) < 0 && errno == EINTR;) {
    }
}

#else

#include <pthread.h>

struct syn_alarm {
    struct timespec delay;
    pthread_mutex_t mutex;
    pthread_cond_t was_set;
    bool is_set;
};

syn_alarm *syn_alarm_create(uint32_t delay_ms) {
    syn_alarm *alarm = syn_malloc(sizeof *alarm);
    if (alarm) {
        *alarm = (syn_alarm){.delay = {.tv_nsec = (long)delay_ms * NANOSECONDS_PER_MS},
                             .mutex = PTHREAD_MUTEX_INITIALIZER,
                             .was_set = PTHREAD_COND_INITIALIZER};
    }
    return alarm;
}

void syn_alarm_destroy(syn_alarm *alarm) {
    pthread_cond_destroy(&alarm->was_set);
    pthread_mutex_destroy(&alarm->mutex);
    syn_free(alarm);
}

void syn_alarm_set(syn_alarm *alarm) {
    pthread_mutex_lock(&alarm->mutex);
    alarm->is_set = true;
    pthread_mutex_unlock(&alarm->mutex);
    pthread_cond_signal(&alarm->was_set);
}

void syn_alarm_wait(syn_alarm *alarm) {
    pthread_mutex_lock(&alarm->mutex);
    while (!alarm->is_set) {
        pthread_cond_wait(&alarm->was_set, &alarm->mutex);
    }
    alarm->is_set = false;
    pthread_mutex_unlock(&alarm->mutex);
    (void)nanosleep(&alarm->delay, NULL);
}

#endif
