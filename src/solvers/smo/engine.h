/* The kernel matrix, computed block by block from the data as given and never stored whole. The two
 * backends differ only in who multiplies the blocks. */
#ifndef SX_SOLVERS_SMO_ENGINE_H
#define SX_SOLVERS_SMO_ENGINE_H

#include "kernels/smo/cholesky.h"
#include "kernels/smo/rows.h"
#include "machine/blas.h"
#include "solvers/smo/crew.h"

#define SX_SECONDS_A_VALUE 4e-10 /* roughly, to read one value of the data */

typedef struct {
    sx_crew crew;
    sx_arena *arena;
    sx_arena gram_arena; /* holds `gram` alone */
    void *gram;
    size_t peak;         /* of both arenas together, up to the last sx_engine_drop_gram */
    const sx_blas *blas; /* NULL for the simd backend */
    const sx_row_kernels *rows;
    const sx_cholesky_kernels *cholesky;
    const sx_smo_kernels *in_coarse, *in_single, *in_double;
    const sx_smo_kernels *kernels; /* whichever of the three is in use */
    sx_space space;

    /* RBF is the product of 2^(a.b) and a factor for each of the two rows, unless these would leave
     * the range of a float; then it comes from distances, and the factors are NULL. */
    double *factors;
    bool by_distance;
    /* For each row, the variance that rounding gives its kernel values, over epsilon squared. */
    double *roughness;
    double largest; /* bounds the kernel's magnitude */
} sx_engine;

/* Some rows of the data, each with a coefficient. */
typedef struct {
    uint32_t *rows;
    double *coefficients;
    size_t count;
} sx_terms;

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

/* The kernel matrix of the listed rows. It lasts until the next one, or until the arena is
 * rewound. */
sx_block sx_engine_gram(sx_engine *engine, const uint32_t *rows, size_t count);

/* values[i] -= the sum over the terms of coefficient * K(term's row, rows[i]). The linear kernel
 * does this in double precision always. */
void sx_engine_subtract(sx_engine *engine, sx_terms terms, const uint32_t *rows, size_t count,
                        double *values);

/* The sum over the terms of coefficient * (row - centre), followed by the sum of the coefficients,
 * in the arena. */
double *sx_engine_weights(sx_engine *engine, sx_terms terms);

/* values[i] -= weights . (rows[i] - centre) */
void sx_engine_subtract_scores(sx_engine *engine, const double *weights, const uint32_t *rows,
                               size_t count, double *values);

/* squares[i] = |rows[i] - centre|^2 */
void sx_engine_norms(sx_engine *engine, const uint32_t *rows, size_t count, double *squares);

#endif
