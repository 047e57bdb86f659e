/* Summing up pairs. */
#include <math.h>

#include "analysis/comparison.h"

bool sx_speedups_lacks_verdicts(const sx_speedups *score) {
    return 5 * score->verdicts[SX_UNSURE] > score->count;
}

/* A mean beyond the threshold is a lead if its interval excludes a tie. */
static sx_verdict verdict_of_mean(const sx_speedups *score, double threshold) {
    sx_estimate mean = score->speedup;
    if (mean.value > 1 + threshold && mean.lo > 1)
        return SX_FASTER;
    if (mean.value < 1 / (1 + threshold) && mean.hi < 1)
        return SX_SLOWER;
    bool within = sx_pair_verdict(&(sx_pair){.speedup = mean}, threshold) == SX_SAME;
    return within && !sx_speedups_lacks_verdicts(score) ? SX_SAME : SX_UNSURE;
}

/* The cells of a run share its rounds and its machine's state, so their errors need not cancel: the
 * mean's interval is as wide as theirs are on average. That holds however they are correlated. */
void sx_speedups_add(sx_speedups *score, const sx_pair *pair, double threshold) {
    sx_estimate own = pair->speedup;
    if (!score->worst || own.value < score->worst->speedup.value)
        score->worst = pair;
    if (!score->best || own.value > score->best->speedup.value)
        score->best = pair;
    score->verdicts[sx_pair_verdict(pair, threshold)]++;
    score->works[pair->same_work]++;
    score->bounds[pair->bound]++;
    score->count++;
    score->log_sum += log(own.value);
    if (!isnan(own.lo)) {
        score->judged++;
        score->log_below += log(own.value / own.lo);
        score->log_above += log(own.hi / own.value);
    }
    double mean = score->log_sum / (double)score->count;
    double judged = 2 * score->judged >= score->count ? (double)score->judged : (double)NAN;
    score->speedup = (sx_estimate){exp(mean), exp(mean - score->log_below / judged),
                                   exp(mean + score->log_above / judged)};
    score->verdict = verdict_of_mean(score, threshold);
}

sx_breakdown sx_breakdown_by(sx_arena *arena, const sx_comparison *comparison,
                             const sx_columns *columns) {
    sx_numbering groups = sx_numbered(arena, comparison->other_rows, columns);
    sx_speedups *scores = SX_ZEROS(arena, sx_speedups, groups.count);
    if (arena->failed)
        return (sx_breakdown){0};
    for (size_t i = 0; i < comparison->other_rows.count; i++)
        sx_speedups_add(&scores[groups.of[i]], &comparison->pairing.pairs[i],
                        comparison->threshold);
    return (sx_breakdown){scores, groups.count, groups.of};
}

sx_breakdown sx_breakdown_by_family(sx_arena *arena, const sx_comparison *comparison) {
    sx_columns columns = sx_columns_of(SX_FAMILY_SETTINGS);
    return sx_breakdown_by(arena, comparison, &columns);
}

size_t sx_slowest_pairs(const sx_comparison *comparison, const sx_pair **slowest, size_t most) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->pairing.pair_count; i++) {
        const sx_pair *pair = &comparison->pairing.pairs[i];
        if (sx_pair_verdict(pair, comparison->threshold) != SX_SLOWER)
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

const char *sx_phrase_mean_speedup(sx_arena *arena, const sx_speedups *score) {
    if (score->count == 0)
        return NULL;
    return bounded(arena, score->speedup.value, score->bounds[SX_AT_LEAST] > 0,
                   score->bounds[SX_AT_MOST] > 0);
}

const char *sx_phrase_pair(sx_arena *arena, const sx_comparison *comparison, const sx_pair *pair) {
    sx_setting_set keys = comparison->keys ? comparison->keys : SX_ONLY(DATA) | SX_ONLY(ALGORITHM);
    return sx_phrase_settings(arena, pair->other, keys);
}
