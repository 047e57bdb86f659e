#include "kmatrix/series/series.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "kmatrix/series/size.h"

enum { APART = 512 }; /* doubles between what two members write, beyond the reach of prefetching */

typedef struct {
    double *moments;
    double mass, tail_mass; /* the sums of |coefficient|, and of that times the source's tail */
} part_sums;

struct sx_series {
    sx_series_problem problem;
    const sx_series_kernels *kernels;
    sx_series_basis basis;
    size_t terms, part_count;
    double *scales;   /* 1 / m! for each monomial */
    part_sums *parts; /* joined into the first */
    double *scratch;
    size_t scratch_stride;
};

typedef struct {
    size_t dims, order;
    sx_series_run *run;
    double *scale;
} listing;

/* Lists the runs of a stem, and of every stem that grows from it by features from `feature` on. The
 * stem has that feature `repeats` times, and `scale` is its 1 / m!. */
static void list_runs(listing *list, size_t degree, size_t feature, size_t repeats, double scale) {
    size_t one = list->dims - 1, left = list->order - degree;
    /* With one degree left, the longer stems would be runs of one. They join this run instead. */
    size_t first = left == 1 ? feature : one;
    *list->run++ = (sx_series_run){(uint32_t)degree, (uint32_t)(degree ? feature : one),
                                   (uint32_t)first, (uint32_t)(one - first + left + 1)};
    for (size_t j = first; j < one; j++)
        *list->scale++ = j == feature ? scale / (double)(repeats + 1) : scale;
    double factorial = 1;
    for (size_t k = 0; k <= left; factorial *= (double)++k)
        *list->scale++ = scale / factorial;
    for (size_t j = feature; j < first; j++) {
        size_t times = j == feature ? repeats + 1 : 1;
        list_runs(list, degree + 1, j, times, scale / (double)times);
    }
}

sx_series *sx_series_new(sx_arena *arena, const sx_series_problem *problem, sx_series_plan plan,
                         int members) {
    sx_series_size size = sx_series_size_of(problem->dims, plan.order);
    size_t terms = (size_t)size.terms, run_count = (size_t)size.runs;
    sx_series *series = SX_NEW(arena, sx_series, 1);
    sx_series_run *runs = SX_NEW(arena, sx_series_run, run_count);
    if (arena->failed)
        return NULL;
    *series = (sx_series){.problem = *problem,
                          .kernels = sx_series_for(problem->isa),
                          .basis = {problem->centre, sqrt(2 * problem->gamma), problem->dims,
                                    plan.order, runs, run_count},
                          .terms = terms,
                          .part_count = plan.parts,
                          .scales = SX_NEW(arena, double, terms),
                          .parts = SX_NEW(arena, part_sums, plan.parts)};
    series->scratch_stride = sx_series_scratch(&series->basis) + APART;
    series->scratch = SX_NEW(arena, double, (size_t)members * series->scratch_stride);
    for (size_t part = 0; series->parts && part < plan.parts; part++)
        series->parts[part].moments = SX_NEW(arena, double, terms + APART);
    if (arena->failed)
        return NULL;
    list_runs(&(listing){problem->dims, plan.order, runs, series->scales}, 0, 0, 0, 1);
    return series;
}

static double *scratch_of(const sx_series *series, int rank) {
    return series->scratch + (size_t)rank * series->scratch_stride;
}

void sx_series_add(sx_series *series, size_t part, int rank) {
    const sx_series_problem *problem = &series->problem;
    sx_span span = sx_team_share((sx_member){(int)part, (int)series->part_count},
                                 problem->sources.count, SX_SERIES_GROUP);
    double *moments = memset(series->parts[part].moments, 0, series->terms * sizeof *moments);
    double tail_mass =
        series->kernels->add(&series->basis, problem->sources, problem->coefficients, span.begin,
                             span.end, scratch_of(series, rank), moments);
    double mass = 0;
    for (size_t s = span.begin; s < span.end; s++)
        mass += fabs(problem->coefficients[s]);
    series->parts[part] = (part_sums){moments, mass, tail_mass};
}

void sx_series_join(sx_series *series) {
    part_sums *all = series->parts;
    for (size_t part = 1; part < series->part_count; part++) {
        for (size_t t = 0; t < series->terms; t++)
            all->moments[t] += series->parts[part].moments[t];
        all->mass += series->parts[part].mass;
        all->tail_mass += series->parts[part].tail_mass;
    }
    for (size_t t = 0; t < series->terms; t++)
        all->moments[t] *= series->scales[t];
}

/* The magnitudes of all products sum to at most the mass. Each is rounded at most once a source and
 * once a term, and its two weights carry the roundings of exponents of up to 300. Counting each
 * twice covers the roundings of a direct sum too. The constant covers underflow. */
static double rounding_bound(const sx_series *series) {
    const sx_series_problem *problem = &series->problem;
    size_t roundings = problem->sources.count + series->terms + 600 * (problem->dims + 8);
    return series->parts->mass * (double)roundings * DBL_EPSILON + 1e-100;
}

void sx_series_evaluate(const sx_series *series, sx_span targets, int rank, double *sums,
                        double *bounds) {
    series->kernels->evaluate(&series->basis, series->problem.targets, series->parts->moments,
                              targets.begin, targets.end, scratch_of(series, rank), sums, bounds);
    double tail_mass = series->parts->tail_mass, rounding = rounding_bound(series);
    for (size_t i = 0; i < targets.end - targets.begin; i++)
        bounds[i] = bounds[i] * tail_mass + rounding + 0 * sums[i]; /* NaN after an overflow */
}
