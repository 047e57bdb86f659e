#include "solvers/one_vs_rest.h"

#include <assert.h>
#include <math.h>

#include "kernels/one_vs_rest.h"
#include "solvers/perceptron/perceptron.h"

sx_fast_path sx_path_pla_class_groups = {.name = "pla.class-groups"};

enum {
    FEWEST_CLASSES_A_THREAD = 3,
    /* Dense rows that stay in the CPU's cache are faster in a binary fit's low-precision copy. */
    FEWEST_DENSE_VALUES = 1 << 21,
    VALUES_PER_POLL = 1 << 20
};

size_t sx_class_group_count(const sx_training_set *set, const sx_params *params, size_t threads) {
    size_t classes = set->data->class_count;
    if (classes == 2 || params->algorithm != SX_PLA || params->backend != SX_BACKEND_SIMD ||
        params->order == SX_ORDER_RANDOM_MISTAKE || params->max_updates != SX_NO_LIMIT)
        return 0;
    bool pays =
        classes >= FEWEST_CLASSES_A_THREAD * threads &&
        (sx_view_is_sparse(&set->view) || sx_view_stored_values(&set->view) >= FEWEST_DENSE_VALUES);
    size_t fewest = sx_round_up(classes, SX_CLASS_LANES) / SX_CLASS_LANES;
    return sx_take_path(&sx_path_pla_class_groups, pays)
               ? sx_min(sx_round_up(fewest, threads), classes)
               : 0;
}

/* The storage's rows in the order of an epoch. NULL without memory. */
static const uint32_t *visit_order(sx_job *job) {
    const sx_view *view = &job->view;
    const uint32_t *shuffled = sx_perceptron_shuffle(&job->arena, &job->params, view->rows);
    uint32_t *order = SX_NEW(&job->arena, uint32_t, view->rows);
    for (size_t i = 0; order && i < view->rows; i++)
        order[i] = (uint32_t)sx_view_storage_row(view, shuffled ? shuffled[i] : i);
    return order;
}

static sx_status run_epoch(sx_job *job, sx_class_lanes *lanes, const uint32_t *order, size_t step) {
    const sx_one_vs_rest_kernels *kernels = sx_one_vs_rest_for(job->context.isa);
    for (size_t i = 0; i < job->view.rows; i += step) {
        SX_TRY(sx_job_poll(job, NAN));
        if (!kernels->train(lanes, order + i, sx_min(step, job->view.rows - i)))
            return sx_perceptron_overflow(job);
    }
    return SX_OK;
}

/* A lane has converged after an epoch without an update. Returns whether any is still training. */
static bool record_epoch(sx_job *job, sx_class_lanes *lanes, sx_binary_result *results) {
    bool training = false;
    job->outcome.epochs++;
    for (size_t lane = 0; lane < SX_CLASS_LANES; lane++) {
        if (lanes->rates[lane] == 0)
            continue;
        sx_outcome *own = &results[lane].outcome;
        uint64_t updates = lanes->updates[lane] - own->updates;
        job->outcome.updates += updates;
        own->updates += updates;
        own->epochs++;
        training |= updates > 0;
        if (updates == 0) {
            own->stop = SX_STOP_CONVERGED;
            lanes->rates[lane] = 0;
        }
    }
    return training;
}

static sx_status train(sx_job *job, sx_class_lanes *lanes, sx_binary_result *results) {
    const uint32_t *order = visit_order(job);
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    size_t step = VALUES_PER_POLL / (sx_view_stored_values(&job->view) / job->view.rows + 8) + 1;
    for (bool training = true; training && job->outcome.epochs < job->params.max_epochs;) {
        SX_TRY(run_epoch(job, lanes, order, step));
        training = record_epoch(job, lanes, results);
    }
    return SX_OK;
}

/* `column` has room for one lane's weights and bias. */
static sx_status finish_lane(sx_job *job, const sx_class_lanes *lanes, size_t lane, double *column,
                             sx_binary_result *result) {
    for (size_t j = 0; j <= job->view.dims; j++)
        column[j] = lanes->weights[j * SX_CLASS_LANES + lane];
    SX_TRY(sx_perceptron_finish(job, column));
    sx_outcome *outcome = &result->outcome;
    outcome->memory_bytes = job->arena.peak;
    job->model->records[0] = (sx_fit_record){outcome->stop, outcome->epochs, outcome->updates};
    result->model = job->model;
    job->model = NULL;
    return SX_OK;
}

sx_status sx_fit_class_group(sx_job *job, const sx_training_set *set, sx_span classes,
                             sx_binary_result *results) {
    assert(classes.end - classes.begin <= SX_CLASS_LANES);
    size_t values = (job->view.dims + 1) * SX_CLASS_LANES;
    sx_class_lanes lanes = {.x = job->view.storage,
                            .classes = set->data->classes,
                            .weights = SX_NEW(&job->arena, double, values)};
    double *column = SX_NEW(&job->arena, double, job->view.dims + 1);
    if (!lanes.weights || !column)
        return SX_OUT_OF_MEMORY(job->error);
    for (size_t k = 0; k < values; k++)
        lanes.weights[k] = job->params.init == SX_INIT_ONES;
    for (size_t c = classes.begin; c < classes.end; c++) {
        if (set->class_rows[c] == 0)
            continue;
        lanes.positives[c - classes.begin] = (double)c;
        lanes.rates[c - classes.begin] = job->params.rate;
        results[c].outcome.stop = SX_STOP_MAX_EPOCHS;
    }
    SX_TRY(train(job, &lanes, results + classes.begin));
    for (size_t c = classes.begin; c < classes.end; c++)
        if (set->class_rows[c] > 0)
            SX_TRY(finish_lane(job, &lanes, c - classes.begin, column, &results[c]));
    return SX_OK;
}
