#include "solvers/svm/smo/fast.h"

#include <math.h>

#include "kernels/score.h"
#include "model/model.h"
#include "solvers/svm/smo/steps.h"

static bool start_at_zero(sx_dual *dual) {
    sx_arena *arena = &dual->job->arena;
    const int8_t *y = dual->job->data->y;
    dual->rows = SX_NEW(arena, uint32_t, dual->count);
    dual->beta = SX_NEW(arena, double, dual->count);
    dual->gradient = SX_NEW(arena, double, dual->count);
    dual->high = SX_NEW(arena, double, dual->count);
    dual->by_row = SX_NEW(arena, double, dual->count);
    dual->places = SX_NEW(arena, uint32_t, dual->count);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < dual->count; i++) {
        dual->rows[i] = (uint32_t)i;
        dual->high[i] = dual->C * (y[i] > 0);
    }
    sx_dual_reset(dual);
    sx_engine_start(&dual->engine, dual->rows);
    return sx_crew_continues(&dual->engine.crew, 0);
}

static sx_status make_model(sx_dual *dual) {
    sx_job *job = dual->job;
    double bias = sx_bias(sx_dual_survey(dual, dual->count));
    double *alphas = dual->by_row, *weights = NULL;
    if (job->params.kernel == SX_KERNEL_LINEAR) {
        weights = sx_engine_weights(&dual->engine, sx_dual_support(dual));
        if (!sx_crew_continues(&dual->engine.crew, 0))
            return dual->engine.crew.status;
        bias -= sx_score(weights, 0, dual->engine.space.centre, job->data->dims);
    }
    if (!isfinite(bias))
        return SX_FAIL(job->error, SX_ERR_NUMERIC, "a score is not finite; scale the data");
    for (size_t i = 0; i < dual->count; i++)
        alphas[dual->rows[i]] = fabs(dual->beta[i]);
    return sx_model_from_alphas(&job->params, job->data, alphas, weights, bias, &job->model,
                                job->error);
}

static void solve(void *work) {
    sx_dual *dual = work;
    sx_crew *crew = &dual->engine.crew;
    if (!start_at_zero(dual))
        return;
    if (dual->job->params.kernel == SX_KERNEL_LINEAR)
        sx_primal_warm_start(dual);
    else
        sx_multilevel_warm_start(dual);
    dual->job->outcome.stop = sx_solve_and_certify(dual);
    if (sx_crew_continues(crew, 0))
        crew->status = make_model(dual);
}

/* The part of the work that threads can share, for a typical share of support vectors. */
static int team_size(const sx_job *job) {
    double rows = (double)job->data->rows, dims = (double)job->data->dims;
    if (job->params.kernel == SX_KERNEL_LINEAR)
        return sx_team_size(&job->context, 2e-10 * rows * dims * (1 + fmin(rows, dims) / 16));
    return sx_team_size(&job->context, rows * rows / 8 * sx_engine_entry_seconds(job->data->dims));
}

static sx_status fit(sx_job *job, const sx_blas *blas, int threads) {
    sx_dual dual = {.engine = {.arena = &job->arena, .blas = blas},
                    .job = job,
                    .count = job->data->rows,
                    .C = job->params.C,
                    .trial = SX_NO_TRIAL};
    sx_status status = sx_crew_run(&dual.engine.crew, job, threads, solve, &dual);
    sx_engine_end(&dual.engine);
    return status;
}

sx_status sx_smo_fit_simd(sx_job *job) {
    return fit(job, NULL, team_size(job));
}

sx_status sx_smo_fit_blas(sx_job *job) {
    sx_blas blas;
    SX_TRY(sx_blas_begin(&blas, team_size(job), job->error));
    sx_status status = fit(job, &blas, blas.callers);
    sx_blas_end(&blas);
    return status;
}
