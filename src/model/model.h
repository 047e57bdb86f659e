/* What a model holds. */
#ifndef SX_MODEL_MODEL_H
#define SX_MODEL_MODEL_H

#include "separatrix/fit.h"

/* A linear model scores w.x + bias; a kernel model, sum of coefficient * K(vector, x) + bias. All
 * of it is in the coordinates of the data as given, whatever a solver centres inside. */
struct sx_model {
    sx_params params; /* with gamma and the limits resolved */
    size_t dims;
    double bias;
    double *weights;         /* dims values; NULL for a kernel model */
    size_t support_count;    /* rows with alpha above 0 */
    uint32_t *support_rows;  /* their training rows, ascending */
    double *coefficients;    /* their y * alpha */
    double *support_vectors; /* support_count * dims values; NULL for a linear model */
};

/* True if a fit with these parameters gives a linear model. */
bool sx_params_linear(const sx_params *params);

/* A model with its arrays allocated and left to fill. NULL without memory. */
sx_model *sx_model_new(const sx_params *params, size_t dims, size_t support_count);

/* A linear model without alphas. */
sx_status sx_model_from_weights(const sx_params *params, size_t dims, const double *weights,
                                double bias, sx_model **model, sx_error *error);

/* The model of an SMO fit, from one alpha a row. A linear model takes `weights` if given, and
 * otherwise sums them from the alphas. */
sx_status sx_model_from_alphas(const sx_params *params, const sx_matrix *data, const double *alphas,
                               const double *weights, double bias, sx_model **model,
                               sx_error *error);

#endif
