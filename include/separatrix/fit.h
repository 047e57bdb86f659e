/* Fitting a model, scoring rows with it, and checking an SMO solution. */
#ifndef SEPARATRIX_FIT_H
#define SEPARATRIX_FIT_H

#include <stdbool.h>

#include "separatrix/context.h"
#include "separatrix/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* With many classes, the counts are sums over the binary fits, and `stop` is sx_model_stop's. */
typedef struct {
    sx_stop stop;
    uint64_t epochs;
    uint64_t updates;    /* SMO: steps */
    size_t memory_bytes; /* peak scratch */
    int threads_used;
    sx_isa isa_used;                   /* SX_ISA_AUTO unless the backend is simd */
    uint64_t pair_steps, newton_steps; /* SMO: `updates`, by kind */
} sx_outcome;

/* An SMO model measured against its training rows, by code that no solver shares. Of a linear model
 * without alphas only the primal is known: the objective is then minus that, and the rest NaN. */
typedef struct {
    double objective; /* of the dual, with LIBSVM's sign: negative */
    double kkt_violation;
    double duality_gap; /* (primal - dual) / max(1, primal) */
    bool converged;     /* feasible, and kkt_violation is at most twice the tolerance */
} sx_optimality;

/* In all of these, `context`, `outcome` and `error` may be NULL. Any other NULL is an error. */

/* Fits a model, which the caller frees. Rows of SX_NO_CLASS or of weight 0 are left out. PLA and
 * Pocket take no weights but 0 and 1. */
sx_status sx_fit_data(const sx_data *data, const sx_params *params, const sx_context *context,
                      sx_model **model, sx_outcome *outcome, sx_error *error);

/* Writes sx_model_fit_count decision values for each row, row after row. A value above 0 favours
 * its fit's positive class. */
sx_status sx_scores_data(const sx_model *model, const sx_features *rows, const sx_context *context,
                         double *scores, sx_error *error);

/* Writes a class for each row: the one with the most votes of SMO's fits, or the highest score of
 * PLA's or Pocket's. Ties go to the lowest class. */
sx_status sx_predict_data(const sx_model *model, const sx_features *rows, const sx_context *context,
                          int32_t *classes, sx_error *error);

/* Checks an SMO model on the data it was fitted to. With many classes, the objective is the sum
 * over the binary fits, and the rest is the worst of them. */
sx_status sx_check_data(const sx_model *model, const sx_data *data, const sx_context *context,
                        sx_optimality *optimality, sx_error *error);

/* The same four for a dense matrix of two classes, +1 and -1. */
sx_status sx_fit(const sx_matrix *data, const sx_params *params, const sx_context *context,
                 sx_model **model, sx_outcome *outcome, sx_error *error);
sx_status sx_scores(const sx_model *model, const sx_matrix *data, const sx_context *context,
                    double *scores, sx_error *error);
sx_status sx_predict(const sx_model *model, const sx_matrix *data, const sx_context *context,
                     int8_t *labels, sx_error *error);
sx_status sx_check(const sx_model *model, const sx_matrix *data, const sx_context *context,
                   sx_optimality *optimality, sx_error *error);

#ifdef __cplusplus
}
#endif

#endif
