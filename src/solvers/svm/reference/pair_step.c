#include "solvers/svm/reference/pair_step.h"

#include <math.h>

#include "kernels/score.h"
#include "model/kernel_value.h"
#include "model/model.h"

/* Moving the origin changes no linear solution, and keeps the products of distant data exact. */
static void centre_rows(sx_textbook *dual) {
    const sx_view *view = &dual->job->view;
    size_t dims = view->dims;
    double *centred = SX_NEW(&dual->job->arena, double, view->rows *dims);
    dual->mean = SX_ZEROS(&dual->job->arena, double, dims);
    dual->weights = SX_NEW(&dual->job->arena, double, dims);
    if (dual->job->arena.failed)
        return;
    for (size_t i = 0; i < view->rows; i++)
        for (size_t k = 0; k < dims; k++)
            dual->mean[k] += sx_view_dense_row(view, i)[k];
    for (size_t k = 0; k < dims; k++)
        dual->mean[k] /= (double)view->rows;
    for (size_t i = 0; i < view->rows; i++)
        for (size_t k = 0; k < dims; k++)
            centred[i * dims + k] = sx_view_dense_row(view, i)[k] - dual->mean[k];
    dual->x = sx_view_of_matrix(&(sx_matrix){centred, NULL, view->rows, dims});
}

static double kernel_value(const sx_textbook *dual, size_t i, size_t j) {
    return sx_kernel_value(&dual->job->params, &dual->x, i, j);
}

sx_status sx_textbook_start(sx_textbook *dual, sx_job *job) {
    const sx_view *view = &job->view;
    sx_arena *arena = &job->arena;
    *dual = (sx_textbook){.job = job,
                          .rows = view->rows,
                          .y = view->y,
                          .x = *view,
                          .alpha = SX_ZEROS(arena, double, view->rows),
                          .C = SX_NEW(arena, double, view->rows),
                          .error = SX_NEW(arena, double, view->rows),
                          .diagonal = SX_NEW(arena, double, view->rows),
                          .row_i = SX_NEW(arena, double, view->rows),
                          .lowest_gap = INFINITY,
                          .turns_a_poll = 1 + 100000 / (view->rows + sx_view_stored_values(view))};
    if (job->params.kernel == SX_KERNEL_LINEAR && !sx_view_is_sparse(view))
        centre_rows(dual);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(job->error);
    for (size_t i = 0; i < view->rows; i++) {
        dual->C[i] = job->params.C * sx_view_weight(view, i);
        dual->error[i] = -view->y[i];
        dual->diagonal[i] = kernel_value(dual, i, i);
    }
    if (!sx_all_finite(dual->diagonal, view->rows))
        return SX_FAIL(job->error, SX_ERR_NUMERIC, "a kernel value is not finite; scale the data");
    return SX_OK;
}

double sx_textbook_curvature(const sx_textbook *dual, size_t i, size_t j, double kernel_ij) {
    double curvature = dual->diagonal[i] + dual->diagonal[j] - 2 * kernel_ij;
    return curvature > 0 ? curvature : 1e-12;
}

/* The bound that a row's alpha reaches when y * alpha goes all the way in a direction, +1 or -1. */
static double bound(const sx_textbook *dual, size_t i, int direction) {
    return dual->y[i] == direction ? dual->C[i] : 0;
}

bool sx_textbook_can_rise(const sx_textbook *dual, size_t i) {
    return dual->alpha[i] != bound(dual, i, 1);
}

bool sx_textbook_can_fall(const sx_textbook *dual, size_t i) {
    return dual->alpha[i] != bound(dual, i, -1);
}

bool sx_textbook_is_free(const sx_textbook *dual, size_t i) {
    return sx_textbook_can_rise(dual, i) && sx_textbook_can_fall(dual, i);
}

/* y * alpha of one row rises by as much as the other's falls, which keeps their sum. The step is
 * the optimum, clipped to the room that both have; a clipped alpha lands exactly on its bound. */
