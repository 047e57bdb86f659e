/* Summing up pairs. */
#include <math.h>

#include "analysis/comparison.h"

bool sx_speedups_lacks_verdicts(const sx_speedups *sum) {
    return 5 * sum->verdicts[SX_UNSURE] > sum->count;
}

/* A mean beyond the threshold is a lead if its interval excludes a tie. */
static sx_verdict verdict_of_mean(const sx_speedups *sum, double threshold) {
    sx_estimate mean = sum->speedup;
    if (mean.value > 1 + threshold && mean.lo > 1)
        return SX_FASTER;
    if (mean.value < 1 / (1 + threshold) && mean.hi < 1)
        return SX_SLOWER;
    bool within = sx_verdict_of(mean, threshold) == SX_SAME;
    return within && !sx_speedups_lacks_verdicts(sum) ? SX_SAME : SX_UNSURE;
}

/* The cells of a run share its rounds and its machine's state, so their errors need not cancel: the
 * mean's interval is as wide as theirs are on average. That holds however they are correlated. */
void sx_speedups_add(sx_speedups *sum, const sx_pair *pair, double threshold) {
    sx_estimate own = pair->speedup;
    if (sum->count == 0)
        sum->least_accuracy_gain = sum->most_objective_excess = NAN;
    sum->least_accuracy_gain = fmin(sum->least_accuracy_gain, sx_accuracy_gain(pair));
    sum->most_objective_excess = fmax(sum->most_objective_excess, sx_objective_excess(pair));
    if (!sum->worst || own.value < sum->worst->speedup.value)
        sum->worst = pair;
    if (!sum->best || own.value > sum->best->speedup.value)
        sum->best = pair;
    sum->verdicts[sx_verdict_of(pair->speedup, threshold)]++;
    sum->works[pair->same_work]++;
    sum->bounds[pair->bound]++;
    sum->count++;
    sum->log_sum += log(own.value);
    if (!isnan(own.lo)) {
        sum->judged++;
        sum->log_below += log(own.value / own.lo);
        sum->log_above += log(own.hi / own.value);
    }
    double mean = sum->log_sum / (double)sum->count;
    double judged = 2 * sum->judged >= sum->count ? (double)sum->judged : (double)NAN;
    sum->speedup = (sx_estimate){exp(mean), exp(mean - sum->log_below / judged),
                                 exp(mean + sum->log_above / judged)};
    sum->verdict = verdict_of_mean(sum, threshold);
}

sx_breakdown sx_breakdown_by(sx_arena *arena, const sx_comparison *comparison,
                             const sx_columns *columns) {
    sx_numbering groups = sx_numbered(arena, comparison->other_rows, columns);
    sx_speedups *sums = SX_ZEROS(arena, sx_speedups, groups.count);
    if (arena->failed)
        return (sx_breakdown){0};
    for (size_t i = 0; i < comparison->other_rows.count; i++)
        sx_speedups_add(&sums[groups.of[i]], &comparison->pairing.pairs[i], comparison->threshold);
    return (sx_breakdown){sums, groups.count, groups.of};
}

sx_breakdown sx_breakdown_by_family(sx_arena *arena, const sx_comparison *comparison) {
    sx_columns columns = sx_columns_of(SX_FAMILY_SETTINGS);
    return sx_breakdown_by(arena, comparison, &columns);
}

size_t sx_slowest_pairs(const sx_comparison *comparison, const sx_pair **slowest, size_t most) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->pairing.pair_count; i++) {
        const sx_pair *pair = &comparison->pairing.pairs[i];
        if (sx_verdict_of(pair->speedup, comparison->threshold) != SX_SLOWER)
            continue;
        size_t at = count;
        for (; at > 0 && slowest[at - 1]->speedup.value > pair->speedup.value; at--)
            if (at < most)
                slowest[at] = slowest[at - 1];
        if (at < most)
            slowest[at] = pair;
        count = sx_min(count + 1, most);
    }
    return count;
}

static const char *bounded(sx_arena *arena, double ratio, bool at_least, bool at_most) {
    const char *mark = at_least && at_most ? "~" : at_least ? ">" : at_most ? "<" : "";
    return sx_joined(arena, mark, "", sx_phrase_ratio(arena, ratio));
}

const char *sx_phrase_speedup(sx_arena *arena, const sx_pair *pair) {
    return bounded(arena, pair->speedup.value, pair->bound == SX_AT_LEAST,
                   pair->bound == SX_AT_MOST);
}

const char *sx_phrase_mean_speedup(sx_arena *arena, const sx_speedups *sum) {
    if (sum->count == 0)
        return NULL;
    return bounded(arena, sum->speedup.value, sum->bounds[SX_AT_LEAST] > 0,
                   sum->bounds[SX_AT_MOST] > 0);
}

const char *sx_phrase_pair(sx_arena *arena, const sx_comparison *comparison, const sx_pair *pair) {
    sx_rows siblings = sx_keep_experiment(arena, comparison->other_rows, pair->other);
    sx_setting_set keys = sx_distinguishing_settings(arena, siblings, sx_cell_settings());
    const char *settings =
        sx_phrase_settings(arena, pair->other, keys ? keys : SX_ONLY(DATA) | SX_ONLY(ALGORITHM));
    bool several = siblings.count < comparison->other_rows.count;
    return sx_joined(arena, settings, " in ", several ? sx_or_empty(pair->other->experiment) : "");
}
