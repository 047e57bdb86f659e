#include "solvers/svm/fast.h"

#include <math.h>

#include "model/model.h"
#include "solvers/svm/linear/linear.h"
#include "solvers/svm/smo/smo.h"

typedef struct {
    sx_job *job;
    const sx_blas *blas;
    sx_svm_solution solution;
} fitting;

static bool uses_linear_solver(const sx_job *job) {
    return job->params.kernel == SX_KERNEL_LINEAR && job->params.steps == SX_STEPS_AUTO;
}

static void solve(void *work) {
    fitting *fit = work;
    const double *start = fit->job->params.steps == SX_STEPS_AUTO ? fit->job->start : NULL;
    if (uses_linear_solver(fit->job))
        sx_linear_solve(fit->job, fit->blas, &fit->solution);
    else
        sx_smo_solve(fit->job, (sx_smo_request){.blas = fit->blas, .start = start}, &fit->solution);
}

static int team_size(const sx_job *job) {
    return sx_team_size(&job->context, uses_linear_solver(job) ? sx_linear_seconds(&job->view)
                                                               : sx_smo_seconds(&job->view));
}

static sx_status fit_on_team(sx_job *job, const sx_blas *blas, int threads) {
    fitting fit = {.job = job, .blas = blas};
    SX_TRY(sx_job_run(job, threads, solve, &fit));
    if (!isfinite(fit.solution.bias))
        return SX_FAIL(job->error, SX_ERR_NUMERIC, "a score is not finite; scale the data");
    job->outcome.stop = fit.solution.stop;
    return sx_model_from_alphas(&job->params, &job->view, fit.solution.alphas, fit.solution.weights,
                                fit.solution.bias, &job->model, job->error);
}

sx_status sx_smo_fit_simd(sx_job *job) {
    return fit_on_team(job, NULL, team_size(job));
}

sx_status sx_smo_fit_blas(sx_job *job) {
    sx_blas blas;
    SX_TRY(sx_blas_begin(&blas, team_size(job), job->error));
    sx_status status = fit_on_team(job, &blas, blas.callers);
    sx_blas_end(&blas);
    return status;
}
