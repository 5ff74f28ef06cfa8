/* Handle, the base of entities and components, and Accessor, the descriptor of one property.
 *
 * They are written in C so that `fx.gain = x` runs no Python code.
 */
#include "support.h"

#include <structmember.h>

typedef struct handle {
    PyObject base;
    PyObject *world;
    resource *native; /**< The world's. */
    unsigned long long value;
} handle;

typedef struct accessor {
    PyObject base;
    uint32_t key;
} accessor;

static PyTypeObject *handle_type; // NOLINT(*-non-const-global-variables): set on import

static PyObject *read_property(const handle *self, uint32_t key) {
    syn_world *world = resource_enter(self->native);
    if (!world) {
        return NULL;
    }
    syn_value value;
    syn_status status = syn_get_property(world, self->value, key, &value);
    if (status != SYN_OK) {
        python_raise_status(status, world);
        return NULL;
    }
    return python_from_value(&value);
}

static bool write_float(const handle *self, uint32_t key, double number) {
    syn_world *world = resource_enter(self->native);
    if (!world) {
        return false;
    }
    syn_status status = syn_set_number(world, self->value, key, number);
    if (status != SYN_OK) {
        python_raise_status(status, world);
    }
    return status == SYN_OK;
}

/** Gives false with no exception unless both the object and the property are such a vector. */
static bool write_vector(const handle *self, uint32_t key, PyObject *object) {
    float lanes[4];
    float present[4];
    uint32_t count = 0;
    syn_world *world =
        python_to_vector(object, lanes, &count) ? resource_enter(self->native) : NULL;
    if (!world || syn_get_vector(world, self->value, key, present, count) != SYN_OK) {
        return false;
    }
    syn_status status = syn_set_vector(world, self->value, key, lanes, count);
    if (status != SYN_OK) {
        python_raise_status(status, world);
    }
    return status == SYN_OK;
}

/** Gives false with no exception if python_to_value does not know the object. */
static bool write_plain(const handle *self, uint32_t key, PyObject *object) {
    if (PyFloat_Check(object)) {
        return write_float(self, key, PyFloat_AsDouble(object));
    }
    if (PyTuple_Check(object) || PyList_Check(object)) {
        bool written = write_vector(self, key, object);
        if (written || PyErr_Occurred()) {
            return written;
        }
    }
    syn_value value;
    PyObject *owner = NULL;
    if (!python_to_value(object, &value, &owner)) {
        return false;
    }
    syn_world *world = resource_enter(self->native);
    syn_status status = world ? syn_set_property(world, self->value, key, &value) : SYN_ERR_STATE;
    if (world && status != SYN_OK) {
        python_raise_status(status, world);
    }
    Py_XDECREF(owner);
    return status == SYN_OK;
}

static PyObject *handle_write_plain(PyObject *self, PyObject *arguments) {
    unsigned int key = 0;
    PyObject *object = NULL;
    if (!PyArg_ParseTuple(arguments, "IO", &key, &object)) {
        return NULL;
    }
    bool written = write_plain((handle *)self, key, object);
    return PyErr_Occurred() ? NULL : PyBool_FromLong(written);
}

static PyObject *handle_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    PyObject *world = NULL;
    PyObject *native = NULL;
    unsigned long long value = 0;
    if (!PyArg_ParseTuple(arguments, "OOK;entities and components are made by their world", &world,
                          &native, &value) ||
        !resource_cast(native, RESOURCE_WORLD)) {
        return NULL;
    }
    handle *self = (handle *)PyType_GenericAlloc(type, 0);
    if (self) {
        Py_INCREF(world);
        Py_INCREF(native);
        self->world = world;
        self->native = (resource *)native;
        self->value = value;
    }
    return (PyObject *)self;
}

static int handle_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT((PyObject *)Py_TYPE(self));
    Py_VISIT(((handle *)self)->world);
    return 0;
}

static void handle_dealloc(PyObject *object) {
    handle *self = (handle *)object;
    PyObject *type = (PyObject *)Py_TYPE(object);
    PyObject_GC_UnTrack(object);
    Py_DECREF(self->world);
    Py_DECREF((PyObject *)self->native);
    PyObject_GC_Del(object);
    Py_DECREF(type);
}

static PyObject *handle_compare(PyObject *left, PyObject *right, int operation) {
    if ((operation != Py_EQ && operation != Py_NE) || !PyObject_TypeCheck(right, handle_type)) {
        Py_RETURN_NOTIMPLEMENTED;
    }
    const handle *one = (handle *)left;
    const handle *other = (handle *)right;
    bool equal = one->native == other->native && one->value == other->value;
    return PyBool_FromLong(equal == (operation == Py_EQ));
}

