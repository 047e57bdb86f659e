/* What the backends of PLA and Pocket share. */
#ifndef SX_SOLVERS_PERCEPTRON_H
#define SX_SOLVERS_PERCEPTRON_H

#include "solvers/solver.h"

sx_status sx_pla_reference(sx_job *job);
sx_status sx_pocket_reference(sx_job *job);

/* The starting weights, then the bias, then zeros as the kernels need. NULL without memory. */
double *sx_perceptron_start(sx_job *job);

/* The rows in the order of one shuffled epoch. NULL for another order, or without memory. */
uint32_t *sx_perceptron_shuffle(sx_arena *arena, const sx_params *params, size_t rows);

/* A wrong row is drawn by trying this many random rows, and by drawing from a list of all wrong
 * rows if those were all right. Either way each wrong row is as likely as any other. */
static inline size_t sx_perceptron_tries(size_t rows) {
    return rows / 8;
}

/* Room to list every row; NULL if the fit draws none, or without memory. */
uint32_t *sx_perceptron_row_list(sx_job *job);

/* The error for a score that is not finite. */
sx_status sx_perceptron_overflow(sx_job *job);

/* Makes the job's model from weights followed by their bias. */
sx_status sx_perceptron_finish(sx_job *job, const double *weights);

#endif
