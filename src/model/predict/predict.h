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

    /* Where less than exact scores will do, for two classes. They keep the exact sign, and may be
     * off by `allowed`; or by any amount, in a row whose y * score is above 1. */
    double allowed;
    const int8_t *y;
} sx_wanted;

sx_status sx_predict_view(const sx_model *model, const sx_view *rows, const sx_context *context,
                          sx_wanted wanted, sx_error *error);

/* For an RBF model: filtering by its series, filtering by kernel values in a low precision, and
 * halving the work where the rows are its own `vectors` and some error is allowed. */
extern sx_fast_path sx_path_predict_symmetric, sx_path_predict_series, sx_path_predict_rough;

#endif
