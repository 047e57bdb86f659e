/* A working set alternates pair steps, which find the rows that should be free, with Newton steps,
 * which solve for those rows however ill-conditioned they are. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/fast_path.h"
#include "solvers/svm/smo/parts.h"

sx_fast_path sx_path_smo_newton = {.name = "smo.newton"};

typedef struct {
    sx_dual *dual;
    sx_pair_problem problem;
    size_t count;
    double *old_beta, *old_gradient; /* at the last update */
    sx_subvector changes;
    uint32_t *places; /* of the changes */
} working_set;

/* Brings the gradient up to date with beta. The linear kernel goes back to the data for this, so
 * that its gradient owes nothing to a rounded Gram matrix. */
static void update_gradient(working_set *set) {
    sx_dual *dual = set->dual;
    const sx_gram *gram = &set->problem.gram;
    sx_subvector changes = {set->changes.rows, set->changes.values, 0};
    memcpy(set->old_gradient, dual->gradient, set->count * sizeof(double));
    for (size_t i = 0; i < set->count; i++) {
        set->places[changes.count] = (uint32_t)i;
        sx_append_unless_zero(&changes, dual->rows[i], dual->beta[i] - set->old_beta[i]);
    }
    if (sx_is_linear(dual))
        sx_dual_update(dual, changes, 0, set->count);
    else
        gram->ops->subtract_rows(gram->block, set->places, changes.values, changes.count,
                                 dual->gradient);
    sx_dual_add_error(dual, changes);

    double gain = 0;
    for (size_t k = 0; k < changes.count; k++) {
        size_t i = set->places[k];
        assert(fabs(dual->beta[i]) <= fabs(dual->bound[i]) &&
               dual->beta[i] * sx_label(dual, i) >= 0);
        double slope = (set->old_gradient[i] + dual->gradient[i]) / 2 - set->problem.bias;
        gain += changes.values[k] * slope;
        set->old_beta[i] = dual->beta[i];
    }
    dual->gain += gain;
}

/* Returns whether the pairs came to an end by themselves. */
static bool take_pair_steps(working_set *set, double target, size_t most) {
    sx_dual *dual = set->dual;
    sx_isa isa = dual->job->context.isa;
    const sx_pair_kernels *pairs =
        dual->precision == SX_DOUBLE ? sx_pairs_double_for(isa) : sx_pairs_single_for(isa);
    uint64_t left = sx_dual_steps_left(dual);
    size_t limit = (size_t)(most < left ? most : left);
    /* A little more than is asked, lest rounding leave the exact gap just above it. */
    size_t steps = pairs->steps(&set->problem, 0.98 * target, limit);
    dual->job->outcome.updates += steps;
    dual->job->outcome.pair_steps += steps;
    update_gradient(set);
    sx_dual_continues(dual, (steps + 10) * (set->count + 100));
    return steps < limit;
}

static void take_newton_steps(working_set *set, sx_kkt kkt) {
    sx_outcome *outcome = &set->dual->job->outcome;
    size_t steps = sx_newton_steps(set->dual, &set->problem.gram, kkt);
    outcome->updates += steps;
    outcome->newton_steps += steps;
    update_gradient(set);
}

static void solve(working_set *set, double target) {
    sx_dual *dual = set->dual;
    bool may_use_newton = dual->job->params.steps == SX_STEPS_AUTO;
    sx_stall_test stall = {.gap = HUGE_VAL, .gain = dual->gain};
    size_t pairs_taken = 0; /* since the last Newton steps */
    while (sx_dual_continues(dual, 0)) {
        sx_kkt kkt = sx_dual_kkt(dual, set->count);
        target = fmax(target, sx_dual_attainable(dual));
        if (!(sx_gap(kkt) > target) || sx_has_stalled(&stall, dual, sx_gap(kkt)))
            return;

        set->problem.bias = sx_bias(kkt);
        size_t allowance = sx_pair_allowance(set->count, set->problem.gram.ops->size, kkt.free);
        if (may_use_newton && pairs_taken &&
            sx_take_path(&sx_path_smo_newton, pairs_taken >= allowance)) {
            take_newton_steps(set, kkt);
            pairs_taken = 0;
            continue;
        }
        size_t burst = allowance > pairs_taken ? allowance - pairs_taken : SX_LONGEST_BURST;
        burst = sx_min(sx_max(burst, set->count / 2), SX_LONGEST_BURST);
        if (!take_pair_steps(set, target, burst))
            pairs_taken += burst;
    }
}

void sx_solve_working_set(sx_dual *dual, size_t count, double target) {
    assert(count <= sx_largest_working_set(dual));
    sx_arena *arena = &dual->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    sx_gram gram = sx_kmatrix_gram(&dual->kmatrix, dual->precision, dual->rows, count);
    working_set set = {
        .dual = dual,
        .problem = {gram, dual->beta, dual->gradient, dual->bound, 0,
                    sx_arena_alloc(arena, 5 * gram.block.stride, gram.ops->size)},
        .count = count,
        .old_beta = sx_dual_snapshot(dual, dual->beta, count).values,
        .old_gradient = SX_NEW(arena, double, count),
        .changes = sx_subvector_new(arena, count),
        .places = SX_NEW(arena, uint32_t, count),
    };
    solve(&set, target);
    sx_arena_rewind(arena, mark);
}

size_t sx_largest_working_set(const sx_dual *dual) {
    size_t size = dual->precision == SX_DOUBLE ? sizeof(double) : sizeof(float);
    size_t values = sx_dual_gram_budget(dual) / size;
    return sx_min((size_t)sqrt((double)values) - SX_WIDEST_PANEL, SX_LARGEST_WORKING_SET);
}
