/* The parts of the fast SMO, from the outside in; each calls only those below it. A part works on
 * the first `count` rows of the dual, keeps their gradient up to date, and returns early once
 * sx_dual_continues is false. */
#ifndef SX_SOLVERS_SVM_SMO_PARTS_H
#define SX_SOLVERS_SVM_SMO_PARTS_H

#include "solvers/svm/smo/deferred.h"

/* multilevel.c: moves beta from 0 towards the optimum, by way of samples of the rows. */
void sx_multilevel_start(sx_dual *dual);

/* refinement.c: solves the whole problem, in whatever precision that takes. */
sx_stop sx_solve_and_refine(sx_dual *dual);

/* decomposition.c: steps until the gap is at most `target` or sx_dual_attainable, or stalls.
 * Returns the final gap. With `deferred`, `count` is all rows, and far ones are updated late.
 */
double sx_decompose(sx_dual *dual, size_t count, double target, sx_deferred *deferred);

/* working_set.c: the same for rows that are few enough to have their Gram matrix. */
void sx_solve_working_set(sx_dual *dual, size_t count, double target);
size_t sx_largest_working_set(const sx_dual *dual);

/* newton.c: moves the free ones among the Gram matrix's rows to their joint optimum, fixing each
 * that meets a bound on the way. It leaves the gradient to the caller, and returns the steps taken.
 */
size_t sx_newton_steps(sx_dual *dual, const sx_gram *gram, sx_kkt kkt);

#endif
