/* The independent check of a whole model: that of each binary fit, on its own rows. */
#ifndef SX_MODEL_MODEL_CHECK_H
#define SX_MODEL_MODEL_CHECK_H

#include "model/binary_check.h"
#include "separatrix/fit.h"

/* What else a check finds out. Either array may be NULL. */
typedef struct {
    int32_t *classes; /* for each row, what sx_predict_data gives */
    sx_stop *stops;   /* for each binary fit, its sx_checked_stop */
} sx_check_extras;

sx_status sx_check_model(const sx_model *model, const sx_data *data, const sx_context *context,
                         sx_optimality *optimality, sx_check_extras extras, sx_error *error);

/* The check has the last word on whether SMO converged. */
static inline sx_stop sx_checked_stop(sx_stop claimed, const sx_optimality *found) {
    if (found->converged)
        return SX_STOP_CONVERGED;
    return claimed == SX_STOP_CONVERGED ? SX_STOP_NO_PROGRESS : claimed;
}

#endif
