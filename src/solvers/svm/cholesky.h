/* Symmetric matrices of doubles, kept as their upper triangle, and their Cholesky factors. Columns
 * beyond the square are right-hand sides. The work is shared among the job's team. */
#ifndef SX_SOLVERS_SVM_CHOLESKY_H
#define SX_SOLVERS_SVM_CHOLESKY_H

#include "kernels/smo/cholesky.h"
#include "solvers/solver.h"

/* Uninitialised, in the job's arena. */
sx_block sx_triangle_new(sx_job *job, size_t size, size_t sides);
void sx_triangle_clear(sx_block matrix);

static inline double *sx_triangle_row(sx_block matrix, size_t row) {
    return (double *)matrix.at + row * matrix.stride;
}

/* Adds or subtracts the outer product of each row of `factors` with itself, from row `first` on.
 * `factors` has the matrix's stride. */
void sx_triangle_add_outer(sx_job *job, sx_block matrix, size_t first, sx_block factors,
                           bool negate);

/* Factors the matrix as U'U in place, and multiplies the right-hand sides by the inverse of U'.
 * False if it is not positive definite, or the job has failed. */
bool sx_cholesky_factor(sx_job *job, sx_block matrix);

#endif
