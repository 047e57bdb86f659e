/* Fitting a model, using it, and reading what it holds. */
#include "binding.h"

static void free_model(PyObject *capsule) {
    sx_model_free(PyCapsule_GetPointer(capsule, "sx_model"));
}

PyObject *from_model(sx_model *model) {
    PyObject *capsule = PyCapsule_New(model, "sx_model", free_model);
    if (!capsule)
        sx_model_free(model);
    return capsule;
}

int to_model(PyObject *capsule, void *model) {
    return (*(sx_model **)model = PyCapsule_GetPointer(capsule, "sx_model")) != NULL;
}

/* For "O&": parameters from a dictionary of names and texts. */
static int to_params(PyObject *settings, void *params) {
    *(sx_params *)params = sx_params_default(SX_SMO);
    PyObject *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(settings, &at, &key, &value);) {
        const char *name = PyUnicode_AsUTF8(key), *text = PyUnicode_AsUTF8(value);
        sx_error error;
        if (!name || !text || sx_params_set(params, name, text, &error) != SX_OK)
            return raise_error(&error) != NULL;
    }
    return 1;
}

PyObject *py_fit(PyObject *Py_UNUSED(module), PyObject *arguments) {
    sx_data data = {0};
    sx_params params;
    int threads;
    if (!PyArg_ParseTuple(arguments, "O&O&nO&O&i", to_features, &data.x, to_address, &data.classes,
                          &data.class_count, to_address, &data.weights, to_params, &params,
                          &threads))
        return NULL;
    sx_model *model = NULL;
    library_call call;
    begin_call(&call, threads);
    if (end_call(&call, sx_fit_data(&data, &params, &call.context, &model, NULL, &call.error)))
        return from_model(model);
    sx_model_free(model);
    return NULL;
}

static PyObject *apply(PyObject *arguments, bool wants_classes) {
    sx_model *model;
    sx_features rows;
    void *out;
    int threads;
    if (!PyArg_ParseTuple(arguments, "O&O&O&i", to_model, &model, to_features, &rows, to_address,
                          &out, &threads))
        return NULL;
    library_call call;
    begin_call(&call, threads);
    sx_status status = wants_classes
                           ? sx_predict_data(model, &rows, &call.context, out, &call.error)
                           : sx_scores_data(model, &rows, &call.context, out, &call.error);
    return end_call(&call, status) ? Py_NewRef(Py_None) : NULL;
}

PyObject *py_scores(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return apply(arguments, false);
}

PyObject *py_predict(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return apply(arguments, true);
}

/* Appends `item`, which may be NULL, and takes it over. A failure frees the list and gives NULL. */
static PyObject *appended(PyObject *list, PyObject *item) {
    if (list && (!item || PyList_Append(list, item) != 0))
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

static PyObject *describe_fits(const sx_model *model) {
    PyObject *fits = PyList_New(0);
    for (size_t i = 0; fits && i < sx_model_fit_count(model); i++) {
        sx_binary_fit fit = sx_model_binary_fit(model, i);
        bool at_limit = fit.stop != SX_STOP_CONVERGED && fit.stop != SX_STOP_UNKNOWN;
        fits = appended(fits, Py_BuildValue("dKKi", fit.bias, (unsigned long long)fit.epochs,
                                            (unsigned long long)fit.updates, at_limit));
    }
    return fits;
}

static PyObject *describe_params(const sx_params *params) {
    PyObject *pairs = PyList_New(0);
    for (size_t i = 0; pairs && sx_params_name(i); i++) {
        char text[64] = "";
        sx_params_get(params, sx_params_name(i), text, sizeof text, NULL);
        pairs = appended(pairs, Py_BuildValue("ss", sx_params_name(i), text));
    }
    return pairs;
}

static PyObject *describe_support(const sx_model *model) {
    sx_support support = sx_model_support(model);
    size_t coefficients = (sx_model_class_count(model) - 1) * support.count;
    return Py_BuildValue("NNN", from_array(support.rows, support.count, sizeof(uint32_t)),
                         from_array(support.classes, support.count, sizeof(int32_t)),
                         from_array(support.coefficients, coefficients, sizeof(double)));
}

PyObject *py_describe(PyObject *Py_UNUSED(module), PyObject *arguments) {
    sx_model *model;
    const char *part;
    if (!PyArg_ParseTuple(arguments, "O&s", to_model, &model, &part))
        return NULL;
    if (strcmp(part, "fits") == 0)
        return describe_fits(model);
    if (strcmp(part, "params") == 0)
        return describe_params(sx_model_params(model));
    if (strcmp(part, "support") == 0)
        return describe_support(model);
    if (strcmp(part, "vectors") == 0) {
        sx_support support = sx_model_support(model);
        return from_features(&support.vectors);
    }
    if (strcmp(part, "class_weights") == 0)
        return from_array(sx_model_class_weights(model), sx_model_class_count(model),
                          sizeof(double));
    return from_array(sx_model_weights(model), sx_model_fit_count(model) * sx_model_dims(model),
                      sizeof(double));
}
