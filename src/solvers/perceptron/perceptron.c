#include "solvers/perceptron/perceptron.h"

#include <math.h>

#include "base/random.h"
#include "kernels/perceptron/examples.h"
#include "model/model.h"

double *sx_perceptron_start(sx_job *job) {
    size_t dims = job->view.dims;
    double *weights = SX_ZEROS(&job->arena, double, sx_weights_stride(dims));
    for (size_t j = 0; weights && job->params.init == SX_INIT_ONES && j <= dims; j++)
        weights[j] = 1;
    return weights;
}

uint32_t *sx_perceptron_shuffle(sx_arena *arena, const sx_params *params, size_t rows) {
    if (params->order != SX_ORDER_SHUFFLED)
        return NULL;
    uint32_t *order = SX_NEW(arena, uint32_t, rows);
    sx_random random = sx_random_start(params->seed, SX_STREAM_ORDER);
    if (order)
        sx_random_permutation(&random, order, rows);
    return order;
}

uint32_t *sx_perceptron_row_list(sx_job *job) {
    bool draws = job->params.order == SX_ORDER_RANDOM_MISTAKE || job->params.extra_step;
    return draws ? SX_NEW(&job->arena, uint32_t, job->view.rows) : NULL;
}

sx_status sx_perceptron_overflow(sx_job *job) {
    return SX_FAIL(job->error, SX_ERR_NUMERIC,
                   "a score is not finite; scale the features or lower the rate");
}

sx_status sx_perceptron_finish(sx_job *job, const double *weights) {
    size_t dims = job->view.dims;
    for (size_t j = 0; j <= dims; j++)
        if (!isfinite(weights[j]))
            return sx_perceptron_overflow(job);
    return sx_model_from_weights(&job->params, dims, weights, weights[dims], &job->model,
                                 job->error);
}
