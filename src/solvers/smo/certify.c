/* Solving to a gap that survives an exact check.
 *
 * The gradient is built up from rounded changes, so a small gap alone proves nothing. Where the
 * estimated error could matter, the rows near the margin are recomputed in a finer precision, and
 * the descent goes on in it. The other rows are too far from violating for it to matter. */
#include <math.h>
#include <string.h>

#include "solvers/smo/steps.h"

enum { PROBES = 12, MOST_RESTARTS = 5 };
static const double deviations = 4; /* an error is taken to be at most this many standard ones */

typedef struct {
    sx_dual *dual;
    sx_terms support;
    double doubt; /* bounds the error of the rows that are not marked exact */
    bool *exact;  /* by the data's rows */
    int restarts;
    bool trusted; /* the exact rows are right to within half the tolerance */
} audit;

/* Computes the first rows' gradient afresh into `by_row`, and returns its largest change. */
static double recompute(const audit *a, const sx_smo_kernels *precision, size_t count) {
    sx_dual *dual = a->dual;
    const sx_smo_kernels *in_use = dual->engine.kernels;
    double *fresh = dual->by_row, largest = 0;
    for (size_t i = 0; i < count; i++)
        fresh[i] = sx_label(dual, i);
    dual->engine.kernels = precision;
    sx_engine_subtract(&dual->engine, a->support, dual->rows, count, fresh);
    dual->engine.kernels = in_use;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(fresh[i] - dual->gradient[i]));
    return largest;
}

/* The estimate assumes independent errors, which repeated rows do not have. So below double
 * precision the error is also measured, on rows of the last working set. */
static double error_since_restart(const audit *a) {
    const sx_dual *dual = a->dual;
    const sx_engine *engine = &dual->engine;
    double error = deviations * sqrt(dual->variance);
    if (engine->kernels == engine->in_double || engine->space.kernel == SX_KERNEL_LINEAR)
        return error;
    return fmax(error, 2 * recompute(a, engine->in_double, sx_min(PROBES, dual->count)));
}

/* Writes off the present gradient as doubtful, and goes on in a precision that can do better. */
static void restart(audit *a, double error, double allowed) {
    sx_dual *dual = a->dual;
    sx_engine *engine = &dual->engine;
    double in_single = deviations * sqrt(sx_dual_variance(dual, a->support, engine->in_single));
    bool single = engine->kernels == engine->in_coarse && in_single <= allowed;
    engine->kernels = single ? engine->in_single : engine->in_double;
    dual->blur = sqrt(sx_dual_variance(dual, a->support, engine->kernels));
    a->trusted = deviations * dual->blur <= allowed;
    a->doubt += error;
    dual->variance = 0;
    memset(a->exact, 0, dual->count * sizeof *a->exact);
}

/* Recomputes the rows that might be violators and are not yet exact. Returns whether there were
 * any. What it finds may widen the doubt about the others. */
static bool recompute_doubtful(audit *a) {
    sx_dual *dual = a->dual;
    sx_survey survey = sx_dual_survey(dual, dual->count);
    double low = survey.bottom - 2 * a->doubt, high = survey.top + 2 * a->doubt;
    size_t count = 0;
    for (size_t i = 0; i < dual->count; i++) {
        bool near = sx_may_violate(dual, i, low, high);
        dual->places[count] = (uint32_t)i;
        count += near & !a->exact[dual->rows[i]];
        a->exact[dual->rows[i]] |= near;
    }
    sx_dual_bring_forward(dual, dual->places, count);
    double largest = recompute(a, dual->engine.kernels, count);
    a->doubt = fmax(a->doubt, 1.5 * largest);
    memcpy(dual->gradient, dual->by_row, count * sizeof(double));
    return count > 0;
}

static bool within_tolerance(const sx_dual *dual) {
    return sx_gap(sx_dual_survey(dual, dual->count)) <= dual->job->params.tolerance;
}

/* Returns whether the descent should go on. */
static bool review(audit *a) {
    sx_dual *dual = a->dual;
    sx_engine *engine = &dual->engine;
    double allowed = dual->job->params.tolerance / 2;
    a->support = sx_dual_support(dual);
    double error = error_since_restart(a);
    bool stuck = engine->kernels != engine->in_double && !within_tolerance(dual);
    if (stuck || !(error <= allowed)) {
        if (a->restarts++ == MOST_RESTARTS) {
            a->trusted = false;
            return false;
        }
        restart(a, error, allowed);
    }
    return (a->doubt > 0 && recompute_doubtful(a)) || stuck;
}

sx_stop sx_solve_and_certify(sx_dual *dual) {
    sx_arena *arena = &dual->job->arena;
    audit a = {.dual = dual, .exact = SX_NEW(arena, bool, dual->count), .trusted = true};
    sx_arena_mark mark = sx_arena_here(arena);
    for (bool again = true; again && sx_dual_continues(dual, 0); sx_arena_rewind(arena, mark)) {
        sx_descend(dual, dual->count, 0);
        if (!sx_dual_continues(dual, 0) && !within_tolerance(dual))
            break;
        again = review(&a);
        if (!again && a.trusted && within_tolerance(dual))
            return SX_STOP_CONVERGED;
    }
    return sx_dual_continues(dual, 0) ? SX_STOP_NO_PROGRESS : SX_STOP_MAX_STEPS;
}
