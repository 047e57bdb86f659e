/* Finding on which side of a threshold an RBF model's scores lie, without computing them.
 *
 * A look at a row gives a rough score with a proven bound on its error, and settles the row if the
 * threshold lies beyond that. Looks go from the cheapest to the most precise, each taking the rows
 * that the last one left. */
#ifndef SX_MODEL_PREDICT_SIFT_H
#define SX_MODEL_PREDICT_SIFT_H

#include "model/predict/scores.h"

typedef struct {
    const int8_t *thresholds; /* by row number; NULL for zeros */
    bool by_series;           /* whether a series may be one of the looks */
    int8_t *sides;            /* by row number: 1 above, -1 below, and 0 if still in doubt */
} sx_sifting;

/* `sides` must start as 0 for the query's rows. Leaves in the query those still in doubt: all of
 * them, unless it has an RBF model and enough rows for a look to pay. */
sx_status sx_sift(sx_query *query, sx_sifting sifting);

#endif
