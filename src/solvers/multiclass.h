/* Fitting a whole model: one binary fit for two classes, and for more, a fit for each pair (SMO) or
 * for each class against the rest (PLA, Pocket), run across the cores. */
#ifndef SX_SOLVERS_MULTICLASS_H
#define SX_SOLVERS_MULTICLASS_H

#include "model/training_set.h"
#include "separatrix/fit.h"

/* The parameters and the context are checked and resolved. */
typedef struct {
    const sx_training_set *set;
    sx_params params;
    sx_context context;
    double deadline; /* by sx_now; infinite if there is none */

    /* What SMO may take over from earlier fits. Both may be NULL. */
    const sx_model *previous;   /* of the same rows, to start from */
    struct sx_kmatrix *kmatrix; /* two classes only */
} sx_fit_request;

/* `outcome` is set after a failure too. */
sx_status sx_fit_model(const sx_fit_request *request, sx_model **model, sx_outcome *outcome,
                       sx_error *error);

/* Roughly what the fit takes on one thread: enough to choose the size of a team. */
double sx_fit_seconds(const sx_training_set *set, const sx_params *params);

#endif
