/* Symmetric matrices of doubles, kept as their upper triangle. Columns beyond the square are
 * right-hand sides. */
#ifndef SX_SOLVERS_SVM_SMO_SYMMETRIC_H
#define SX_SOLVERS_SVM_SMO_SYMMETRIC_H

#include "solvers/svm/smo/engine.h"

/* Uninitialised, in the arena. */
sx_block sx_symmetric_new(sx_engine *engine, size_t size, size_t sides);
void sx_symmetric_clear(sx_block matrix);

static inline double *sx_symmetric_row(sx_block matrix, size_t row) {
    return (double *)matrix.at + row * matrix.stride;
}

/* Adds or subtracts the outer product of each row of `factors` with itself, from row `first` on. */
void sx_symmetric_add(sx_engine *engine, sx_block matrix, size_t first, sx_block factors,
                      bool negate);

/* Factors the matrix as U'U in place, and multiplies the right-hand sides by the inverse of U'.
 * False unless it is positive definite and the crew is well. */
bool sx_cholesky(sx_engine *engine, sx_block matrix);

#endif
