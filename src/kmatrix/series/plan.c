/* Choosing the order of a series, from a sample of the points. A poor choice costs only time. */
#include <math.h>

#include "kmatrix/series/series.h"
#include "kmatrix/series/size.h"

enum { SAMPLE = SX_SERIES_GROUP, MOST_TRIES = 16 };
enum { LOWEST_ORDER = 2, MOST_TERMS = 1 << 16, MOST_PARTS = 16 };

#define START_SECONDS 8e-6 /* of planning and the like */
#define PART_SECONDS 20e-6 /* the least that is worth a part of its own */

/* Squared lengths, once stretched. */
typedef struct {
    double targets[SAMPLE], sources[SAMPLE];
    double masses[SAMPLE]; /* the |coefficients| that each of the sources stands for */
    size_t tries;          /* each of the targets is the farthest of this many */
} survey;

static double square_of(const sx_series_problem *problem, sx_row_set points, size_t i) {
    const double *point = sx_row_at(points, i, problem->dims);
    double square = 0;
    for (size_t j = 0; j < problem->dims; j++)
        square += (point[j] - problem->centre[j]) * (point[j] - problem->centre[j]);
    return 2 * problem->gamma * square;
}

static void take_sample(const sx_series_problem *problem, survey *seen) {
    sx_row_set sources = problem->sources, targets = problem->targets;
    seen->tries = 1;
    for (size_t k = 0; k < SAMPLE; k++) {
        size_t s = k * sources.count / SAMPLE;
        seen->targets[k] = square_of(problem, targets, k * targets.count / SAMPLE);
        seen->sources[k] = square_of(problem, sources, s);
        seen->masses[k] = fabs(problem->coefficients[s]) * (double)sources.count / SAMPLE;
    }
}

/* At a high order the error is that of the few farthest points, which a small sample misses. The
 * farthest of all sources takes the place of the first. */
static void look_further(const sx_series_problem *problem, survey *seen) {
    size_t count = problem->targets.count;
    seen->tries = sx_min(1 + count / SAMPLE / 8, MOST_TRIES);
    for (size_t k = 0; k < SAMPLE; k++) {
        for (size_t i = 1; i < seen->tries; i++) {
            double square = square_of(problem, problem->targets, k * count / SAMPLE + i);
            seen->targets[k] = square > seen->targets[k] ? square : seen->targets[k];
        }
    }
    for (size_t s = 0; s < problem->sources.count; s++) {
        double square = square_of(problem, problem->sources, s);
        if (square > seen->sources[0]) {
            seen->sources[0] = square;
            seen->masses[0] = 2 * fabs(problem->coefficients[s]); /* with the runners-up */
        }
    }
}

/* The share of targets that need a direct sum. A target within the allowed error counts in
 * proportion, for the sake of those that the sample missed. */
static double share_missed(const sx_series_problem *problem, const survey *seen, size_t order) {
    const sx_series_kernels *kernels = sx_series_for(problem->isa);
    double tails[SAMPLE], tail_mass = 0, missed = 0;
    kernels->tails(seen->sources, order, tails);
    for (size_t k = 0; k < SAMPLE; k++)
        tail_mass += seen->masses[k] * tails[k];
    kernels->tails(seen->targets, order, tails);
    for (size_t k = 0; k < SAMPLE; k++) {
        double share = tails[k] * (tail_mass / problem->allowed);
        missed += share < 1 ? share : 1;
    }
    /* The odds of a miss are about `tries` times lower for a target that is not the farthest. */
    return missed / (missed + (double)seen->tries * (SAMPLE - missed));
}

/* As if no target were missed. */
static sx_series_plan plan_of_order(const sx_series_problem *problem, size_t order) {
    sx_series_size size = sx_series_size_of(problem->dims, order);
    double loading = 4e-9 + 4e-10 * (double)problem->dims + 1e-10 * (double)order;
    double source = loading + 6e-11 * size.terms + 1.5e-10 * size.runs;
    double target = loading + 4.5e-11 * size.terms + 2e-10 * size.runs;
    double adding = (double)problem->sources.count * source;
    size_t parts = 1;
    while (parts < MOST_PARTS && adding > 2 * PART_SECONDS * (double)parts &&
           problem->sources.count > 8 * parts * SX_SERIES_GROUP)
        parts *= 2;
    double start = size.terms > MOST_TERMS ? INFINITY : START_SECONDS + 5e-9 * size.terms;
    return (sx_series_plan){order, parts, start + adding, (double)problem->targets.count * target,
                            0};
}

static double seconds_of(sx_series_plan plan) {
    return plan.source_seconds + plan.target_seconds + plan.direct_seconds;
}

static size_t next_order(size_t order) {
    return order + 1 + order / 10;
}

static bool could_beat(const sx_series_problem *problem, size_t order, sx_series_plan best) {
    return order <= SX_SERIES_HIGHEST_ORDER &&
           seconds_of(plan_of_order(problem, order)) < seconds_of(best);
}

sx_series_plan sx_series_plan_for(const sx_series_problem *problem) {
    sx_series_plan best = {.direct_seconds = problem->direct_seconds};
    size_t highest = 0;
    for (size_t order = LOWEST_ORDER; could_beat(problem, order, best); order = next_order(order))
        highest = order;
    if (!highest || !problem->sources.count || !problem->targets.count)
        return best;
    survey seen;
    take_sample(problem, &seen);
    if (share_missed(problem, &seen, highest) > 0.5)
        return best;
    look_further(problem, &seen);
    for (size_t order = LOWEST_ORDER; could_beat(problem, order, best); order = next_order(order)) {
        sx_series_plan plan = plan_of_order(problem, order);
        plan.direct_seconds = share_missed(problem, &seen, order) * problem->direct_seconds;
        if (seconds_of(plan) < seconds_of(best))
            best = plan;
    }
    return best;
}
