/* Scores in double precision, which define every label. */
#ifndef SX_MODEL_PREDICT_SCORES_H
#define SX_MODEL_PREDICT_SCORES_H

#include "base/arena.h"
#include "kernels/predict/scoring.h"
#include "model/model.h"

/* Rows for a model to judge. Results go to the rows' own numbers. */
typedef struct {
    const sx_model *model;
    sx_row_set rows; /* a linear model takes no list */
    sx_context context;
    sx_arena arena; /* for the caller to free */
    sx_error *error;
} sx_query;

/* Asks about all the rows, having checked them against the model and resolved the context. */
sx_status sx_query_start(sx_query *query, const sx_model *model, const sx_matrix *data,
                         const sx_context *context, sx_error *error);

/* Writes the scores, or their signs, or both. */
sx_status sx_query_scores(sx_query *query, double *scores, int8_t *labels);

static inline bool sx_is_rbf(const sx_model *model) {
    return !model->weights && model->params.kernel == SX_KERNEL_RBF;
}

/* The sum of |coefficient|, which no partial sum of an RBF score exceeds. */
double sx_mass_of(const sx_model *model);

/* How far an RBF score can move when its terms are summed in another order. */
double sx_reordering_error(const sx_model *model);

/* Of a kernel model. */
sx_expansion sx_expansion_of(const sx_model *model);

/* Roughly what a row takes on one thread. */
double sx_score_seconds(const sx_model *model);

#endif
