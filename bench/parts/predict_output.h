/* Predictions as `train` and `predict` write them. */
#ifndef BENCH_PARTS_PREDICT_OUTPUT_H
#define BENCH_PARTS_PREDICT_OUTPUT_H

#include <stdio.h>

#include "base/arena.h"
#include "separatrix/fit.h"
#include "separatrix/read.h"

typedef struct {
    size_t rows;
    int8_t *labels; /* +1 or -1; set 0 where a row cannot be predicted */
    double *scores; /* NULL unless asked for */
} predictions;

/* The arrays are in the arena. */
sx_status predict_rows(sx_arena *arena, const sx_model *model, const sx_matrix *data,
                       bool with_scores, const sx_context *context, predictions *made,
                       sx_error *error);

/* One line a row: the label as the training file spelled it, then a tab and the score if there is
 * one. A row that cannot be predicted gets an empty line. The caller checks the stream. */
sx_status write_predictions(FILE *stream, const predictions *made, const sx_schema *schema,
                            sx_error *error);

#endif
