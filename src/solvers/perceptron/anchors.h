/* Ruling out panels of neighbouring updates, on little more than the rows that they get wrong.
 *
 * With many features an update barely turns the weights, so a panel's mean, its *anchor*, tells
 * which rows its candidates may get wrong. Only those are counted. The choice needs no proof,
 * because the mistakes among any rows are a lower bound. */
#ifndef SX_SOLVERS_PERCEPTRON_ANCHORS_H
#define SX_SOLVERS_PERCEPTRON_ANCHORS_H

#include "solvers/perceptron/contest.h"

/* Infinite where anchors do not suit the journal. */
double sx_anchors_work(const sx_contest *contest);

/* Raises the journal's floors. It may improve the pocket on the way. */
sx_status sx_anchors_screen(sx_contest *contest);

#endif
