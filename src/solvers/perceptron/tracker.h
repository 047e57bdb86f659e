/* Ruling out a journal's updates at a cost that does not depend on the features.
 *
 * A long walk keeps returning to the same rows. So for each block of the ranked rows, each distinct
 * row of the journal gets its step worked out once, and each update then costs an addition. */
#ifndef SX_SOLVERS_PERCEPTRON_TRACKER_H
#define SX_SOLVERS_PERCEPTRON_TRACKER_H

#include "solvers/perceptron/contest.h"

double sx_least_tracking_work(const sx_contest *contest);

/* Raises the journal's floors, if that can be done for less than `rival_work`, and says whether it
 * has. It may improve the pocket on the way. */
sx_status sx_track(sx_contest *contest, double rival_work, bool *tracked);

#endif
