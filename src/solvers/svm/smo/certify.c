/* Solving to a gap that survives an exact check.
 *
 * The gradient is built up from rounded changes, so a small gap alone proves nothing. Where the
 * estimated error could matter, the rows near the margin are recomputed in a finer precision, and
 * the descent goes on from there. The other rows are too far from violating for it to matter. */
#include <math.h>
#include <string.h>

#include "solvers/svm/smo/bytes.h"
#include "solvers/svm/smo/steps.h"

enum { PROBES = 12, MOST_RESTARTS = 6 };

typedef struct {
    sx_dual *dual;
    sx_backlog backlog;
    double allowed;    /* error: half the tolerance */
    double doubt;      /* bounds the error of the rows that are not marked exact */
    bool *exact;       /* by the data's rows */
    sx_precision fine; /* in which they were recomputed */
    int restarts;
    bool trusted; /* the exact rows' error is within what is allowed */
} audit;

/* Computes the gradient afresh at the first `count` of the dual's `places`. Returns its largest
 * change, which is only measured unless it is to be kept. */
static double recompute(sx_dual *dual, sx_precision precision, size_t count, bool keep) {
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_terms support = sx_dual_support(dual), fresh = sx_dual_new_terms(dual, count);
    for (size_t k = 0; k < fresh.count; k++) {
        fresh.rows[k] = dual->rows[dual->places[k]];
        fresh.coefficients[k] = sx_label(dual, dual->places[k]);
    }
    sx_engine_subtract(&dual->engine, precision, support, fresh.rows, fresh.count,
                       fresh.coefficients);
    double largest = 0;
    for (size_t k = 0; k < fresh.count; k++) {
        double *gradient = &dual->gradient[dual->places[k]];
        largest = fmax(largest, fabs(fresh.coefficients[k] - *gradient));
        *gradient = keep ? fresh.coefficients[k] : *gradient;
    }
    sx_arena_rewind(&dual->job->arena, mark);
    return largest;
}

/* The estimate assumes independent errors, which repeated rows do not have. So below double
 * precision the error is also measured, on a few rows at the margin. */
static double measured_error(sx_dual *dual) {
    const sx_engine *engine = &dual->engine;
    if (engine->precision == SX_DOUBLE || engine->space.kernel == SX_KERNEL_LINEAR)
        return 0;
    sx_survey survey = sx_dual_survey(dual, dual->count);
    sx_band band = {fmin(survey.bottom, survey.top), fmax(survey.bottom, survey.top)};
    size_t count = 0;
    for (size_t i = 0; i < dual->count && count < PROBES; i++) {
        dual->places[count] = (uint32_t)i;
        count += sx_may_violate(dual, i, band);
    }
    return 2 * recompute(dual, SX_DOUBLE, count, false);
}

static double deviation_of_support(sx_dual *dual, sx_precision precision) {
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    double variance = sx_engine_variance(&dual->engine, sx_dual_support(dual), precision);
    sx_arena_rewind(&dual->job->arena, mark);
    return sqrt(variance);
}

/* Mending an error takes changes of about its size, whose own error is a fifth of its square. Where
 * that is too much for bytes, 16 bits still do. */
static sx_precision precision_for_mending(const audit *a, double error) {
    sx_precision in_use = a->dual->engine.precision;
    if (in_use >= SX_SINGLE || a->restarts > 0 || !(error < 0.3))
        return a->fine;
    if (error * error < 4 * a->allowed)
        return in_use;
    return in_use == SX_ROUGH ? SX_COARSE : a->fine;
}

/* Writes off the present gradient as doubtful, and picks precisions that can do better. False if
 * that has been tried too often. */
static bool restart(audit *a, double error) {
    sx_dual *dual = a->dual;
    sx_engine *engine = &dual->engine;
    bool single = engine->precision < SX_SINGLE &&
                  SX_DEVIATIONS * deviation_of_support(dual, SX_SINGLE) <= a->allowed;
    a->fine = single ? SX_SINGLE : SX_DOUBLE;
    engine->precision = precision_for_mending(a, error);
    dual->blur = deviation_of_support(dual, a->fine);
    a->trusted = SX_DEVIATIONS * dual->blur <= a->allowed && a->restarts < MOST_RESTARTS;
    a->doubt += error;
    dual->variance = 0;
    memset(a->exact, 0, dual->count * sizeof *a->exact);
    return a->restarts++ < MOST_RESTARTS;
}

