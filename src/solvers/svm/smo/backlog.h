/* Changes of beta that some rows have not been told about.
 *
 * A row far from the margin need not hear of each round of the descent. It keeps a guess for its
 * gradient, and is told of all that it missed at once, when it might have become a violator. A beta
 * that moved in many rounds then costs it one kernel value, and the last small rounds none. */
#ifndef SX_SOLVERS_SVM_SMO_BACKLOG_H
#define SX_SOLVERS_SVM_SMO_BACKLOG_H

#include "solvers/svm/smo/dual.h"

enum { SX_BACKLOG_ROUNDS = 24 };

/* How the gradient has moved on rows that were not told. */
typedef struct {
    double shift;  /* the guess, which has been added to it */
    double spread; /* the usual error of that guess */
    double bound;  /* the most that the error can be */
} sx_drift;

/* With `dual` set and zeros in the rest, it is empty. */
typedef struct {
    sx_dual *dual;
    size_t rounds;
    sx_terms log;                           /* the changes, round after round */
    size_t starts[SX_BACKLOG_ROUNDS];       /* of the rounds in the log */
    sx_drift drifts[SX_BACKLOG_ROUNDS + 1]; /* by how many rounds a row has heard of */
    uint8_t *heard;                         /* that number, by the data's rows */
} sx_backlog;

/* Makes room for rounds, in the job's arena. */
void sx_backlog_open(sx_backlog *backlog);

static inline bool sx_backlog_has_told(const sx_backlog *backlog, size_t i) {
    return !backlog->rounds || backlog->heard[backlog->dual->rows[i]] == backlog->rounds;
}

/* Records a round of changes among the first rows, which know of them, and tells the others that
 * are likely to be violators now. `gradients` is a snapshot of the first rows from before. */
void sx_backlog_add(sx_backlog *backlog, sx_terms changes, sx_terms gradients);

void sx_backlog_tell_first(sx_backlog *backlog, size_t count);

/* These tell the rows that are likely to violate a bias in the band, and all that possibly do.
 * They return whether there were any, since the gap may then have grown. */
bool sx_backlog_tell_likely(sx_backlog *backlog, sx_band band);
bool sx_backlog_tell_possible(sx_backlog *backlog, sx_band band);

#endif
