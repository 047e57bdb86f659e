/* What the files of the extension module share. The module only moves arrays between Python and the
 * library; the package above it checks and converts them. */
#ifndef SEPARATRIX_PYTHON_BINDING_H
#define SEPARATRIX_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "separatrix/separatrix.h"

/* Raises the exception that goes with an error, unless one is raised already. Returns NULL. */
PyObject *raise_error(const sx_error *error);

/* A call into the library, during which other Python threads run and Ctrl-C is heard. */
typedef struct {
    sx_context context;
    sx_error error;
    PyThreadState *thread;
    volatile sig_atomic_t cancel;
} library_call;

/* `most_threads` is 0 for OpenMP's default, and -1 for every core. */
void begin_call(library_call *call, int most_threads);
/* False, with an exception raised, if the call failed or was interrupted. */
bool end_call(library_call *call, sx_status status);

/* For "O&": the address of a contiguous array that the caller keeps alive, or NULL for None. */
int to_address(PyObject *array, void *address);
/* For "O&": an sx_features from the tuple (rows, dims, values, starts, columns). */
int to_features(PyObject *tuple, void *features);
/* The same tuple, with copies of the arrays as bytes. */
PyObject *from_features(const sx_features *x);
/* A bytes object, or None for NULL. */
PyObject *from_array(const void *items, size_t count, size_t size);

/* Models are capsules. For "O&", `to_model` gives the sx_model and `to_schema` the sx_schema. */
PyObject *from_model(sx_model *model);
int to_model(PyObject *capsule, void *model);
int to_schema(PyObject *capsule, void *schema);

PyObject *py_fit(PyObject *module, PyObject *arguments);
PyObject *py_scores(PyObject *module, PyObject *arguments);
PyObject *py_predict(PyObject *module, PyObject *arguments);
PyObject *py_describe(PyObject *module, PyObject *arguments);
PyObject *py_to_bytes(PyObject *module, PyObject *arguments);
PyObject *py_from_bytes(PyObject *module, PyObject *arguments);
PyObject *py_scale_like(PyObject *module, PyObject *arguments);
PyObject *py_read_like(PyObject *module, PyObject *arguments);
PyObject *py_read_results(PyObject *module, PyObject *arguments);

#endif
