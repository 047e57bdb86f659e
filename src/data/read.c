/* The functions of separatrix/read.h. */
#include "separatrix/read.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "data/load.h"
#include "data/scale.h"
#include "data/schema.h"

struct sx_dataset {
    sx_data data;
    const sx_storage *storage; /* behind `data` */
    const sx_schema *schema;
    const sx_notes *notes;
    const bool *unusable; /* NULL if every row is usable */
    sx_problem problem;   /* what sx_read holds */
    sx_raw_rows rows;     /* what sx_read_like holds */

    sx_matrix matrix;
    sx_storage dense;     /* the matrix's values, made on demand if `data` is sparse */
    pthread_mutex_t lock; /* held while they are made */
};

static sx_status read_to_train(const char *path, const sx_read_options *options,
                               const sx_context *context, sx_dataset *dataset, sx_error *error) {
    sx_data_settings settings = {.data = path, .read = *options};
    if (sx_data_kind_of(path) != SX_DATA_FILE)
        return SX_FAIL(error, SX_ERR_INPUT, "to read a file named \"%s\", put ./ before it", path);
    sx_problem *problem = &dataset->problem;
    SX_TRY(sx_problem_prepare_unhashed(&settings, NULL, context, problem, error));
    dataset->data = problem->training;
    dataset->storage = &problem->parts[0];
    dataset->schema = &problem->schema;
    dataset->notes = &problem->reading.notes;
    return SX_OK;
}

/* Scales dataset->rows, in which a row that still lacks a value keeps only its place. */
static sx_status scale_rows(const sx_schema *schema, bool fill, const sx_context *context,
                            sx_dataset *dataset, sx_error *error) {
    sx_raw_rows *rows = &dataset->rows;
    sx_storage *x = &rows->x;
    sx_schema scaling = *schema;
    scaling.fill = fill ? schema->fill : NULL;
    SX_TRY(sx_scale_apply(&scaling, x, context, error));
    if (rows->incomplete)
        dataset->unusable = sx_storage_blank_incomplete(x, &rows->arena);
    for (size_t i = 0; dataset->unusable && i < x->rows; i++)
        if (dataset->unusable[i])
            rows->classes[i] = SX_NO_CLASS;
    bool sparse = sx_storage_goes_sparse(x, sx_storage_nonzeros(x, context));
    SX_TRY(sx_storage_convert(x, sparse, context, error));
    dataset->data = (sx_data){.x = sx_storage_features(x),
                              .classes = rows->classes,
                              .class_count = sx_schema_class_count(schema),
                              .class_names = sx_schema_class_names(schema, &rows->arena)};
    dataset->storage = x;
    dataset->schema = schema;
    dataset->notes = &rows->reading.notes;
    return SX_OK;
}

static sx_status read_to_predict(sx_request request, sx_dataset *dataset, sx_error *error) {
    const sx_schema *schema = request.schema;
    if (request.options.missing == SX_MISSING_ERROR)
        request.options.missing = schema->missing;
    bool fill = request.options.missing == SX_MISSING_MEAN;
    if (fill && !schema->fill)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "missing = mean needs a model that was trained with it; use missing = drop");
    SX_TRY(sx_load(&request, &dataset->rows, error));
    return scale_rows(schema, fill, request.context, dataset, error);
}

/* NaN passes where the schema can fill it. */
static sx_status check_rows(const sx_storage *x, const sx_schema *schema, sx_error *error) {
    if (x->dims != schema->dims)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "the rows have %zu features, but the training data has %zu", x->dims,
                       schema->dims);
    for (size_t i = 0; i < x->rows; i++) {
        size_t begin = sx_storage_start(x, i), end = sx_storage_start(x, i + 1);
        bool ordered = begin <= end;
        for (size_t k = begin; x->starts && k < end; k++)
            ordered &= x->columns[k] < x->dims && (k == begin || x->columns[k] > x->columns[k - 1]);
        if (!ordered)
            return SX_FAIL(error, SX_ERR_INPUT, "row %zu: the columns must ascend, below dims",
                           i + 1);
        for (size_t k = begin; k < end; k++)
            if (isnan(x->values[k]) ? !schema->fill : fabs(x->values[k]) > SX_MAX_MAGNITUDE)
                return SX_FAIL(error, SX_ERR_INPUT,
                               "row %zu has a value that is not a number, or is above 1e100",
                               i + 1);
    }
    return SX_OK;
}

static sx_status copy_and_scale(const sx_features *features, const sx_schema *schema,
                                const sx_context *context, sx_dataset *dataset, sx_error *error) {
    const sx_storage given = {(double *)features->values,
                              (size_t *)features->starts,
                              (uint32_t *)features->columns,
                              features->rows,
                              features->dims,
                              true};
    sx_raw_rows *rows = &dataset->rows;
    SX_TRY(check_rows(&given, schema, error));
    SX_TRY(sx_storage_select(&given, NULL, given.rows, context, &rows->x, error));
    sx_storage_remove_zeros(&rows->x);
    if (!(rows->classes = SX_NEW(&rows->arena, int32_t, given.rows)))
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < given.rows; i++)
        rows->classes[i] = SX_NO_CLASS;
    return scale_rows(schema, true, context, dataset, error);
}

