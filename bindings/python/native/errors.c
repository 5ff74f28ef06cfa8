/* Statuses become exceptions here, while the world still has the message that goes with them. */
#include "support.h"

/** Raises what the function `maker` of syntity._errors gives for `arguments`, and releases them. */
static void raise_made(const char *maker, PyObject *arguments) {
    if (!arguments) {
        return;
    }
    PyObject *errors = PyImport_ImportModule("syntity._errors");
    PyObject *error = errors ? PyObject_CallMethod(errors, maker, "O", arguments) : NULL;
    if (error) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    }
    Py_XDECREF(error);
    Py_XDECREF(errors);
    Py_DECREF(arguments);
}

static void raise_message(syn_status status, const syn_text *message) {
    syn_text name;
    syn_status_name(status, &name);
    raise_made("error_for", Py_BuildValue("(sN)", name.data, python_from_text(message)));
}

void python_raise_status(syn_status status, const syn_world *world) {
    syn_text message = {"", 0};
    if (world) {
        syn_world_get_error(world, &message);
    }
    raise_message(status, &message);
}

void python_raise_job_status(syn_status status, const syn_job *job) {
    syn_text message;
    syn_job_get_error(job, &message);
    raise_message(status, &message);
}

void python_raise_argument(const char *parameter, const char *expected, PyObject *given) {
    raise_made("wrong_argument", Py_BuildValue("(ssO)", parameter, expected, given));
}

void python_raise(const char *class_name, const char *message) {
    raise_made(class_name, Py_BuildValue("(s)", message));
}
