/* Scores of the rows that an SMO model was fitted to, as far as its check needs them. */
#ifndef SX_MODEL_PREDICT_TRAINING_H
#define SX_MODEL_PREDICT_TRAINING_H

#include "model/model.h"

/* Has the signs of sx_scores, its accuracy, and the same bits everywhere. But a row without an
 * alpha whose y * score is proven to be above 1 may get y times infinity. The model's support rows
 * must be within the data. */
sx_status sx_training_scores(const sx_model *model, const sx_matrix *data,
                             const sx_context *context, double *scores, sx_error *error);

#endif
