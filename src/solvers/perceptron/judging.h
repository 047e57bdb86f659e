/* Judging a list of a journal's updates, each as far as it takes to know that it cannot win. */
#ifndef SX_SOLVERS_PERCEPTRON_JUDGING_H
#define SX_SOLVERS_PERCEPTRON_JUDGING_H

#include "solvers/perceptron/contest.h"

/* Threads claim batches and judge them apart. Needs codes, a ranking and at least one update. */
sx_status sx_judge_in_batches(sx_contest *contest, sx_shortlist list, double work);

/* On the rows as given. */
sx_status sx_judge_one_by_one(sx_contest *contest, sx_shortlist list);

#endif
