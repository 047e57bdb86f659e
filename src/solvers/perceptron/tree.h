/* Ruling out updates of few features by the boxful.
 *
 * The box around some updates' weights settles the rows that all of them get wrong, or right. If
 * the wrong ones reach the cutoff, the whole box is out. Otherwise it is cut in four, and only the
 * undecided rows are looked at again. */
#ifndef SX_SOLVERS_PERCEPTRON_TREE_H
#define SX_SOLVERS_PERCEPTRON_TREE_H

#include "solvers/perceptron/contest.h"

/* Infinite with too many features. */
double sx_tree_work(const sx_contest *contest);

/* Sets the journal's floors, and offers its likeliest winner. */
sx_status sx_tree_screen(sx_contest *contest);

#endif
