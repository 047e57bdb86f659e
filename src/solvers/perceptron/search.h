/* Searching a journal for weights that beat the pocket's, on as many threads as pay. */
#ifndef SX_SOLVERS_PERCEPTRON_SEARCH_H
#define SX_SOLVERS_PERCEPTRON_SEARCH_H

#include "solvers/perceptron/contest.h"

/* Set the contest's engine, pocket and mistakes and whether the first wins, and leave zeros in the
 * rest. */
typedef struct {
    sx_contest contest;
    bool ranked;
    double unranked_work; /* foreseen for the journals since the last ranking */
} sx_search;

sx_status sx_search_journal(sx_search *search, const sx_journal *journal);

#endif
