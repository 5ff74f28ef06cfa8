/* How threads take turns at a resource. The GIL guards all that is here.
 *
 * A single call needs no more than the GIL. A transaction, a tick or a wait holds the resource, and
 * other threads sleep until the holder lets go.
 */
#include "support.h"

enum { SLICE_MICROSECONDS = 20000 };

/** A thread that sleeps until `wanted` is free. It is not on that thread's stack, since a daemon
 * thread may end while it is listed. */
typedef struct waiter {
    struct waiter *next;
    const resource *wanted;
    unsigned long thread;
    PyThread_type_lock alarm;
    bool woken;
} waiter;

static waiter *waiters;     // NOLINT(*-non-const-global-variables)
static unsigned fork_count; // NOLINT(*-non-const-global-variables)

static bool is_held_by_another(const resource *self) {
    return self->holds > 0 && self->holder != PyThread_get_thread_ident();
}

static bool has_waiters(const resource *self) {
    const waiter *each = waiters;
    while (each && each->wanted != self) {
        each = each->next;
    }
    return each && Py_IsInitialized(); /* While Python exits, other threads never run again. */
}

/** Whether the holder waits for this thread, at once or through others. */
static bool would_deadlock(const resource *wanted) {
    while (wanted && is_held_by_another(wanted)) {
        const waiter *holder = waiters;
        while (holder && (holder->thread != wanted->holder || holder->woken)) {
            holder = holder->next;
        }
        wanted = holder && holder->wanted != wanted ? holder->wanted : NULL;
    }
    return wanted && wanted->holds > 0;
}

static void wake_waiters(const resource *self) {
    for (waiter *each = waiters; each; each = each->next) {
        if (each->wanted == self && !each->woken) {
            each->woken = true;
            PyThread_release_lock(each->alarm);
        }
    }
}

/** Sleeps until the holder lets go, or for one slice, after which Python handles Ctrl-C. */
static bool sleep_once(const resource *self) {
    waiter *me = PyMem_Malloc(sizeof *me);
    PyThread_type_lock alarm = me ? PyThread_allocate_lock() : NULL;
    if (!alarm) {
        PyMem_Free(me);
        PyErr_NoMemory();
        return false;
    }
    PyThread_acquire_lock(alarm, WAIT_LOCK);
    *me = (waiter){waiters, self, PyThread_get_thread_ident(), alarm, false};
    waiters = me;
    PyThreadState *thread = PyEval_SaveThread();
    PyThread_acquire_lock_timed(alarm, SLICE_MICROSECONDS, 0);
    PyEval_RestoreThread(thread);
    waiter **link = &waiters;
    while (*link != me) {
        link = &(*link)->next;
    }
    *link = me->next;
    PyThread_free_lock(alarm);
    PyMem_Free(me);
    return PyErr_CheckSignals() == 0;
}

bool resource_is_stranded(const resource *self) {
    return is_held_by_another(self) && (self->held_at_fork != fork_count || !Py_IsInitialized());
}

static bool await_turn(resource *self) {
    while (is_held_by_another(self)) {
        if (resource_is_stranded(self)) {
            python_raise("ClosedError", "this process forked or ended while another thread was "
                                        "using the world: make a new world here");
            return false;
        }
        if (would_deadlock(self)) {
            python_raise("StateError", "deadlock: another thread is in a transaction or a tick of "
                                       "this world, and waits for a world that this thread holds");
            return false;
        }
        if (!sleep_once(self)) {
            return false;
        }
    }
    return true;
}

static bool pass_check(const resource *self) {
    PyObject *check = self->check;
    if (!check || check == Py_None || is_held_by_another(self)) {
        return true;
    }
    Py_INCREF(check);
    PyObject *result = PyObject_CallNoArgs(check);
    Py_DECREF(check);
    Py_XDECREF(result);
    return result != NULL;
}

void *resource_enter(resource *self) {
    if (self->holds > 0 && !(pass_check(self) && await_turn(self))) {
        return NULL;
    }
    if (!self->pointer) {
        python_raise("ClosedError", "the world is closed");
    }
    return self->pointer;
}

bool resource_is_ready(const resource *self) {
    return self->pointer && !is_held_by_another(self);
}

void *resource_hold(resource *self) {
    /* Those that wait go first, or a thread that ticks in a loop would never let them in. */
    void *pointer = resource_enter(self);
    while (pointer && self->holds == 0 && has_waiters(self)) {
        PyEval_RestoreThread(PyEval_SaveThread());
        pointer = resource_enter(self);
    }
    if (pointer) {
        self->holds++;
        self->holder = PyThread_get_thread_ident();
        self->held_at_fork = fork_count;
    }
    return pointer;
}

void resource_release(resource *self) {
    if (self->holds > 0 && --self->holds == 0) {
        wake_waiters(self);
    }
}

bool resource_take_over(resource *self, double patience_seconds) {
    double slept = 0;
    while (is_held_by_another(self) && (self->waiting || slept < patience_seconds)) {
        if (resource_is_stranded(self)) {
            return true;
        }
        if (!sleep_once(self)) {
            return false;
        }
        slept += SLICE_MICROSECONDS / 1e6;
    }
    self->holder = PyThread_get_thread_ident();
    Py_CLEAR(self->check);
    return true;
}

PyThreadState *resource_begin_wait(resource *self) {
    self->waiting = true;
    return PyEval_SaveThread();
}

void resource_end_wait(resource *self, PyThreadState *thread) {
    PyEval_RestoreThread(thread);
    self->waiting = false;
    resource_release(self);
}

void resource_note_fork(void) {
    waiters = NULL;
    fork_count++;
}
