/* The linear problem, smoothed so that Newton's method applies to its weights.
 *
 * Each row's beta is a function of its residual r = y - w.x - b: it is anchor + stiffness * r, kept
 * within its bounds. The weights and bias are right when w is the sum of beta * x and the betas sum
 * to 0, which is the minimum of a convex, piecewise quadratic function. If the betas then equal
 * their anchors, they solve the dual. Meanwhile the dual's `gradient` holds the residuals. */
#ifndef SX_SOLVERS_SVM_SMO_PRIMAL_H
#define SX_SOLVERS_SVM_SMO_PRIMAL_H

#include "solvers/svm/smo/dual.h"

typedef struct {
    sx_dual *dual;
    size_t dims;
    sx_springs springs; /* the first rows of the dual; the others keep their beta */
    double share;       /* of the data that counts: w is the sum of beta * x over this */

    /* Each has a last value for the bias, whose feature is 1. */
    double *weights, *implied; /* w, and the sum of beta * x */
    double *direction;

    /* The Hessian comes from the outer products of a sample of the free rows. */
    sx_block moments, factor, tile;
    bool *counted; /* by the data's rows: its product is in `moments` */
    size_t free, most_counted;
    size_t one_in; /* so many free rows is counted */

    uint32_t *lists[2]; /* scratch */
} sx_primal;

/* Starts from zero weights, with the dual at zero. False without memory. */
bool sx_primal_init(sx_primal *primal, sx_dual *dual, double stiffness);

/* Anchors the springs at the present betas, which then move by stiffness * residual. */
void sx_primal_anchor(sx_primal *primal);

/* One Newton step with a line search. Returns its decrement, about twice the gain that it expected;
 * that is not positive if no step could be taken. */
double sx_primal_step(sx_primal *primal);

/* Roughly, the largest difference between a score under the weights and under the betas. */
double sx_primal_mismatch(const sx_primal *primal);

#endif
