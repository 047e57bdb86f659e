#include "solvers/solver.h"

#include <math.h>

#include "base/clock.h"
#include "model/model_check.h"

static const sx_solver *const solvers[SX_ALGORITHM_COUNT] = {
    [SX_PLA] = &sx_solver_pla,
    [SX_POCKET] = &sx_solver_pocket,
    [SX_SMO] = &sx_solver_smo,
    [SX_SMO_SIMPLIFIED] = &sx_solver_smo_simplified,
};

sx_status sx_job_poll(sx_job *job, double gap) {
    const sx_context *context = &job->context;
    job->gap = gap;
    if (context->cancel && *context->cancel)
        return SX_FAIL(job->error, SX_ERR_CANCELLED, "interrupted");
    if (context->time_limit == 0 && !context->progress)
        return SX_OK;
    double now = sx_now();
    if (now > job->deadline)
        return SX_FAIL(job->error, SX_ERR_TIMEOUT, "the fit passed its time limit of %g s",
                       context->time_limit);
    if (context->progress && now >= job->next_progress) {
        job->next_progress = now + SX_PROGRESS_SECONDS;
        context->progress(&(sx_progress){job->outcome.epochs, job->outcome.updates, gap},
                          context->user);
    }
    return SX_OK;
}

typedef struct {
    sx_job *job;
    void (*leader)(void *work);
    void *work;
} job_leader;

static void lead_job(void *work) {
    const job_leader *lead = work;
    sx_job *job = lead->job;
    if (job->parallel.size > job->outcome.threads_used)
        job->outcome.threads_used = job->parallel.size;
    lead->leader(lead->work);
}

sx_status sx_job_run(sx_job *job, int threads, void (*leader)(void *work), void *work) {
    SX_TRY(sx_parallel_run(&job->parallel, threads, lead_job, &(job_leader){job, leader, work}));
    return job->arena.failed ? SX_OUT_OF_MEMORY(job->error) : SX_OK;
}

static sx_status poll_job(void *owner) {
    sx_job *job = owner;
    return job->arena.failed ? SX_OUT_OF_MEMORY(job->error) : sx_job_poll(job, job->gap);
}

/* The fast SMO solvers verify their own convergence, and a step limit that is reached far from the
 * tolerance speaks for itself. The textbook solvers go by a gradient that drifts, or by none. */
static bool stop_is_certain(const sx_job *job) {
    if (!sx_has_trait(&job->params, SX_TRAIT_DUAL))
        return true;
    if (job->outcome.stop == SX_STOP_CONVERGED)
        return job->params.backend != SX_BACKEND_REFERENCE;
    return job->outcome.stop == SX_STOP_MAX_STEPS && job->gap > 10 * job->params.tolerance;
}

static sx_status record_outcome(sx_job *job) {
    sx_outcome *outcome = &job->outcome;
    if (!stop_is_certain(job)) {
        sx_optimality found;
        if (!sx_model_copy_vectors(job->model, &job->view))
            return SX_OUT_OF_MEMORY(job->error);
        SX_TRY(sx_check_binary(job->model, &job->view, &job->context, &found, NULL, job->error));
        outcome->stop = sx_checked_stop(outcome->stop, &found);
    }
    job->model->records[0] = (sx_fit_record){outcome->stop, outcome->epochs, outcome->updates};
    return SX_OK;
}

sx_status sx_job_solve(sx_job *job) {
    bool simd = job->params.backend == SX_BACKEND_SIMD;
    job->outcome =
        (sx_outcome){.threads_used = 1, .isa_used = simd ? job->context.isa : SX_ISA_AUTO};
    job->gap = NAN;
    job->parallel = (sx_parallel){
        .context = &job->context, .error = job->error, .poll = poll_job, .owner = job, .size = 1};

    sx_status status = solvers[job->params.algorithm]->fit[job->params.backend](job);
    job->outcome.memory_bytes = job->arena.peak;
    if (status == SX_OK)
        status = record_outcome(job);
    if (status != SX_OK) {
        sx_model_free(job->model);
        job->model = NULL;
    }
    return status;
}
