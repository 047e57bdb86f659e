/* The kernel matrix K[i][j] = K(row i, row j) of a view, dense or sparse.
 *
 * It offers a square block (a Gram matrix), a product with coefficients, and the diagonal. Values
 * are computed as they are needed, in the precision that the caller asks for, and those that are
 * costly are cached. No result depends on the cache, the instruction set or the team.
 *
 * A matrix can outlive a fit, and serve other fits on some of its rows, one at a time. */
#ifndef SX_KMATRIX_KMATRIX_H
#define SX_KMATRIX_KMATRIX_H

#include "data/view.h"
#include "kernels/kmatrix/gram.h"
#include "machine/blas.h"
#include "machine/parallel.h"

/* Of the products of rows. With int16, kernel values are floats. */
typedef enum { SX_INT16_PRODUCTS, SX_SINGLE, SX_DOUBLE } sx_precision;

/* The kernel values among some rows; cache.c explains the layout. */
typedef struct {
    const sx_kmatrix_ops *ops; /* that made the values */
    size_t count, capacity;
    size_t filled;        /* the first rows, whose values are there */
    double missed_saving; /* the seconds that it would have saved to have the others too */
    uint32_t *rows;       /* in the order in which they came */
    uint32_t *slots;      /* for each row of the matrix, its place in that list plus 1, or 0 */
    void **strips;
    size_t peak_bytes;
} sx_kernel_cache;

typedef struct sx_kmatrix {
    sx_view view;
    sx_params params;
    sx_isa isa;
    sx_arena arena;
    sx_kernel_cache cache;
    size_t query_rows; /* the last rows, if they are to be predicted; they choose no arithmetic */

    /* The rest is set by sx_kmatrix_prepare. */
    bool prepared;
    sx_points points;
    const uint64_t *used_features; /* if features are renumbered, a bit for each original one */
    size_t row_values, most_row_values; /* stored for a row: on average, and at most */
    size_t product_values;              /* a product costs about as much as this many of them */
    double *squares;                    /* each row's square distance from the centre */
    double widest_square, mean_square;
    sx_kernel_function function;
    double largest; /* bounds the magnitude of K */
    bool definite;  /* K is positive semidefinite */
    /* Scales estimates of rounding error. For RBF it is about 2 sqrt(a row's mean kernel value),
     * from SX_LEAST_ERROR_SHARE to 1; otherwise 1. */
    double error_share;
} sx_kmatrix;

/* One fit's use of a matrix. Only the leader of the team calls the operations. They do nothing
 * once the arena or the team has failed. */
typedef struct {
    sx_kmatrix *matrix;
    sx_arena *arena; /* for scratch and results */
    sx_parallel *parallel;
    const sx_blas *blas; /* multiplies dense rows, if it is not NULL */
} sx_kmatrix_use;

/* Some entries of a vector that has one for each row of the matrix. */
typedef struct {
    uint32_t *rows;
    double *values;
    size_t count;
} sx_subvector;

/* Borrows the view's storage and lists. `params` must have gamma resolved. NULL without memory. */
sx_kmatrix *sx_kmatrix_new(const sx_view *view, const sx_params *params, sx_isa isa);
void sx_kmatrix_free(sx_kmatrix *matrix);

/* Makes it a new matrix of other rows, in the memory that it has. */
void sx_kmatrix_reuse(sx_kmatrix *matrix, const sx_view *view);

/* The most memory that the matrix has held. */
size_t sx_kmatrix_bytes(const sx_kmatrix *matrix);

/* Measures the rows, unless an earlier fit has. Data that is not finite fails the team. */
bool sx_kmatrix_prepare(const sx_kmatrix_use *use);

static inline bool sx_kmatrix_ok(const sx_kmatrix_use *use) {
    return !use->arena->failed && sx_parallel_continues(use->parallel, 0, 0);
}

/* Writes the matrix's row for each row of a view that was selected from the matrix's own. */
void sx_kmatrix_find_rows(const sx_kmatrix_use *use, const sx_view *view, uint32_t *rows);

/* The coarsest precision that is likely to serve coefficients up to this size, made ready for use.
 * Any finer one may be used too. */
sx_precision sx_kmatrix_choose_precision(const sx_kmatrix_use *use, double largest_coefficient);

/* An estimate, not a bound, of the variance that rounding gives a value of K * coefficients. */
double sx_kmatrix_variance(const sx_kmatrix *matrix, sx_precision precision,
                           sx_subvector coefficients);

double sx_kmatrix_diagonal(const sx_kmatrix *matrix, uint32_t row);

/* The block of the listed rows with themselves, in the arena. The list must last as long. */
sx_gram sx_kmatrix_gram(const sx_kmatrix_use *use, sx_precision precision, const uint32_t *rows,
                        size_t count);

/* targets -= K * coefficients. The linear kernel always does this in double precision. */
void sx_kmatrix_subtract(const sx_kmatrix_use *use, sx_precision precision,
                         sx_subvector coefficients, sx_subvector targets);

/* Tells the cache that the values among these rows are likely to be read this many times. */
void sx_kmatrix_expect(const sx_kmatrix_use *use, sx_precision precision, const uint32_t *rows,
                       size_t count, double readings);

/* For the linear kernel: the weights w, in the arena, for which K * coefficients is x.w + *shift.
 */
double *sx_kmatrix_weights(const sx_kmatrix_use *use, sx_subvector coefficients, double *shift);

/* Uninitialised, in the arena. It has no entries if memory is short. */
static inline sx_subvector sx_subvector_new(sx_arena *arena, size_t count) {
    sx_subvector vector = {SX_NEW(arena, uint32_t, count), SX_NEW(arena, double, count), count};
    return arena->failed ? (sx_subvector){0} : vector;
}

/* Without a branch, which would be unpredictable; so there must be room for a zero too. */
static inline void sx_append_unless_zero(sx_subvector *vector, uint32_t row, double value) {
    vector->rows[vector->count] = row;
    vector->values[vector->count] = value;
    vector->count += value != 0;
}

#endif
