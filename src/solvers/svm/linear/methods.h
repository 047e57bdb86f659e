/* The two methods. Each goes on from the state's betas, and says whether sx_linear_verify found
 * them optimal. If not, that has still been called last, unless the job has failed. */
#ifndef SX_SOLVERS_SVM_LINEAR_METHODS_H
#define SX_SOLVERS_SVM_LINEAR_METHODS_H

#include "solvers/svm/linear/state.h"

/* In passes over all rows: when to give up while far from the optimum, and when in any case. */
typedef struct {
    double when_far, when_near;
} sx_descent_budget;

/* The rows must be in their original order. */
bool sx_coordinate_descent(sx_linear_state *state, sx_descent_budget budget);

bool sx_newton_method(sx_linear_state *state, bool by_cholesky);

#endif
