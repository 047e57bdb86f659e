/* The linear SVM solver's arithmetic on rows of the data, dense or sparse. Sums across lanes use
 * fixed logical lanes, so every instruction set gives the same bits. */
#ifndef SX_KERNELS_LINEAR_ROWS_H
#define SX_KERNELS_LINEAR_ROWS_H

#include <math.h>

#include "kernels/isa.h"
#include "separatrix/data.h"

/* Row i is row index[i] of x, or row i without an index. It has a last feature of 1 for the bias,
 * so a vector of weights has dims + 1 values. Dense rows are taken less the centre. */
typedef struct {
    sx_features x;
    const uint32_t *index;
    const double *centre;
} sx_linear_rows;

/* One row's variable in dual coordinate descent. */
typedef struct {
    size_t start;   /* of its values in x */
    uint32_t count; /* of its values */
    uint32_t row;
    double beta, bound;  /* as in multipliers.h */
    double previous;     /* beta before the last extrapolation */
    double square;       /* |x - mean|^2 */
    double mean_product; /* x.mean for a sparse row, and 0 for a dense one */
    double violation;    /* |residual| at its last visit, negated if its bound held it */
} sx_coordinate;

/* A branch on the sign of the bound would be mispredicted for every other row. */
static inline double sx_clip_beta(double beta, double bound) {
    double low = bound / 2 - fabs(bound / 2), high = bound - low;
    beta = beta > low ? beta : low;
    return beta < high ? beta : high;
}

/* Sparse rows cannot be centred in memory, so the mean's part in a score is kept in scalars. */
typedef struct {
    double *weights;     /* the sum of beta * x */
    double imbalance;    /* the sum of beta */
    double mean_product; /* weights.mean */
    double mean_square;
    double bias, penalty; /* the multiplier and the penalty of the imbalance */
    double relaxation;    /* a step goes this many times as far as the minimum */
    double margin;        /* a row at its bound is shrunk if its residual is this far beyond 0 */

    /* Of the last pass: */
    double top, bottom; /* as in sx_kkt, of each row when it was visited */
    size_t values;
} sx_descent;

typedef struct {
    double (*dot)(const double *a, const double *b, size_t count);
    /* values[i] -= weights . rows[i] */
    void (*subtract_scores)(const sx_linear_rows *data, const uint32_t *rows, size_t count,
                            const double *weights, double *values);
    /* sums += factors[i] * rows[i] */
    void (*add_rows)(const sx_linear_rows *data, const uint32_t *rows, size_t count,
                     const double *factors, double *sums);
    /* A row's coordinate, without its beta and bound. `mean` is only read for sparse rows. */
    sx_coordinate (*measure)(const sx_linear_rows *data, uint32_t row, const double *mean,
                             double mean_square);
    /* Steps along each coordinate in turn, and moves those that it shrinks to the back. Returns
     * how many are left. */
    size_t (*descend)(const sx_linear_rows *data, sx_coordinate *coordinates, size_t count,
                      sx_descent *descent);
} sx_linear_row_kernels;

SX_KERNEL_FAMILY(sx_linear_row_kernels, sx_linear_rows)

#endif
