#include "workers.h"

#include <pthread.h>

#include "system.h"

typedef struct task_queue {
    syn_task *first;
    syn_task *last;
    uint32_t count;
} task_queue;

struct syn_workers {
    void (*on_finished)(void *user);
    void *user;
    task_queue brief; /**< These two have yet to be handed over. */
    task_queue lengthy;
    pthread_mutex_t mutex; /**< Guards the next four. */
    pthread_cond_t has_work;
    task_queue waiting;
    task_queue finished;
    bool is_stopping;
    uint32_t thread_count;
    pthread_t threads[];
};

static void move_all(task_queue *to, task_queue *from) {
    if (from->count > 0) {
        *(to->count > 0 ? &to->last->next : &to->first) = from->first;
        to->last = from->last;
        to->count += from->count;
        *from = (task_queue){0};
    }
}

static void put(task_queue *queue, syn_task *task) {
    task->next = NULL;
    move_all(queue, &(task_queue){task, task, 1});
}

static syn_task *take(task_queue *queue) {
    syn_task *first = queue->first;
    if (first) {
        queue->first = first->next;
        queue->count--;
    }
    return first;
}

static uint64_t run_timed(syn_task *task) {
    uint64_t began = syn_system_microseconds();
    task->run(task);
    task->took_microseconds = syn_system_microseconds() - began;
    return task->took_microseconds;
}

/** True if no other finished task waits. */
static bool finish(syn_workers *workers, syn_task *task) {
    pthread_mutex_lock(&workers->mutex);
    put(&workers->finished, task);
    bool is_first = workers->finished.count == 1;
    pthread_mutex_unlock(&workers->mutex);
    return is_first;
}

uint64_t syn_workers_run(syn_workers *workers, syn_task *task) {
    uint64_t took = run_timed(task);
    (void)finish(workers, task);
    return took;
}

/** NULL once the workers stop. */
static syn_task *await_task(syn_workers *workers) {
    pthread_mutex_lock(&workers->mutex);
    while (workers->waiting.count == 0 && !workers->is_stopping) {
        pthread_cond_wait(&workers->has_work, &workers->mutex);
    }
    syn_task *task = workers->is_stopping ? NULL : take(&workers->waiting);
    pthread_mutex_unlock(&workers->mutex);
    return task;
}

static void *work(void *argument) {
    syn_workers *workers = argument;
    for (syn_task *task = await_task(workers); task; task = await_task(workers)) {
        (void)run_timed(task);
        if (finish(workers, task)) {
            workers->on_finished(workers->user);
        }
    }
    return NULL;
}

void syn_workers_add(syn_workers *workers, syn_task *task) {
    put(task->is_brief ? &workers->brief : &workers->lengthy, task);
}

syn_task *syn_workers_hand_over(syn_workers *workers, bool keeps_brief) {
    task_queue given = {0};
    if (!keeps_brief) {
        move_all(&given, &workers->brief);
    }
    move_all(&given, &workers->lengthy);
    uint32_t wanted = given.count < workers->thread_count ? given.count : workers->thread_count;
    if (wanted > 0) {
        pthread_mutex_lock(&workers->mutex);
        move_all(&workers->waiting, &given);
        pthread_mutex_unlock(&workers->mutex);
    }
    for (; wanted > 0; wanted--) {
        pthread_cond_signal(&workers->has_work);
    }
    return take(&workers->brief);
}

syn_task *syn_workers_take_finished(syn_workers *workers) {
    pthread_mutex_lock(&workers->mutex);
    syn_task *first = workers->finished.first;
    workers->finished = (task_queue){0};
    pthread_mutex_unlock(&workers->mutex);
    return first;
}

syn_status syn_workers_start(uint32_t count, void (*on_finished)(void *user), void *user,
                             syn_workers **out_workers, syn_error *error) {
    syn_workers *workers = syn_malloc(sizeof *workers + count * sizeof(pthread_t));
    if (!workers) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    *workers = (syn_workers){.on_finished = on_finished,
                             .user = user,
                             .mutex = PTHREAD_MUTEX_INITIALIZER,
                             .has_work = PTHREAD_COND_INITIALIZER};
    for (; workers->thread_count < count; workers->thread_count++) {
        int cause = pthread_create(&workers->threads[workers->thread_count], NULL, work, workers);
        if (cause != 0) {
            syn_workers_stop(workers);
            return syn_error_set(error, SYN_ERR_STATE,
                                 "cannot start %u threads: %s; --threads chooses fewer", count,
                                 strerror(cause));
        }
    }
    *out_workers = workers;
    return SYN_OK;
}

syn_status syn_workers_start_like(const syn_workers *model, uint32_t count,
                                  syn_workers **out_workers, syn_error *error) {
    return syn_workers_start(count, model->on_finished, model->user, out_workers, error);
}

void syn_workers_stop(syn_workers *workers) {
    if (!workers) {
        return;
    }
    pthread_mutex_lock(&workers->mutex);
    workers->is_stopping = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->mutex);
    for (uint32_t index = 0; index < workers->thread_count; index++) {
        pthread_join(workers->threads[index], NULL);
    }
    pthread_cond_destroy(&workers->has_work);
    pthread_mutex_destroy(&workers->mutex);
    syn_free(workers);
}
