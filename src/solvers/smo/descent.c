/* The decomposition: solve a subset, recursively, and only then tell the other rows what changed.
 * A row that moves many times inside a subset thus costs the rows outside it one kernel column. */
#include <math.h>

#include "solvers/smo/steps.h"
#include "solvers/smo/subset.h"

static const size_t subset_ratio = 6;
/* Rows that exceed a working set by no more than this are not worth dividing. */
static const double undivided = 1.7;

/* Features make kernel values dear and steps cheap beside them, which favours a larger set. And
 * steps crawl unless it holds all free rows, with room to spare. */
static size_t working_set_size(const sx_dual *dual, size_t free) {
    return sx_max(sx_min(192 + 2 * dual->engine.space.dims, 512), free + free * 3 / 5);
}

/* The share of the present gap that a subset is solved to. One that holds every violator is worth
 * finishing, the more so where kernel values are dear. */
static double share_of_gap(const sx_dual *dual, sx_subset subset) {
    if (!subset.complete)
        return 0.1;
    return sx_engine_is_dear(&dual->engine) ? 0.005 : 0.03;
}

static void solve_subset(sx_dual *dual, size_t count, size_t subset, double target) {
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_terms before = sx_dual_snapshot(dual, subset);
    sx_descend(dual, subset, target);
    sx_dual_apply(dual, sx_dual_changes(dual, before), subset, count);
    sx_arena_rewind(&dual->job->arena, mark);
}

double sx_descend(sx_dual *dual, size_t count, double target) {
    sx_watch watch = sx_watch_start(dual);
    for (;;) {
        sx_survey survey = sx_dual_survey(dual, count);
        double gap = sx_gap(survey);
        if (count == dual->count)
            dual->engine.crew.gap = gap;
        target = fmax(target, sx_dual_attainable(dual));
        if (!(gap > target) || !sx_dual_continues(dual, 4e-9 * (double)count) ||
            sx_watch_stalled(&watch, dual, gap))
            return gap;

        size_t largest = sx_dual_largest_set(dual, dual->engine.kernels);
        size_t size = working_set_size(dual, survey.free);
        if ((double)count <= undivided * (double)size && count <= largest) {
            sx_solve_working_set(dual, count, target);
            return sx_gap(sx_dual_survey(dual, count));
        }
        size = sx_max(sx_min(size, largest), count / subset_ratio);
        sx_subset subset = sx_choose_subset(dual, count, survey, size);
        solve_subset(dual, count, subset.count, fmax(target, share_of_gap(dual, subset) * gap));
    }
}
