/* The module's table, and how its functions call the library. separatrix/_core.pyi has their types.
 */
#include "binding.h"

#include <omp.h>

PyObject *raise_error(const sx_error *error) {
    if (PyErr_Occurred())
        return NULL;
    PyObject *type = error->status == SX_ERR_MEMORY   ? PyExc_MemoryError
                     : error->status == SX_ERR_SYSTEM ? PyExc_OSError
                                                      : PyExc_ValueError;
    return PyErr_Format(type, "%s", error->message);
}

/* Python runs its signal handlers only while it holds the interpreter's lock. */
static void check_signals(const sx_progress *progress, void *user) {
    (void)progress;
    library_call *call = user;
    PyEval_RestoreThread(call->thread);
    if (!call->cancel && PyErr_CheckSignals() != 0)
        call->cancel = 1;
    call->thread = PyEval_SaveThread();
}

/* joblib and threadpoolctl limit their workers through OpenMP's default. */
void begin_call(library_call *call, int most_threads) {
    int limit = most_threads == 0 ? omp_get_max_threads() : most_threads;
    call->cancel = 0;
    call->context = (sx_context){.max_threads = limit < 0 ? 0 : limit,
                                 .cancel = &call->cancel,
                                 .progress = check_signals,
                                 .user = call};
    call->thread = PyEval_SaveThread();
}

bool end_call(library_call *call, sx_status status) {
    PyEval_RestoreThread(call->thread);
    if (status != SX_OK)
        raise_error(&call->error);
    return status == SX_OK && !call->cancel;
}

static PyMethodDef functions[] = {
    {"fit", py_fit, METH_VARARGS, NULL},
    {"scores", py_scores, METH_VARARGS, NULL},
    {"predict", py_predict, METH_VARARGS, NULL},
    {"describe", py_describe, METH_VARARGS, NULL},
    {"to_bytes", py_to_bytes, METH_VARARGS, NULL},
    {"from_bytes", py_from_bytes, METH_VARARGS, NULL},
    {"scale_like", py_scale_like, METH_VARARGS, NULL},
    {"read_like", py_read_like, METH_VARARGS, NULL},
    {"read_results", py_read_results, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_core", .m_methods = functions};
    return PyModule_Create(&module);
}
