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
                             sx_setting_set settings) {
    sx_numbering groups = sx_numbered(arena, comparison->other_rows, sx_columns_of(settings));
    sx_speedups *sums = SX_ZEROS(arena, sx_speedups, groups.count);
    if (arena->failed)
        return (sx_breakdown){0};
    for (size_t i = 0; i < comparison->other_rows.count; i++)
        sx_speedups_add(&sums[groups.of[i]], &comparison->pairing.pairs[i], comparison->threshold);
    return (sx_breakdown){sums, groups.count, groups.of};
}

static const char *bounded(sx_arena *arena, double ratio, bool at_least, bool at_most) {
    const char *mark = at_least && at_most ? "~" : at_least ? ">" : at_most ? "<" : "";
    return sx_joined(arena, mark, "", sx_phrase_ratio(arena, ratio));
}

const char *sx_phrase_speedup(sx_arena *arena, const sx_pair *pair) {
    if (!pair)
        return NULL;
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
    sx_rows siblings =
        sx_keep_like(arena, comparison->other_rows, pair->other, SX_COLUMNS(SX_COLUMN(experiment)));
    sx_setting_set keys = sx_distinguishing_settings(arena, siblings, sx_cell_settings());
    const char *settings =
        sx_phrase_settings(arena, pair->other, keys ? keys : SX_ONLY(DATA) | SX_ONLY(ALGORITHM));
    bool several = siblings.count < comparison->other_rows.count;
    return sx_joined(arena, settings, " in ", several ? sx_or_empty(pair->other->experiment) : "");
}

/* Of the pairs that are slower, the worst, or else the one that comes after `taken`. */
static const sx_pair *next_slowest(const sx_comparison *comparison, const sx_pair *taken) {
    const sx_pairing *pairing = &comparison->pairing;
    const sx_pair *found = NULL;
    for (const sx_pair *pair = pairing->pairs; pair < pairing->pairs + comparison->total.count;
         pair++) {
        double value = pair->speedup.value;
        bool later = !taken || value > taken->speedup.value ||
                     (value == taken->speedup.value && pair > taken);
        if (later && (!found || value < found->speedup.value) &&
            sx_verdict_of(pair->speedup, comparison->threshold) == SX_SLOWER)
            found = pair;
    }
    return found;
}

const char *sx_phrase_losses(sx_arena *arena, const sx_comparison *comparison) {
    enum { MOST_NAMED = 3 };
    size_t slower = comparison->total.verdicts[SX_SLOWER];
    if (slower == 0 || comparison->total.count == 1)
        return "";
    const char *list = "";
    const sx_pair *pair = NULL;
    for (size_t i = 0; i < sx_min(slower, MOST_NAMED); i++) {
        pair = next_slowest(comparison, pair);
        const char *rival = comparison->rivals ? pair->base->settings[SX_SETTING_BACKEND] : NULL;
        list = sx_joined(
            arena, list, "; ",
            SX_PHRASE(arena, "%s%s slower%s%s at %s", pair->bound == SX_AT_MOST ? "at least " : "",
                      sx_phrase_ratio(arena, 1 / pair->speedup.value), rival ? " than " : "",
                      sx_or_empty(rival), sx_phrase_pair(arena, comparison, pair)));
    }
    return SX_PHRASE(arena, "%s loses in %s%s: %s.", comparison->other,
                     sx_counted(arena, slower, "cell"), slower > MOST_NAMED ? ", at worst" : "",
                     list);
}
