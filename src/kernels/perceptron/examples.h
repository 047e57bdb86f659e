/* The labelled rows and the weights, as every kernel of PLA and Pocket sees them. */
#ifndef SX_KERNELS_PERCEPTRON_EXAMPLES_H
#define SX_KERNELS_PERCEPTRON_EXAMPLES_H

#include <math.h>
#include <stdint.h>

#include "base/arena.h"
#include "kernels/isa.h"
#include "kernels/perceptron/tuning.h"

/* Rows of dense or CSR storage, numbered in the order in which an epoch visits them. */
typedef struct {
    const double *values;
    const size_t *starts; /* NULL for dense rows */
    const uint32_t *columns;
    const uint32_t *index; /* each row's number in the storage; NULL if it is the same */
    const int8_t *y;
    size_t count, dims;
} sx_examples;

/* Item i of a list, where no list stands for 0, 1, 2, ... */
static inline size_t sx_list_item(const uint32_t *list, size_t i) {
    return list ? list[i] : i;
}

/* `dims` is the rows' own, given apart so that it can be a constant. */
static inline const double *sx_dense_example(const sx_examples *rows, size_t i, size_t dims) {
    return rows->values + sx_list_item(rows->index, i) * dims;
}

/* The values that a row stores, in either storage. */
static inline const double *sx_example_values(const sx_examples *rows, size_t i, size_t *count) {
    size_t row = sx_list_item(rows->index, i);
    *count = rows->starts ? rows->starts[row + 1] - rows->starts[row] : rows->dims;
    return rows->values + (rows->starts ? rows->starts[row] : row * rows->dims);
}

/* Weights are `dims` values, the bias, and zeros up to this many, which suits any vector width. */
static inline size_t sx_weights_stride(size_t dims) {
    return (dims / 8 + 1) * 8;
}

/* The error bounds need the rate and each row's squared length to be *in range*. Then no score
 * overflows within 2^64 updates, and what an update loses to underflow is negligible. */
#define SX_LEAST_RATE 1e-100
#define SX_MOST_RATE 1e20
#define SX_MOST_ROW_SQUARE 1e240

/* Weights are normalised only if their squared length is between these. Others become zeros, which
 * decide nothing. */
#define SX_LEAST_WEIGHT_SQUARE 1e-280
#define SX_MOST_WEIGHT_SQUARE 1e280

static inline bool sx_can_normalise(double square) {
    return square >= SX_LEAST_WEIGHT_SQUARE && square <= SX_MOST_WEIGHT_SQUARE;
}

/* A length in single precision: infinite if a sum of a few dozen could overflow. */
#define SX_MOST_FLOAT_LENGTH 1e36

static inline float sx_float_length(double length) {
    return length < SX_MOST_FLOAT_LENGTH ? (float)length : INFINITY;
}

#endif
