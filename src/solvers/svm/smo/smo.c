/* Sequential minimal optimisation (SMO) for the dual of the soft-margin support vector machine:
 *
 *     minimise    alpha' Q alpha / 2 - sum(alpha),   where Q[i][j] = y[i] y[j] K(x[i], x[j])
 *     subject to  y' alpha = 0  and  0 <= alpha[i] <= C * weight[i].
 *
 * SMO changes two alphas at a time, and stops when the gap is within the tolerance. The gap is the
 * largest violation of the KKT conditions by a pair, and not the duality gap. The pair is chosen
 * with second-order information, as in LIBSVM.
 *
 * Updating every row's gradient after every step would be most of the work. So this is a
 * decomposition method: the steps run on a working set with its own Gram matrix, inside nested
 * subproblems, and the other rows are updated in large blocks. Unless `steps` is `pairs`, it also
 * starts from the solution of a sample, and takes Newton steps where pairs converge slowly.
 *
 * parts.h lists the parts, dual.h explains the variables, and the data is seen only through
 * kmatrix/kmatrix.h. docs/internals/smo.md gives the reasons. */
#include "solvers/svm/smo/smo.h"

#include <math.h>

#include "kmatrix/tuning.h"
#include "solvers/svm/smo/parts.h"

static bool set_up(sx_dual *dual) {
    sx_arena *arena = &dual->job->arena;
    const sx_view *view = &dual->job->view;
    dual->rows = SX_NEW(arena, uint32_t, dual->count);
    dual->beta = SX_NEW(arena, double, dual->count);
    dual->gradient = SX_NEW(arena, double, dual->count);
    dual->bound = SX_NEW(arena, double, dual->count);
    dual->by_row = SX_NEW(arena, double, dual->kmatrix.matrix->view.rows);
    dual->places = SX_NEW(arena, uint32_t, dual->count);
    if (arena->failed || !sx_kmatrix_prepare(&dual->kmatrix))
        return false;
    sx_kmatrix_find_rows(&dual->kmatrix, view, dual->rows);
    double largest = 0;
    for (size_t i = 0; i < dual->count; i++) {
        double C = dual->job->params.C * sx_view_weight(view, i);
        dual->bound[i] = view->y[i] * C;
        largest = C > largest ? C : largest;
    }
    sx_dual_reset(dual);
    dual->precision = sx_kmatrix_choose_precision(&dual->kmatrix, largest);
    return sx_kmatrix_ok(&dual->kmatrix);
}

static void start_from(sx_dual *dual, const double *alphas) {
    for (size_t i = 0; i < dual->count; i++) {
        dual->beta[i] = sx_label(dual, i) * fmin(fmax(alphas[i], 0), fabs(dual->bound[i]));
        dual->places[i] = (uint32_t)i;
    }
    sx_dual_balance(dual, dual->places, dual->count);
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_subvector support = sx_dual_support(dual);
    sx_dual_update(dual, support, 0, dual->count);
    sx_dual_add_error(dual, support);
    sx_arena_rewind(&dual->job->arena, mark);
    for (size_t i = 0; i < dual->count; i++)
        dual->gain += dual->beta[i] * (sx_label(dual, i) + dual->gradient[i]) / 2;
}

/* The alphas, in the view's order, take the place of the gradient. */
static void write_solution(sx_dual *dual, sx_svm_solution *solution) {
    sx_kkt kkt = sx_dual_kkt(dual, dual->count);
    double shift = 0;
    if (sx_is_linear(dual))
        solution->weights = sx_kmatrix_weights(&dual->kmatrix, sx_dual_support(dual), &shift);
    solution->bias = sx_bias(kkt) + shift;
    dual->job->gap = sx_gap(kkt) - SX_DEVIATIONS * sqrt(dual->variance); /* the least it can be */
    solution->alphas = dual->gradient;
    for (size_t i = 0; i < dual->count; i++)
        dual->by_row[dual->rows[i]] = fabs(dual->beta[i]);
    sx_kmatrix_find_rows(&dual->kmatrix, &dual->job->view, dual->rows);
    for (size_t i = 0; i < dual->count; i++)
        solution->alphas[i] = dual->by_row[dual->rows[i]];
}

static void solve(sx_dual *dual, const double *start, sx_svm_solution *solution) {
    if (!set_up(dual))
        return;
    if (start)
        start_from(dual, start);
    else if (dual->job->params.steps == SX_STEPS_AUTO && !sx_is_linear(dual))
        sx_multilevel_start(dual);
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    solution->stop = sx_solve_and_refine(dual);
    sx_arena_rewind(&dual->job->arena, mark);
    if (sx_kmatrix_ok(&dual->kmatrix))
        write_solution(dual, solution);
}

bool sx_smo_solve(sx_job *job, sx_smo_request request, sx_svm_solution *solution) {
    *solution = (sx_svm_solution){0};
    sx_kmatrix *own =
        job->kmatrix ? NULL : sx_kmatrix_new(&job->view, &job->params, job->context.isa);
    uint64_t limit = job->params.max_steps, trial = job->outcome.updates + request.most_steps;
    sx_dual dual = {
        .job = job,
        .kmatrix = {own ? own : job->kmatrix, &job->arena, &job->parallel, request.blas},
        .scan = sx_smo_scan_for(job->context.isa),
        .count = job->view.rows,
        .step_limit = request.most_steps && trial < limit ? trial : limit};
    if (!dual.kmatrix.matrix) {
        job->arena.failed = true;
        return false;
    }
    /* The job's peak of memory includes the matrix's. */
    size_t earlier_peak = job->arena.peak;
    job->arena.peak = job->arena.used;
    solve(&dual, request.start, solution);
    job->arena.peak = sx_max(earlier_peak, job->arena.peak + sx_kmatrix_bytes(dual.kmatrix.matrix));
    sx_kmatrix_free(own);
    return sx_kmatrix_ok(&dual.kmatrix);
}

double sx_smo_seconds(const sx_view *view) {
    double rows = (double)view->rows, bytes = (double)(sx_view_stored_values(view) * sizeof(float));
    return rows / 4 * (rows * SX_SECONDS_A_FUNCTION + bytes * SX_SECONDS_A_PRODUCT_BYTE);
}
