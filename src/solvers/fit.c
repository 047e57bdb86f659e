/* sx_fit: checks a request and hands it to its solver. */
#include <math.h>

#include "base/clock.h"
#include "solvers/solver.h"

static sx_status check_data(const sx_matrix *data, sx_error *error) {
    if (!data->x || !data->y || !data->rows || !data->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "a fit needs rows, features and labels");
    if (data->rows > SX_MAX_ROWS || data->dims > SX_MAX_DIMS)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%zu rows of %zu features are past the limit of %zu by %zu", data->rows,
                       data->dims, SX_MAX_ROWS, SX_MAX_DIMS);
    /* No branches, so that the loop vectorises: it is part of even the shortest fit. */
    uint8_t positive = 0, negative = 0, other = 0;
    for (size_t i = 0; i < data->rows; i++) {
        positive |= data->y[i] == 1;
        negative |= data->y[i] == -1;
        other |= (uint8_t)((data->y[i] + 1) & ~2);
    }
    if (other)
        return SX_FAIL(error, SX_ERR_INPUT, "every label must be 1 or -1");
    if (!positive || !negative)
        return SX_FAIL(error, SX_ERR_INPUT, "the training rows are all of one class");
    return SX_OK;
}

static void start_clocks(sx_job *job) {
    const sx_context *context = &job->context;
    double now = context->time_limit > 0 || context->progress ? sx_now() : 0;
    job->deadline = context->time_limit > 0 ? now + context->time_limit : INFINITY;
    job->next_progress = now + SX_PROGRESS_SECONDS;
}

static sx_status poll_job(void *owner) {
    sx_job *job = owner;
    return job->arena.failed ? SX_OUT_OF_MEMORY(job->error) : sx_job_poll(job, job->gap);
}

sx_status sx_fit(const sx_matrix *data, const sx_params *params, const sx_context *context,
                 sx_model **model, sx_outcome *outcome, sx_error *error) {
    *model = NULL;
    sx_job job = {.data = data, .error = error, .outcome.threads_used = 1};
    SX_TRY(sx_params_check(params, error));
    SX_TRY(check_data(data, error));
    SX_TRY(sx_context_resolve(context, &job.context, error));
    if (job.context.trace && params->backend != SX_BACKEND_REFERENCE)
        return SX_FAIL(error, SX_ERR_INPUT, "only the reference backend traces its updates");
    job.params = sx_params_resolve(*params, data->rows, data->dims);
    job.outcome.isa_used = params->backend == SX_BACKEND_SIMD ? job.context.isa : SX_ISA_AUTO;
    job.view = sx_view_of_matrix(data);
    job.gap = NAN;
    job.parallel = (sx_parallel){
        .context = &job.context, .error = error, .poll = poll_job, .owner = &job, .size = 1};
    start_clocks(&job);

    sx_status status = sx_solvers[params->algorithm]->fit[params->backend](&job);
    job.outcome.memory_bytes = job.arena.peak;
    sx_arena_free(&job.arena);
    if (outcome)
        *outcome = job.outcome;
    if (status == SX_OK)
        *model = job.model;
    else
        sx_model_free(job.model);
    return status;
}
