/* Python's objects as the library's arguments. Nothing is cut short, wrapped round or coerced. */
#include "support.h"

PyObject *python_encode(PyObject *object, const char *parameter) {
    if (!PyUnicode_Check(object)) {
        python_raise_argument(parameter, "a str", object);
        return NULL;
    }
    return PyUnicode_AsEncodedString(object, "utf-8", "surrogatepass");
}

bool python_to_memory(PyObject *object, size_t item_size, void **out_data, uint32_t *out_count) {
    size_t size = 0;
    if (PyBytes_Check(object)) {
        *out_data = PyBytes_AsString(object);
        size = (size_t)PyBytes_Size(object);
    } else if (PyByteArray_Check(object)) {
        *out_data = PyByteArray_AsString(object);
        size = (size_t)PyByteArray_Size(object);
    } else {
        python_raise_argument("the data", "bytes", object);
        return false;
    }
    if (size / item_size > UINT32_MAX) {
        python_raise_status(SYN_ERR_LIMIT, NULL);
        return false;
    }
    *out_count = (uint32_t)(size / item_size);
    return true;
}

bool python_to_text(PyObject *object, syn_text *out_text) {
    void *data = NULL;
    if (!python_to_memory(object, 1, &data, &out_text->length)) {
        return false;
    }
    out_text->data = data;
    return true;
}

/** Gives an int for whatever can be an index, such as NumPy's integers, but not for a bool. */
static PyObject *to_integer(PyObject *object, const char *parameter) {
    PyObject *integer = PyBool_Check(object) ? NULL : PyNumber_Index(object);
    if (!integer && (!PyErr_Occurred() || PyErr_ExceptionMatches(PyExc_TypeError))) {
        PyErr_Clear();
        python_raise_argument(parameter, "an int", object);
    }
    return integer;
}

static bool refuse_integer(PyObject *object, const char *parameter, int64_t least, uint64_t most) {
    char expected[80];
    PyErr_Clear();
    PyOS_snprintf(expected, sizeof expected, "from %lld to %llu", (long long)least,
                  (unsigned long long)most);
    python_raise_argument(parameter, expected, object);
    return false;
}

bool python_to_unsigned(PyObject *object, const char *parameter, uint64_t most, uint64_t *out) {
    PyObject *integer = to_integer(object, parameter);
    if (!integer) {
        return false;
    }
    *out = PyLong_AsUnsignedLongLong(integer);
    Py_DECREF(integer);
    if (*out > most || (*out == UINT64_MAX && PyErr_Occurred())) {
        return refuse_integer(object, parameter, 0, most);
    }
    return true;
}

bool python_to_signed(PyObject *object, const char *parameter, int64_t most, int64_t *out) {
    PyObject *integer = to_integer(object, parameter);
    if (!integer) {
        return false;
    }
    int overflow = 0;
    *out = PyLong_AsLongLongAndOverflow(integer, &overflow);
    Py_DECREF(integer);
    if (overflow || *out > most || *out < -most - 1) {
        return refuse_integer(object, parameter, -most - 1, (uint64_t)most);
    }
    return true;
}

bool python_to_double(PyObject *object, const char *parameter, double *out) {
    *out = PyFloat_AsDouble(object);
    if (PyBool_Check(object) || (*out == -1.0 && PyErr_Occurred())) {
        PyErr_Clear();
        python_raise_argument(parameter, "a float", object);
        return false;
    }
    return true;
}

bool python_to_bool(PyObject *object, const char *parameter, bool *out) {
    if (!PyBool_Check(object)) {
        python_raise_argument(parameter, "True or False", object);
        return false;
    }
    *out = object == Py_True;
    return true;
}

static bool to_lane(PyObject *object, float *out_lane) {
    double number = 0;
    if (PyFloat_Check(object)) {
        number = PyFloat_AsDouble(object);
    } else if (PyLong_Check(object) && !PyBool_Check(object)) {
        number = PyLong_AsDouble(object);
        if (number == -1.0 && PyErr_Occurred()) {
            PyErr_Clear();
            return false;
        }
    } else {
        return false;
    }
    *out_lane = (float)number;
    return true;
}

