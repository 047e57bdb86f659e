/* The decomposition: solve a subset, recursively, and only then tell the other rows what changed.
 * A row that moves many times inside a subset thus costs the rows outside it one kernel column. */
#include <math.h>

#include "solvers/svm/smo/steps.h"
#include "solvers/svm/smo/subset.h"

/* A subset is this many times smaller than the rows that it is taken from. The first is smaller
 * still, since its rounds need not be told to all. */
static const size_t subset_ratio = 6;
static const size_t lazy_ratio = 9;
/* Rows that exceed a working set by no more than this are not worth dividing. */
static const double undivided = 1.7;
static const double roomy = 1.15;

/* The next working set. */
typedef struct {
    size_t size;
    size_t kept; /* its first rows, which the last one's Gram matrix has already */
    size_t most; /* rows that are better solved at once than divided */
} set_plan;

/* Features make kernel values dear and steps cheap beside them, which favours a larger set. And
 * steps crawl unless it holds all free rows, with room to spare. Where it cannot, bytes make small
 * sets the quicker: sums then cost far less than Gram matrices. */
static size_t working_set_size(const sx_dual *dual, size_t free) {
    size_t least = sx_min(220 + 2 * dual->engine.space.dims, 512),
           largest = sx_dual_largest_set(dual);
    if (sx_max(free, dual->free) > largest && dual->engine.precision == SX_ROUGH)
        return least;
    return sx_min(sx_max(least, (size_t)(roomy * (double)free)), largest);
}

/* A large set grows from the last one, while that has room and its rows are mostly still free. */
static set_plan plan_working_set(const sx_dual *dual, size_t count, size_t free) {
    const sx_engine *engine = &dual->engine;
    size_t size = working_set_size(dual, free), room = engine->kept.room;
    size_t kept = size > SX_BRIEF_GRAM_ROWS && size > free
                      ? sx_engine_kept_rows(engine, dual->rows, count)
                      : 0;
    if (2 * kept > free && kept < 2 * free && sx_max(size, kept + 64) <= room) {
        size = sx_min(kept + sx_max(free / 2, 128), room);
        return (set_plan){size, kept, size};
    }
    return (set_plan){size, 0,
                      sx_min((size_t)(undivided * (double)size), sx_dual_largest_set(dual))};
}

static sx_subset choose(sx_dual *dual, size_t count, sx_survey survey, set_plan set, size_t ratio) {
    size_t share = count / ratio;
    size_t least = share > set.size ? share : set.kept ? 0 : set.size;
    return sx_choose_subset(dual, count, survey, (sx_wanted){set.kept, least, set.size});
}

static void solve_subset(sx_dual *dual, size_t count, size_t subset, double target) {
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_terms before = sx_dual_snapshot(dual, dual->beta, subset);
    sx_descend(dual, subset, target);
    sx_dual_apply(dual, sx_dual_changes(dual, before), subset, count);
    sx_arena_rewind(&dual->job->arena, mark);
}

static void solve_subset_lazily(sx_backlog *backlog, size_t subset, double target) {
    sx_dual *dual = backlog->dual;
    sx_backlog_tell_first(backlog, subset);
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_terms betas = sx_dual_snapshot(dual, dual->beta, subset);
    sx_terms gradients = sx_dual_snapshot(dual, dual->gradient, subset);
    sx_descend(dual, subset, target);
    sx_backlog_add(backlog, sx_dual_changes(dual, betas), gradients);
    sx_arena_rewind(&dual->job->arena, mark);
}

/* With a backlog, `count` is all rows. */
static double descend(sx_dual *dual, size_t count, double target, sx_backlog *backlog) {
    sx_patience patience = sx_patience_start(dual);
    for (;;) {
        sx_survey survey = sx_dual_survey(dual, count);
        double gap = sx_gap(survey);
        if (count == dual->count) {
            dual->engine.crew.gap = gap;
            dual->free = survey.free;
        }
        target = fmax(target, sx_dual_attainable(dual));
        if (!(gap > target) || !sx_dual_continues(dual, 4e-9 * (double)count) ||
            sx_patience_ended(&patience, dual, gap))
            return gap;

        set_plan set = plan_working_set(dual, count, survey.free);
        if (count <= set.most) {
            if (backlog)
                sx_backlog_tell_first(backlog, count);
            sx_solve_working_set(dual, count, target);
            return sx_gap(sx_dual_survey(dual, count));
        }
        sx_subset subset = choose(dual, count, survey, set, backlog ? lazy_ratio : subset_ratio);
        /* A subset that holds every violator is worth solving further. */
        double aim = fmax(target, (subset.complete ? 0.03 : 0.1) * gap);
        if (backlog)
            solve_subset_lazily(backlog, subset.count, aim);
        else
            solve_subset(dual, count, subset.count, aim);
    }
}

double sx_descend(sx_dual *dual, size_t count, double target) {
    return descend(dual, count, target, NULL);
}

/* Telling every row costs the linear kernel no more than finding those that need it. */
double sx_descend_lazily(sx_backlog *backlog) {
    sx_dual *dual = backlog->dual;
    return descend(dual, dual->count, 0,
                   dual->engine.space.kernel == SX_KERNEL_LINEAR ? NULL : backlog);
}
