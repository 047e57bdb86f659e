#include "solvers/svm/smo/expansion.h"

#include <math.h>

#include "kmatrix/series/series.h"

enum { TARGETS_AT_ONCE = 4 * SX_SERIES_GROUP };

/* The series' bounds are far from tight, so they may be this many times a direct sum's deviation.
 */
static const double slack = 10;

typedef struct {
    sx_series *series;
    double allowed;
    double *values;
    bool *done;
} expansion;

static void add_part(void *work, sx_span parts, int rank) {
    const expansion *e = work;
    sx_series_add(e->series, parts.begin, rank);
}

static void subtract_sums(void *work, sx_span targets, int rank) {
    const expansion *e = work;
    double sums[TARGETS_AT_ONCE], bounds[TARGETS_AT_ONCE];
    sx_series_evaluate(e->series, targets, rank, sums, bounds);
    for (size_t i = targets.begin, k = 0; i < targets.end; i++, k++) {
        e->done[i] = bounds[k] <= e->allowed;
        e->values[i] -= e->done[i] ? sums[k] : 0;
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): the loop's body writes the values */
const bool *sx_subtract_series(sx_engine *engine, sx_precision precision, sx_terms terms,
                               const uint32_t *rows, size_t count, double *values) {
    const sx_space *space = &engine->space;
    sx_series_problem problem = {.sources = {space->x, terms.rows, terms.count},
                                 .targets = {space->x, rows, count},
                                 .coefficients = terms.coefficients,
                                 .centre = space->centre,
                                 .dims = space->dims,
                                 .gamma = engine->crew.job->params.gamma,
                                 .isa = engine->crew.job->context.isa,
                                 .allowed =
                                     slack * sqrt(sx_engine_variance(engine, terms, precision)),
                                 .direct_seconds = (double)terms.count * (double)count *
                                                   sx_engine_entry_seconds(space->dims)};
    sx_series_plan plan = sx_series_plan_for(&problem);
    if (!plan.order)
        return NULL;
    expansion e = {sx_series_new(engine->arena, &problem, plan, engine->crew.size), problem.allowed,
                   values, SX_NEW(engine->arena, bool, count)};
    sx_crew_share(&engine->crew, (sx_loop){add_part, &e, plan.parts, 1, plan.source_seconds});
    if (!sx_crew_continues(&engine->crew, 0))
        return NULL;
    sx_series_join(e.series);
    sx_crew_share(&engine->crew,
                  (sx_loop){subtract_sums, &e, count, TARGETS_AT_ONCE, plan.target_seconds});
    return sx_crew_continues(&engine->crew, 0) ? e.done : NULL;
}
/* NOLINTEND(readability-non-const-parameter) */
