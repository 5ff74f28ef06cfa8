/* The owner of an engine, a world, a job, a list of documents, a report or an interest. */
#include "support.h"

#include <structmember.h>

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
    case RESOURCE_JOB:
        syn_job_destroy(pointer);
        break;
    case RESOURCE_REPORT:
        syn_report_destroy(pointer);
        break;
    case RESOURCE_INTEREST:
        syn_interest_destroy(pointer);
        break;
    }
}

/** Has a collected world leave its space, and tells `on_loss` if an edit is not saved. */
static void leave(resource *self) {
    syn_world *world = self->pointer;
    PyThreadState *thread = PyEval_SaveThread();
    (void)syn_world_unwind(world);
    syn_status status = self->discards ? syn_world_abandon(world) : syn_world_disconnect(world);
    PyEval_RestoreThread(thread);
    if (status == SYN_OK) {
        return;
    }
    syn_text cause;
    syn_world_get_error(world, &cause);
    PyObject *raised[3]; /* Objects are also freed while an exception is on its way. */
    PyErr_Fetch(&raised[0], &raised[1], &raised[2]);
    PyObject *text = PyUnicode_DecodeUTF8(cause.data, cause.length, "replace");
    PyObject *result = text ? PyObject_CallFunctionObjArgs(self->on_loss, text, NULL) : NULL;
    if (!result) {
        PyErr_WriteUnraisable(self->on_loss);
    }
    Py_XDECREF(result);
    Py_XDECREF(text);
    PyErr_Restore(raised[0], raised[1], raised[2]);
}

static void resource_dealloc(PyObject *object) {
    resource *self = (resource *)object;
    if (self->pointer && !resource_is_stranded(self)) {
        if (self->kind == RESOURCE_WORLD && self->on_loss) {
            leave(self);
        }
        destroy(self->kind, self->pointer);
    }
    Py_XDECREF(self->check);
    Py_XDECREF(self->on_loss);
    PyObject_Free(object);
    Py_DECREF((PyObject *)resource_type);
}

static int resource_is_open(PyObject *object) {
    return ((resource *)object)->pointer != NULL;
}

static PyObject *hold(PyObject *self, PyObject *unused) {
    (void)unused;
    if (!resource_hold((resource *)self)) {
        return NULL;
    }
    Py_INCREF(self);
    return self;
}

static PyObject *release(PyObject *self, PyObject *raised) {
    (void)raised;
    resource_release((resource *)self);
    Py_RETURN_NONE;
}

static PyObject *take_over(PyObject *self, PyObject *argument) {
    double seconds = 0;
    if (!python_to_double(argument, "patience", &seconds) ||
        !resource_take_over((resource *)self, seconds)) {
        return NULL;
    }
    Py_RETURN_NONE;
}

static PyObject *note_fork(PyObject *type, PyObject *unused) {
    (void)type, (void)unused;
    resource_note_fork();
    Py_RETURN_NONE;
}

bool resource_add_type(PyObject *module) {
    static PyMemberDef members[] = {{"check", T_OBJECT, offsetof(resource, check), 0, NULL},
                                    {"on_loss", T_OBJECT, offsetof(resource, on_loss), 0, NULL},
                                    {"discards", T_BOOL, offsetof(resource, discards), 0, NULL},
                                    {NULL, 0, 0, 0, NULL}};
    static PyMethodDef methods[] = {{"__enter__", hold, METH_NOARGS, NULL},
                                    {"__exit__", release, METH_VARARGS, NULL},
                                    {"take_over", take_over, METH_O, NULL},
                                    {"note_fork", note_fork, METH_NOARGS | METH_STATIC, NULL},
                                    {NULL, NULL, 0, NULL}};
    PyType_Slot slots[] = {{Py_tp_dealloc, SLOT_FUNCTION(resource_dealloc)},
                           {Py_nb_bool, SLOT_FUNCTION(resource_is_open)},
                           {Py_tp_members, members},
                           {Py_tp_methods, methods},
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
    return (PyObject *)self;
}

resource *resource_cast(PyObject *object, resource_kind kind) {
    if (Py_TYPE(object) != resource_type || ((resource *)object)->kind != kind) {
        python_raise_argument("the resource", "of the kind that the function takes", object);
        return NULL;
    }
    return (resource *)object;
}
