/* Deferred updates of the gradient, which do the job of LIBSVM's shrinking.
 *
 * A row far from the margin need not be updated after each round of the decomposition. It keeps an
 * estimate of its gradient, and gets all the changes that it missed at once, when it might have
 * become a violator. A beta that moved in many rounds then costs it one kernel value, and the last
 * small rounds none. */
#ifndef SX_SOLVERS_SVM_SMO_DEFERRED_H
#define SX_SOLVERS_SVM_SMO_DEFERRED_H

#include "solvers/svm/smo/dual.h"

/* How the gradient has moved on rows that were not updated. */
typedef struct {
    double shift;     /* the estimate, which has been added to it */
    double spread;    /* the usual error of that estimate */
    double max_error; /* a proven bound on that error */
} sx_drift;

/* With `dual` set and zeros in the rest, nothing is deferred. */
typedef struct {
    sx_dual *dual;
    size_t rounds;
    sx_subvector log;                        /* the changes of beta, round after round */
    size_t starts[SX_DEFERRED_ROUNDS];       /* of the rounds in the log */
    sx_drift drifts[SX_DEFERRED_ROUNDS + 1]; /* by how many rounds a row's gradient includes */
    uint8_t *included;                       /* that number, by the kernel matrix's rows */
} sx_deferred;

/* Makes room for rounds, in the job's arena. */
void sx_deferred_open(sx_deferred *deferred);

static inline bool sx_deferred_is_current(const sx_deferred *deferred, size_t i) {
    return !deferred->rounds || deferred->included[deferred->dual->rows[i]] == deferred->rounds;
}

/* Records a round of changes among the first rows, which are current, and updates the others that
 * are likely to be violators now. `gradients` is a snapshot of the first rows from before. */
void sx_deferred_add_round(sx_deferred *deferred, sx_subvector changes, sx_subvector gradients);

void sx_deferred_update_first(sx_deferred *deferred, size_t count);

/* These update the rows that are likely to violate a bias in the range, and all that possibly do.
 * They return whether there were any, since the gap may then have grown. */
bool sx_deferred_update_likely(sx_deferred *deferred, sx_bias_range range);
bool sx_deferred_update_possible(sx_deferred *deferred, sx_bias_range range);

#endif
