/* Scores and classes of the rows of a view, of either storage. docs/internals/prediction.md says
 * how they are found. Results have the same bits on every instruction set and team. */
#ifndef SX_MODEL_PREDICT_PREDICT_H
#define SX_MODEL_PREDICT_PREDICT_H

#include "base/fast_path.h"
#include "model/model.h"

/* What is wanted for each row. Any array may be NULL. */
typedef struct {
    double *scores; /* fit_count for each row, row after row */
    int32_t *classes;
    int8_t *labels; /* of two classes: +1 or -1 */

    /* The check of a two-class model needs less than exact scores. They then have the exact sign,
     * and may be off by `allowed`; or by any amount, as long as side * score is above 1. */
    const int8_t *sides; /* +1, -1, or 0 for a row without that freedom */
    double allowed;
} sx_wanted;

sx_status sx_predict_view(const sx_model *model, const sx_view *rows, const sx_context *context,
                          sx_wanted wanted, sx_error *error);

/* The filters of an RBF model: its series, and kernel values in a low precision. */
extern sx_fast_path sx_path_predict_series, sx_path_predict_rough;

#endif
