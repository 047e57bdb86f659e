#include "data/scale.h"

#include <math.h>
#include <stdlib.h>

#define SECONDS_A_VALUE 1e-9

typedef struct {
    const sx_schema *schema;
    const sx_storage *x;
    atomic_bool made_zeros;
} rescaling;

/* Without a branch, so that it vectorises: a finite value over infinity is 0, and adding 0 turns a
 * negative zero into the plain one. */
static double scaled(double value, double offset, double divisor) {
    return (value - offset) / (divisor == 0 ? INFINITY : divisor) + 0.0;
}

static void rescale_dense(void *work, sx_span share) {
    const rescaling *job = work;
    const sx_schema *schema = job->schema;
    const double *fill = schema->fill, *offset = schema->offset, *divisor = schema->divisor;
    for (size_t i = share.begin, dims = schema->dims; i < share.end; i++) {
        double *restrict row = job->x->values + i * dims;
        for (size_t j = 0; fill && j < dims; j++)
            row[j] = isnan(row[j]) ? fill[j] : row[j];
        for (size_t j = 0; divisor && j < dims; j++)
            row[j] = scaled(row[j], offset[j], divisor[j]);
    }
}

static void rescale_sparse(void *work, sx_span share) {
    rescaling *job = work;
    const sx_schema schema = *job->schema;
    const sx_storage x = *job->x;
    bool made_zeros = false;
    for (size_t k = x.starts[share.begin]; k < x.starts[share.end]; k++) {
        size_t j = x.columns[k];
        double value = schema.fill && isnan(x.values[k]) ? schema.fill[j] : x.values[k];
        x.values[k] = schema.divisor ? scaled(value, schema.offset[j], schema.divisor[j]) : value;
        made_zeros |= x.values[k] == 0;
    }
    if (made_zeros)
        job->made_zeros = true;
}

static sx_status blame_scaling(sx_status status, sx_error *error) {
    if (status != SX_OK)
        sx_error_prefix(error, "scaling turns the zeros into other values, so set scale = none: ");
    return status;
}

sx_status sx_scale_make_dense(sx_storage *x, const sx_context *context, sx_error *error) {
    return blame_scaling(sx_storage_convert(x, false, context, error), error);
}

/* The columns in which scaling turns a zero into another value. */
typedef struct {
    uint32_t *items;
    size_t count, capacity;
} shifted_columns;

static bool list_shifted(const sx_schema *schema, shifted_columns *shifted) {
    for (size_t j = 0; schema->divisor && j < schema->dims; j++) {
        if (schema->offset[j] == 0 || schema->divisor[j] == 0)
            continue;
        if (!sx_reserve(&shifted->items, &shifted->capacity, shifted->count + 1, sizeof(uint32_t)))
            return false;
        shifted->items[shifted->count++] = (uint32_t)j;
    }
    return true;
}

/* Merges those columns into each row, as stored zeros where it lacks them. */
static void merge_shifted(const sx_storage *from, const shifted_columns *shifted,
                          sx_storage *into) {
    for (size_t i = 0, k = 0, out = 0; i < from->rows; into->starts[++i] = out)
        for (size_t next = 0; k < from->starts[i + 1] || next < shifted->count; out++) {
            uint32_t own = k < from->starts[i + 1] ? from->columns[k] : UINT32_MAX;
            uint32_t added = next < shifted->count ? shifted->items[next] : UINT32_MAX;
            into->columns[out] = own < added ? own : added;
            into->values[out] = own <= added ? from->values[k++] : 0;
            next += added <= own;
        }
}

static sx_status store_shifted(sx_storage *x, const shifted_columns *shifted,
                               const sx_context *context, sx_error *error) {
    size_t stored = x->starts[x->rows] + x->rows * shifted->count;
    if (x->dims <= SX_MAX_DIMS && stored > x->rows * x->dims / 2)
        return sx_scale_make_dense(x, context, error);
    sx_storage wider = {.rows = x->rows, .dims = x->dims};
    SX_TRY(blame_scaling(sx_storage_allocate(&wider, "the data", stored, sx_storage_held(x), error),
                         error));
    merge_shifted(x, shifted, &wider);
    sx_storage_free(x);
    *x = wider;
    return SX_OK;
}

sx_status sx_scale_apply(const sx_schema *schema, sx_storage *x, const sx_context *context,
                         sx_error *error) {
    if (!x->rows || (!schema->fill && !schema->divisor))
        return SX_OK;
    shifted_columns shifted = {0};
    sx_status status =
        !x->starts || list_shifted(schema, &shifted) ? SX_OK : SX_OUT_OF_MEMORY(error);
    if (status == SX_OK && shifted.count)
        status = store_shifted(x, &shifted, context, error);
    free(shifted.items);
    SX_TRY(status);
    rescaling job = {schema, x, false};
    sx_share_rows(context, x->rows, (double)sx_storage_start(x, x->rows) * SECONDS_A_VALUE,
                  x->starts ? rescale_sparse : rescale_dense, &job);
    if (job.made_zeros)
        sx_storage_remove_zeros(x);
    return SX_OK;
}