bool python_to_vector(PyObject *object, float out_lanes[4], uint32_t *out_count) {
    bool is_tuple = PyTuple_Check(object);
    if (!is_tuple && !PyList_Check(object)) {
        return false;
    }
    Py_ssize_t count = is_tuple ? PyTuple_Size(object) : PyList_Size(object);
    if (count < 2 || count > 4) {
        return false;
    }
    for (Py_ssize_t lane = 0; lane < count; lane++) {
        PyObject *item = is_tuple ? PyTuple_GetItem(object, lane) : PyList_GetItem(object, lane);
        if (!to_lane(item, &out_lanes[lane])) {
            return false;
        }
    }
    *out_count = (uint32_t)count;
    return true;
}

static bool to_string(PyObject *object, syn_value *out_value, PyObject **out_owner) {
    void *data = NULL;
    PyObject *bytes = python_encode(object, "the value");
    if (!bytes || !python_to_memory(bytes, 1, &data, &out_value->as.text.length)) {
        Py_XDECREF(bytes);
        return false;
    }
    out_value->type = SYN_VALUE_STRING;
    out_value->as.text.data = data;
    *out_owner = bytes;
    return true;
}

static bool to_one(PyObject *object, syn_value *out_value, PyObject **out_owner) {
    *out_value = (syn_value){.type = SYN_VALUE_NONE};
    if (PyBool_Check(object)) {
        out_value->type = SYN_VALUE_BOOL;
        out_value->as.boolean = object == Py_True;
        return true;
    }
    if (PyLong_Check(object)) {
        int overflow = 0;
        out_value->type = SYN_VALUE_INT;
        out_value->as.integer = PyLong_AsLongLongAndOverflow(object, &overflow);
        return !overflow;
    }
    if (PyUnicode_Check(object)) {
        return to_string(object, out_value, out_owner);
    }
    if (PyFloat_Check(object)) {
        *out_value = (syn_value){.type = SYN_VALUE_DOUBLE, .as.real = PyFloat_AsDouble(object)};
        return true;
    }
    if (PyBytes_Check(object)) {
        out_value->type = SYN_VALUE_BYTES;
        return python_to_text(object, &out_value->as.text);
    }
    uint32_t count = 0;
    if (!python_to_vector(object, out_value->as.vector, &count)) {
        return false;
    }
    out_value->type = (syn_value_type)(SYN_VALUE_VEC2 + (count - 2));
    return true;
}

/** Takes over `object`, which may be NULL after a failure. */
static bool keep(PyObject *owners, PyObject *object) {
    bool kept = object && PyList_Append(owners, object) == 0;
    Py_XDECREF(object);
    return kept;
}

/** Gives room for `count` things in memory that `owners` keeps. */
static bool allocate(PyObject *owners, Py_ssize_t count, size_t size, void **out_data,
                     uint32_t *out_count) {
    PyObject *memory = PyByteArray_FromStringAndSize(NULL, count * (Py_ssize_t)size);
    return keep(owners, memory) && python_to_memory(memory, size, out_data, out_count);
}

static bool to_items(PyObject *sequence, PyObject *owners, syn_value *out_value) {
    /* A copy, since the garbage collector may run code that changes a list. */
    PyObject *tuple = PySequence_Tuple(sequence);
    void *data = NULL;
    *out_value = (syn_value){.type = SYN_VALUE_ITEMS};
    if (!keep(owners, tuple) ||
        !allocate(owners, PyTuple_Size(tuple), sizeof(syn_value), &data, &out_value->count)) {
        return false;
    }
    syn_value *items = data;
    out_value->as.items = items;
    for (uint32_t index = 0; index < out_value->count; index++) {
        PyObject *owner = NULL;
        if (!to_one(PyTuple_GetItem(tuple, index), &items[index], &owner) ||
            (owner && !keep(owners, owner))) {
            return false;
        }
    }
    return true;
}

bool python_to_value(PyObject *object, syn_value *out_value, PyObject **out_owner) {
    if (!PyTuple_Check(object) && !PyList_Check(object)) {
        return to_one(object, out_value, out_owner);
    }
    *out_owner = PyList_New(0);
    if (*out_owner && !to_items(object, *out_owner, out_value)) {
        Py_CLEAR(*out_owner);
    }
    return *out_owner != NULL;
}

static bool to_override(PyObject *object, PyObject *owners, syn_override *out_override) {
    PyObject *path = NULL;
    PyObject *value = NULL;
    PyObject *text = NULL;
    PyObject *owner = NULL;
    int map_count = -1;
    *out_override = (syn_override){0};
    if (!PyArg_ParseTuple(object, "SOS|i", &path, &value, &text, &map_count) ||
        !python_to_text(path, &out_override->path)) {
        return false;
    }
    if (python_to_value(value, &out_override->value, &owner)) {
        return !owner || keep(owners, owner);
    }
    out_override->value = map_count < 0
                              ? (syn_value){.type = SYN_VALUE_NONE}
                              : (syn_value){.type = SYN_VALUE_MAP, .count = (uint32_t)map_count};
    return !PyErr_Occurred() && python_to_text(text, &out_override->value.as.text);
}

