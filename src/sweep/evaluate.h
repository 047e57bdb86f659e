/* What a fitted model is worth: the columns of a row that follow from it. */
#ifndef SX_SWEEP_EVALUATE_H
#define SX_SWEEP_EVALUATE_H

#include "data/problem.h"
#include "results/row.h"
#include "separatrix/fit.h"

typedef struct {
    size_t true_positive, false_negative; /* the positive rows */
    size_t false_positive, true_negative; /* the negative rows */
} sx_confusion;

static inline size_t sx_confusion_positives(sx_confusion counts) {
    return counts.true_positive + counts.false_negative;
}
static inline size_t sx_confusion_negatives(sx_confusion counts) {
    return counts.true_negative + counts.false_positive;
}
static inline size_t sx_confusion_rows(sx_confusion counts) {
    return sx_confusion_positives(counts) + sx_confusion_negatives(counts);
}

typedef struct {
    const sx_problem *problem;
    const sx_model *model;
    const sx_outcome *outcome;
    const sx_context *context;
    double effort; /* seconds to spend on timing the predictions; 0 spends the least */

    sx_confusion train, test; /* set by sx_evaluate */
} sx_evaluation;

/* Scores the training and test rows and checks an SMO model. Fills `status`, `note`, `predict_s`,
 * the quality and work columns, `isa_used` and `threads_used`, with their text in `arena`. */
sx_status sx_evaluate(sx_evaluation *evaluation, sx_arena *arena, sx_row *row, sx_error *error);

/* Takes another sample of `predict_s`, and fills nothing else. */
sx_status sx_time_predictions(const sx_evaluation *evaluation, sx_arena *arena, sx_row *row,
                              sx_error *error);

#endif
