/* Data in its general form: dense or sparse rows, any number of classes, and weights. Everything
 * here is borrowed: the library neither changes nor keeps it. */
#ifndef SEPARATRIX_DATA_H
#define SEPARATRIX_DATA_H

#include <stddef.h>
#include <stdint.h>

#include "separatrix/matrix.h"

#define SX_MAX_SPARSE_DIMS ((size_t)100000000)

/* Dense rows have no `starts`, and rows * dims values, row after row. Sparse rows are in compressed
 * sparse row form: row i has the values starts[i] to starts[i + 1] - 1, in ascending columns. */
typedef struct {
    const double *values;
    const size_t *starts;    /* rows + 1 offsets, or NULL */
    const uint32_t *columns; /* from 0, one for each value; NULL for dense rows */
    size_t rows;
    size_t dims;
} sx_features;

#define SX_NO_CLASS (-1)
#define SX_MAX_CLASSES ((size_t)1000)

/* Of two classes, 1 is the positive one and 0 the negative one. */
typedef struct {
    sx_features x;
    const int32_t *classes; /* from 0 to class_count - 1 a row, or SX_NO_CLASS if it is unknown */
    size_t class_count;
    const double *weights;          /* SMO: multiplies each row's C; NULL weighs them all 1 */
    const char *const *class_names; /* for `class_weight` and messages; NULL names them 0, 1 ... */
} sx_data;

#endif