static sx_status start_dataset(sx_dataset **dataset, sx_error *error) {
    *dataset = calloc(1, sizeof **dataset);
    if (!*dataset)
        return SX_OUT_OF_MEMORY(error);
    pthread_mutex_init(&(*dataset)->lock, NULL);
    return SX_OK;
}

/* Adds the matrix to a data set that was filled, and frees one that was not. */
static sx_status finish_dataset(sx_status status, sx_dataset **dataset, sx_error *error) {
    sx_dataset *made = *dataset;
    const sx_features *x = &made->data.x;
    if (status == SX_OK) {
        made->matrix =
            (sx_matrix){x->starts ? NULL : x->values, sx_signs_of(&made->data, &made->rows.arena),
                        x->starts ? 0 : x->rows, x->dims};
        if (!made->rows.arena.failed)
            return SX_OK;
        status = SX_OUT_OF_MEMORY(error);
    }
    sx_dataset_free(made);
    *dataset = NULL;
    return status;
}

static sx_status read_dataset(sx_request request, const sx_read_options *options,
                              sx_dataset **dataset, sx_error *error) {
    if (dataset)
        *dataset = NULL;
    if (!dataset || !sx_given(request.path))
        return SX_FAIL(error, SX_ERR_INPUT, "reading needs a path, and a place for the data set");
    if (request.intent == SX_TO_PREDICT && !request.schema)
        return SX_FAIL(error, SX_ERR_INPUT, "sx_read_like needs a schema");
    if (options)
        request.options = *options;
    if (request.options.missing > SX_MISSING_MEAN || request.options.header > SX_HEADER_NO ||
        request.options.scale > SX_SCALE_STANDARD)
        return SX_FAIL(error, SX_ERR_INPUT, "missing, header or scale is out of range");
    SX_TRY(start_dataset(dataset, error));
    sx_status status = request.schema ? read_to_predict(request, *dataset, error)
                                      : read_to_train(request.path, &request.options,
                                                      request.context, *dataset, error);
    return finish_dataset(status, dataset, error);
}

sx_status sx_read(const char *path, const sx_read_options *options, const sx_context *context,
                  sx_dataset **dataset, sx_error *error) {
    sx_request request = {path, SX_TO_TRAIN, .context = context};
    return read_dataset(request, options, dataset, error);
}

sx_status sx_read_like(const char *path, const sx_schema *schema, const sx_read_options *options,
                       const sx_context *context, sx_dataset **dataset, sx_error *error) {
    sx_request request = {path, SX_TO_PREDICT, .schema = schema, .context = context};
    return read_dataset(request, options, dataset, error);
}

sx_status sx_scale_like(const sx_features *rows, const sx_schema *schema, const sx_context *context,
                        sx_dataset **dataset, sx_error *error) {
    if (dataset)
        *dataset = NULL;
    if (!dataset || !schema || !rows || !rows->values || (rows->starts && !rows->columns))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "sx_scale_like needs rows, a schema and a place for the data set");
    SX_TRY(start_dataset(dataset, error));
    return finish_dataset(copy_and_scale(rows, schema, context, *dataset, error), dataset, error);
}

const sx_data *sx_dataset_data(const sx_dataset *dataset) {
    return dataset ? &dataset->data : NULL;
}

const sx_matrix *sx_dataset_matrix(const sx_dataset *dataset) {
    if (!dataset)
        return NULL;
    sx_dataset *self = (sx_dataset *)dataset; /* it is constant to the caller alone */
    pthread_mutex_lock(&self->lock);
    if (!self->matrix.x &&
        sx_storage_other_form(self->storage, NULL, &self->dense, NULL) == SX_OK) {
        self->matrix.x = self->dense.values;
        self->matrix.rows = self->dense.rows;
    }
    pthread_mutex_unlock(&self->lock);
    return &dataset->matrix;
}

const sx_schema *sx_dataset_schema(const sx_dataset *dataset) {
    return dataset ? dataset->schema : NULL;
}

bool sx_dataset_row_usable(const sx_dataset *dataset, size_t row) {
    return dataset && row < dataset->data.x.rows && !(dataset->unusable && dataset->unusable[row]);
}

const char *sx_dataset_note(const sx_dataset *dataset, size_t index) {
    return dataset && index < dataset->notes->count ? dataset->notes->text[index] : NULL;
}

void sx_dataset_free(sx_dataset *dataset) {
    if (!dataset)
        return;
    sx_problem_free(&dataset->problem);
    sx_rows_free(&dataset->rows);
    sx_storage_free(&dataset->dense);
    pthread_mutex_destroy(&dataset->lock);
    free(dataset);
}