bool sx_textbook_solve_pair(const sx_textbook *dual, size_t i, size_t j, double *alpha_i,
                            double *alpha_j) {
    double slope = dual->error[j] - dual->error[i];
    int direction = slope > 0 ? 1 : -1;
    double bound_i = bound(dual, i, direction), room_i = fabs(bound_i - dual->alpha[i]);
    double bound_j = bound(dual, j, -direction), room_j = fabs(bound_j - dual->alpha[j]);
    double optimum = fabs(slope) / sx_textbook_curvature(dual, i, j, kernel_value(dual, i, j));
    double step = fmin(optimum, fmin(room_i, room_j));
    *alpha_i = step == room_i ? bound_i : dual->alpha[i] + direction * dual->y[i] * step;
    *alpha_j = step == room_j ? bound_j : dual->alpha[j] - direction * dual->y[j] * step;
    return *alpha_i != dual->alpha[i] || *alpha_j != dual->alpha[j];
}

void sx_textbook_load_row(sx_textbook *dual, size_t i) {
    for (size_t k = 0; k < dual->rows; k++)
        dual->row_i[k] = kernel_value(dual, i, k);
}

void sx_textbook_move(sx_textbook *dual, size_t i, size_t j, double alpha_i, double alpha_j) {
    double change_i = dual->y[i] * (alpha_i - dual->alpha[i]);
    double change_j = dual->y[j] * (alpha_j - dual->alpha[j]);
    for (size_t k = 0; k < dual->rows; k++)
        dual->error[k] += change_i * dual->row_i[k] + change_j * kernel_value(dual, j, k);
    dual->alpha[i] = alpha_i;
    dual->alpha[j] = alpha_j;
    dual->job->outcome.updates++;
    dual->job->outcome.pair_steps++;
}

sx_bias_range sx_textbook_bias_range(const sx_textbook *dual) {
    sx_bias_range range = {-INFINITY, INFINITY, 0};
    for (size_t i = 0; i < dual->rows; i++) {
        double wanted = -dual->error[i];
        if (wanted > range.lowest && sx_textbook_can_rise(dual, i)) {
            range.lowest = wanted;
            range.lowest_row = i;
        }
        if (wanted < range.highest && sx_textbook_can_fall(dual, i))
            range.highest = wanted;
    }
    return range;
}

double sx_textbook_bias_shift(sx_textbook *dual) {
    size_t dims = dual->x.dims;
    if (!dual->mean)
        return 0;
    for (size_t k = 0; k < dims; k++)
        dual->weights[k] = 0;
    for (size_t i = 0; i < dual->rows; i++)
        for (size_t k = 0; k < dims; k++)
            dual->weights[k] += dual->y[i] * dual->alpha[i] * sx_view_dense_row(&dual->x, i)[k];
    return -sx_score(dual->weights, 0, dual->mean, dims);
}

/* The gap does not fall at every step. Progress is a new low within a generous number of them. */
bool sx_textbook_must_stop(sx_textbook *dual, double gap) {
    sx_outcome *outcome = &dual->job->outcome;
    dual->job->gap = gap;
    if (gap < 0.99 * dual->lowest_gap) {
        dual->lowest_gap = gap;
        dual->lowest_gap_at = outcome->updates;
    }
    if (outcome->updates >= dual->job->params.max_steps)
        outcome->stop = SX_STOP_MAX_STEPS;
    else if (outcome->updates - dual->lowest_gap_at > sx_max(1000000, 1000 * dual->rows))
        outcome->stop = SX_STOP_NO_PROGRESS;
    return outcome->stop != SX_STOP_CONVERGED;
}

sx_status sx_textbook_poll(const sx_textbook *dual, uint64_t turn, double gap) {
    return turn % dual->turns_a_poll ? SX_OK : sx_job_poll(dual->job, gap);
}

sx_status sx_textbook_finish(sx_textbook *dual, double bias) {
    sx_job *job = dual->job;
    bias += sx_textbook_bias_shift(dual);
    return sx_model_from_alphas(&job->params, &job->view, dual->alpha, dual->weights, bias,
                                &job->model, job->error);
}
