/* Symmetric matrices of doubles and their Cholesky factors, kept as the upper triangle. What lies
 * below the diagonal is scratch, and columns beyond the square are right-hand sides. */
#ifndef SX_KERNELS_SMO_CHOLESKY_H
#define SX_KERNELS_SMO_CHOLESKY_H

#include "kernels/kmatrix/kernels.h"

typedef struct {
    /* Adds or subtracts the outer product of each row of `factors` with itself, in one tile of the
     * matrix's rows, from the diagonal on. */
    void (*add_outer)(sx_block matrix, size_t row, sx_block factors, bool negate);
    /* Turns rows `begin` to `end` into those of the Cholesky factor U, once the outer products of
     * U's earlier rows are off them. False unless the matrix is positive definite. */
    bool (*factor_rows)(sx_block matrix, size_t begin, size_t end);
    /* Turns U into the factor of the matrix without row and column `index`, which become those of
     * the identity, with zeros on the right-hand sides. */
    void (*drop)(sx_block factor, size_t index);
    /* Multiplies `rows` values by the inverse of U. */
    void (*back_substitute)(sx_block factor, double *values);
} sx_cholesky_kernels;

SX_KERNEL_FAMILY(sx_cholesky_kernels, sx_smo_cholesky)

#endif
