/* The two solvers' descriptors, and when a fast backend leaves a fit to the reference. */
#include "solvers/perceptron/engine.h"
#include "solvers/perceptron/perceptron.h"

/* The reference is done with this many values before our kernels have started. */
enum { TINY_VALUES = 48 };

static bool is_for_reference(const sx_job *job) {
    bool tiny = job->data->rows * job->data->dims <= TINY_VALUES;
    return job->params.rate < SX_LEAST_TAME_RATE || job->params.rate > SX_MOST_TAME_RATE ||
           (tiny && job->params.backend == SX_BACKEND_SIMD);
}

static sx_status fit_fast(sx_job *job, sx_engine_user *fast, sx_status (*reference)(sx_job *job)) {
    if (is_for_reference(job))
        return reference(job);
    sx_arena_mark mark = sx_arena_here(&job->arena);
    sx_engine engine = {
        .watch.job = job,
        .course = {*job->data, sx_perceptron_shuffle(&job->arena, &job->params, job->data->rows)}};
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    sx_status status = job->params.backend == SX_BACKEND_BLAS ? sx_with_blas_engine(&engine, fast)
                                                              : sx_with_simd_engine(&engine, fast);
    if (status != SX_ERR_NUMERIC)
        return status;
    sx_arena_rewind(&job->arena, mark);
    job->outcome.epochs = job->outcome.updates = 0;
    return reference(job);
}

static sx_status pla_fast(sx_job *job) {
    return fit_fast(job, sx_pla_on, sx_pla_reference);
}

static sx_status pocket_fast(sx_job *job) {
    return fit_fast(job, sx_pocket_on, sx_pocket_reference);
}

const sx_solver sx_solver_pla = {
    .name = "pla",
    .traits = SX_TRAIT_WALK,
    .fit = {[SX_BACKEND_SIMD] = pla_fast,
            [SX_BACKEND_BLAS] = pla_fast,
            [SX_BACKEND_REFERENCE] = sx_pla_reference},
};

const sx_solver sx_solver_pocket = {
    .name = "pocket",
    .traits = SX_TRAIT_WALK | SX_TRAIT_POCKET,
    .fit = {[SX_BACKEND_SIMD] = pocket_fast,
            [SX_BACKEND_BLAS] = pocket_fast,
            [SX_BACKEND_REFERENCE] = sx_pocket_reference},
};
