/* The check, for a caller that wants the training rows' labels too. */
#ifndef SX_MODEL_CHECK_H
#define SX_MODEL_CHECK_H

#include "separatrix/fit.h"

/* sx_check, and at no further cost what sx_predict would write, unless `labels` is NULL. */
sx_status sx_check_and_predict(const sx_model *model, const sx_matrix *data,
                               const sx_context *context, sx_optimality *optimality, int8_t *labels,
                               sx_error *error);

#endif
