/* Whether one choice beats the others by more than noise. */
#ifndef SX_ANALYSIS_WINNER_H
#define SX_ANALYSIS_WINNER_H

#include "analysis/selection.h"

/* One of the choices that compete. */
typedef struct {
    size_t index;   /* among the candidates */
    double value;   /* the mean over its rows; of a time, the geometric mean */
    bool timed_out; /* its time limit stands in for a time, so `value` is a lower bound */
    bool at_limit;  /* some fit stopped at a limit before it converged */
    bool close;     /* within noise of the first, or the first itself */
} sx_candidate;

typedef struct {
    sx_candidate *at; /* best first */
    size_t count;
    size_t incomplete; /* candidates left out, since they lack values that the others have */
    bool clear;        /* the first is a winner: there are others, and none is close */
    double lead;       /* over the second: a factor for times, otherwise a difference */
    bool one_seed;     /* no data set was repeated, so the noise between seeds is not known */
} sx_ranking;

/* Ranks candidates by a column that has a best end. A candidate is the rows of one choice, such as
 * an algorithm, on one or more data sets, seeds and folds; rows on the same data are compared with
 * each other. A lead counts if it exceeds the 95% bounds of the noise between seeds or folds, of a
 * finite test set and of the timing. A time must also lead by SX_DEFAULT_THRESHOLD, and accuracy
 * above the Bayes limit earns nothing. Without memory it is empty, and arena->failed is set. */
sx_ranking sx_ranking_of(sx_arena *arena, sx_groups candidates, sx_column column);

#endif
