/* Decomposition: select a subproblem, solve it recursively, and only then update the other rows'
 * gradient. A beta that moves many times inside a subproblem costs each of them one kernel value.
 */
#include <assert.h>
#include <math.h>

#include "solvers/svm/smo/parts.h"
#include "solvers/svm/smo/selection.h"

/* An ill-conditioned problem converges slowly unless a working set holds all free rows, with room
 * to spare. Any other takes too few steps to repay so large a Gram matrix. */
static size_t working_set_size(const sx_dual *dual, size_t free) {
    size_t least = sx_least_working_set(dual->kmatrix.matrix->row_values);
    bool ill_conditioned = dual->job->outcome.updates >= SX_ILL_CONDITIONED_STEPS * (uint64_t)free;
    size_t all_free = ill_conditioned ? (size_t)(SX_FREE_ROW_ROOM * (double)free) : 0;
    return sx_min(sx_max(least, all_free), sx_largest_working_set(dual));
}

static void solve_subproblem(sx_dual *dual, size_t count, size_t size, double target,
                             sx_deferred *deferred) {
    assert(size >= 2 && size < count);
    if (deferred)
        sx_deferred_update_first(deferred, size);
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_subvector betas = sx_dual_snapshot(dual, dual->beta, size);
    sx_subvector gradients = sx_dual_snapshot(dual, dual->gradient, deferred ? size : 0);
    sx_decompose(dual, size, target, NULL);
    if (deferred)
        sx_deferred_add_round(deferred, sx_dual_changes(dual, betas), gradients);
    else
        sx_dual_update(dual, sx_dual_changes(dual, betas), size, count);
    sx_arena_rewind(&dual->job->arena, mark);
}

double sx_decompose(sx_dual *dual, size_t count, double target, sx_deferred *deferred) {
    sx_stall_test stall = {.gap = HUGE_VAL, .gain = dual->gain};
    for (;;) {
        sx_kkt kkt = sx_dual_kkt(dual, count);
        double gap = sx_gap(kkt);
        if (count == dual->count)
            dual->job->gap = gap;
        target = fmax(target, sx_dual_attainable(dual));
        if (!(gap > target) || !sx_dual_continues(dual, 10 * count) ||
            sx_has_stalled(&stall, dual, gap))
            return gap;

        size_t set = working_set_size(dual, kkt.free);
        if ((double)count <= SX_UNDIVIDED_FACTOR * (double)set &&
            count <= sx_largest_working_set(dual)) {
            if (deferred)
                sx_deferred_update_first(deferred, count);
            sx_solve_working_set(dual, count, target);
            return sx_gap(sx_dual_kkt(dual, count));
        }
        size_t share = count / (deferred ? SX_OUTER_SUBPROBLEM_RATIO : SX_SUBPROBLEM_RATIO);
        sx_subproblem chosen = sx_select_subproblem(dual, count, kkt, sx_max(share, set));
        double aim = chosen.complete
                         ? fmax(gap * SX_COMPLETE_SUBPROBLEM_GAP, target)
                         : fmax(gap * SX_SUBPROBLEM_GAP, target * SX_LEAST_TARGET_SHARE);
        solve_subproblem(dual, count, chosen.count, aim, deferred);
    }
}
