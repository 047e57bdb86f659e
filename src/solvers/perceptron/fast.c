#include "solvers/perceptron/fast.h"

#include <limits.h>
#include <string.h>

#include "solvers/perceptron/blas.h"
#include "solvers/perceptron/perceptron.h"

enum { SAMPLED_ROWS = 16 };

sx_status sx_perceptron_status(const sx_perceptron *fit) {
    sx_job *job = fit->job;
    return job->arena.failed ? SX_OUT_OF_MEMORY(job->error) : job->parallel.status;
}

size_t sx_perceptron_team(const sx_perceptron *fit, double work) {
    int size = sx_team_size(&fit->job->context, sx_seconds_of(work));
    return sx_min((size_t)size, (size_t)fit->most_threads);
}

typedef struct {
    sx_parallel *parallel;
    sx_loop loop;
} pending_loop;

static void run_loop(void *work) {
    const pending_loop *pending = work;
    sx_parallel_for(pending->parallel, pending->loop);
}

sx_status sx_perceptron_for_team(sx_perceptron *fit, size_t size, sx_loop loop) {
    SX_TRY(sx_perceptron_status(fit));
    sx_job *job = fit->job;
    if (job->parallel.size == 1 && loop.count > loop.grain)
        return sx_job_run(job, (int)size, run_loop, &(pending_loop){&job->parallel, loop});
    sx_parallel_for(&job->parallel, loop);
    return job->parallel.status;
}

sx_status sx_perceptron_for(sx_perceptron *fit, sx_loop loop) {
    return sx_perceptron_for_team(
        fit, sx_perceptron_team(fit, loop.seconds * PERCEPTRON_WORK_PER_SECOND), loop);
}

typedef struct {
    sx_parallel *parallel;
    sx_row_packer *packer;
    void *state;
} packing;

static void pack_rows(void *work, sx_span rows, int rank) {
    const packing *p = work;
    (void)rank;
    if (!p->packer(p->state, rows.begin, rows.end))
        sx_parallel_fail(p->parallel, SX_ERR_NUMERIC);
}

sx_status sx_perceptron_pack(sx_perceptron *fit, sx_row_packer *packer, void *state) {
    size_t rows = PLA_VALUES_PER_CALL / ((size_t)fit->row_values + 8) + 1;
    double work = (double)fit->rows.count * PERCEPTRON_PACK_WORK(fit->row_values);
    packing p = {&fit->job->parallel, packer, state};
    SX_TRY(sx_perceptron_for(fit,
                             (sx_loop){pack_rows, &p, fit->rows.count,
                                       sx_round_up(rows, SX_PLA_BLOCK_ROWS), sx_seconds_of(work)}));
    fit->in_range = true;
    return SX_OK;
}

bool sx_perceptron_can_quantise(const sx_perceptron *fit) {
    if (!fit->rows.starts)
        return fit->rows.dims <= SX_MOST_QUANTISED_DIMS;
    return fit->job->params.backend == SX_BACKEND_SIMD &&
           (double)fit->rows.dims <= PERCEPTRON_QUANTISED_DIMS(fit->row_values) &&
           fit->rows.dims <= SX_MOST_QUANTISED_DIMS &&
           fit->rows.count * fit->words * sizeof(sx_word32) <=
               fit->data_bytes / 3 * 2 + PERCEPTRON_QUANTISED_BYTES;
}

static bool measure_rows(void *state, size_t begin, size_t end) {
    const sx_perceptron *fit = state;
    return fit->kernels->measure(&fit->rows, begin, end, fit->lengths);
}

sx_status sx_perceptron_measure(sx_perceptron *fit) {
    if (fit->lengths)
        return SX_OK;
    fit->lengths = SX_NEW(&fit->job->arena, float, fit->rows.count);
    return sx_perceptron_pack(fit, measure_rows, fit);
}

sx_status sx_perceptron_check_range(sx_perceptron *fit) {
    return fit->in_range ? SX_OK : sx_perceptron_measure(fit);
}

/* About the length of a row, if that is small. Sparse rows keep 1, for they may need `lengths` as
 * sx_perceptron_measure gives them. */
