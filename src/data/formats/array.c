#include "data/formats/array.h"

#include <math.h>

#include "data/classes.h"
#include "data/formats/formats.h"

#define SECONDS_A_VALUE 1e-9

static double half_value(size_t bits) {
    int exponent = bits >> 10 & 31;
    double fraction = (double)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = fraction > 0 ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

/* Inlined, so that each width that is a constant gets its own loop. */
__attribute__((always_inline)) static inline double value_at(const sx_array *array, size_t width,
                                                             size_t index) {
    uint64_t bits = 0;
    memcpy(&bits, array->values + index * width, width);
    int spare = (int)(64 - 8 * width);
    bits = array->big_endian ? __builtin_bswap64(bits) >> spare : bits;
    if (array->kind != 'f')
        return array->kind == 'i' ? (double)((int64_t)(bits << spare) >> spare) : (double)bits;
    union {
        uint64_t bits;
        double wide;
        float single;
    } number = {bits};
    return (width == 8 ? number.wide : width == 4 ? (double)number.single : half_value(bits)) + 0.0;
}

double sx_array_value(const sx_array *array, size_t index) {
    return value_at(array, array->width, index);
}

sx_status sx_array_open(const sx_source *source, sx_array *array, sx_error *error) {
    SX_TRY(sx_is_npy(source) ? sx_npy_header(source, array, error)
                             : sx_idx_header(source, array, error));
    if (array->dims > SX_MAX_DIMS || array->rows > SX_MAX_ROWS)
        return sx_storage_check(source->name, array->rows, array->dims, SX_DENSE, 0, error);
    size_t size = sx_source_size(source);
    size_t expected = (size_t)((const char *)array->values - source->begin) +
                      array->rows * array->dims * array->width;
    if (size != expected)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s is %s: it has %zu bytes, and its header announces %zu", source->name,
                       size < expected ? "cut short" : "too long", size, expected);
    if (!array->rows || !array->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "%s holds no data", source->name);
    return SX_OK;
}

typedef struct {
    const sx_array *array;
    sx_raw_rows *rows;
    atomic_size_t unusual; /* values that are NaN or too large */
} conversion;

__attribute__((always_inline)) static inline size_t convert_row(sx_array array, size_t width,
                                                                size_t row, double *restrict x) {
    size_t first = array.by_column ? row : row * array.dims,
           step = array.by_column ? array.rows : 1;
    size_t unusual = 0;
    for (size_t j = 0; j < array.dims; j++) {
        x[j] = value_at(&array, width, first + j * step);
        unusual += !(fabs(x[j]) <= SX_MAX_MAGNITUDE);
    }
    return unusual;
}

static void convert_rows(void *work, sx_span share) {
    conversion *job = work;
    const sx_array array = *job->array;
    size_t unusual = 0;
    for (size_t i = share.begin; i < share.end; i++) {
        size_t row = job->rows->origin ? job->rows->origin[i] : i;
        double *restrict x = job->rows->x.values + i * array.dims;
        if (array.width == 1 && array.kind == 'u' && !array.by_column)
            for (size_t j = 0; j < array.dims; j++)
                x[j] = array.values[row * array.dims + j];
        else if (array.width == 8)
            unusual += convert_row(array, 8, row, x);
        else if (array.width == 4)
            unusual += convert_row(array, 4, row, x);
        else
            unusual += convert_row(array, array.width, row, x);
    }
    job->unusual += unusual;
}

static sx_status convert(const sx_request *request, const sx_source *source, const sx_array *array,
                         sx_raw_rows *rows, sx_error *error) {
    sx_storage *x = &rows->x;
    SX_TRY(sx_storage_allocate(x, source->name, SX_DENSE, sx_source_held(source), error));
    conversion job = {array, rows, 0};
    sx_share_rows(request->context, x->rows, (double)(x->rows * x->dims) * SECONDS_A_VALUE,
                  convert_rows, &job);
    for (size_t k = 0; job.unusual && k < x->rows * x->dims; k++) {
        const char *cause =
            isnan(x->values[k]) ? sx_missing_fault(request) : sx_magnitude_fault(x->values[k]);
        if (cause)
            return SX_FAIL(error, SX_ERR_INPUT, "%s, row %zu, column %zu: %g %s", source->name,
                           k / x->dims + 1, k % x->dims + 1, x->values[k], cause);
    }
    sx_note_missing(request, job.unusual, rows);
    return SX_OK;
}

static sx_status classify(sx_request request, const sx_source *source, sx_raw_rows *rows,
                          sx_error *error) {
    bool idx = sx_is_idx(source);
    if (idx && !sx_given(request.options.labels))
        request.options.labels = sx_idx_labels_path(request.path, &rows->arena);
    if (rows->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    if (!sx_given(request.options.labels) && request.intent != SX_TO_PREDICT)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s has no labels; set %slabels to the file that has them%s", source->name,
                       request.schema ? "test_" : "",
                       idx ? ", or name the images file, such as train-images-idx3-ubyte, and keep "
                             "train-labels-idx1-ubyte in its folder"
                           : "");
    return sx_in_file(source->name, sx_classify(&request, NULL, NULL, rows, error), error);
}

bool sx_is_array(const sx_source *source) {
    return sx_is_idx(source) || sx_is_npy(source);
}

/* Where no value can be missing the labels come first, so that the rows of other classes never
 * become doubles. */
sx_status sx_read_array(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                        sx_error *error) {
    sx_array array;
    SX_TRY(sx_array_open(source, &array, error));
    if (strchr("SU", array.kind))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s holds text; save X.astype(float), or a table as CSV", source->name);
    rows->reading.format = array.format;
    rows->x = (sx_storage){.rows = array.rows, .dims = array.dims};
    if (array.kind == 'f')
        SX_TRY(convert(request, source, &array, rows, error));
    SX_TRY(classify(*request, source, rows, error));
    return array.kind == 'f' ? SX_OK : convert(request, source, &array, rows, error);
}