static Py_hash_t handle_hash(PyObject *self) {
    unsigned long long value = ((handle *)self)->value;
    return (Py_hash_t)((value ^ (value >> 32U)) & (unsigned long long)PY_SSIZE_T_MAX);
}

/** A __setattr__ in Python would slow every write. This calls `_refuse_attribute` on failure. */
static int handle_set_attribute(PyObject *self, PyObject *name, PyObject *value) {
    if (PyObject_GenericSetAttr(self, name, value) == 0) {
        return 0;
    }
    if (value && PyErr_ExceptionMatches(PyExc_AttributeError)) {
        PyErr_Clear();
        PyObject *result = PyObject_CallMethod(self, "_refuse_attribute", "(O)", name);
        if (result) {
            Py_DECREF(result);
            return PyObject_GenericSetAttr(self, name, value); /* The property is new. */
        }
    }
    return -1;
}

static PyObject *accessor_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    unsigned int key = 0;
    if (!PyArg_ParseTuple(arguments, "I", &key)) {
        return NULL;
    }
    accessor *self = (accessor *)PyType_GenericAlloc(type, 0);
    if (self) {
        self->key = key;
    }
    return (PyObject *)self;
}

static bool is_handle(PyObject *object) {
    if (PyObject_TypeCheck(object, handle_type)) {
        return true;
    }
    python_raise_argument("the owner of a property", "a Component", object);
    return false;
}

static PyObject *accessor_get(PyObject *self, PyObject *component, PyObject *type) {
    (void)type;
    if (!component) {
        Py_INCREF(self);
        return self;
    }
    return is_handle(component) ? read_property((handle *)component, ((accessor *)self)->key)
                                : NULL;
}

static int accessor_set(PyObject *self, PyObject *component, PyObject *value) {
    if (!value) {
        PyErr_SetString(PyExc_AttributeError, "a property cannot be deleted");
        return -1;
    }
    if (!is_handle(component)) {
        return -1;
    }
    uint32_t key = ((accessor *)self)->key;
    if (write_plain((handle *)component, key, value)) {
        return 0;
    }
    if (PyErr_Occurred()) {
        return -1;
    }
    PyObject *result = PyObject_CallMethod(component, "_write_other", "IO", key, value);
    Py_XDECREF(result);
    return result ? 0 : -1;
}

static bool add_handle_type(PyObject *module) {
    static PyMemberDef members[] = {
        {"world", T_OBJECT, offsetof(handle, world), READONLY, "The world that it belongs to."},
        {"_resource", T_OBJECT, offsetof(handle, native), READONLY, NULL},
        {"_handle", T_ULONGLONG, offsetof(handle, value), READONLY, NULL},
        {NULL, 0, 0, 0, NULL}};
    static PyMethodDef methods[] = {{"_write_plain", handle_write_plain, METH_VARARGS, NULL},
                                    {NULL, NULL, 0, NULL}};
    PyType_Slot slots[] = {{Py_tp_new, SLOT_FUNCTION(handle_new)},
                           {Py_tp_dealloc, SLOT_FUNCTION(handle_dealloc)},
                           {Py_tp_traverse, SLOT_FUNCTION(handle_traverse)},
                           {Py_tp_richcompare, SLOT_FUNCTION(handle_compare)},
                           {Py_tp_hash, SLOT_FUNCTION(handle_hash)},
                           {Py_tp_setattro, SLOT_FUNCTION(handle_set_attribute)},
                           {Py_tp_members, members},
                           {Py_tp_methods, methods},
                           {0, NULL}};
    PyType_Spec spec = {"syntity._native.Handle", sizeof(handle), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots};
    handle_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return handle_type && PyObject_SetAttrString(module, "Handle", (PyObject *)handle_type) == 0;
}

static bool add_accessor_type(PyObject *module) {
    PyType_Slot slots[] = {{Py_tp_new, SLOT_FUNCTION(accessor_new)},
                           {Py_tp_descr_get, SLOT_FUNCTION(accessor_get)},
                           {Py_tp_descr_set, SLOT_FUNCTION(accessor_set)},
                           {0, NULL}};
    PyType_Spec spec = {"syntity._native.Accessor", sizeof(accessor), 0, Py_TPFLAGS_DEFAULT, slots};
    PyObject *type = PyType_FromSpec(&spec);
    bool added = type && PyObject_SetAttrString(module, "Accessor", type) == 0;
    Py_XDECREF(type);
    return added;
}

bool handle_add_types(PyObject *module) {
    return add_handle_type(module) && add_accessor_type(module);
}
