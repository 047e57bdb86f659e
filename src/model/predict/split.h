/* An RBF model's sums in double precision for up to SX_SCORING_ROWS rows, which are too few to
 * share: the team shares the support vectors instead. That changes only the order of the terms. */
#ifndef SX_MODEL_PREDICT_SPLIT_H
#define SX_MODEL_PREDICT_SPLIT_H

#include "machine/team.h"
#include "model/predict/scores.h"

typedef struct sx_split sx_split;

/* For the query's rows, in its arena, and a team of up to `members`. NULL without memory. */
sx_split *sx_split_new(sx_query *query, int members);

/* Every member calls it once. */
void sx_split_prepare(sx_split *split, sx_member me);

/* Like sx_screen_evaluate. */
void sx_split_evaluate(const sx_split *split, sx_span block, double *sums, double *bounds);

#endif
