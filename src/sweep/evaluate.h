/* What a fitted model is worth: the columns of a row that follow from it. */
#ifndef SX_SWEEP_EVALUATE_H
#define SX_SWEEP_EVALUATE_H

#include "data/problem.h"
#include "model/quality.h"
#include "results/row.h"
#include "separatrix/fit.h"
#include "sweep/timing.h"

typedef struct {
    const sx_problem *problem;
    const sx_model *model;
    const sx_outcome *outcome;
    const sx_context *context;
    double effort; /* seconds to spend on timing the predictions; 0 spends the least */

    sx_timing prediction; /* the sample behind `predict_s`, if there are test rows */

    /* Set by sx_evaluate, in its arena. */
    sx_confusion train, test;
    sx_stop *stops; /* SMO: each binary fit's, as the check found it; otherwise NULL */
} sx_evaluation;

/* Scores the training and test rows and checks an SMO model. Fills `status`, `note`, `predict_s`,
 * the quality and work columns, `isa_used` and `threads_used`, with their text in `arena`. */
sx_status sx_evaluate(sx_evaluation *evaluation, sx_arena *arena, sx_row *row, sx_error *error);

/* Takes another sample of `predict_s`, and fills no other column. */
sx_status sx_time_predictions(sx_evaluation *evaluation, sx_arena *arena, sx_row *row,
                              sx_error *error);

#endif
