/* A working set alternates two-variable steps, which find the rows that should be free, with Newton
 * steps, which settle those rows however ill-conditioned they are. */
#include <math.h>
#include <string.h>

#include "solvers/svm/smo/steps.h"

enum { LONGEST_BURST = 20000 }; /* pair steps between polls */

typedef struct {
    sx_dual *dual;
    const sx_smo_kernels *kernels;
    sx_pair_problem problem;
    size_t count;
    double *old_beta, *old_gradient; /* at the last update */
    sx_terms changes;
    uint32_t *places; /* of the changes */
    double *sums;
} working_set;

static void apply_by_gram(const working_set *set, sx_terms changes) {
    sx_block gram = set->problem.gram.block;
    double *sums = memset(set->sums, 0, gram.stride * sizeof *sums);
    set->kernels->add_rows(gram, set->places, changes.coefficients, changes.count, sums);
    for (size_t i = 0; i < set->count; i++)
        set->dual->gradient[i] -= sums[i];
}

/* Brings the gradient up to date with beta, in double precision. The linear kernel goes back to
 * the data for this, so that its gradient owes nothing to a rounded Gram matrix. */
static void update_gradient(working_set *set) {
    sx_dual *dual = set->dual;
    sx_engine *engine = &dual->engine;
    bool linear = engine->space.kernel == SX_KERNEL_LINEAR;
    sx_terms changes = {set->changes.rows, set->changes.coefficients, 0};
    memcpy(set->old_gradient, dual->gradient, set->count * sizeof(double));
    for (size_t i = 0; i < set->count; i++) {
        double change = dual->beta[i] - set->old_beta[i];
        if (change == 0)
            continue;
        set->places[changes.count] = (uint32_t)i;
        changes.rows[changes.count] = dual->rows[i];
        changes.coefficients[changes.count++] = change;
    }
    if (linear)
        sx_dual_apply(dual, changes, 0, set->count);
    else
        apply_by_gram(set, changes);
    dual->variance += sx_engine_variance(engine, changes, linear ? SX_DOUBLE : engine->precision);

    double gain = 0;
    for (size_t i = 0; i < set->count; i++) {
        double slope = (set->old_gradient[i] + dual->gradient[i]) / 2 - set->problem.bias;
        gain += (dual->beta[i] - set->old_beta[i]) * slope;
        set->old_beta[i] = dual->beta[i];
    }
    dual->gained += gain;
}

static double pair_step_seconds(const working_set *set) {
    return 4e-8 + 7e-11 * (double)(set->count * set->kernels->size);
}

/* Pairs get a step for each row, and then a third of the time that the Newton steps will take. */
static size_t pair_budget(const working_set *set, size_t free) {
    double rows = (double)free, newton_seconds = 2e-6 + rows * rows * (5e-9 + 3e-11 * rows);
    return set->count + (size_t)(newton_seconds / 3 / pair_step_seconds(set));
}

/* Returns whether the pairs came to an end by themselves. */
static bool take_pair_steps(working_set *set, double target, size_t budget) {
    sx_dual *dual = set->dual;
    uint64_t left = sx_dual_steps_left(dual);
    size_t limit = (size_t)(budget < left ? budget : left);
    /* A little more than is asked, lest rounding leave the exact gap just above it. */
    size_t steps = set->kernels->pair_steps(&set->problem, 0.98 * target, limit);
    dual->job->outcome.updates += steps;
    update_gradient(set);
    sx_crew_continues(&dual->engine.crew, (double)(steps + 10) * pair_step_seconds(set));
    return steps < limit;
}

static void solve(working_set *set, double target) {
    sx_dual *dual = set->dual;
    sx_patience patience = sx_patience_start(dual);
    size_t crawled = 0; /* pair steps since the last Newton steps */
    while (sx_dual_continues(dual, 0)) {
        sx_survey survey = sx_dual_survey(dual, set->count);
        if (survey.free > dual->trial.free)
            dual->trial.steps = 0;
        target = fmax(target, sx_dual_attainable(dual));
        if (!(sx_gap(survey) > target) || sx_patience_ended(&patience, dual, sx_gap(survey)))
            return;

        set->problem.bias = sx_bias(survey);
        size_t budget = pair_budget(set, survey.free);
        if (crawled >= budget) {
            dual->job->outcome.updates += sx_newton_steps(dual, &set->problem.gram, survey);
            update_gradient(set);
            crawled = 0;
        } else {
            size_t burst = sx_min(sx_max(budget - crawled, set->count / 2), LONGEST_BURST);
            if (!take_pair_steps(set, target, burst))
                crawled += burst;
        }
    }
}

void sx_solve_working_set(sx_dual *dual, size_t count, double target) {
    sx_arena *arena = &dual->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    const sx_smo_kernels *kernels = sx_engine_gram_kernels(&dual->engine);
    size_t room = sx_min(count + (sx_engine_is_dear(&dual->engine) ? count : count / 2),
                         sx_min(sx_dual_largest_set(dual), dual->count));
    sx_gram gram = sx_engine_gram(&dual->engine, dual->rows, count, room);
    working_set set = {
        .dual = dual,
        .kernels = kernels,
        .problem = {gram, dual->beta, dual->gradient, dual->high, dual->C, 0,
                    sx_arena_alloc(arena, 5 * gram.block.stride, kernels->size)},
        .count = count,
        .old_beta = sx_dual_snapshot(dual, dual->beta, count).coefficients,
        .old_gradient = SX_NEW(arena, double, count),
        .changes = {SX_NEW(arena, uint32_t, count), SX_NEW(arena, double, count), 0},
        .places = SX_NEW(arena, uint32_t, count),
        .sums = SX_NEW(arena, double, gram.block.stride),
    };
    solve(&set, target);
    sx_arena_rewind(arena, mark);
}
