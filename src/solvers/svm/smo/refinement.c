/* Solving to a gap that survives an exact check, by iterative refinement.
 *
 * The gradient is built up from rounded changes, so a small gap alone proves nothing. Where the
 * estimated error could matter, the rows near the margin are recomputed in a finer precision, and
 * the solver goes on from there. The other rows are too far from violating for it to matter. */
#include <math.h>
#include <string.h>

#include "base/fast_path.h"
#include "solvers/svm/bounds.h"
#include "solvers/svm/smo/parts.h"

sx_fast_path sx_path_smo_deferred = {.name = "smo.deferred"};

typedef struct {
    sx_dual *dual;
    sx_deferred deferred;
    double allowed;     /* error: half the tolerance */
    bool *recomputed;   /* since the last refinement began, by the kernel matrix's rows */
    sx_precision fine;  /* in which they were recomputed */
    bool fine_suffices; /* their error is within what is allowed */
    double old_error;   /* bounds the error of the other rows */
    int refinements;
} refiner;

/* Computes the gradient afresh at the first `count` of the dual's `places`. Returns its largest
 * change, which is only measured unless it is to be kept. */
static double recompute(sx_dual *dual, sx_precision precision, size_t count, bool keep) {
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_subvector support = sx_dual_support(dual),
                 fresh = sx_subvector_new(&dual->job->arena, count);
    for (size_t k = 0; k < fresh.count; k++) {
        fresh.rows[k] = dual->rows[dual->places[k]];
        fresh.values[k] = sx_label(dual, dual->places[k]);
    }
    sx_kmatrix_subtract(&dual->kmatrix, precision, support, fresh);
    double largest = 0;
    for (size_t k = 0; k < fresh.count; k++) {
        double *gradient = &dual->gradient[dual->places[k]];
        largest = fmax(largest, fabs(fresh.values[k] - *gradient));
        *gradient = keep ? fresh.values[k] : *gradient;
    }
    sx_arena_rewind(&dual->job->arena, mark);
    return largest;
}

/* Holds the bias, which is the middle of this range if no row is free. */
static sx_bias_range bias_range(sx_dual *dual) {
    sx_kkt kkt = sx_dual_kkt(dual, dual->count);
    return (sx_bias_range){fmin(kkt.bottom, kkt.top), fmax(kkt.bottom, kkt.top)};
}

/* The estimate assumes independent errors, which repeated rows do not have. So below double
 * precision the error is also measured, on a few rows at the margin. */
static double measured_error(sx_dual *dual) {
    if (dual->precision == SX_DOUBLE || sx_is_linear(dual))
        return 0;
    size_t count = sx_min(sx_dual_list_violators(dual, bias_range(dual)), SX_PROBES);
    return 2 * recompute(dual, SX_DOUBLE, count, false);
}

static double deviation_of_support(sx_dual *dual, sx_precision precision) {
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    double variance = sx_kmatrix_variance(dual->kmatrix.matrix, precision, sx_dual_support(dual));
    sx_arena_rewind(&dual->job->arena, mark);
    return sqrt(variance);
}

/* Writes off the present gradient as having this error, and picks precisions that can do better.
 * False if that has been tried too often.
 *
 * Correcting an error takes changes of about its size, whose own error is a fifth of its square. So
 * a small one is corrected in the precision in use, which is cheaper and may be cached. */
static bool begin_refinement(refiner *r, double error) {
    sx_dual *dual = r->dual;
    bool single = dual->precision == SX_INT16_PRODUCTS &&
                  SX_DEVIATIONS * deviation_of_support(dual, SX_SINGLE) <= r->allowed;
    r->fine = single ? SX_SINGLE : SX_DOUBLE;
    if (r->refinements > 0 || !(error * error < 4 * r->allowed) || sx_is_linear(dual))
        dual->precision = r->fine;
    dual->least_error = deviation_of_support(dual, r->fine);
    r->fine_suffices =
        SX_DEVIATIONS * dual->least_error <= r->allowed && r->refinements < SX_MOST_REFINEMENTS;
    r->old_error += error;
    dual->variance = 0;
    memset(r->recomputed, 0, dual->kmatrix.matrix->view.rows * sizeof *r->recomputed);
    return r->refinements++ < SX_MOST_REFINEMENTS;
}

/* Rows beyond it are no violators, even if their gradient has all of the old error. */
static sx_bias_range uncertain_range(const refiner *r) {
    sx_bias_range range = bias_range(r->dual);
    return (sx_bias_range){range.low - 2 * r->old_error, range.high + 2 * r->old_error};
}

/* Recomputes the rows that might be violators and have not been recomputed yet. Returns whether any
 * gradient changed. What it finds may raise the bound on the others' error. */
static bool recompute_uncertain(refiner *r) {
    sx_dual *dual = r->dual;
    if (!(r->old_error > 0))
        return false;
    sx_bias_range range = uncertain_range(r);
    bool updated = sx_deferred_update_likely(&r->deferred, range);
    size_t uncertain = sx_dual_list_violators(dual, range), count = 0;
    for (size_t k = 0; k < uncertain; k++) {
        size_t i = dual->places[k];
        if (r->recomputed[dual->rows[i]] || !sx_deferred_is_current(&r->deferred, i))
            continue;
        dual->places[count++] = (uint32_t)i;
        r->recomputed[dual->rows[i]] = true;
    }
    if (count)
        r->old_error = fmax(r->old_error, 1.5 * recompute(dual, r->fine, count, true));
    return count || updated;
}

/* Returns whether the solver, which ended at this gap, should go on. The far rows come last, so
 * that they are updated once. */
static bool needs_more(refiner *r, double gap) {
    sx_dual *dual = r->dual;
    double error = SX_DEVIATIONS * sqrt(dual->variance);
    bool can_refine = !(gap <= dual->job->params.tolerance) && dual->precision != SX_DOUBLE;
    /* The error of int16 products varies too much from row to row for a few probes to find it. */
    bool must_refine = dual->precision == SX_INT16_PRODUCTS && !r->refinements;
    if (!can_refine && !must_refine && error <= r->allowed) {
        if (recompute_uncertain(r) || sx_deferred_update_possible(&r->deferred, uncertain_range(r)))
            return true;
        error = measured_error(dual);
        if (error <= r->allowed)
            return false;
    }
    if (!begin_refinement(r, error))
        return false;
    recompute_uncertain(r);
    return true;
}

sx_stop sx_solve_and_refine(sx_dual *dual) {
    double tolerance = dual->job->params.tolerance;
    refiner r = {dual,
                 {.dual = dual},
                 tolerance / 2,
                 SX_ZEROS(&dual->job->arena, bool, dual->kmatrix.matrix->view.rows),
                 .fine_suffices = true};
    /* Updating every row costs the linear kernel no more than finding those that need it. */
    bool defers = !sx_is_linear(dual) && sx_take_path(&sx_path_smo_deferred, true);
    if (defers)
        sx_deferred_open(&r.deferred);
    while (sx_dual_continues(dual, 0)) {
        double gap = sx_decompose(dual, dual->count, 0, defers ? &r.deferred : NULL);
        bool within = gap <= tolerance;
        if (within)
            sx_round_to_bounds(dual->beta, dual->bound, dual->count,
                               tolerance / dual->kmatrix.matrix->largest);
        if ((within || sx_dual_continues(dual, 0)) && !needs_more(&r, gap))
            return within && r.fine_suffices ? SX_STOP_CONVERGED : SX_STOP_NO_PROGRESS;
    }
    return SX_STOP_MAX_STEPS;
}
