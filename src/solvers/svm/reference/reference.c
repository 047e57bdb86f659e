/* SMO as in the textbook: two-variable steps with second-order pair selection, and nothing else. */
#include <math.h>

#include "solvers/svm/bounds.h"
#include "solvers/svm/fast.h"
#include "solvers/svm/reference/pair_step.h"

/* The row whose step with row i promises the largest gain. */
static size_t best_partner(const sx_textbook *dual, size_t i) {
    size_t best = i;
    double best_gain = -1;
    for (size_t j = 0; j < dual->rows; j++) {
        double slope = dual->error[j] - dual->error[i];
        if (slope <= 0 || !sx_textbook_can_fall(dual, j))
            continue;
        double gain = slope * slope / sx_textbook_curvature(dual, i, j, dual->row_i[j]);
        if (gain > best_gain) {
            best_gain = gain;
            best = j;
        }
    }
    return best;
}

/* Free rows lie on the margin and so fix the bias; without any, it is the middle of its range. */
static double find_bias(const sx_textbook *dual) {
    double sum = 0, free_rows = 0;
    for (size_t i = 0; i < dual->rows; i++) {
        if (sx_textbook_is_free(dual, i)) {
            sum -= dual->error[i];
            free_rows++;
        }
    }
    sx_bias_range range = sx_textbook_bias_range(dual);
    return free_rows > 0 ? sum / free_rows : (range.lowest + range.highest) / 2;
}

/* False if rounding leaves the pair where it is. */
static bool take_step(sx_textbook *dual, size_t i) {
    sx_textbook_load_row(dual, i);
    size_t j = best_partner(dual, i);
    sx_step step = {.i = i, .j = j, .bias = NAN, .b1 = NAN, .b2 = NAN};
    if (!sx_textbook_solve_pair(dual, i, j, &step.alpha_i, &step.alpha_j))
        return false;
    sx_textbook_move(dual, i, j, step.alpha_i, step.alpha_j);
    const sx_context *context = &dual->job->context;
    step.update = dual->job->outcome.updates;
    if (context->trace)
        context->trace(&step, context->user);
    return true;
}

static double largest_kernel_value(const sx_textbook *dual) {
    double largest = 0;
    for (size_t i = 0; i < dual->rows; i++)
        largest = fmax(largest, fabs(dual->diagonal[i]));
    return largest;
}

static sx_status fit_reference(sx_job *job) {
    sx_textbook dual;
    SX_TRY(sx_textbook_start(&dual, job));
    for (;;) {
        sx_bias_range range = sx_textbook_bias_range(&dual);
        double gap = range.lowest - range.highest;
        if (gap <= job->params.tolerance || sx_textbook_must_stop(&dual, gap))
            break;
        if (!take_step(&dual, range.lowest_row)) {
            job->outcome.stop = SX_STOP_NO_PROGRESS;
            break;
        }
        SX_TRY(sx_textbook_poll(&dual, job->outcome.updates, gap));
    }
    sx_round_to_bounds(dual.alpha, dual.C, dual.rows,
                       job->params.tolerance / largest_kernel_value(&dual));
    return sx_textbook_finish(&dual, find_bias(&dual));
}

const sx_solver sx_solver_smo = {
    .fit = {[SX_BACKEND_SIMD] = sx_smo_fit_simd,
            [SX_BACKEND_BLAS] = sx_smo_fit_blas,
            [SX_BACKEND_REFERENCE] = fit_reference},
};
