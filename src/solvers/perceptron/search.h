/* Searching a journal for weights that beat the pocket's, on as many threads as pay. */
#ifndef SX_SOLVERS_PERCEPTRON_SEARCH_H
#define SX_SOLVERS_PERCEPTRON_SEARCH_H

#include "solvers/perceptron/contest.h"

/* Set the contest's engine, pocket and mistakes and whether the first wins, and leave zeros in the
 * rest. */
typedef struct {
    sx_contest contest;
    uint64_t ranked_at;   /* the updates by the last ranking, or 0 */
    double unranked_work; /* foreseen for the journals since the last ranking */
} sx_search;

/* About the least that searching a journal would take. */
double sx_search_work(const sx_search *search, const sx_journal *journal);

sx_status sx_search_journal(sx_search *search, const sx_journal *journal);

#endif
