/* Solving to a gap that survives an exact check.
 *
 * The gradient is built up from rounded changes, so a small gap alone proves nothing. Where the
 * estimated error could matter, the rows near the margin are recomputed in double precision and the
 * descent goes on from there. The other rows are too far from violating for it to matter. */
#include <math.h>
#include <string.h>

#include "solvers/smo/dual.h"

enum { PROBES = 12, MOST_RESTARTS = 4 };
static const double deviations = 4; /* an error is taken to be at most this many standard ones */

static void recompute(sx_dual *dual, sx_terms support, size_t first, size_t count) {
    sx_engine *engine = &dual->engine;
    for (size_t i = first; i < first + count; i++)
        dual->gradient[i] = dual->high[i] > 0 ? 1 : -1;
    sx_engine_subtract(engine, support, dual->rows + first, count, dual->gradient + first);
}

/* The estimate assumes independent errors, which repeated rows do not have. So the error of single
 * precision is also measured, on rows of the last working set. */
static double measured_error(sx_dual *dual, sx_terms support) {
    size_t count = sx_min(PROBES, dual->count);
    double rounded[PROBES], largest = 0;
    memcpy(rounded, dual->gradient, count * sizeof *rounded);
    recompute(dual, support, 0, count);
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(dual->gradient[i] - rounded[i]));
    memcpy(dual->gradient, rounded, count * sizeof *rounded);
    return largest;
}

/* Recomputes the rows that an error of `doubt` could make violate, unless they are known to be
 * exact. Returns their number. */
static size_t recompute_doubtful(sx_dual *dual, sx_terms support, double doubt, bool *exact) {
    sx_survey survey = sx_dual_survey(dual, dual->count);
    uint8_t *flags = (uint8_t *)dual->by_row;
    for (size_t i = 0; i < dual->count; i++) {
        bool near = (sx_can_rise(dual, i) && !(dual->gradient[i] + 2 * doubt < survey.bottom)) ||
                    (sx_can_fall(dual, i) && !(dual->gradient[i] - 2 * doubt > survey.top));
        flags[i] = near && !exact[dual->rows[i]];
        exact[dual->rows[i]] |= near;
    }
    size_t count = sx_dual_partition(dual, flags, dual->count);
    recompute(dual, support, 0, count);
    return count;
}

typedef struct {
    double doubt; /* bounds the error of the rows that are not marked exact */
    bool *exact;
    int restarts;
    bool trusted; /* the gap is right to within the tolerance */
} audit;

/* Returns whether the descent should go on. It will, in double precision. */
static bool review(sx_dual *dual, audit *a) {
    sx_engine *engine = &dual->engine;
    double tolerance = dual->job->params.tolerance;
    bool was_single = engine->kernels == engine->in_single;
    engine->kernels = engine->in_double;
    sx_terms support = sx_dual_support(dual);
    double error = deviations * sqrt(dual->variance);
    if (was_single && engine->space.kernel != SX_KERNEL_LINEAR)
        error = fmax(error, 2 * measured_error(dual, support));

    if (!(error <= tolerance / 2)) {
        double unavoidable = sqrt(sx_dual_variance(dual, support, engine->in_double));
        a->trusted = unavoidable <= tolerance / 2;
        if (a->restarts++ == MOST_RESTARTS)
            return a->trusted = false;
        a->doubt += error;
        dual->variance = 0;
        memset(a->exact, 0, dual->count * sizeof *a->exact);
    }
    if (a->doubt > 0 && recompute_doubtful(dual, support, a->doubt, a->exact))
        return true;
    return was_single && !(sx_gap(sx_dual_survey(dual, dual->count)) <= tolerance);
}

sx_stop sx_solve_and_certify(sx_dual *dual) {
    sx_arena *arena = &dual->job->arena;
    audit a = {.exact = SX_NEW(arena, bool, dual->count), .trusted = true};
    sx_arena_mark mark = sx_arena_here(arena);
    for (bool again = true; again && sx_dual_continues(dual, 0); sx_arena_rewind(arena, mark)) {
        sx_descend(dual);
        again = review(dual, &a);
        if (!again && a.trusted &&
            sx_gap(sx_dual_survey(dual, dual->count)) <= dual->job->params.tolerance)
            return SX_STOP_CONVERGED;
    }
    return sx_dual_continues(dual, 0) ? SX_STOP_NO_PROGRESS : SX_STOP_MAX_STEPS;
}
