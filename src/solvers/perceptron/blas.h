/* The blas backend of PLA and Pocket, whose products of dense rows come from OpenBLAS. Its
 * quantised vectors are unit vectors in single precision, a value to a word. */
#ifndef SX_SOLVERS_PERCEPTRON_BLAS_H
#define SX_SOLVERS_PERCEPTRON_BLAS_H

#include "solvers/perceptron/fast.h"

/* Runs the solver with OpenBLAS's kernels in place of the fit's own. */
sx_status sx_perceptron_with_blas(sx_perceptron *fit, sx_perceptron_solver *solver);

/* The `train` of kernels/perceptron/training.h, on the fit's quantised rows. `weights` is scratch
 * for one quantised vector. */
void sx_perceptron_train_on_blas(const sx_perceptron *fit, sx_pla_state *state, size_t end,
                                 uint64_t until, sx_word32 *weights);

#endif
