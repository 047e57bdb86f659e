/* A results file, read as every command reads it, and handed over as JSON. */
#include "binding.h"

#include "results/columns.h"
#include "results/results.h"
#include "results/write.h"

static json_t *results_json(const sx_results *results) {
    json_t *types = json_object(), *rows = json_array();
    int failures = 0;
    for (size_t i = 0; i < sx_column_count(); i++) {
        sx_column column = sx_column_at(i);
        failures |=
            json_object_set_new(types, column.name, json_string(sx_column_type_name(column.type)));
    }
    for (size_t i = 0; i < results->rows.count; i++)
        failures |= json_array_append_new(rows, sx_row_json(results->rows.at[i]));
    json_t *both = json_pack("[oo]", types, rows);
    if (!failures)
        return both;
    json_decref(both);
    return NULL;
}

PyObject *py_read_results(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    sx_results results;
    sx_error error;
    bool read = sx_results_read(&path, 1, &results, &error) == SX_OK;
    json_t *json = read ? results_json(&results) : NULL;
    sx_results_free(&results);
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    PyObject *result = text   ? PyUnicode_FromString(text)
                       : read ? PyErr_NoMemory()
                              : raise_error(&error);
    free(text);
    return result;
}
