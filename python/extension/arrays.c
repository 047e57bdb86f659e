/* Arrays, from Python without a copy and back to it as bytes. */
#include "binding.h"

int to_address(PyObject *array, void *address) {
    Py_buffer buffer = {0};
    if (array != Py_None && PyObject_GetBuffer(array, &buffer, PyBUF_C_CONTIGUOUS) != 0)
        return 0;
    memcpy(address, &buffer.buf, sizeof buffer.buf);
    PyBuffer_Release(&buffer); /* NumPy moves no array that someone refers to */
    return 1;
}

int to_features(PyObject *tuple, void *features) {
    sx_features *x = features;
    return PyArg_ParseTuple(tuple, "nnO&O&O&", &x->rows, &x->dims, to_address, &x->values,
                            to_address, &x->starts, to_address, &x->columns);
}

PyObject *from_array(const void *items, size_t count, size_t size) {
    return Py_BuildValue("y#", items, (Py_ssize_t)(count * size));
}

PyObject *from_features(const sx_features *x) {
    size_t stored = x->starts ? x->starts[x->rows] : x->rows * x->dims;
    return Py_BuildValue("nnNNN", x->rows, x->dims, from_array(x->values, stored, sizeof(double)),
                         from_array(x->starts, x->rows + 1, sizeof(size_t)),
                         from_array(x->columns, stored, sizeof(uint32_t)));
}
