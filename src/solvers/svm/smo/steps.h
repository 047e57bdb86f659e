/* The parts of the fast SMO, from the outside in. Each works on the first `count` rows of the dual,
 * keeps their gradient up to date, and returns early once sx_dual_continues is false. */
#ifndef SX_SOLVERS_SVM_SMO_STEPS_H
#define SX_SOLVERS_SVM_SMO_STEPS_H

#include "solvers/svm/smo/backlog.h"

/* Both move all of beta from 0 towards the optimum, where that pays. */
void sx_primal_warm_start(sx_dual *dual);     /* for the linear kernel */
void sx_multilevel_warm_start(sx_dual *dual); /* for the others */

/* Solves the whole problem, in whatever precision that takes. */
sx_stop sx_solve_and_certify(sx_dual *dual);

/* Steps until the gap is at most `target` or sx_dual_attainable, or stops shrinking. Returns it. */
double sx_descend(sx_dual *dual, size_t count, double target);

/* The same for all rows, of which those far from the margin are left to the backlog. */
double sx_descend_lazily(sx_backlog *backlog);

/* The same for rows that are few enough to have their Gram matrix. */
void sx_solve_working_set(sx_dual *dual, size_t count, double target);

/* Moves the free ones among the Gram matrix's rows to their joint optimum, fixing each that meets
 * a bound on the way. It leaves the gradient to the caller, and returns the steps taken. */
size_t sx_newton_steps(sx_dual *dual, const sx_gram *gram, sx_survey survey);

#endif
