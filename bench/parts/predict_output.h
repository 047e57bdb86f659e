/* Predictions as `train` and `predict` write them. */
#ifndef BENCH_PARTS_PREDICT_OUTPUT_H
#define BENCH_PARTS_PREDICT_OUTPUT_H

#include <stdio.h>

#include "base/arena.h"
#include "separatrix/fit.h"
#include "separatrix/read.h"

typedef struct {
    size_t rows;
    int32_t *classes;   /* set SX_NO_CLASS where a row cannot be predicted */
    size_t score_count; /* for each row; 0 unless scores were asked for */
    double *scores;
} predictions;

/* The arrays are in the arena. */
sx_status predict_rows(sx_arena *arena, const sx_model *model, const sx_features *rows,
                       bool with_scores, const sx_context *context, predictions *made,
                       sx_error *error);

/* One line a row: the label as the training file spelled it, then a tab before each score. A row
 * that cannot be predicted gets an empty line. The caller checks the stream. */
sx_status write_predictions(FILE *stream, const predictions *made, const sx_schema *schema,
                            sx_error *error);

#endif
