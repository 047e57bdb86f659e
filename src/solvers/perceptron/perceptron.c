#include "solvers/perceptron/perceptron.h"

#include <math.h>

#include "base/random.h"
#include "solvers/model.h"

const sx_solver sx_solver_pla = {
    .name = "pla",
    .traits = SX_TRAIT_WALK,
    .fit = {sx_pla_reference, sx_pla_reference, sx_pla_reference},
};

const sx_solver sx_solver_pocket = {
    .name = "pocket",
    .traits = SX_TRAIT_WALK | SX_TRAIT_POCKET,
    .fit = {sx_pocket_reference, sx_pocket_reference, sx_pocket_reference},
};

double *sx_perceptron_start(sx_job *job) {
    size_t count = job->data->dims + 1;
    double *weights = SX_NEW(&job->arena, double, count);
    for (size_t j = 0; weights && j < count; j++)
        weights[j] = job->params.init == SX_INIT_ONES ? 1 : 0;
    return weights;
}

const uint32_t *sx_perceptron_shuffle(sx_job *job) {
    if (job->params.order != SX_ORDER_SHUFFLED)
        return NULL;
    uint32_t *order = SX_NEW(&job->arena, uint32_t, job->data->rows);
    sx_random random = sx_random_start(job->params.seed, SX_STREAM_ORDER);
    if (order)
        sx_random_permutation(&random, order, job->data->rows);
    return order;
}

sx_status sx_perceptron_overflow(sx_job *job) {
    return SX_FAIL(job->error, SX_ERR_NUMERIC,
                   "a score is not finite; scale the features or lower the rate");
}

sx_status sx_perceptron_finish(sx_job *job, const double *weights) {
    size_t dims = job->data->dims;
    for (size_t j = 0; j <= dims; j++)
        if (!isfinite(weights[j]))
            return sx_perceptron_overflow(job);
    return sx_model_from_weights(&job->params, dims, weights, weights[dims], &job->model,
                                 job->error);
}
