/* The decomposition: solve a subset, recursively, and only then tell the other rows what changed.
 * A row that moves many times inside a subset thus costs the rows outside it one kernel column. */
#include <math.h>

#include "solvers/smo/dual.h"

static const double subset_ratio = 6;
static const double loose_share = 0.3;
static const double tight_share = 0.03;
static const double set_base = 192;
static const double set_a_feature = 2;
static const double set_most_base = 768;
static const double set_a_free = 2;
static const double direct_share = 1.7;

/* A working set holds all free rows with room to spare, if memory allows. */
static size_t working_set_size(const sx_dual *dual, size_t free) {
    double dims = (double)dual->engine.space.dims;
    double wanted =
        fmax(fmin(set_base + set_a_feature * dims, set_most_base), set_a_free * (double)free);
    return (size_t)wanted;
}

static size_t largest_working_set(const sx_dual *dual) {
    size_t values = sx_dual_gram_budget(dual) / dual->engine.kernels->size;
    return sx_min((size_t)sqrt((double)values) - 64, SX_SMO_LARGEST_SET);
}

static void descend(sx_dual *dual, size_t count, double target);

static void solve_subset(sx_dual *dual, size_t count, size_t subset, double target) {
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_terms before = sx_dual_snapshot(dual, subset);
    descend(dual, subset, target);
    sx_engine_subtract(&dual->engine, sx_dual_changes(dual, before), dual->rows + subset,
                       count - subset, dual->gradient + subset);
    sx_arena_rewind(&dual->job->arena, mark);
}

static void descend(sx_dual *dual, size_t count, double target) {
    sx_watch watch = sx_watch_start(dual);
    while (sx_dual_continues(dual, 4e-9 * (double)count)) {
        sx_survey survey = sx_dual_survey(dual, count);
        double gap = sx_gap(survey);
        if (count == dual->count)
            dual->engine.crew.gap = gap;
        target = fmax(target, sx_dual_attainable(dual));
        if (!(gap > target) || sx_watch_stalled(&watch, dual, gap))
            return;

        size_t largest = largest_working_set(dual), size = working_set_size(dual, survey.free);
        if ((double)count <= direct_share * (double)size && count <= largest) {
            sx_solve_working_set(dual, count, target);
            return;
        }
        size = sx_max(sx_min(size, largest), (size_t)((double)count / subset_ratio));
        sx_subset subset = sx_choose_subset(dual, count, survey, size);
        double share = subset.complete ? tight_share : loose_share;
        solve_subset(dual, count, subset.count, fmax(target, share * gap));
    }
}

void sx_descend(sx_dual *dual) {
    descend(dual, dual->count, 0);
}