static sx_band widened(sx_band band, double by) {
    return (sx_band){band.low - by, band.high + by};
}

/* Rows beyond it are no violators, even if their gradient is as wrong as the doubt allows. */
static sx_band doubtful_band(const audit *a) {
    sx_survey survey = sx_dual_survey(a->dual, a->dual->count);
    return widened((sx_band){survey.bottom, survey.top}, 2 * a->doubt);
}

/* Beside the doubt about all rows, bytes may have left this one an error of its own. */
static bool is_doubtful(const audit *a, size_t i, sx_band band) {
    const sx_dual *dual = a->dual;
    double own = sx_byte_error(&dual->engine, dual->rows[i]);
    if (own > a->allowed && sx_may_violate(dual, i, widened(band, fmax(own - a->doubt, 0))))
        return true;
    return a->doubt > 0 && sx_may_violate(dual, i, band) && !a->exact[dual->rows[i]];
}

/* Recomputes the rows that might be violators and are not yet exact. Returns whether any gradient
 * changed. What it finds may widen the doubt about the others. */
static bool recompute_doubtful(audit *a) {
    sx_dual *dual = a->dual;
    double *byte_errors = dual->engine.byte_errors;
    if (!(a->doubt > 0) && !byte_errors)
        return false;
    sx_band band = doubtful_band(a);
    bool told = sx_backlog_tell_likely(&a->backlog, band);
    size_t count = 0;
    for (size_t i = 0; i < dual->count; i++) {
        if (!is_doubtful(a, i, band) || !sx_backlog_has_told(&a->backlog, i))
            continue;
        dual->places[count++] = (uint32_t)i;
        a->exact[dual->rows[i]] = true;
        if (byte_errors)
            byte_errors[dual->rows[i]] = 0;
    }
    if (!count)
        return told;
    double largest = recompute(dual, a->fine, count, true);
    a->doubt = fmax(a->doubt, 1.5 * largest);
    return true;
}

/* Returns whether there were any that might be violators. */
static bool tell_far_rows(audit *a) {
    double largest = 0;
    for (uint32_t row = 0; a->dual->engine.byte_errors && row < a->dual->count; row++)
        largest = fmax(largest, sx_byte_error(&a->dual->engine, row));
    return sx_backlog_tell_possible(&a->backlog, widened(doubtful_band(a), largest));
}

/* Returns whether the descent, which ended at this gap, should go on. The far rows come last, so
 * that they are told once. */
static bool review(audit *a, double gap) {
    sx_dual *dual = a->dual;
    double error = SX_DEVIATIONS * sqrt(dual->variance);
    bool within = gap <= dual->job->params.tolerance;
    bool can_refine = !within && dual->engine.precision != SX_DOUBLE;
    if (!can_refine && error <= a->allowed) {
        if (recompute_doubtful(a) || tell_far_rows(a))
            return true;
        error = measured_error(dual);
        if (error <= a->allowed)
            return false;
    }
    if (!restart(a, error))
        return false;
    recompute_doubtful(a);
    return true;
}

sx_stop sx_solve_and_certify(sx_dual *dual) {
    audit a = {dual,
               {.dual = dual},
               dual->job->params.tolerance / 2,
               .exact = SX_ZEROS(&dual->job->arena, bool, dual->count),
               .fine = SX_SINGLE,
               .trusted = true};
    if (dual->engine.space.kernel != SX_KERNEL_LINEAR)
        sx_backlog_open(&a.backlog);
    while (sx_dual_continues(dual, 0)) {
        double gap = sx_descend_lazily(&a.backlog);
        bool within = gap <= dual->job->params.tolerance;
        if ((within || sx_dual_continues(dual, 0)) && !review(&a, gap))
            return within && a.trusted ? SX_STOP_CONVERGED : SX_STOP_NO_PROGRESS;
    }
    return SX_STOP_MAX_STEPS;
}