bool python_to_overrides(PyObject *object, PyObject *owners, syn_override **out_overrides,
                         uint32_t *out_count) {
    Py_ssize_t count = PyTuple_Size(object);
    void *data = NULL;
    if (count < 0 || !allocate(owners, count, sizeof(syn_override), &data, out_count)) {
        return false;
    }
    *out_overrides = data;
    for (Py_ssize_t index = 0; index < count; index++) {
        if (!to_override(PyTuple_GetItem(object, index), owners, *out_overrides + index)) {
            return false;
        }
    }
    return true;
}

/** Keeps the default in `*field` for None. */
static bool to_count_option(PyObject *object, const char *parameter, uint32_t *field) {
    uint64_t count = *field;
    if (object != Py_None && !python_to_unsigned(object, parameter, UINT32_MAX, &count)) {
        return false;
    }
    *field = (uint32_t)count;
    return true;
}

bool python_to_engine_options(PyObject *object, syn_engine_options *out_options) {
    PyObject *skip_invalid = NULL;
    syn_engine_options_init(out_options, sizeof *out_options);
    return PyArg_ParseTuple(object, "O", &skip_invalid) &&
           python_to_bool(skip_invalid, "skip_invalid", &out_options->skip_invalid);
}

bool python_to_world_options(PyObject *object, syn_world_options *out_options) {
    PyObject *max_events = NULL;
    PyObject *unknown_events = NULL;
    syn_world_options_init(out_options, sizeof *out_options);
    return PyArg_ParseTuple(object, "OO", &max_events, &unknown_events) &&
           to_count_option(max_events, "max_events", &out_options->max_events) &&
           python_to_bool(unknown_events, "unknown_events", &out_options->unknown_events);
}

bool python_to_connect_options(PyObject *object, syn_connect_options *out_options) {
    PyObject *given[13] = {NULL};
    int role = 0;
    syn_connect_options_init(out_options, sizeof *out_options);
    if (!PyArg_ParseTuple(object, "OOOOOOSSSOSSiO", &given[0], &given[1], &given[2], &given[3],
                          &given[4], &given[5], &given[6], &given[7], &given[8], &given[9],
                          &given[10], &given[11], &role, &given[12])) {
        return false;
    }
    out_options->role = (syn_role)role;
    return to_count_option(given[0], "send_rate", &out_options->send_rate) &&
           python_to_bool(given[1], "run_scripts", &out_options->run_scripts) &&
           python_to_bool(given[2], "headless", &out_options->headless) &&
           python_to_bool(given[3], "reconnect", &out_options->reconnect) &&
           python_to_bool(given[4], "dynamic_components", &out_options->dynamic_components) &&
           python_to_bool(given[5], "own_events", &out_options->own_events) &&
           python_to_text(given[6], &out_options->name) &&
           python_to_text(given[7], &out_options->token) &&
           python_to_text(given[8], &out_options->ca_file) &&
           python_to_bool(given[9], "must_exist", &out_options->must_exist) &&
           python_to_text(given[10], &out_options->user) &&
           python_to_text(given[11], &out_options->groups) &&
           python_to_bool(given[12], "has_role", &out_options->has_role);
}

bool python_to_script_limits(PyObject *object, syn_script_limits *out_limits) {
    PyObject *given[8] = {NULL};
    *out_limits = (syn_script_limits){.size = sizeof *out_limits};
    return PyArg_ParseTuple(object, "OOOOOOOO", &given[0], &given[1], &given[2], &given[3],
                            &given[4], &given[5], &given[6], &given[7]) &&
           to_count_option(given[0], "call_ms", &out_limits->call_ms) &&
           to_count_option(given[1], "tick_ms", &out_limits->tick_ms) &&
           to_count_option(given[2], "total_ms", &out_limits->total_ms) &&
           to_count_option(given[3], "memory_bytes", &out_limits->memory_bytes) &&
           to_count_option(given[4], "stack_bytes", &out_limits->stack_bytes) &&
           to_count_option(given[5], "call_depth", &out_limits->call_depth) &&
           to_count_option(given[6], "messages", &out_limits->messages) &&
           to_count_option(given[7], "creations", &out_limits->creations);
}
