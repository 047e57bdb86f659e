/* The kernel matrix, computed block by block from the data as given and never stored whole. The two
 * backends differ only in who multiplies the blocks. */
#ifndef SX_SOLVERS_SVM_SMO_ENGINE_H
#define SX_SOLVERS_SVM_SMO_ENGINE_H

#include "kernels/smo/cholesky.h"
#include "kernels/smo/rows.h"
#include "machine/blas.h"
#include "solvers/svm/smo/crew.h"

#define SX_SECONDS_A_VALUE 4e-10 /* roughly, to read one value of the data */

enum { SX_MANY_FEATURES = 4096 }; /* beyond this, a member's scratch holds as few rows as it can */

/* Of kernel values. Products are of bytes, 16-bit integers, floats and doubles. */
typedef enum { SX_ROUGH, SX_COARSE, SX_SINGLE, SX_DOUBLE, SX_PRECISIONS } sx_precision;

enum { SX_BRIEF_GRAM_ROWS = 400 };

/* A Gram matrix with more rows than that, which outlives its working set. */
typedef struct {
    sx_arena arena;
    const sx_smo_kernels *kernels;
    void *at;
    uint32_t *rows;
    size_t count, room;
} sx_kept_gram;

typedef struct {
    sx_crew crew;
    sx_arena *arena;
    sx_kept_gram kept;
    size_t peak;         /* of both arenas together, up to the last sx_engine_drop_gram */
    const sx_blas *blas; /* NULL for the simd backend */
    const sx_smo_row_kernels *rows;
    const sx_cholesky_kernels *cholesky;
    const sx_smo_kernels *tables[SX_PRECISIONS];
    double epsilons[SX_PRECISIONS]; /* the usual relative error of a product */
    sx_precision precision;         /* in use */
    sx_space space;

    /* RBF is the product of 2^(a.b) and a factor for each of the two rows, unless these would leave
     * the range of a float; then it comes from distances, and the factors are NULL. */
    double *factors;
    /* For each row, the variance that rounding gives its kernel values, over epsilon squared. */
    double *roughness;
    double *byte_errors; /* NULL, or by row what bytes.h says */
    double largest;      /* bounds the kernel's magnitude */
} sx_engine;

/* Some rows of the data, each with a coefficient. */
typedef struct {
    uint32_t *rows;
    double *coefficients;
    size_t count;
} sx_terms;

/* Without a branch, which would be unpredictable; so there must be room for a zero too. */
static inline void sx_add_unless_zero(sx_terms *terms, uint32_t row, double coefficient) {
    terms->rows[terms->count] = row;
    terms->coefficients[terms->count] = coefficient;
    terms->count += coefficient != 0;
}

/* Measures the data and picks the precision to start in. `all` lists every row in order. A value
 * that is not finite fails the crew. */
void sx_engine_start(sx_engine *engine, const uint32_t *all);

/* Gives back the memory that is kept for Gram matrices. */
void sx_engine_drop_gram(sx_engine *engine);

/* Does that, and leaves the whole peak in the arena. */
void sx_engine_end(sx_engine *engine);

/* Estimated seconds for one value of the kernel matrix. */
double sx_engine_entry_seconds(size_t dims);

/* Whether computing a kernel value costs much more than using it. */
static inline bool sx_engine_is_dear(const sx_engine *engine) {
    return engine->space.dims >= 32;
}

/* With very few features, a kernel has few directions to speak of. Steps are then cheap and few
 * rows free, but a model that is a little off at the margin may be far off elsewhere. */
static inline bool sx_engine_is_narrow(const sx_engine *engine) {
    return engine->space.dims <= 4;
}

static inline double sx_engine_factor(const sx_engine *engine, uint32_t row) {
    return engine->factors ? engine->factors[row] : 1;
}

/* Of a row as the kernels see it, for RBF with factors. */
double sx_engine_length(const sx_engine *engine, uint32_t row);

/* Bytes are too rough to take steps by. */
static inline sx_precision sx_engine_gram_precision(const sx_engine *engine) {
    return engine->precision == SX_ROUGH ? SX_COARSE : engine->precision;
}

static inline const sx_smo_kernels *sx_engine_gram_kernels(const sx_engine *engine) {
    return engine->tables[sx_engine_gram_precision(engine)];
}

/* An odd number of panels to a row keeps a column from filling one set of the cache. */
static inline size_t sx_stride_for(const sx_smo_kernels *kernels, size_t count) {
    return (sx_round_up(count, kernels->panel) / kernels->panel | 1) * kernels->panel;
}

enum { SX_DEVIATIONS = 4 }; /* an error is taken to be at most this many standard ones */

/* Of the error that rounding gives a sum of these terms. */
double sx_engine_variance(const sx_engine *engine, sx_terms terms, sx_precision precision);

/* The kernel matrix of the listed rows. It lasts until the next one, or until the arena is rewound.
 * A large one is kept beyond that, and where its memory is new, has room for `room` rows. */
sx_gram sx_engine_gram(sx_engine *engine, const uint32_t *rows, size_t count, size_t room);

/* How many of the listed rows, from the first on, are those of the kept Gram matrix. */
size_t sx_engine_kept_rows(const sx_engine *engine, const uint32_t *rows, size_t count);

/* values[i] -= the sum over the terms of coefficient * K(term's row, rows[i]), the quickest way
 * that has the precision. The linear kernel does this in double precision always. */
void sx_engine_subtract(sx_engine *engine, sx_precision precision, sx_terms terms,
                        const uint32_t *rows, size_t count, double *values);

/* The same term by term, for RBF and poly. */
void sx_engine_subtract_terms(sx_engine *engine, sx_precision precision, sx_terms terms,
                              const uint32_t *rows, size_t count, double *values);

/* The sum over the terms of coefficient * (row - centre), followed by the sum of the coefficients,
 * in the arena. */
double *sx_engine_weights(sx_engine *engine, sx_terms terms);

/* values[i] -= weights . (rows[i] - centre) */
void sx_engine_subtract_scores(sx_engine *engine, const double *weights, const uint32_t *rows,
                               size_t count, double *values);

/* For every row, squares[i] = |row - centre|^2, and its step if the space has room for steps. */
void sx_engine_measure(sx_engine *engine, const uint32_t *all, size_t count, double *squares);

#endif
