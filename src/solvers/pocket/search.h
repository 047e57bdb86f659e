/* Searching a log for weights that beat the pocket's. */
#ifndef SX_SOLVERS_POCKET_SEARCH_H
#define SX_SOLVERS_POCKET_SEARCH_H

#include "solvers/pocket/candidates.h"

/* What lasts from log to log. */
typedef struct {
    sx_candidates candidates;

    uint64_t ranked_at;   /* the updates by the last ranking, or 0 */
    double unranked_work; /* of the searches since then */
} sx_log_search;

/* Sets the arena's `failed` without memory. */
void sx_search_start(sx_log_search *search, sx_perceptron *fit, const sx_update_log *log);

/* Afterwards sx_best_candidate gives the winner, with its exact mistakes. */
sx_status sx_search_log(sx_log_search *search, size_t pocket_mistakes);

#endif
