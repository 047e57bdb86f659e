/* Searching a journal for weights that beat the pocket's, on as many threads as pay. */
#ifndef SX_SOLVERS_PERCEPTRON_SEARCH_H
#define SX_SOLVERS_PERCEPTRON_SEARCH_H

#include "solvers/perceptron/journal.h"
#include "solvers/perceptron/ranking.h"
#include "solvers/perceptron/sieve.h"

/* Set the first group of fields, and leave zeros in the rest. */
typedef struct {
    sx_engine *engine;
    bool first_wins; /* take the first better weights, rather than the first of the best */
    double *pocket;
    size_t mistakes; /* the pocket's */
    uint64_t update; /* that gave the pocket */

    /* Kept from one journal to the next. Batches count in the order of the newest ranking, and a
     * new ranking takes any that is not in use. */
    double whole_row_length;
    sx_sieve *sieve; /* NULL unless it pays */
    sx_ranking *rankings, *newest;
    size_t ranking_count;
    bool ranked;           /* until then, the newest leaves the rows in order */
    double unranked_work;  /* foreseen for the batches begun since the newest */
    double work_an_update; /* in the last batch */
} sx_search;

sx_status sx_search_journal(sx_search *search, const sx_journal *journal);

#endif
