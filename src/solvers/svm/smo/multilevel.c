/* The warm start for RBF and poly. A quarter of the rows is solved first, in the same way. Where
 * classes overlap, most support vectors end at their bound, and the quarter's solution tells which.
 * They are put there at once, and the rows near the margin make up for the errors. */
#include "solvers/svm/smo/steps.h"
#include "solvers/svm/smo/subset.h"

enum { RATIO = 4, SMALLEST_LEVEL = 200 };
/* The gaps to which a band and a sample are solved. */
static const double band_gap = 0.5;
static const double sample_gap = 1;
static const double narrow_sample_gap = 0.15;
/* Of the rows that the sample suggests; the doubtful rest is left to the descent. */
static const double jump_share = 0.8;

/* Puts the deepest violators outside the sample at their other bound, as many of each class. The
 * gradient is not told. */
static sx_terms jump(sx_dual *dual, size_t sample, size_t count, size_t bounded) {
    size_t pairs = (size_t)(jump_share * (double)(bounded * (RATIO - 1)) / 2);
    sx_terms jumped =
        sx_dual_new_terms(dual, sx_deepest_violators(dual, sample, count - sample, pairs));
    for (size_t k = 0; k < jumped.count; k++) {
        size_t i = sample + dual->places[k];
        jumped.rows[k] = dual->rows[i];
        jumped.coefficients[k] = dual->beta[i] = sx_label(dual, i) * dual->C;
    }
    dual->variance += sx_engine_variance(&dual->engine, jumped, dual->engine.precision);
    return jumped;
}

/* The band is chosen by the gradient from before the jump, which is the better guess. */
static void jump_and_mend(sx_dual *dual, size_t sample, size_t count, size_t bounded) {
    sx_terms before = sx_dual_snapshot(dual, dual->beta, count);
    sx_terms jumped = jump(dual, sample, count, bounded);
    sx_survey survey = sx_dual_survey(dual, count);
    size_t band = sx_choose_subset(dual, count, survey, (sx_wanted){.least = sample}).count;
    sx_dual_apply(dual, jumped, 0, band);
    sx_descend(dual, band, band_gap);
    sx_dual_apply(dual, sx_dual_changes(dual, before), band, count);
}

/* If a large share of the rows will be support vectors, subsets compute each kernel value twice, or
 * many times if many rows are free. Twice is no waste where values are cheap, or of integers. */
static bool subsets_would_waste(const sx_engine *engine, double share, bool mostly_bounded) {
    bool dear = sx_engine_is_dear(engine);
    if (mostly_bounded)
        return dear && engine->precision >= SX_SINGLE && share > 0.6;
    return share > (dear ? 0.4 : 0.6);
}

/* Where memory allows, one working set takes all rows. Its products are not of integers, since
 * nearly all would have to be computed again. */
static bool solve_whole(sx_dual *dual) {
    sx_engine *engine = &dual->engine;
    if (dual->count > sx_dual_largest_set(dual) || !sx_dual_continues(dual, 0))
        return false;
    if (engine->precision < SX_SINGLE)
        engine->precision = SX_SINGLE;
    sx_dual_reset(dual);
    sx_solve_working_set(dual, dual->count, 0);
    return true;
}

/* Goes from a sample, outside which beta is 0, to `count` rows. Returns whether to go on. */
static bool grow(sx_dual *dual, size_t sample, size_t count) {
    sx_descend(dual, sample, sx_engine_is_narrow(&dual->engine) ? narrow_sample_gap : sample_gap);
    sx_terms support = sx_dual_support(dual);
    size_t free = sx_dual_survey(dual, sample).free;
    bool mostly_bounded = support.count > 2 * free && sx_dual_continues(dual, 0);
    double share = (double)support.count / (double)sample;
    if (subsets_would_waste(&dual->engine, share, mostly_bounded) && solve_whole(dual))
        return false;
    sx_dual_apply(dual, support, sample, count);
    if (mostly_bounded)
        jump_and_mend(dual, sample, count, support.count - free);
    return true;
}

void sx_multilevel_warm_start(sx_dual *dual) {
    size_t sizes[16] = {dual->count}, level = 0;
    for (; sizes[level] / RATIO >= SMALLEST_LEVEL; level++) {
        sizes[level + 1] = sizes[level] / RATIO;
        sx_dual_sample(dual, sizes[level], sizes[level + 1]);
    }
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    for (; level > 0 && grow(dual, sizes[level], sizes[level - 1]); level--)
        sx_arena_rewind(&dual->job->arena, mark);
    sx_arena_rewind(&dual->job->arena, mark);
}