static double bias_unit_for(const sx_examples *rows) {
    double square = 0;
    for (size_t k = 0; !rows->starts && k < SAMPLED_ROWS; k++)
        square += sx_square_of(sx_dense_example(rows, k * rows->count / SAMPLED_ROWS, rows->dims),
                               rows->dims);
    double length = sqrt(square / SAMPLED_ROWS);
    return length > 0 && length < 0.25 ? ldexp(1, ilogb(fmax(length, 0x1p-100))) : 1;
}

static bool quantise_rows(void *state, size_t begin, size_t end) {
    sx_perceptron *fit = state;
    float error = fit->cosines->quantise_rows(&fit->rows, fit->bias_unit, begin, end,
                                              fit->quantised, fit->lengths);
    float known = fit->row_error;
    while (error > known && !atomic_compare_exchange_weak(&fit->row_error, &known, error)) {
    }
    return isfinite(error);
}

sx_status sx_perceptron_quantise(sx_perceptron *fit) {
    if (fit->quantised)
        return SX_OK;
    size_t words = fit->rows.count * fit->words;

    if (!fit->lengths)
        fit->lengths = SX_NEW(&fit->job->arena, float, fit->rows.count);
    fit->quantised = SX_NEW(&fit->job->arena, sx_word32, words + SX_WORD_PADDING);
    SX_TRY(sx_perceptron_status(fit));
    memset(fit->quantised + words, 0, SX_WORD_PADDING * sizeof(sx_word32));
    return sx_perceptron_pack(fit, quantise_rows, fit);
}

/* Numbers the rows in the order of a shuffled epoch, so that no kernel has to know about it. */
static sx_status shuffle_rows(sx_perceptron *fit) {
    sx_job *job = fit->job;
    const sx_view *view = &job->view;
    uint32_t *order = sx_perceptron_shuffle(&job->arena, &job->params, view->rows);
    if (!order)
        return sx_perceptron_status(fit);
    int8_t *y = SX_NEW(&job->arena, int8_t, view->rows);
    uint32_t *position_of = sx_perceptron_row_list(job);
    SX_TRY(sx_perceptron_status(fit));
    for (uint32_t i = 0; i < view->rows; i++) {
        y[i] = view->y[order[i]];
        if (position_of)
            position_of[order[i]] = i;
        order[i] = (uint32_t)sx_view_storage_row(view, order[i]);
    }
    fit->rows.index = order;
    fit->rows.y = y;
    fit->position_of = position_of;
    return SX_OK;
}

/* What the blas backend does not give to OpenBLAS, it does in portable C. */
static sx_status solve_fast(sx_job *job, size_t values, sx_perceptron_solver *fast) {
    const sx_view *view = &job->view;
    bool blas = job->params.backend == SX_BACKEND_BLAS, sparse = sx_view_is_sparse(view);
    sx_isa isa = blas ? SX_ISA_GENERIC : job->context.isa;
    sx_perceptron fit = {
        .job = job,
        .rows = {view->storage.values, view->storage.starts, view->storage.columns, view->index,
                 view->y, view->rows, view->dims},
        .row_values = (double)values / (double)view->rows,
        .data_bytes = values * (sizeof(double) + (sparse ? sizeof(uint32_t) : 0)),
        .isa = isa,
        .kernels = sparse ? sx_sparse_examples_for(isa) : sx_dense_examples_for(isa),
        .cosines = sx_cosines_for(isa),
        .most_threads = INT_MAX,
        .words = sx_quantised_words(view->dims),
        .error = sx_quantisation_error(view->dims),
    };
    fit.bias_unit = bias_unit_for(&fit.rows);
    SX_TRY(shuffle_rows(&fit));
    return blas ? sx_perceptron_with_blas(&fit, fast) : fast(&fit);
}

sx_status sx_perceptron_solve(sx_job *job, sx_perceptron_solver *fast,
                              sx_status (*reference)(sx_job *job)) {
    size_t values = sx_view_stored_values(&job->view);
    bool tiny =
        job->view.rows + values <= PLA_TINY_VALUES && job->params.backend == SX_BACKEND_SIMD;
    if (tiny || job->params.rate < SX_LEAST_RATE || job->params.rate > SX_MOST_RATE)
        return reference(job);
    sx_arena_mark mark = sx_arena_here(&job->arena);
    sx_status status = solve_fast(job, values, fast);
    if (status != SX_ERR_NUMERIC)
        return status;
    sx_arena_rewind(&job->arena, mark);
    job->outcome.epochs = job->outcome.updates = 0;
    return reference(job);
}
