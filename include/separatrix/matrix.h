/* The data a fit or a prediction reads. */
#ifndef SEPARATRIX_MATRIX_H
#define SEPARATRIX_MATRIX_H

#include <stddef.h>
#include <stdint.h>

#define SX_MAX_ROWS ((size_t)INT32_MAX)
#define SX_MAX_DIMS ((size_t)1000000)

/* A borrowed view: the library neither changes nor keeps it. */
typedef struct {
    const double *x; /* rows * dims values, row after row */
    const int8_t *y; /* +1 or -1 a row; may be NULL where only scores are wanted */
    size_t rows;
    size_t dims;
} sx_matrix;

#endif
