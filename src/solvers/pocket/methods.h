/* The ways to search a log. Each has an estimate of its work, in the unit of tuning.h, which is
 * infinite where it cannot be used. */
#ifndef SX_SOLVERS_POCKET_METHODS_H
#define SX_SOLVERS_POCKET_METHODS_H

#include "solvers/pocket/candidates.h"

extern sx_fast_path sx_path_pocket_ranking, sx_path_pocket_whole, sx_path_pocket_boxes,
    sx_path_pocket_margins, sx_path_pocket_panels, sx_path_pocket_centroids, sx_path_pocket_table;

/* Filters raise the lower bounds of the open candidates, and may offer some. All but panels
 * need every update to be open, and all but boxes need ranked rows that are in range. */

/* boxes.c: bounds for whole boxes of similar weights, with one or two features. */
double sx_boxes_work(const sx_candidates *all);
sx_status sx_filter_by_boxes(sx_candidates *all);

/* margins.c: margins that follow the updates by additions. Needs the quantised rows. */
double sx_margins_work(const sx_candidates *all, size_t distinct_rows);
sx_status sx_filter_by_margins(sx_candidates *all);

/* panels.c: matrix products of quantised rows and weights. */
double sx_panels_work(const sx_candidates *all);
sx_status sx_filter_by_panels(sx_candidates *all);

/* table.c: sparse rows against many candidates at once. Needs the rows' lengths. */
double sx_table_work(const sx_candidates *all);
sx_status sx_filter_by_table(sx_candidates *all);

/* ranking.c: sorts the ranking by the rows' cosines with the log's mean weights. */
double sx_ranking_work(const sx_perceptron *fit);
sx_status sx_rank_rows(sx_candidates *all);

/* exact.c: counts and offers every open candidate that could be the best. */
double sx_exact_work(const sx_candidates *all);
sx_status sx_count_exactly(sx_candidates *all);

/* One set of weights, with its quantised form if the rows have one. */
typedef struct {
    const double *exact;
    const sx_word32 *quantised;
    float error; /* of its cosines */
} sx_weights;

/* The cosine below which a row is a mistake for each of `count` sets of weights, whose cosines
 * have this error. */
float sx_mistake_cosine(const sx_candidates *all, const double *weights, size_t count, float error);

/* Counts an update's quantised weights exactly on this thread, as far as its cutoff, and offers
 * them. Needs the ranking. */
void sx_count_alone(sx_candidates *all, size_t update, sx_weights weights, int rank);

/* The exact mistakes of one set of weights, counted by the whole team. SX_ERR_NUMERIC if a score is
 * not finite. */
sx_status sx_count_together(const sx_candidates *all, sx_weights weights, size_t *mistakes);

#endif
