/* Sums of coefficient * K(source, target) for the RBF kernel, in time linear in the points: the
 * improved fast Gauss transform of Yang, Duraiswami and Gumerov.
 *
 * With points centred and stretched by sqrt(2 gamma), K(a, b) is the sum over all multi-indices m
 * of f(a, m) f(b, m), where f(a, m) = exp(-|a|^2 / 2) a^m / sqrt(m!). The sources are summed once
 * into a moment for each m up to an order, and a target then costs one product a moment. By Cauchy
 * and Schwarz, what is left out is at most the product of the two points' tails: the lengths of
 * their f beyond the order. It pays with few features, or where gamma is small for the data.
 *
 * Plans, sums and bounds have the same bits on every instruction set and team. */
#ifndef SX_KMATRIX_SERIES_SERIES_H
#define SX_KMATRIX_SERIES_SERIES_H

#include "base/arena.h"
#include "kernels/series.h"
#include "machine/team.h"

typedef struct {
    sx_row_set sources, targets;
    const double *coefficients; /* one a source, in the list's order */
    const double *centre;       /* any point is valid; one amid the data is cheapest */
    size_t dims;
    double gamma;
    sx_isa isa;
    /* For planning: a target whose error may exceed `allowed` is summed directly by the caller,
     * which for all targets would take `direct_seconds` on one thread. */
    double allowed, direct_seconds;
} sx_series_problem;

typedef struct {
    size_t order; /* 0 if direct sums are cheaper */
    size_t parts; /* that the sources are cut into */
    /* Roughly, on one thread: adding all parts, evaluating all targets, and the direct sums left.
     */
    double source_seconds, target_seconds, direct_seconds;
} sx_series_plan;

/* Takes a few microseconds and, if the series is promising, one pass over the sources. */
sx_series_plan sx_series_plan_for(const sx_series_problem *problem);

typedef struct sx_series sx_series;

/* For a plan whose order is not 0, and ranks below `members`. NULL without memory. */
sx_series *sx_series_new(sx_arena *arena, const sx_series_problem *problem, sx_series_plan plan,
                         int members);

/* First each part is added, by any member. Then one member joins them. */
void sx_series_add(sx_series *series, size_t part, int rank);
void sx_series_join(sx_series *series);

/* Writes the targets' sums, and proven bounds on how far they are from direct sums in double
 * precision, from index 0 on. A bound is NaN where the sum means nothing. Spans are best cut at
 * multiples of SX_SERIES_GROUP. */
void sx_series_evaluate(const sx_series *series, sx_span targets, int rank, double *sums,
                        double *bounds);

#endif
