/* What a fitted model holds. Pointers last as long as the model. Given a NULL model, each accessor
 * gives zero or NULL. */
#ifndef SEPARATRIX_MODEL_H
#define SEPARATRIX_MODEL_H

#include "separatrix/data.h"
#include "separatrix/params.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Immutable, so any number of threads may share one. */
typedef struct sx_model sx_model;

/* Why a fit ended. Reaching a limit is an outcome, not an error. */
typedef enum {
    SX_STOP_CONVERGED,
    SX_STOP_MAX_EPOCHS,
    SX_STOP_MAX_UPDATES,
    SX_STOP_MAX_STEPS,
    SX_STOP_NO_PROGRESS,
    SX_STOP_UNKNOWN /* the model is from a file of format 1, which does not say */
} sx_stop;

/* Two classes take one binary fit. Of more, SMO fits each pair, in the order (0, 1), (0, 2) ...
 * (1, 2) ..., with the higher class positive; PLA and Pocket fit each class against the rest. */
typedef struct {
    int32_t positive, negative; /* `negative` is SX_NO_CLASS for the rest */
    const double *weights;      /* dims values; NULL unless the model is linear */
    double bias;
    sx_stop stop;
    uint64_t epochs, updates;
} sx_binary_fit;

/* The training rows with an alpha above 0 in any binary fit. PLA and Pocket have none. */
typedef struct {
    size_t count;
    const uint32_t *rows;   /* from 0, ascending */
    const int32_t *classes; /* of those rows */
    /* y * alpha, in class_count - 1 rows of `count` values. A vector of class c has its coefficient
     * for the fit against class o in row o if o < c, and otherwise in row o - 1. */
    const double *coefficients;
    sx_features vectors; /* dense or sparse as the training rows were; no rows if linear */
} sx_support;

size_t sx_model_dims(const sx_model *model);
size_t sx_model_class_count(const sx_model *model);
size_t sx_model_fit_count(const sx_model *model);
sx_binary_fit sx_model_binary_fit(const sx_model *model, size_t fit); /* zeros past the last */
sx_support sx_model_support(const sx_model *model);
size_t sx_model_support_count(const sx_model *model);

/* Those of the first binary fit. The weights of the others follow them in memory. */
const double *sx_model_weights(const sx_model *model);
double sx_model_bias(const sx_model *model);

/* SX_STOP_CONVERGED if every binary fit converged; otherwise why one did not. */
sx_stop sx_model_stop(const sx_model *model);

/* With gamma and the limits as they were resolved. `class_weight` is NULL: what it came to, one
 * value for each class, is given by sx_model_class_weights. */
const sx_params *sx_model_params(const sx_model *model);
const double *sx_model_class_weights(const sx_model *model);

uint64_t sx_model_hash(const sx_model *model); /* equal for models of equal bits */
void sx_model_free(sx_model *model);

#ifdef __cplusplus
}
#endif

#endif
