#include "model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "kernels/score.h"
#include "solvers/solver.h"

bool sx_params_linear(const sx_params *params) {
    return !sx_has_trait(params, SX_TRAIT_DUAL) || params->kernel == SX_KERNEL_LINEAR;
}

/* One block: the struct, the weights or the vectors, the coefficients, the rows. */
sx_model *sx_model_new(const sx_params *params, size_t dims, size_t support_count) {
    if (dims > SX_MAX_DIMS || support_count > SX_MAX_ROWS)
        return NULL;
    bool linear = sx_params_linear(params);
    size_t values = linear ? dims : support_count * dims;
    size_t bytes = sizeof(sx_model) + (values + support_count) * sizeof(double) +
                   support_count * sizeof(uint32_t);
    sx_model *model = sx_alloc_large(bytes, 1);
    if (!model)
        return NULL;
    double *arrays = (double *)(model + 1);
    *model = (sx_model){.params = *params,
                        .dims = dims,
                        .weights = linear ? arrays : NULL,
                        .support_vectors = linear ? NULL : arrays,
                        .support_count = support_count,
                        .coefficients = arrays + values,
                        .support_rows = (uint32_t *)(arrays + values + support_count)};
    return model;
}

static sx_status hand_over(sx_model *made, double bias, sx_model **model, sx_error *error) {
    made->bias = bias;
    if (!isfinite(bias) || (made->weights && !sx_all_finite(made->weights, made->dims))) {
        sx_model_free(made);
        return SX_FAIL(error, SX_ERR_NUMERIC, "the model is not finite; scale the data");
    }
    *model = made;
    return SX_OK;
}

sx_status sx_model_from_weights(const sx_params *params, size_t dims, const double *weights,
                                double bias, sx_model **model, sx_error *error) {
    sx_params linear = *params;
    linear.kernel = SX_KERNEL_LINEAR;
    sx_model *made = sx_model_new(&linear, dims, 0);
    if (!made)
        return SX_OUT_OF_MEMORY(error);
    memcpy(made->weights, weights, dims * sizeof *weights);
    return hand_over(made, bias, model, error);
}

/* The coefficients sum to zero, so the rows may be measured from any point. Taking one of them
 * keeps data far from the origin from cancelling. */
static void sum_weights(sx_model *model, const sx_matrix *data) {
    size_t dims = model->dims;
    memset(model->weights, 0, dims * sizeof *model->weights);
    for (size_t s = 0; s < model->support_count; s++) {
        const double *origin = data->x + model->support_rows[0] * dims;
        const double *row = data->x + model->support_rows[s] * dims;
        for (size_t j = 0; j < dims; j++)
            model->weights[j] += model->coefficients[s] * (row[j] - origin[j]);
    }
}

/* Every row is written and only support rows are kept: which are is too random to branch on. */
static void gather_support(sx_model *model, const sx_matrix *data, const double *alphas) {
    for (size_t i = 0, s = 0; s < model->support_count; i++) {
        model->support_rows[s] = (uint32_t)i;
        model->coefficients[s] = data->y[i] * alphas[i];
        s += alphas[i] > 0;
    }
    size_t dims = model->dims;
    for (size_t s = 0; model->support_vectors && s < model->support_count; s++)
        memcpy(model->support_vectors + s * dims, data->x + model->support_rows[s] * dims,
               dims * sizeof(double));
}

sx_status sx_model_from_alphas(const sx_params *params, const sx_matrix *data, const double *alphas,
                               const double *weights, double bias, sx_model **model,
                               sx_error *error) {
    size_t support_count = 0;
    for (size_t i = 0; i < data->rows; i++)
        support_count += alphas[i] > 0;
    sx_model *made = sx_model_new(params, data->dims, support_count);
    if (!made)
        return SX_OUT_OF_MEMORY(error);
    gather_support(made, data, alphas);
    if (made->weights && weights)
        memcpy(made->weights, weights, data->dims * sizeof *weights);
    else if (made->weights)
        sum_weights(made, data);
    return hand_over(made, bias, model, error);
}

size_t sx_model_dims(const sx_model *model) {
    return model->dims;
}

const double *sx_model_weights(const sx_model *model) {
    return model->weights;
}

double sx_model_bias(const sx_model *model) {
    return model->bias;
}

size_t sx_model_support_count(const sx_model *model) {
    return model->support_count;
}

/* The support vectors are copies of training rows, so their row numbers stand for them. */
uint64_t sx_model_hash(const sx_model *model) {
    uint64_t hash = sx_hash(0, &model->bias, sizeof model->bias);
    if (model->weights)
        hash = sx_hash(hash, model->weights, model->dims * sizeof *model->weights);
    hash = sx_hash(hash, model->support_rows, model->support_count * sizeof *model->support_rows);
    return sx_hash(hash, model->coefficients, model->support_count * sizeof *model->coefficients);
}

void sx_model_free(sx_model *model) {
    free(model);
}
