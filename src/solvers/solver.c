#include "solvers/solver.h"

#include <math.h>

#include "base/clock.h"
#include "kernels/isa.h"

const sx_solver *const sx_solvers[] = {
    [SX_PLA] = &sx_solver_pla,
    [SX_POCKET] = &sx_solver_pocket,
    [SX_SMO] = &sx_solver_smo,
    [SX_SMO_SIMPLIFIED] = &sx_solver_smo_simplified,
};
const size_t sx_solver_count = SX_COUNT(sx_solvers);

const char *const sx_backend_names[] = {"simd", "blas", "reference"};
const char *const sx_init_names[] = {"zeros", "ones"};
const char *const sx_order_names[] = {"cyclic", "shuffled", "random-mistake"};
const char *const sx_kernel_names[] = {"linear", "rbf", "poly"};
const char *const sx_steps_names[] = {"auto", "pairs"};
const char *const sx_stop_names[] = {"converged", "max_epochs", "max_updates", "max_steps",
                                     "no progress"};

sx_status sx_context_resolve(const sx_context *given, sx_context *resolved, sx_error *error) {
    *resolved = given ? *given : (sx_context){0};
    if ((unsigned)resolved->isa >= SX_ISA_COUNT)
        return SX_FAIL(error, SX_ERR_INPUT, "isa is not one of the sx_isa values");
    if (resolved->threads < 0 || resolved->max_threads < 0 || !(resolved->time_limit >= 0))
        return SX_FAIL(error, SX_ERR_INPUT, "threads and time_limit cannot be negative");
    if (!sx_isa_available(resolved->isa))
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "this CPU lacks %s", sx_isa_names[resolved->isa]);
    resolved->isa = sx_isa_resolve(resolved->isa);
    return SX_OK;
}

sx_status sx_job_poll(sx_job *job, double gap) {
    const sx_context *context = &job->context;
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
