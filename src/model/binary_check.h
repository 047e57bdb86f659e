/* The independent check of one binary SMO fit. model_check.h applies it to a whole model. */
#ifndef SX_MODEL_BINARY_CHECK_H
#define SX_MODEL_BINARY_CHECK_H

#include "model/model.h"

/* The model's support rows are rows of the view, and its vectors must be those rows. At no further
 * cost it also writes what sx_predict would, unless `labels` is NULL. */
sx_status sx_check_binary(const sx_model *model, const sx_view *view, const sx_context *context,
                          sx_optimality *optimality, int8_t *labels, sx_error *error);

#endif
