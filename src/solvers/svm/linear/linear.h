/* The solver for the linear kernel. linear.c says how it works. */
#ifndef SX_SOLVERS_SVM_LINEAR_LINEAR_H
#define SX_SOLVERS_SVM_LINEAR_LINEAR_H

#include "base/fast_path.h"
#include "solvers/svm/smo/smo.h"

/* In the order in which they are tried: pair steps, dual coordinate descent, and Newton's method
 * with either way to find its direction. */
extern sx_fast_path sx_path_linear_coordinate, sx_path_linear_pairs;
extern sx_fast_path sx_path_linear_cholesky, sx_path_linear_cg;
/* Within coordinate descent: extrapolation between passes, and passes over the worst rows. */
extern sx_fast_path sx_path_linear_momentum, sx_path_linear_revisits;
/* Within Newton's method: first stages on a sample of the rows, and shrinking. */
extern sx_fast_path sx_path_linear_sample, sx_path_linear_shrinking;

/* As sx_smo_solve, which it calls, with `blas`, if pair steps must finish. */
bool sx_linear_solve(sx_job *job, const sx_blas *blas, sx_svm_solution *solution);

/* Roughly, the part of a fit on one thread that a team could share. */
double sx_linear_seconds(const sx_view *view);

#endif
