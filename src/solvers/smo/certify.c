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
    double doubt; /* bounds the error of the rows that are not marked exact */
    bool *exact;  /* by the data's rows */
    int restarts;
    bool trusted; /* the exact rows are right to within half the tolerance */
} audit;

/* Computes the first rows' gradient afresh into `by_row`, and returns its largest change. */
static double recompute(sx_dual *dual, const sx_smo_kernels *precision, size_t count) {
    const sx_smo_kernels *in_use = dual->engine.kernels;
    double *fresh = dual->by_row, largest = 0;
    for (size_t i = 0; i < count; i++)
        fresh[i] = sx_label(dual, i);
    dual->engine.kernels = precision;
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_engine_subtract(&dual->engine, sx_dual_support(dual), dual->rows, count, fresh);
    sx_arena_rewind(&dual->job->arena, mark);
    dual->engine.kernels = in_use;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(fresh[i] - dual->gradient[i]));
    return largest;
}

/* The estimate assumes independent errors, which repeated rows do not have. So below double
 * precision the error is also measured, on rows of the last working set. */
static double error_since_restart(sx_dual *dual) {
    const sx_engine *engine = &dual->engine;
    double error = deviations * sqrt(dual->variance);
    if (engine->kernels == engine->in_double || engine->space.kernel == SX_KERNEL_LINEAR)
        return error;
    return fmax(error, 2 * recompute(dual, engine->in_double, sx_min(PROBES, dual->count)));
}

/* Writes off the present gradient as doubtful, and goes on in a precision that can do better. */
static void restart(audit *a, double error, double allowed) {
    sx_dual *dual = a->dual;
    sx_engine *engine = &dual->engine;
    sx_arena_mark mark = sx_arena_here(engine->arena);
    sx_terms support = sx_dual_support(dual);
    double in_single = deviations * sqrt(sx_dual_variance(dual, support, engine->in_single));
    bool single = engine->kernels == engine->in_coarse && in_single <= allowed;
    engine->kernels = single ? engine->in_single : engine->in_double;
    dual->blur = sqrt(sx_dual_variance(dual, support, engine->kernels));
    sx_arena_rewind(engine->arena, mark);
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
    if (!count)
        return false;
    sx_dual_bring_forward(dual, dual->places, count);
    double largest = recompute(dual, dual->engine.kernels, count);
    a->doubt = fmax(a->doubt, 1.5 * largest);
    memcpy(dual->gradient, dual->by_row, count * sizeof(double));
    return true;
}

/* Returns whether the descent, which ended within the tolerance or not, should go on. */
static bool review(audit *a, bool within) {
    sx_dual *dual = a->dual;
    double allowed = dual->job->params.tolerance / 2, error = error_since_restart(dual);
    bool stuck = !within && dual->engine.kernels != dual->engine.in_double;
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
    audit a = {dual, .exact = SX_NEW(&dual->job->arena, bool, dual->count), .trusted = true};
    while (sx_dual_continues(dual, 0)) {
        bool within = sx_descend(dual, dual->count, 0) <= dual->job->params.tolerance;
        if ((within || sx_dual_continues(dual, 0)) && !review(&a, within))
            return within && a.trusted ? SX_STOP_CONVERGED : SX_STOP_NO_PROGRESS;
    }
    return SX_STOP_MAX_STEPS;
}
