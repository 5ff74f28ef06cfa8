/* The owner of an engine, a world, a list of documents or a report. */
#include "support.h"

static PyTypeObject *resource_type; // NOLINT(*-non-const-global-variables): set on import

static void destroy(resource_kind kind, void *pointer) {
    switch (kind) {
    case RESOURCE_ENGINE:
        syn_engine_destroy(pointer);
        break;
    case RESOURCE_WORLD:
        /* Refused only inside a callback, and Python sets none. */
        (void)syn_world_destroy(pointer);
        break;
    case RESOURCE_DOCUMENTS:
        syn_documents_destroy(pointer);
        break;
    case RESOURCE_REPORT:
        syn_report_destroy(pointer);
        break;
    }
}

static void resource_dealloc(PyObject *object) {
    resource *self = (resource *)object;
    destroy(self->kind, self->pointer);
    if (self->lock) {
        PyThread_free_lock(self->lock);
    }
    PyObject_Free(object);
    Py_DECREF((PyObject *)resource_type);
}

static int resource_is_open(PyObject *object) {
    return ((resource *)object)->pointer != NULL;
}

bool resource_add_type(PyObject *module) {
    PyType_Slot slots[] = {{Py_tp_dealloc, SLOT_FUNCTION(resource_dealloc)},
                           {Py_nb_bool, SLOT_FUNCTION(resource_is_open)},
                           {0, NULL}};
    PyType_Spec spec = {"syntity._native.Resource", sizeof(resource), 0, Py_TPFLAGS_DEFAULT, slots};
    resource_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return resource_type &&
           PyObject_SetAttrString(module, "Resource", (PyObject *)resource_type) == 0;
}

PyObject *resource_new(resource_kind kind, void *pointer) {
    resource *self = (resource *)PyType_GenericAlloc(resource_type, 0);
    if (!self) {
        destroy(kind, pointer);
        return NULL;
    }
    self->kind = kind;
    self->pointer = pointer;
    self->lock = PyThread_allocate_lock();
    if (!self->lock) {
        Py_DECREF((PyObject *)self);
        return PyErr_NoMemory();
    }
    return (PyObject *)self;
}

resource *resource_cast(PyObject *object, resource_kind kind) {
    if (Py_TYPE(object) != resource_type || ((resource *)object)->kind != kind) {
        python_raise_argument("the resource", "of the kind that the function takes", object);
        return NULL;
    }
    return (resource *)object;
}

void *resource_enter(resource *self) {
    while (self->waiting) {
        self->queued++;
        PyThreadState *thread = PyEval_SaveThread();
        PyThread_acquire_lock(self->lock, WAIT_LOCK);
        PyThread_release_lock(self->lock);
        PyEval_RestoreThread(thread);
        self->queued--;
    }
    if (!self->pointer) {
        python_raise_closed();
    }
    return self->pointer;
}

void *resource_enter_last(resource *self) {
    /* Locks are not fair: a thread that waits in a loop would win this one back every time. */
    void *pointer = resource_enter(self);
    while (pointer && self->queued > 0) {
        PyEval_RestoreThread(PyEval_SaveThread());
        pointer = resource_enter(self);
    }
    return pointer;
}

PyThreadState *resource_begin_wait(resource *self) {
    PyThread_acquire_lock(self->lock, WAIT_LOCK);
    self->waiting = true;
    return PyEval_SaveThread();
}

void resource_end_wait(resource *self, PyThreadState *thread) {
    PyEval_RestoreThread(thread);
    self->waiting = false;
    PyThread_release_lock(self->lock);
}
