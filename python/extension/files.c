/* Model files, the schemas in them, and rows read or scaled as a schema says. */
#include "binding.h"

static void free_schema(PyObject *capsule) {
    sx_schema_free(PyCapsule_GetPointer(capsule, "sx_schema"));
}

int to_schema(PyObject *capsule, void *schema) {
    return (*(sx_schema **)schema = PyCapsule_GetPointer(capsule, "sx_schema")) != NULL;
}

/* The bytes objects of a list as C strings, which last as long as it does. Free with PyMem_Free. */
static const char **c_strings(PyObject *list) {
    Py_ssize_t count = PyList_GET_SIZE(list);
    const char **strings = PyMem_Calloc((size_t)count + 1, sizeof *strings);
    for (Py_ssize_t i = 0; strings && i < count; i++)
        strings[i] = PyBytes_AS_STRING(PyList_GET_ITEM(list, i));
    return strings;
}

static PyObject *bytes_of(const sx_model *model, const sx_schema *schema) {
    void *bytes;
    size_t size;
    sx_error error;
    if (sx_model_to_bytes(model, schema, &bytes, &size, &error) != SX_OK)
        return raise_error(&error);
    PyObject *copy = from_array(bytes, size, 1);
    sx_bytes_free(bytes);
    return copy;
}

static PyObject *bytes_with_names(const sx_model *model, PyObject *classes, PyObject *features) {
    const char **class_names = c_strings(classes), **names = c_strings(features);
    PyObject *bytes = NULL;
    if (class_names && names) {
        bool many = sx_model_class_count(model) > 2;
        bytes = bytes_of(model, &(sx_schema){.dims = sx_model_dims(model),
                                             .names = names[0] ? names : NULL,
                                             .negative = class_names[0],
                                             .positive = class_names[1],
                                             .scale = SX_SCALE_NONE,
                                             .class_count = many ? sx_model_class_count(model) : 0,
                                             .class_names = many ? class_names : NULL});
    } else {
        PyErr_NoMemory();
    }
    PyMem_Free(class_names);
    PyMem_Free(names);
    return bytes;
}

PyObject *py_to_bytes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    sx_model *model;
    sx_schema *schema;
    PyObject *capsule, *classes, *features;
    if (!PyArg_ParseTuple(arguments, "O&OO!O!", to_model, &model, &capsule, &PyList_Type, &classes,
                          &PyList_Type, &features))
        return NULL;
    if (capsule == Py_None)
        return bytes_with_names(model, classes, features);
    return to_schema(capsule, &schema) ? bytes_of(model, schema) : NULL;
}

static const char *feature_name(const sx_schema *schema, size_t feature) {
    return schema->names[feature];
}

static PyObject *list_of(const sx_schema *schema, size_t count,
                         const char *(*name)(const sx_schema *, size_t)) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++)
        if (PyList_SetItem(list, (Py_ssize_t)i, PyBytes_FromString(name(schema, i))) != 0)
            Py_CLEAR(list);
    return list;
}

PyObject *py_from_bytes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *bytes;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#", &bytes, &size))
        return NULL;
    sx_model *model;
    sx_schema *schema;
    sx_error error;
    if (sx_model_from_bytes(bytes, (size_t)size, &model, &schema, &error) != SX_OK)
        return raise_error(&error);
    bool changes_rows = schema->offset || schema->fill;
    return Py_BuildValue(
        "NNnNNNN", from_model(model), PyCapsule_New(schema, "sx_schema", free_schema), schema->dims,
        list_of(schema, sx_schema_class_count(schema), sx_schema_class_name),
        list_of(schema, schema->names ? schema->dims : 0, feature_name),
        PyBool_FromLong(changes_rows), PyBool_FromLong(schema->categories != NULL));
}

static PyObject *features_of(sx_dataset *dataset, library_call *call, sx_status status) {
    PyObject *rows = end_call(call, status) ? from_features(&sx_dataset_data(dataset)->x) : NULL;
    for (size_t i = 0; rows && i < sx_dataset_data(dataset)->x.rows; i++)
        if (!sx_dataset_row_usable(dataset, i)) {
            PyErr_Format(PyExc_ValueError, "row %zu lacks a value (NaN), so it has no prediction",
                         i);
            Py_CLEAR(rows);
        }
    sx_dataset_free(dataset);
    return rows;
}

PyObject *py_scale_like(PyObject *Py_UNUSED(module), PyObject *arguments) {
    sx_schema *schema;
    sx_features rows;
    int threads;
    if (!PyArg_ParseTuple(arguments, "O&O&i", to_schema, &schema, to_features, &rows, &threads))
        return NULL;
    sx_dataset *dataset = NULL;
    library_call call;
    begin_call(&call, threads);
    sx_status status = sx_scale_like(&rows, schema, &call.context, &dataset, &call.error);
    return features_of(dataset, &call, status);
}

PyObject *py_read_like(PyObject *Py_UNUSED(module), PyObject *arguments) {
    sx_schema *schema;
    const char *path;
    int threads;
    if (!PyArg_ParseTuple(arguments, "O&yi", to_schema, &schema, &path, &threads))
        return NULL;
    sx_dataset *dataset = NULL;
    library_call call;
    begin_call(&call, threads);
    sx_status status = sx_read_like(path, schema, NULL, &call.context, &dataset, &call.error);
    return features_of(dataset, &call, status);
}
