/* The public face of this layer. */
#include "separatrix/read.h"

#include <stdlib.h>

#include "data/load.h"
#include "data/scale.h"

struct sx_dataset {
    sx_matrix matrix;
    sx_data data;
    const sx_schema *schema;
    const sx_notes *notes;
    const bool *unusable; /* NULL if every row is usable */
    sx_problem problem;   /* what sx_read holds */
    sx_raw_rows rows;     /* what sx_read_like holds */
};

static sx_status read_to_train(const char *path, const sx_read_options *options,
                               const sx_context *context, sx_dataset *dataset, sx_error *error) {
    sx_data_settings settings = {.data = path, .read = *options};
    if (sx_data_kind_of(path) != SX_DATA_FILE)
        return SX_FAIL(error, SX_ERR_INPUT, "to read a file named \"%s\", put ./ before it", path);
    sx_problem *problem = &dataset->problem;
    SX_TRY(sx_problem_prepare(&settings, NULL, context, problem, error));
    dataset->matrix = problem->train;
    dataset->data = problem->training;
    dataset->schema = &problem->schema;
    dataset->notes = &problem->reading.notes;
    return SX_OK;
}

static sx_status read_to_predict(sx_request request, sx_dataset *dataset, sx_error *error) {
    sx_schema schema = *request.schema;
    if (request.options.missing == SX_MISSING_ERROR)
        request.options.missing = schema.missing;
    if (request.options.missing == SX_MISSING_MEAN && !schema.fill)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "missing = mean needs a model that was trained with it; use missing = drop");
    if (request.options.missing != SX_MISSING_MEAN)
        schema.fill = NULL;
    sx_raw_rows *rows = &dataset->rows;
    SX_TRY(sx_load(&request, rows, error));
    sx_scale_apply(&schema, rows->x, rows->count, request.context);
    if (rows->incomplete) {
        dataset->unusable =
            sx_blank_incomplete_rows(rows->x, rows->count, rows->dims, &rows->arena);
        if (!dataset->unusable)
            return SX_OUT_OF_MEMORY(error);
        for (size_t i = 0; i < rows->count; i++)
            if (dataset->unusable[i])
                rows->y[i] = 0;
    }
    dataset->matrix = (sx_matrix){rows->x, rows->y, rows->count, rows->dims};
    int32_t *classes = SX_NEW(&rows->arena, int32_t, rows->count);
    if (!classes)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < rows->count; i++)
        classes[i] = rows->y[i] ? rows->y[i] > 0 : SX_NO_CLASS;
    dataset->data =
        (sx_data){{rows->x, NULL, NULL, rows->count, rows->dims}, classes, 2, NULL, NULL};
    dataset->schema = request.schema;
    dataset->notes = &rows->reading.notes;
    return SX_OK;
}

static sx_status read_dataset(const char *path, const sx_schema *schema,
                              const sx_read_options *options, const sx_context *context,
                              sx_dataset **dataset, sx_error *error) {
    sx_request request = {path, SX_TO_PREDICT, .schema = schema, .context = context};
    if (options)
        request.options = *options;
    *dataset = calloc(1, sizeof **dataset);
    if (!*dataset)
        return SX_OUT_OF_MEMORY(error);
    sx_status status = schema ? read_to_predict(request, *dataset, error)
                              : read_to_train(path, &request.options, context, *dataset, error);
    if (status != SX_OK) {
        sx_dataset_free(*dataset);
        *dataset = NULL;
    }
    return status;
}

sx_status sx_read(const char *path, const sx_read_options *options, const sx_context *context,
                  sx_dataset **dataset, sx_error *error) {
    return read_dataset(path, NULL, options, context, dataset, error);
}

sx_status sx_read_like(const char *path, const sx_schema *schema, const sx_read_options *options,
                       const sx_context *context, sx_dataset **dataset, sx_error *error) {
    return read_dataset(path, schema, options, context, dataset, error);
}

const sx_data *sx_dataset_data(const sx_dataset *dataset) {
    return &dataset->data;
}

const sx_matrix *sx_dataset_matrix(const sx_dataset *dataset) {
    return &dataset->matrix;
}

const sx_schema *sx_dataset_schema(const sx_dataset *dataset) {
    return dataset->schema;
}

bool sx_dataset_row_usable(const sx_dataset *dataset, size_t row) {
    return !dataset->unusable || !dataset->unusable[row];
}

const char *sx_dataset_note(const sx_dataset *dataset, size_t index) {
    return index < dataset->notes->count ? dataset->notes->text[index] : NULL;
}

void sx_dataset_free(sx_dataset *dataset) {
    if (!dataset)
        return;
    sx_problem_free(&dataset->problem);
    sx_rows_free(&dataset->rows);
    free(dataset);
}
